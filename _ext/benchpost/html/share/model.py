"""What a share picture is made from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from benchpost.pictures.sizes import SHARE_SIZE

WIDTH, HEIGHT = SHARE_SIZE
DEFAULT_COLOUR = "#1d4ed8"

# Inter, then the font of the ``cjk`` extra.
_FONTS = {
    "fontpkg_inter": "files/Inter[opsz,wght].ttf",
    "noto_cjk_sans_jp_regular": "NotoSansCJKjp-Regular.otf",
}


@dataclass(frozen=True)
class Card:
    title: str
    site: str
    byline: str
    host: str
    """Stands in for a title and a site's name that cannot be drawn."""
    colour: str
    """As CSS."""


@cache
def font_files() -> tuple[Path, ...]:
    """The installed fonts. The system's are left out, so that every machine draws the same."""
    specs = ((find_spec(package), name) for package, name in _FONTS.items())
    return tuple(Path(spec.origin).parent / name for spec, name in specs if spec and spec.origin)
