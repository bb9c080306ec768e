"""Check a picture, and make it one that Typst can print at a sensible cost."""

from __future__ import annotations

import gzip
import hashlib
import io
import warnings
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from benchpost.base.files import MEGABYTE
from benchpost.pdf import svg

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_MEGABYTES = 50
MAX_MEGAPIXELS = 80
# Over 300 dots per inch on the page. Typst holds every picture in memory, decoded.
_LARGEST = (2400, 3200)
_NATIVE_FORMATS = {"PNG": "png", "JPEG": "jpg", "GIF": "gif", "WEBP": "webp"}
_ORIENTATION_TAG = 0x0112
_SVG = "http://www.w3.org/2000/svg"


class UnprintableError(Exception):
    """Its text is a clause that says what is wrong with a picture."""


@dataclass(frozen=True)
class Picture:
    data: bytes
    suffix: str
    pixels_wide: int | None = None
    """Its width on a web page; ``None`` for a drawing, which knows its own size."""
    text: str = ""
    """The words in a drawing, which need fonts."""

    @cached_property
    def file_name(self) -> str:
        return f"{hashlib.blake2b(self.data, digest_size=12).hexdigest()}.{self.suffix}"


def prepare(data: bytes) -> Picture:
    """Tell the format from the content, as browsers do. Raises ``UnprintableError``."""
    if data.startswith(b"%PDF-"):
        return Picture(data, "pdf")
    if data.startswith(b"\x1f\x8b"):
        return _drawing(_unzipped(data))
    if data.startswith(b"version https://git-lfs"):
        raise UnprintableError("it is a Git LFS pointer")
    if data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return _drawing(data)
    return _raster(data)


def _unzipped(data: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_MEGABYTES * MEGABYTE)
    except (OSError, EOFError, zlib.error) as error:
        raise UnprintableError("it is corrupt") from error


def _drawing(data: bytes) -> Picture:
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UnprintableError(f"it is not valid SVG ({error})") from error
    if root.tag not in ("svg", f"{{{_SVG}}}svg"):
        raise UnprintableError("it is not a picture")
    # Inside HTML it is written with no namespace.
    if root.tag == "svg" or not _is_utf8(data) or svg.needs_rewriting(data):
        for element in root.iter():
            element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
        root.set("xmlns", _SVG)
        svg.rewrite(root)
        try:
            data = ElementTree.tostring(root, "utf-8")
        except RecursionError as error:
            raise UnprintableError("it is nested too deeply") from error
    text = "".join(part for label in root.iterfind(".//{*}text") for part in label.itertext())
    return Picture(data.lstrip(), "svg", text=text)


def _is_utf8(data: bytes) -> bool:
    return b"\0" not in data and data.decode("utf-8", "ignore").encode() == data


def _raster(data: bytes) -> Picture:
    from PIL import Image

    too_large = UnprintableError(f"it is over the limit of {MAX_MEGAPIXELS} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data))
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise too_large
            return _native(image, data) or _converted(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise UnprintableError("it is corrupt, or not a picture") from error


def _native(image: Image, data: bytes) -> Picture | None:
    suffix = _NATIVE_FORMATS.get(image.format or "")
    if not suffix or image.width > _LARGEST[0] or image.height > _LARGEST[1]:
        return None
    width, height = image.size
    if suffix == "png":
        image.verify()
        return Picture(data, suffix, width)
    image.draft(None, (1, 1))  # Reads a JPEG to its end at a fraction of the cost.
    image.load()
    is_on_its_side = image.getexif().get(_ORIENTATION_TAG) in (5, 6, 7, 8)
    return Picture(data, suffix, height if is_on_its_side else width)


def _converted(image: Image) -> Picture:
    from PIL import ImageOps

    if image.format == "EPS":  # Pillow would run Ghostscript.
        raise UnprintableError("it is PostScript")
    is_photo = image.format in ("JPEG", "MPO")
    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I;16"):
        upright = upright.point(lambda value: value / 256)
    upright = upright.convert("RGBA" if upright.has_transparency_data else "RGB")
    width = upright.width
    upright.thumbnail(_LARGEST)
    buffer = io.BytesIO()
    upright.save(buffer, "JPEG" if is_photo else "PNG", quality=90, compress_level=1)
    return Picture(buffer.getvalue(), "jpg" if is_photo else "png", width)
