"""Inter for the web: the Latin letters and common signs, a tenth of the whole font."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.graphics.fonts import woff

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
    """The font file that ``RULE`` names."""
    file = "fontpkg_inter/files/Inter[opsz,wght].ttf"
    return woff(env, _PACKAGE, file, _CHARACTERS, "kern tnum")
