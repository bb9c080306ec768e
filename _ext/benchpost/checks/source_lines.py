"""Find the exact source line of a node's text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.core.pages import MAX_PAGE_MEGABYTES
from benchpost.core.reporting import source_of
from benchpost.util import files
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from pathlib import Path

    from docutils import nodes

_MAX_OPTION_LINES = 20


def source_lines(path: Path | None) -> list[str]:
    """The lines of a text file, or none if it cannot be read."""
    try:
        data = files.read_bytes(path, MAX_PAGE_MEGABYTES) if path else b""
    except InputError:
        return []
    return files.decode(data)[0].split("\n")


def first_line_of_code(block: nodes.Element) -> int:
    """The source line on which a block's code starts, below any directive options."""
    path, start = source_of(block)
    start = start or 1
    code = block.astext().split("\n")
    blank = next((number for number, line in enumerate(code) if line.strip()), 0)
    nearby = source_lines(path)[start - 1 : start + blank + _MAX_OPTION_LINES]
    for number, line in enumerate(nearby, start):
        if line.strip("> \t") == code[blank].strip("> \t"):
            return number - blank
    return start + 1


def line_with(passage: nodes.Node, text: str) -> int | None:
    """The first of a passage's lines on which ``text`` is written, and not escaped."""
    path, start = source_of(passage)
    start = start or 1
    texts = (passage.astext(), getattr(passage, "rawsource", ""))  # CJK lines have been joined.
    nearby = source_lines(path)[start - 1 : start + max(text.count("\n") for text in texts) + 1]
    written = re.compile(rf"(?<!\\){re.escape(text)}")
    return next((number for number, line in enumerate(nearby, start) if written.search(line)), None)
