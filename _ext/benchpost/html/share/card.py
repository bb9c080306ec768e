"""Draw a page's title on a card, as a PNG.

A large site has thousands, so each glyph is rendered once, and each strip that cards share is
compressed once. Pillow's own text drawing and PNG writer take several times as long.
"""

from __future__ import annotations

import re
import struct
import unicodedata
import zlib
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageFont

from benchpost.html.share.model import DEFAULT_COLOUR, HEIGHT, WIDTH, Card, font_files

_MARGIN = 80
_MOST_LINES = 4
_BITS = 4  # To a pixel. Sixteen shades are enough for the edges of letters.
_INK = 2**_BITS - 1
_ROW_BYTES = 1 + WIDTH * _BITS // 8  # PNG starts each row with a zero.
_ADLER_MODULUS = 65521
# Chinese and Japanese break anywhere but before their punctuation.
_WORD = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff][，。、：；！？）」』》]* *|[^ \u2e80-\u9fff]+ *")


class _Style(NamedTuple):
    size: int
    weight: int
    line_height: int


_SITE, _TITLE, _BYLINE = _Style(40, 600, 56), _Style(66, 700, 84), _Style(30, 400, 44)


class _Glyph(NamedTuple):
    ink: Image.Image
    left: int
    top: int
    advance: float


class _Strip(NamedTuple):
    length: int
    checksum: int
    deflated: bytes


def draw(card: Card) -> bytes:
    """The card as a file. Text in a script that the fonts lack is left out."""
    site, byline = _drawable(card.site), _drawable(card.byline)
    title = _drawable(card.title) or site or card.host
    above = _lines("" if site == title else site, _SITE, 1) or [""]
    lines, below = _lines(title, _TITLE, _MOST_LINES), _lines(byline, _BYLINE, 1) or [""]
    edge = 64
    spare = HEIGHT - 2 * edge - _SITE.line_height - _BYLINE.line_height
    spare -= len(lines) * _TITLE.line_height
    strips = [
        _blank(edge),
        _text(above[0], _SITE),
        _blank(spare // 2),
        *(_text(line, _TITLE) for line in lines),
        _blank(spare - spare // 2),
        _text(below[0], _BYLINE),
        _blank(edge),
    ]
    return _png(strips, _palette(card.colour))


@cache
def _fonts(style: _Style) -> list[ImageFont.FreeTypeFont]:
    fonts = [ImageFont.truetype(str(path), style.size) for path in font_files()]
    fonts[0].set_variation_by_axes([32, style.weight])  # Inter's optical size and weight.
    return fonts


@cache
def _rendered(character: str, font: ImageFont.FreeTypeFont) -> _Glyph:
    stroke = 0 if font.path == str(font_files()[0]) else font.size // 60  # Only Inter has a bold.
    left, top, right, bottom = map(int, font.getbbox(character, anchor="ls", stroke_width=stroke))
    ink = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(ink).text((-left, -top), character, 255, font, "ls", stroke_width=stroke)
    return _Glyph(ink, left, top, font.getlength(character))


@cache
def _glyph(character: str, style: _Style) -> _Glyph | None:
    # A font draws one sign for all that it lacks, and no font has U+FFFF.
    found = (f for f in _fonts(style) if _rendered(character, f) != _rendered("\uffff", f))
    font = next(found, None)
    return _rendered(character, font) if font else None


def _drawable(text: str) -> str:
    """The text without its emoji, or "" if a letter is missing."""
    text = unicodedata.normalize("NFC", text)
    missing = {character for character in set(text) if not _glyph(character, _TITLE)}
    if any(map(str.isalnum, missing)):
        return ""
    return " ".join("".join(c for c in text if c not in missing).split())


def _width(text: str, style: _Style) -> float:
    return sum(glyph.advance for character in text if (glyph := _glyph(character, style)))


def _lines(text: str, style: _Style, most: int) -> list[str]:
    room, used = WIDTH - 2 * _MARGIN, float("inf")
    lines: list[str] = []
    for word in _WORD.findall(text):
        for piece in word if _width(word, style) > room else [word]:
            width = _width(piece, style)
            if used + width > room:
                if len(lines) == most:
                    return [*lines[:-1], lines[-1].rstrip() + "…"]
                lines.append("")
                used = 0
            lines[-1] += piece
            used += width
    return lines


@lru_cache(maxsize=32)
def _text(line: str, style: _Style) -> _Strip:
    # Two extra columns make the byte with which PNG starts each row.
    image = Image.new("P", (_ROW_BYTES * 8 // _BITS, style.line_height))
    pen, x, baseline = ImageDraw.Draw(image), _MARGIN + 1.0, style.line_height * 3 // 4
    for character in line:
        if glyph := _glyph(character, style):
            pen.bitmap((round(x) + glyph.left, baseline + glyph.top), glyph.ink, _INK)
            x += glyph.advance
    return _strip(image.tobytes("raw", f"P;{_BITS}"))


@cache
def _blank(height: int) -> _Strip:
    return _strip(bytes(_ROW_BYTES * height))


def _strip(rows: bytes) -> _Strip:
    """After a full flush, deflated pieces can be joined in any order."""
    packer = zlib.compressobj(1, wbits=-zlib.MAX_WBITS, strategy=zlib.Z_RLE)
    deflated = packer.compress(rows) + packer.flush(zlib.Z_FULL_FLUSH)
    return _Strip(len(rows), zlib.adler32(rows), deflated)


def _checksum(strips: list[_Strip]) -> int:
    """The Adler-32 of all rows, from that of each strip. It is two running sums (RFC 1950)."""
    of_bytes, of_sums = 1, 0
    for strip in strips:
        high, low = divmod(strip.checksum, 1 << 16)
        of_sums += high + (of_bytes - 1) * strip.length
        of_bytes += low - 1
    return (of_sums % _ADLER_MODULUS) << 16 | of_bytes % _ADLER_MODULUS


@cache
def _palette(colour: str) -> bytes:
    """Every shade from the site's colour to white, or to black if that colour is light."""
    paper = ImageColor.getrgb(DEFAULT_COLOUR)
    with suppress(ValueError):  # Such as var(--x), which only a browser knows.
        paper = ImageColor.getrgb(colour.strip())
    ink = 0 if 0.3 * paper[0] + 0.59 * paper[1] + 0.11 * paper[2] > 140 else 255
    shades = (shade / _INK for shade in range(_INK + 1))
    return bytes(round(c + (ink - c) * shade) for shade in shades for c in paper[:3])


def _png(strips: list[_Strip], palette: bytes) -> bytes:
    checksum = _checksum(strips)
    header, last_block = b"\x78\x01", b"\x03\x00"
    pixels = [header, *(strip.deflated for strip in strips), last_block, checksum.to_bytes(4)]
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", WIDTH, HEIGHT, _BITS, 3, 0, 0, 0),
        b"PLTE" + palette,
        b"IDAT" + b"".join(pixels),
        b"IEND",
    )
    framed = ((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
