"""Turn a picture that social sites would refuse into a PNG that they accept."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from PIL import Image, ImageOps

from benchpost.html.share.model import HEIGHT, WIDTH, font_files
from benchpost.pictures import raster

if TYPE_CHECKING:
    from pathlib import Path

    import typst

_MARGIN = 30
_PAGE = f"""\
#set page(width: {WIDTH}pt, height: {HEIGHT}pt, margin: {_MARGIN}pt)
#set text(font: "Inter")
#image(bytes(sys.inputs.svg), format: "svg", width: 100%, height: 100%, fit: "contain")
""".encode()


def fitted(path: Path) -> bytes | None:
    """The picture in the middle of a white card, or None if it cannot be drawn faithfully."""
    if path.suffix.lower() == ".svg":
        return _drawing(path.read_text("utf-8-sig", "replace"))
    try:
        with raster.opened(path) as image:
            whole = ImageOps.pad(
                raster.on_white(raster.decoded(image)),
                (WIDTH, HEIGHT),
                Image.Resampling.LANCZOS,
                "white",
            )
    except raster.UnreadableError:  # The page that shows it reports it.
        return None
    return raster.encoded(whole, "PNG", compress_level=3)


@cache
def _fonts() -> typst.Fonts:
    import typst

    return typst.Fonts(False, True, [path.parent for path in font_files()])


def _drawing(svg: str) -> bytes | None:
    import typst

    if "<foreignObject" in svg:  # Its labels are HTML, which only a browser draws.
        return None
    try:
        png = typst.compile(
            _PAGE, format="png", ppi=72, font_paths=_fonts(), sys_inputs={"svg": svg}
        )
    except typst.TypstError:
        return None
    return png if isinstance(png, bytes) else None
