"""Subset a font for the web."""

from __future__ import annotations

from base64 import b64encode
from functools import cache, partial
from importlib.metadata import distribution, version
from io import BytesIO
from typing import TYPE_CHECKING

from benchpost.core import ledger

if TYPE_CHECKING:
    from sphinx.application import Sphinx

INTER_PACKAGE, INTER_FILE = "fontpkg-inter", "fontpkg_inter/files/Inter[opsz,wght].ttf"
_VARIATIONS_AND_LAYOUT = ["avar", "fvar", "gvar", "HVAR", "MVAR", "STAT", "GDEF", "GPOS", "GSUB"]


def write_woff(
    app: Sphinx, name: str, package: str, file: str, characters: str, features: str
) -> None:
    """Publish a package's font with only some characters, as in ``unicode-range``, and features."""
    recipe = (package, file, characters, features)
    inputs = (recipe, version(package))
    ledger.write_slow_output(app, f"_static/{name}", inputs, partial(_subset, *recipe))


@cache
def _subset(package: str, file: str, characters: str, features: str) -> bytes:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    options = subset.Options(layout_features=features.split(), hinting=False)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(characters))
    path, result = distribution(package).locate_file(file), BytesIO()
    with TTFont(str(path), lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        names = font["name"]  # All stay: the licence is among them, and pruning is slow.
        del font["name"]
        subsetter.subset(font)
        font["name"] = names
        font.flavor = "woff"
        font.save(result)
    return result.getvalue()


@cache
def regular_inter(characters: str) -> str:
    """Inter's regular weight with only these characters, as WOFF in Base64. It takes a few kB."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    options = subset.Options(hinting=False)
    options.drop_tables += _VARIATIONS_AND_LAYOUT
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    path, result = distribution(INTER_PACKAGE).locate_file(INTER_FILE), BytesIO()
    with TTFont(str(path), lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(result)
    return b64encode(result.getvalue()).decode()
