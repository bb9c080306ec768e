"""Measure and wrap text, in the typeface of our theme and PDF."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

SIZE, SMALL = 13, 11.5
LINE = 1.3
"""The height of a line, in ems."""

_EM = 1000
_BOLD = 1.06
_SLACK = 1.03  # For a page in another typeface.
_PIECE = re.compile(
    r"[\u2e80-\uffef][、。，）]? ?|[^ \u2e80-\uffef]+?(?:[ /_-]+|$|(?=[\u2e80-\uffef]))| "
)


@cache
def _font() -> FreeTypeFont:
    from PIL import ImageFont

    path = files("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf"
    return ImageFont.truetype(str(path), _EM, layout_engine=ImageFont.Layout.BASIC)


@cache
def _advance(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0  # Inter has none of these, and the fonts that do make them square.
    return 0.0 if unicodedata.combining(character) else _font().getlength(character) / _EM


def width_of(text: str, size: float = SIZE, *, is_bold: bool = False) -> float:
    """In pixels."""
    return sum(map(_advance, text)) * size * _SLACK * (_BOLD if is_bold else 1)


def least_width(text: str, size: float = SIZE) -> float:
    """The width that the text needs if no word is to be broken."""
    return max((width_of(piece.strip(), size) for piece in _PIECE.findall(text)), default=0)


def wrapped(text: str, width: float, size: float = SIZE, *, is_bold: bool = False) -> list[str]:
    """The text in lines no wider than ``width``. Only a word that is too long is broken."""
    room = width / (_BOLD if is_bold else 1)
    lines = [""]
    for word in _PIECE.findall(text):
        for piece in word if width_of(word.strip(), size) > room else [word]:
            if lines[-1] and width_of((lines[-1] + piece).strip(), size) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines if line.strip()]
