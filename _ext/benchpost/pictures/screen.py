"""The recipes for the website: WebP in a few widths."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import TYPE_CHECKING

from benchpost.pictures import raster
from benchpost.pictures.cache import Encoded

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from PIL.Image import Image

# The column of text is 736 pixels wide, and about 360 on a phone, at one to three dots a pixel.
_FIGURE_WIDTHS = (1600, 1200, 800, 400)
_THUMBNAIL_WIDTHS = (640, 320)
_THUMBNAIL_ASPECT = 16 / 9
_WEBP_LONGEST_SIDE = 16383
# Method 4, the default, takes twice the time to save 3%.
_FIGURE_QUALITY = {"quality": 85, "alpha_quality": 80, "method": 2}
_THUMBNAIL_QUALITY = {"quality": 70, "method": 4}
_BROWSER_FORMATS = ("PNG", "JPEG", "MPO", "GIF", "WEBP", "AVIF", "BMP")


def figure(path: Path) -> list[Encoded]:
    """Variants for a page, widest first. The original stands in for one with no ``data``."""
    with suppress(raster.UnreadableError), raster.opened(path) as original:
        # A phone's photograph may hold a second frame, for depth or HDR.
        is_animated = original.format != "MPO" and getattr(original, "is_animated", False)
        if not is_animated and _can_be_copied(original):
            image = raster.decoded(original)
            widths = _widths(image.width, _FIGURE_WIDTHS)
            if image.height * widths[0] / image.width < _WEBP_LONGEST_SIDE:
                return _worthwhile(_figures(image, widths), image.width, path)
    return []


def thumbnail(path: Path) -> list[Encoded]:
    """Variants for a card, which shows a still picture on white."""
    with suppress(raster.UnreadableError), raster.opened(path) as original:
        if _can_be_copied(original):
            image = raster.on_white(raster.decoded(original))
            share = min(1, image.width / image.height / _THUMBNAIL_ASPECT)  # Of the card's width.
            widths = _widths(image.width, [math.ceil(box * share) for box in _THUMBNAIL_WIDTHS])
            variants = (_webp(raster.scaled(image, w), **_THUMBNAIL_QUALITY) for w in widths)
            return _worthwhile(variants, image.width, path)
    return []


def _can_be_copied(image: Image) -> bool:
    """WebP has no way to state the gamma that a PNG may."""
    has_profile = "srgb" in image.info or "icc_profile" in image.info
    has_usual_gamma = has_profile or math.isclose(image.info.get("gamma", 0.45), 0.45, abs_tol=0.01)
    return image.format in _BROWSER_FORMATS and has_usual_gamma


def _widths(natural: int, steps: Iterable[int]) -> list[int]:
    """No picture is enlarged, and a step just below the widest would save too little."""
    widest = min(natural, max(steps))
    return [widest, *(step for step in steps if step < 0.85 * widest)]


def _figures(image: Image, widths: list[int]) -> Iterable[Encoded]:
    widest = raster.scaled(image, widths[0])
    for width in widths:
        variant = _webp(frame := raster.scaled(widest, width), **_FIGURE_QUALITY)
        if frame.getcolors(256):  # Flat colours are often smaller exact than approximate.
            exact = _webp(frame, lossless=True, quality=50, method=2)
            variant = min(exact, variant, key=lambda one: len(one.data))
        yield variant


def _webp(image: Image, **options: object) -> Encoded:
    return Encoded(image.width, "webp", raster.encoded(image, "WEBP", **options))


def _worthwhile(variants: Iterable[Encoded], natural: int, original: Path) -> list[Encoded]:
    """Keep each variant that is smaller than the original, and than every wider one."""
    kept: list[Encoded] = []
    limit = original.stat().st_size
    for variant in variants:
        if len(variant.data) < limit:
            kept.append(variant)
            limit = len(variant.data)
        elif not kept:
            kept.append(Encoded(natural, "", b""))
    return kept if any(variant.data for variant in kept) else []
