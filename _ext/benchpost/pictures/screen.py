"""The recipes for the website: WebP in two widths, thumbnails and share pictures."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from PIL import ImageOps
from PIL.Image import Resampling

from benchpost.pictures import raster
from benchpost.pictures.cache import Encoded
from benchpost.pictures.sizes import SHARE_SIZE

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from PIL.Image import Image

# The column of text is at most 736 pixels wide, and 400 on a phone, at two dots a pixel.
_WIDE, _NARROW = 1472, 800
# A wide copy takes most of the time, and saves a large screen little on a file this small.
_LIGHT_BYTES = 100_000
_THUMBNAIL_WIDTHS = (640, 320)
_THUMBNAIL_ASPECT = 16 / 9
_WEBP_LONGEST_SIDE = 16383
# Method 4, the default, takes twice the time to save 3%.
_FIGURE_QUALITY = {"quality": 85, "alpha_quality": 80, "method": 2}
_THUMBNAIL_QUALITY = {"quality": 70, "method": 4}
_BROWSER_FORMATS = ("PNG", "JPEG", "MPO", "GIF", "WEBP", "AVIF", "BMP")


class _Original:
    """A picture's file, decoded once for all the recipes that need it."""

    def __init__(self, opened: Image, file_size: int) -> None:
        self.opened, self.file_size = opened, file_size
        self.width, self.height = raster.upright_size(opened)

    @cached_property
    def whole(self) -> Image:
        return raster.decoded(self.opened)

    @cached_property
    def pixels(self) -> Image:
        """The picture, no wider than any recipe needs."""
        return raster.scaled(self.whole, _WIDE)


def _figure_variants(original: _Original) -> list[Encoded]:
    """Variants for a page, widest first. The original stands in for one with no ``data``."""
    # A phone's photograph may hold a second frame, for depth or HDR.
    is_animated = original.opened.format != "MPO" and getattr(original.opened, "is_animated", False)
    widths = _widths(original.width, (_WIDE, _NARROW))
    is_too_tall = original.height * widths[0] / original.width >= _WEBP_LONGEST_SIDE
    if is_animated or is_too_tall or not _can_be_copied(original.opened):
        return []
    if len(widths) > 1 and original.file_size < _LIGHT_BYTES:
        narrow = _worthwhile([_figure(original.whole, _NARROW)], original)
        return narrow and [Encoded(original.width, "", b""), *narrow]
    return _worthwhile((_figure(original.pixels, width) for width in widths), original)


def _thumbnails(original: _Original) -> list[Encoded]:
    """Variants for a card, which shows a still picture on white."""
    if not _can_be_copied(original.opened):
        return []
    share = min(1, original.width / original.height / _THUMBNAIL_ASPECT)  # Of the card's width.
    widths = _widths(original.width, [math.ceil(box * share) for box in _THUMBNAIL_WIDTHS])
    image = raster.on_white(raster.scaled(original.pixels, widths[0]))
    variants = (_webp(raster.scaled(image, width), **_THUMBNAIL_QUALITY) for width in widths)
    return _worthwhile(variants, original)


def _share_picture(original: _Original) -> list[Encoded]:
    """The picture in the middle of a white PNG of the size that social sites want."""
    card = ImageOps.pad(raster.on_white(original.pixels), SHARE_SIZE, Resampling.LANCZOS, "white")
    return [Encoded(card.width, "png", raster.encoded(card, "PNG", compress_level=3))]


_RECIPES = {"figure": _figure_variants, "thumbnail": _thumbnails, "share": _share_picture}


def make_copies(path: Path, recipes: Iterable[str]) -> dict[str, list[Encoded]]:
    """What each recipe makes of a picture, which is decoded once. A corrupt one gives nothing."""
    with suppress(raster.UnreadableError), raster.opened(path) as image:
        original = _Original(image, path.stat().st_size)
        return {recipe: _RECIPES[recipe](original) for recipe in recipes}
    return {recipe: [] for recipe in recipes}


def _can_be_copied(image: Image) -> bool:
    """WebP has no way to state the gamma that a PNG may."""
    has_profile = "srgb" in image.info or "icc_profile" in image.info
    has_usual_gamma = has_profile or math.isclose(image.info.get("gamma", 0.45), 0.45, abs_tol=0.01)
    return image.format in _BROWSER_FORMATS and has_usual_gamma


def _widths(natural: int, steps: Iterable[int]) -> list[int]:
    """No picture is enlarged, and a step just below the widest would save too little."""
    widest = min(natural, max(steps))
    return [widest, *(step for step in steps if step < 0.85 * widest)]


def _figure(image: Image, width: int) -> Encoded:
    frame = raster.scaled(image, width)
    variants = [_webp(frame, **_FIGURE_QUALITY)]
    if frame.getcolors(256):  # Flat colours are often smaller exact than approximate.
        variants.append(_webp(frame, lossless=True, quality=50, method=2))
    return min(variants, key=lambda one: len(one.data))


def _webp(image: Image, **options: object) -> Encoded:
    return Encoded(image.width, "webp", raster.encoded(image, "WEBP", **options))


def _worthwhile(variants: Iterable[Encoded], original: _Original) -> list[Encoded]:
    """Keep each variant that is smaller than the original, and than every wider one."""
    kept: list[Encoded] = []
    limit = original.file_size
    for variant in variants:
        if len(variant.data) < limit:
            kept.append(variant)
            limit = len(variant.data)
        elif not kept:
            kept.append(Encoded(original.width, "", b""))
    return kept if any(variant.data for variant in kept) else []
