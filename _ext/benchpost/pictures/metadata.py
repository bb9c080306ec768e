"""Remove a picture's metadata, such as the camera's position and owner, and leave its pixels.

Pillow can only do so by encoding the picture again. Here the file is taken apart, and only the
parts that decide how the picture looks are kept.
"""

from __future__ import annotations

import base64
import re
import struct
import zlib
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from collections.abc import Iterator

SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".apng", ".webp", ".gif", ".svg"),
    *(".avif", ".heic", ".heif", ".tif", ".tiff", ".dng"),
)

_EXIF_PREFIX = b"Exif\0\0"
_ORIENTATION = 0x0112
_DATA_URI = re.compile(
    rb"(data:image/[\w.+-]+;base64,)((?:[A-Za-z\d+/\s]++|&#(?:10|13|x[aAdD]);)++=*)"
)

_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_JPEG_END, _JPEG_COMMENT = 0xD9, 0xFE
_JPEG_COLOUR_SEGMENTS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_PNG_CHUNKS = {
    *(b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"acTL", b"fcTL", b"fdAT", b"CgBI", b"pHYs"),
    *(b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI", b"sBIT", b"bKGD"),
}
_WEBP_CHUNKS = {b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ICCP", b"ANIM", b"ANMF"}
_WEBP_HAS_XMP, _WEBP_HAS_EXIF = 0x04, 0x08
_GIF_APPLICATIONS = (b"NETSCAPE", b"ANIMEXTS", b"ICCRGBG1")
_TIFF_TYPE_SIZES = (0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4)
_TIFF_TEXT = 2
_TIFF_DIRECTORIES = (0x8769, 0x8825)  # Exif and GPS.
_TIFF_RECORDS = (0x02BC, 0x83BB, 0x8649, 0x9C9D, 0xC634)  # XMP, IPTC, Photoshop, author, maker.


def strip_metadata(data: bytes) -> bytes:
    """The file without its metadata. One that is no picture, or is corrupt, is returned whole."""
    with suppress(struct.error, IndexError, ValueError):
        if data.startswith(b"\xff\xd8\xff"):
            return b"".join(_jpeg_parts(data))
        if data.startswith(b"\x89PNG\r\n\x1a\n"):
            return b"".join(_png_parts(data))
        if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
            return _strip_webp(data)
        if data.startswith(b"GIF8"):
            return b"".join(_gif_parts(data))
        if data.startswith((b"II*\0", b"MM\0*")):
            return _strip_tiff(data)
        if data[4:8] == b"ftyp":
            return _strip_heif(data)
    return _DATA_URI.sub(_strip_data_uri, data)  # An SVG may hold photographs.


def _strip_data_uri(match: re.Match[bytes]) -> bytes:
    with suppress(ValueError):
        original = base64.b64decode(re.sub(rb"&#\w+;", b"", match[2]) + b"==")
        if (stripped := strip_metadata(original)) != original:
            return match[1] + base64.b64encode(stripped)
    return match[0]


def _orientation_only(exif: bytes) -> bytes:
    """An Exif block with only the rotation of the given one, or none if it has no rotation."""
    exif = exif.removeprefix(_EXIF_PREFIX)
    with suppress(struct.error, IndexError):
        tiff = _Tiff(exif)
        for tag, _, start, _ in tiff.entries(tiff.number(4, 4)):
            if tag == _ORIENTATION and (value := tiff.number(start, 2)) != 1:
                return struct.pack(">4sIHHHIHxxI", b"MM\0*", 8, 1, tag, 3, 1, value, 0)
    return b""


def _jpeg_parts(data: bytes) -> Iterator[bytes]:
    """What follows the end marker is dropped too: phones put videos and further frames there."""
    at = 0
    while marker := _JPEG_MARKER.search(data, at):
        yield data[at : marker.start()]  # Compressed pixels.
        kind = marker[0][1]
        if kind == _JPEG_END:
            yield marker[0]
            return
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        content = data[marker.end() + 2 : at]
        is_metadata = 0xE0 <= kind <= 0xEF or kind == _JPEG_COMMENT
        if not is_metadata or content.startswith(_JPEG_COLOUR_SEGMENTS):
            yield data[marker.start() : at]
        elif content.startswith(_EXIF_PREFIX) and (exif := _orientation_only(content)):
            yield marker[0] + (len(exif) + 8).to_bytes(2) + _EXIF_PREFIX + exif
    yield data[at:]


def _png_parts(data: bytes) -> Iterator[bytes]:
    yield data[:8]
    at, kind = 8, b""
    while at + 8 <= len(data) and kind != b"IEND":
        size, kind = struct.unpack_from(">I4s", data, at)
        chunk, at = data[at : at + size + 12], at + size + 12
        if kind in _PNG_CHUNKS:
            yield chunk
        elif kind == b"eXIf" and (exif := _orientation_only(chunk[8:-4])):
            yield len(exif).to_bytes(4) + kind + exif + zlib.crc32(kind + exif).to_bytes(4)


def _strip_webp(data: bytes) -> bytes:
    chunks, at, has_exif = bytearray(), 12, False
    while at + 8 <= len(data):
        kind, size = struct.unpack_from("<4sI", data, at)
        end = at + 8 + size + size % 2
        if kind in _WEBP_CHUNKS:
            chunks += data[at:end]
        elif kind == b"EXIF" and (exif := _orientation_only(data[at + 8 : end])):
            chunks += struct.pack("<4sI", kind, len(exif)) + exif
            has_exif = True
        at = end
    if chunks.startswith(b"VP8X"):
        chunks[8] &= ~(_WEBP_HAS_XMP | (0 if has_exif else _WEBP_HAS_EXIF))
    return struct.pack("<4sI4s", b"RIFF", len(chunks) + 4, b"WEBP") + chunks


def _gif_parts(data: bytes) -> Iterator[bytes]:
    def palette_size(flags: int) -> int:
        return 3 << (flags & 7) + 1 if flags & 0x80 else 0

    at = 13 + palette_size(data[10])
    yield data[:at]
    while (kind := data[at : at + 1]) in (b"!", b","):  # An extension or a frame.
        start = at
        at += 2 if kind == b"!" else 11 + palette_size(data[at + 9])
        while data[at]:
            at += data[at] + 1
        at += 1
        block = data[start:at]
        if not block.startswith((b"!\xfe", b"!\xff")) or block[3:].startswith(_GIF_APPLICATIONS):
            yield block
    yield b";"


class _Tiff:
    """The directories of a TIFF file or an Exif block."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.order: Literal["big", "little"] = "little" if data.startswith(b"II") else "big"

    def number(self, at: int, size: int) -> int:
        return int.from_bytes(self.data[at : at + size], self.order)

    def entries(self, directory: int) -> Iterator[tuple[int, int, int, int]]:
        """The tag, type, offset and size of each value."""
        for at in range(directory + 2, min(self.end_of(directory), len(self.data)), 12):
            kind = self.number(at + 2, 2)
            size = self.number(at + 4, 4) * (_TIFF_TYPE_SIZES[kind] if kind < 14 else 0)
            yield self.number(at, 2), kind, at + 8 if size <= 4 else self.number(at + 8, 4), size

    def end_of(self, directory: int) -> int:
        return directory + 2 + 12 * self.number(directory, 2)


def _erase(data: bytearray, start: int, size: int) -> None:
    data[start : start + size] = bytes(len(data[start : start + size]))


def _strip_tiff(data: bytes) -> bytes:
    """Values are overwritten where they are, since a TIFF file is full of offsets."""
    tiff, stripped, seen = _Tiff(data), bytearray(data), {0}
    directory = tiff.number(4, 4)
    while directory not in seen:
        seen.add(directory)
        for tag, kind, start, size in tiff.entries(directory):
            if kind == _TIFF_TEXT or tag in _TIFF_RECORDS:
                _erase(stripped, start, size)
            elif tag in _TIFF_DIRECTORIES:
                inner = tiff.number(start, 4)
                for _, _, inner_start, inner_size in tiff.entries(inner):
                    _erase(stripped, inner_start, inner_size)
                _erase(stripped, inner, tiff.end_of(inner) - inner)
        directory = tiff.number(tiff.end_of(directory), 4)
    return bytes(stripped)


def _boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The type and content of each ISO base media box."""
    at = 0
    while at + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        if size < 8:  # It runs to the end, or is the huge box of pixels.
            return
        yield kind, data[at + 8 : at + size]
        at += size


def _strip_heif(data: bytes) -> bytes:
    """AVIF and HEIC keep Exif and XMP as items, which are overwritten. Rotation is elsewhere."""
    meta = dict(_boxes(dict(_boxes(data)).get(b"meta", b"")[4:]))
    if not {b"iinf", b"iloc"} <= meta.keys():
        return data
    replacements = {}
    for _, entry in _boxes(meta[b"iinf"][8 if meta[b"iinf"][0] else 6 :]):
        item, kind = struct.unpack_from(">4xH2x4s" if entry[0] == 2 else ">4xI2x4s", entry)
        if kind in (b"Exif", b"mime"):
            # Decoders refuse an Exif item that has no TIFF header.
            replacements[item] = b"\0\0\0\0MM\0*\0\0\0\x08" if kind == b"Exif" else b""
    stripped = bytearray(data)
    for item, is_inline, offset, size in _heif_extents(meta[b"iloc"]):
        if item in replacements:
            start = offset + (data.find(meta.get(b"idat", b"")) if is_inline else 0)
            _erase(stripped, start, size)
            header, replacements[item] = replacements[item][:size], b""
            stripped[start : start + len(header)] = header
    return bytes(stripped)


def _heif_extents(iloc: bytes) -> Iterator[tuple[int, bool, int, int]]:
    """Each stretch of an item: its id, whether it is in the ``idat`` box, its offset and size."""
    at, version = 6, iloc[0]

    def read(size: int) -> int:
        nonlocal at
        at += size
        if at > len(iloc):
            raise ValueError("the box is cut short")
        return int.from_bytes(iloc[at - size : at])

    (offset_size, length_size), (base_size, index_size) = divmod(iloc[4], 16), divmod(iloc[5], 16)
    id_size = 4 if version == 2 else 2
    for _ in range(read(id_size)):
        item, is_inline = read(id_size), bool(version and read(2) & 15 == 1)
        read(2)  # The data reference.
        base = read(base_size)
        for _ in range(read(2)):
            read(index_size if version else 0)
            yield item, is_inline, base + read(offset_size), read(length_size)
