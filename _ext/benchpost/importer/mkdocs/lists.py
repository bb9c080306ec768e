"""Indent the content of list items as CommonMark wants it.

To CommonMark, an item's content starts below its first word. To Python-Markdown, it is whatever
follows with no blank line between, or is indented by four to seven spaces.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from benchpost.importer.code import fences

_MARKER = re.compile(r"(?!(?:[-*] *){3,}$)(?:[-*+]|\d{1,9}\.) {1,4}(?=\S)")
_CODE_INDENT = 8


@dataclass
class _Item:
    """Each field is a column."""

    marker: int
    least: int
    """From which a line belongs to it, even after a blank line."""
    old_text: int
    new_text: int


def reindent(text: str, *, nests_by_two: bool = False) -> str:
    """``nests_by_two`` says that an extension let two spaces do for four."""
    lines = text.split("\n")
    fence_ends = dict(fences(lines))
    items: list[_Item] = []
    shift, done, is_attached = 0, 0, False
    for number, line in enumerate(lines):
        if number < done:
            continue
        if not (rest := line.lstrip(" ")):
            is_attached = False
            continue
        indent, marker = len(line) - len(rest), _MARKER.match(rest)
        done = fence_ends.get(number, number + 1)
        is_fence = number in fence_ends
        if marker or is_fence or not is_attached or rest.startswith((":::", ">", "|", "#")):
            _close_items(items, indent, is_attached or nests_by_two)
            shift = _shift(items[-1], indent, is_fence) if items else 0
            if marker and indent < (items[-1].marker + _CODE_INDENT if items else 4):
                start = indent + marker.end()
                items.append(_Item(indent, min(start, indent + 4), start, start + shift))
        lines[number:done] = (_shifted(one, shift) for one in lines[number:done])
        is_attached = True
    return "\n".join(lines)


def _close_items(items: list[_Item], indent: int, two_spaces_do: bool) -> None:
    while items and indent < items[-1].least:
        if two_spaces_do and indent >= items[-1].marker + 2:
            items[-1].least = indent
        else:
            items.pop()


def _shift(item: _Item, indent: int, is_fence: bool) -> int:
    """How far a block of an item must move to the right."""
    is_taken_for_code = indent >= item.old_text + 4
    was_code = indent >= item.marker + _CODE_INDENT and not is_fence
    if indent < item.old_text or (is_taken_for_code and not was_code):
        return item.new_text - indent
    return item.new_text - item.old_text


def _shifted(line: str, shift: int) -> str:
    if shift < 0:
        return re.sub(rf"^ {{1,{-shift}}}", "", line)
    return line and " " * shift + line
