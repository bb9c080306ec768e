"""Tell code from prose in Markdown source."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from typing import TYPE_CHECKING

from markdown_it import MarkdownIt

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_BLOCKS = MarkdownIt("commonmark").disable("inline")
FENCE = re.compile(
    r"(?P<indent>[ \t>]*+(?:(?:[-*+:]|\d+[.)]) +)?)(?P<marks>`{3,}+(?!.*`)|~{3,}+)(?P<info>.*)"
)
_BACKTICKS = re.compile(r"(?<![`\\])(`{1,9})(?!`)(?:[^\n]|\n(?!\s*\n)){1,2000}?(?<!`)\1(?!`)")
_SPAN = re.compile(_BACKTICKS.pattern + r"|<(pre|code)\b(?:[^<]|<(?!/?\2\b))*+</\2>")


def find_blocks(text: str) -> list[tuple[str, int, int]]:
    """The kind, first line and end line of each block at the top level."""
    tokens = (token for token in _BLOCKS.parse(text) if not token.level)
    return [(token.type, token.map[0], token.map[1]) for token in tokens if token.map]


def find_code_blocks(
    text: str, kinds: tuple[str, ...] = ("fence", "code_block")
) -> list[list[int]]:
    """The first line and end line of each block of code that CommonMark finds."""
    return [token.map for token in _BLOCKS.parse(text) if token.type in kinds and token.map]


def unindent_code_blocks(text: str) -> str:
    """Unindent what CommonMark would take for code, for a Markdown that has no such code."""
    for _ in range(8):
        lines = text.split("\n")
        if not (found := find_code_blocks(text, ("code_block",))):
            break
        for first, last in found:
            lines[first:last] = (re.sub(r"^(?:    |\t)", "", line) for line in lines[first:last])
        text = "\n".join(lines)
    return text


def find_fences(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The first line and end line of each fenced block, however far it is indented."""
    start, indent, closing = 0, 0, None
    for number, line in enumerate(lines):
        if closing and closing.fullmatch(line):
            yield start, number + 1
            closing = None
            continue
        if closing and line[: max(0, indent - 3)].strip(" \t>"):  # What held it has ended.
            yield start, number
            closing = None
        if not closing and (opening := FENCE.fullmatch(line)):
            start, indent, marks = number, len(opening["indent"]), opening["marks"]
            closing = re.compile(rf"[ \t>]{{0,{indent + 3}}}{marks}{marks[0]}*\s*")
    if closing:
        yield start, len(lines)


def fenced_lines(lines: list[str]) -> set[int]:
    """The numbers of the lines in fenced blocks, with their fences."""
    return {number for start, end in find_fences(lines) for number in range(start, end)}


class CodeRanges:
    """The offsets of a text that lie in code blocks and code spans.

    In MDX, ``<code>`` and ``<pre>`` are elements like any other.
    """

    def __init__(self, text: str, *, has_indented_code: bool = True, is_mdx: bool = False) -> None:
        self._span = _BACKTICKS if is_mdx else _SPAN
        lines = text.split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._edges: list[int] = []
        position = 0
        for first, last in find_code_blocks(text) if has_indented_code else find_fences(lines):
            start, end = starts[first], starts[last]
            self._add_spans(text, position, start)
            self._edges += [start, position := end]
        self._add_spans(text, position, len(text))

    def _add_spans(self, text: str, start: int, end: int) -> None:
        self._edges += [
            edge for span in self._span.finditer(text, start, end) for edge in span.span()
        ]

    def end_at(self, offset: int) -> int:
        """Where the code that holds an offset ends."""
        return self._edges[bisect_right(self._edges, offset)]

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1


def format_fence(info: str, content: str) -> str:
    """A fenced block that nothing in its content can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return f"{fence}{info}\n{content}\n{fence}" if content else f"{fence}{info}\n{fence}"


def sub_outside_code(
    pattern: re.Pattern[str],
    change: Callable[[re.Match[str]], str],
    text: str,
    has_indented_code: bool = True,
    is_mdx: bool = False,
) -> str:
    """Like ``pattern.sub``, but for the matches that start in code."""
    if not pattern.search(text):
        return text  # Most pages are spared the parsing.
    code = CodeRanges(text, has_indented_code=has_indented_code, is_mdx=is_mdx)
    parts, done, position = [], 0, 0
    while position <= len(text) and (match := pattern.search(text, position)):
        if match.start() in code:  # What it would swallow beyond the code is searched again.
            position = code.end_at(match.start())
            continue
        parts += [text[done : match.start()], change(match)]
        done, position = match.end(), max(match.end(), match.start() + 1)
    return "".join([*parts, text[done:]])
