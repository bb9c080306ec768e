"""Subset a font for the web."""

from __future__ import annotations

from base64 import b64decode, b64encode
from functools import cache, partial
from importlib.metadata import distribution
from io import BytesIO
from typing import TYPE_CHECKING

from benchpost.graphics.cache import cached

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

INTER_PACKAGE, INTER_FILE = "fontpkg-inter", "fontpkg_inter/files/Inter[opsz,wght].ttf"
_VARIATIONS_AND_LAYOUT = ["avar", "fvar", "gvar", "HVAR", "MVAR", "STAT", "GDEF", "GPOS", "GSUB"]


def woff(env: BuildEnvironment, package: str, file: str, characters: str, features: str) -> bytes:
    """A package's font with only these characters, as in ``unicode-range``, and layout features.

    That takes a second, so the result is kept between builds.
    """
    recipe = f"{file}\n{characters}\n{features}"
    return b64decode(cached(env, package, recipe, partial(_subset_as_base64, package)))


@cache
def _subset_as_base64(package: str, recipe: str) -> str:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    file, characters, features = recipe.split("\n")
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
    return b64encode(result.getvalue()).decode()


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
