"""Inter for the web: the Latin letters and common signs, a tenth of the whole font."""

from __future__ import annotations

from base64 import b64decode, b64encode
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from typing import TYPE_CHECKING

from benchpost.graphics.cache import cached

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

_PACKAGE = "fontpkg-inter"
_CHARACTERS = (
    "U+20-7E, U+A0-17F, U+1A0-1A1, U+1AF-1B0, U+218-21B, U+3BC, U+1EA0-1EF9, U+2002-2026, "
    "U+2030-203A, U+20AC, U+2122, U+2190-2193, U+2212, U+2248, U+2260, U+2264-2265"
)

FILE_NAME = "benchpost-inter.woff"
RULE = f"""\
@font-face {{
  font-display: swap;
  font-family: "Benchpost Inter";
  font-weight: 100 900;
  src: url("{FILE_NAME}") format("woff");
  unicode-range: {_CHARACTERS};
}}
"""


def web_font(env: BuildEnvironment) -> bytes:
    """Cutting the font down takes a second, so the result is kept between builds."""
    return b64decode(cached(env, _PACKAGE, _CHARACTERS, _subset_as_base64))


@cache
def _subset_as_base64(characters: str) -> str:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    path = distribution(_PACKAGE).locate_file("fontpkg_inter/files/Inter[opsz,wght].ttf")
    # Every name stays, as the licence is among them.
    subsetter = subset.Subsetter(subset.Options(layout_features=["kern", "tnum"], name_IDs=["*"]))
    subsetter.populate(unicodes=subset.parse_unicodes(characters))
    result = BytesIO()
    with TTFont(str(path), lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(result)
    return b64encode(result.getvalue()).decode()
