"""The recipe for the PDF: the resolution at which a picture prints, in the encoding that suits it.

Typst decodes a PNG, holds its pixels until the end, and stores three bytes for each. What it is
given as a PDF it only copies, so a picture with a palette is wrapped in one.
"""

from __future__ import annotations

import zlib

from PIL import Image, ImageChops, ImageStat

from benchpost.pictures import raster
from benchpost.pictures.cache import Encoded

# Of 255. A chart stays below it with 256 colours, and a photograph or a gradient does not.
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
        return [Encoded(image.width, "png", raster.encoded(image, "PNG", compress_level=1))]
    image = raster.in_srgb(image)
    # Colour keeps its full resolution, or thin coloured lines and labels would smear.
    jpeg = raster.encoded(image, "JPEG", quality=85, subsampling=0, optimize=True)
    flat = _with_palette(image)
    error = max(ImageStat.Stat(ImageChops.difference(image, flat.convert("RGB"))).rms)
    if error <= _MOST_PALETTE_ERROR and len(pdf := _as_pdf(flat)) <= _PALETTE_ALLOWANCE * len(jpeg):
        return [Encoded(image.width, "pdf", pdf)]
    return [Encoded(image.width, "jpg", jpeg)]


def _with_palette(image: Image.Image) -> Image.Image:
    if image.getcolors(256):
        return image.quantize(256, Image.Quantize.MAXCOVERAGE)  # Exact, with so few.
    reduced = image.quantize(256, Image.Quantize.FASTOCTREE)
    # White is averaged with its neighbours, and would print as a grey box.
    colours = reduced.getpalette() or []
    triples = (colours[start : start + 3] for start in range(0, len(colours), 3))
    whitened = ((255, 255, 255) if min(rgb) >= _NEARLY_WHITE else rgb for rgb in triples)
    reduced.putpalette([value for rgb in whitened for value in rgb])
    return reduced


def _as_pdf(image: Image.Image) -> bytes:
    """A page that is just this picture. Pillow's own PDF would hold it uncompressed."""
    (width, height), palette = image.size, bytes(image.getpalette() or ())
    colours = f"[/Indexed/DeviceRGB {len(palette) // 3 - 1}<{palette.hex()}>]"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]/Contents 4 0 R"
        "/Resources<</XObject<</Picture 5 0 R>>>>>>".encode(),
        _stream("", f"{width} 0 0 {height} 0 0 cm /Picture Do".encode()),
        _stream(
            f"/Subtype/Image/Width {width}/Height {height}/BitsPerComponent 8/ColorSpace{colours}",
            image.tobytes(),
        ),
    ]
    file, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
    return file + (table + trailer).encode()


def _stream(entries: str, content: bytes) -> bytes:
    packed = zlib.compress(content)
    header = f"<<{entries}/Filter/FlateDecode/Length {len(packed)}>>"
    return b"%b\nstream\n%b\nendstream" % (header.encode(), packed)
