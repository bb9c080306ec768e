"""The recipe for the PDF: the resolution at which a picture prints, in the encoding that suits it.

Typst decodes a PNG or a JPEG and holds its pixels until the end, and it keeps no palette. What it
is given as a PDF it only copies, so a picture is wrapped in one.
"""

from __future__ import annotations

import zlib

from PIL import ExifTags, Image, ImageChops, ImageStat

from benchpost.pictures import raster
from benchpost.pictures.cache import Encoded

# Of 255. A chart stays below it with 256 colours, and a photograph or a gradient does not.
_MOST_PALETTE_ERROR = 3
# A palette leaves no fringe around letters, which is worth some bytes.
_PALETTE_ALLOWANCE = 1.2
# Encoding a JPEG again loses detail, which a slightly smaller one is not worth.
_JPEG_ALLOWANCE = 1.2
_NEARLY_WHITE = 250
_SPACES = {"RGB": "/DeviceRGB", "L": "/DeviceGray"}


def printed(original: Image.Image, data: bytes, width: int, *, is_on_white: bool) -> list[Encoded]:
    """One copy of the file ``data``, about ``width`` wide. On white, it needs no transparency."""
    image = raster.decoded(original)
    if original.format == "JPEG" and image.width <= _JPEG_ALLOWANCE * width:
        if not _is_plain_jpeg(original):
            return [Encoded(image.width, "jpg", data)]
        return [Encoded(image.width, "pdf", _jpeg_page(original, data))]
    image = raster.scaled(raster.on_white(image) if is_on_white else image, width)
    if image.mode == "RGBA":
        colours = raster.in_srgb(image.convert("RGB"))
        return [Encoded(image.width, "pdf", _lossless_page(colours, image.getchannel("A")))]
    image = raster.in_srgb(image)
    # Colour keeps its full resolution, or thin coloured lines and labels would smear.
    jpeg = raster.encoded(image, "JPEG", quality=85, subsampling=0, optimize=True)
    flat = _with_palette(image)
    error = max(ImageStat.Stat(ImageChops.difference(image, flat.convert("RGB"))).rms)
    if error > _MOST_PALETTE_ERROR or len(pdf := _lossless_page(flat)) > _PALETTE_ALLOWANCE * len(
        jpeg
    ):
        pdf = _jpeg_page(image, jpeg)
    return [Encoded(image.width, "pdf", pdf)]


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


def _is_plain_jpeg(image: Image.Image) -> bool:
    """Whether a PDF reader shows it right with no word of its colours or its rotation."""
    is_upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
    return is_upright and image.mode in _SPACES and not image.info.get("icc_profile")


def _jpeg_page(image: Image.Image, jpeg: bytes) -> bytes:
    return _page(image, _stream(f"{_entries(image)}/Filter/DCTDecode", jpeg))


def _lossless_page(image: Image.Image, alpha: Image.Image | None = None) -> bytes:
    if alpha is None:
        return _page(image, _packed(image))
    return _page(image, _packed(image, "/SMask 6 0 R"), _packed(alpha))


def _entries(image: Image.Image) -> str:
    if (space := _SPACES.get(image.mode)) is None:
        palette = bytes(image.getpalette() or ())
        space = f"[/Indexed/DeviceRGB {len(palette) // 3 - 1}<{palette.hex()}>]"
    size = f"/Width {image.width}/Height {image.height}"
    return f"/Subtype/Image{size}/BitsPerComponent 8/ColorSpace{space}"


def _packed(image: Image.Image, more_entries: str = "") -> bytes:
    entries = f"{_entries(image)}{more_entries}/Filter/FlateDecode"
    return _stream(entries, zlib.compress(image.tobytes()))


def _stream(entries: str, content: bytes) -> bytes:
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries.encode(), len(content), content)


def _page(image: Image.Image, *streams: bytes) -> bytes:
    """A PDF that is just the picture in the first stream. Pillow's would hold it uncompressed."""
    width, height = image.size
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]/Contents 4 0 R"
        "/Resources<</XObject<</Picture 5 0 R>>>>>>".encode(),
        _stream("", f"{width} 0 0 {height} 0 0 cm /Picture Do".encode()),
        *streams,
    ]
    file, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
    return file + (table + trailer).encode()
