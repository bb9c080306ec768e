"""The recipe for the PDF: the resolution at which a picture prints, in the encoding that suits it.

Typst embeds a JPEG as it is. It decodes anything else, and deflates the pixels.
"""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING

from PIL import Image, ImageChops, ImageStat

from benchpost.pictures import raster
from benchpost.pictures.cache import Encoded

if TYPE_CHECKING:
    from collections.abc import Sequence

# Of 255. A chart stays well below it with 256 colours, and a photograph or a gradient does not.
_MOST_PALETTE_ERROR = 3
# A palette leaves no fringe around letters, which is worth some bytes.
_PALETTE_ALLOWANCE = 1.2
# Encoding a JPEG again loses detail, which a slightly smaller one is not worth.
_JPEG_ALLOWANCE = 1.2
_NEARLY_WHITE = 250


def printed(original: Image.Image, data: bytes, width: int, *, is_on_white: bool) -> list[Encoded]:
    """One copy of the file ``data``, about ``width`` wide. On white, it needs no transparency."""
    image = raster.decoded(original)
    if original.format == "JPEG" and image.width <= _JPEG_ALLOWANCE * width:
        return [Encoded(image.width, "jpg", data)]
    image = raster.scaled(raster.on_white(image) if is_on_white else image, width)
    if image.mode == "RGBA":
        return [_png(image)]
    # Colour keeps its full resolution, or thin coloured lines and labels would smear.
    jpeg = raster.encoded(image, "JPEG", quality=85, subsampling=0, optimize=True)
    flat = _with_palette(image)
    error = max(ImageStat.Stat(ImageChops.difference(image, flat)).rms)
    is_flat = error <= _MOST_PALETTE_ERROR
    if is_flat and len(zlib.compress(flat.tobytes())) <= _PALETTE_ALLOWANCE * len(jpeg):
        return [_png(flat)]
    return [Encoded(image.width, "jpg", jpeg)]


def _with_palette(image: Image.Image) -> Image.Image:
    if image.getcolors(256):
        return image
    reduced = image.quantize(256, Image.Quantize.FASTOCTREE)
    # White is averaged with its neighbours, and would print as a grey box.
    colours: Sequence[int] = reduced.getpalette() or ()
    triples = (colours[start : start + 3] for start in range(0, len(colours), 3))
    whitened = ((255, 255, 255) if min(rgb) >= _NEARLY_WHITE else rgb for rgb in triples)
    reduced.putpalette([value for rgb in whitened for value in rgb])
    return reduced.convert("RGB")


def _png(image: Image.Image) -> Encoded:
    return Encoded(image.width, "png", raster.encoded(image, "PNG", compress_level=3))
