"""Measure text, and find where a word that is too long for its line can break.

The breaks insert no character, so text copied from the PDF gains no hyphen or zero-width space.
"""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple
from unicodedata import category

from docutils import nodes

from benchpost.core import nodes as own
from benchpost.util.console import terminal_width

LONGEST_WHOLE_WORD = 24

# Scripts from U+2E80 on break between any two characters, and so do Thai, Lao, Myanmar and Khmer.
_LETTER = r"[^\s\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\U0010ffff]"
_WORD = re.compile(f"{_LETTER}+")
_LONG_WORD = re.compile(f"{_LETTER}{{{LONGEST_WHOLE_WORD + 1},}}")
# Before a hyphen, not after: PDF readers drop a hyphen that ends a line.
_JOINT = re.compile(r"(?<=[_/,;=&?(\[\\|])(?=\w)|(?<=\w)(?=[-.:])|(?<=[a-z])(?=[A-Z][a-z])")
_SHORTEST_PIECE = 4

_STARTS_LINE = (nodes.paragraph, nodes.title, nodes.rubric, own.summary, own.line_break)
_PLAIN = (nodes.Text, nodes.Inline, nodes.bullet_list, nodes.enumerated_list, nodes.list_item)
_ANY_HEIGHT = (nodes.image, nodes.math, nodes.raw)


def pieces(text: str) -> list[str]:
    """The text, cut at each place where a long word may break."""
    cuts = [0, *break_offsets(text), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def break_offsets(text: str) -> list[int]:
    """The offsets at which the text's long words may break."""
    offsets = []
    for word in _LONG_WORD.finditer(text):
        last = offset = word.start()
        parts = [bit for part in _JOINT.split(word[0]) for bit in _chop(part)]
        for part in parts[:-1]:
            offset += len(part)
            if offset - last >= _SHORTEST_PIECE and not category(text[offset]).startswith("M"):
                offsets.append(last := offset)
    return offsets


def _chop(part: str) -> list[str]:
    if len(part) <= LONGEST_WHOLE_WORD:
        return [part]
    size = LONGEST_WHOLE_WORD // 2
    return [part[start : start + size] for start in range(0, len(part), size)]


def unbreakable_words(text: str) -> list[str]:
    """The words of a text, with long ones split at their break points."""
    return [word for piece in pieces(text) for word in _WORD.findall(piece)]


class SizeHint(NamedTuple):
    """The number of lines before wrapping, and their total width in characters."""

    lines: int
    characters: int


def size_hint(node: nodes.Element) -> SizeHint | None:
    """Estimate a node's size, so that Typst need not measure a small block.

    Returns None if its height depends on more than text.
    """
    lines = 0
    for part in node.findall(include_self=False):
        if isinstance(part, _STARTS_LINE):
            lines += 1
        elif isinstance(part, _ANY_HEIGHT) or not isinstance(part, _PLAIN):
            return None
    return SizeHint(max(lines, 1), terminal_width(node.astext()))
