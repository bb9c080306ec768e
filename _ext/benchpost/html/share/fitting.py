"""Turn an SVG, which social sites refuse, into a PNG."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from benchpost.html.share.model import HEIGHT, WIDTH, font_files

if TYPE_CHECKING:
    from pathlib import Path

    import typst

_MARGIN = 30
_PAGE = f"""\
#set page(width: {WIDTH}pt, height: {HEIGHT}pt, margin: {_MARGIN}pt)
#set text(font: "Inter")
#image(bytes(sys.inputs.svg), format: "svg", width: 100%, height: 100%, fit: "contain")
""".encode()


@cache
def _fonts() -> typst.Fonts:
    import typst

    return typst.Fonts(False, True, [path.parent for path in font_files()])


def draw_svg(path: Path) -> bytes | None:
    """The drawing in the middle of a white card, or None if it cannot be drawn faithfully."""
    import typst

    svg = path.read_text("utf-8-sig", "replace")
    if "<foreignObject" in svg:  # Its labels are HTML, which only a browser draws.
        return None
    try:
        png = typst.compile(
            _PAGE, format="png", ppi=72, font_paths=_fonts(), sys_inputs={"svg": svg}
        )
    except typst.TypstError:
        return None
    return png if isinstance(png, bytes) else None
