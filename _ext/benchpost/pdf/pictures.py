"""Check a picture, and make it one that Typst can print at a sensible cost."""

from __future__ import annotations

import gzip
import io
import math
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from benchpost.pdf import svg
from benchpost.pictures import cache, paper, raster
from benchpost.pictures.metadata import strip_metadata
from benchpost.pictures.sizes import pixels
from benchpost.util.files import MEGABYTE, bytes_digest

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

MAX_MEGABYTES = 50
# Sharp on an ordinary screen at 200%.
_DOTS_PER_INCH = 220
_STEP = 50  # A picture that is shown at nearly the same size twice is embedded once.
_PIXEL = 0.62  # In points, as ``px`` in elements.typ.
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
        return f"{bytes_digest(self.data)}.{self.suffix}"


@dataclass(frozen=True)
class Room:
    """The most space that a page has for a picture, in points, and whether it is white."""

    env: BuildEnvironment
    width: float
    height: float
    is_white: bool


@dataclass(frozen=True)
class GivenSize:
    """The size that a picture's author asks for, in CSS lengths."""

    width: str = ""
    height: str = ""
    scale: float = 1


def prepare(data: bytes, room: Room, size: GivenSize) -> Picture:
    """Tell the format from the content, as browsers do. Raises ``UnprintableError``."""
    if data.startswith(b"%PDF-"):
        return Picture(data, "pdf")
    if data.startswith(b"\x1f\x8b"):
        return drawing(strip_metadata(_unzipped(data)))
    if data.startswith(b"version https://git-lfs"):
        raise UnprintableError("it is a Git LFS pointer")
    if data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return drawing(strip_metadata(data))
    return _raster(data, room, size)


def _unzipped(data: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_MEGABYTES * MEGABYTE)
    except (OSError, EOFError, zlib.error) as error:
        raise UnprintableError("it is corrupt") from error


def drawing(data: bytes) -> Picture:
    """An SVG that Typst can read. Raises ``UnprintableError``."""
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


def _raster(data: bytes, room: Room, size: GivenSize) -> Picture:
    try:
        with raster.opened(io.BytesIO(data)) as image:
            width, height = raster.upright_size(image)
            dots = min(width, _dots_wide(width, height, room, size))
            entry = cache.entry(room.env, bytes_digest(data), ("paper", dots, room.is_white))
            (copy,) = cache.find(entry) or cache.store(
                entry, paper.printed(image, strip_metadata(data), dots, is_on_white=room.is_white)
            )
    except raster.UnreadableError as error:
        raise UnprintableError(str(error)) from error
    return Picture(copy.read(), copy.name.rpartition(".")[2], width)


def _dots_wide(width: int, height: int, room: Room, size: GivenSize) -> int:
    """Enough for the widest that ``picture`` in ``elements.typ`` can print it."""
    aspect = width / height
    if size.width:
        wanted = _points(size.width, room.width)
    else:
        wanted = _points(size.height, room.height) * aspect if size.height else width * _PIXEL
    tallest = room.height * min(max(0.56 / math.sqrt(aspect), 0.34), 0.8)
    dots = min(wanted * size.scale, room.width, tallest * aspect) / 72 * _DOTS_PER_INCH
    return max(1, math.ceil(dots / _STEP)) * _STEP


def _points(length: str, whole: float) -> float:
    """A length that depends on the font, or on a page that is not known, may be the ``whole``."""
    if length.endswith("%"):
        return float(length[:-1]) / 100 * whole
    if (found := pixels(length)) is None:
        return whole
    return found * (_PIXEL if length[-1].isdigit() or length.endswith("px") else 72 / 96)
