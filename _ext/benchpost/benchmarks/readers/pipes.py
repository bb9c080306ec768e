"""The pipe table in a directive's body.

A Markdown parser would pad a short row and cut a long one, and here both are errors.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Cell, error
from benchpost.benchmarks.readers import grid

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from benchpost.benchmarks.model import Table

_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r":?-+:?")


def read(lines: Sequence[str], first_line: int, plain: Callable[[str, int], str]) -> Table:
    """Read a table. ``plain`` gives the text of a cell's inline markup, given with its line."""
    numbered = [(number, line) for number, line in enumerate(lines, first_line) if line.strip()]
    for number, line in numbered:
        if not _PIPE.search(line):
            remedy = "keep only the table in the body, and put remarks in :notes:"
            raise error("this line is not a row of a pipe table", remedy, Cell(line=number))
    rows = [(number, split(line)) for number, line in numbered]
    grid.check_size(sum(len(sources) for _, sources in rows))
    if len(rows) > 1 and all(map(_RULE.fullmatch, rows[1][1])):
        del rows[1]
    header, *body = (
        [grid.cell_of(plain(source, number), number, None, source) for source in sources]
        for number, sources in rows
    )
    return grid.table_of(header, body)


def split(line: str) -> list[str]:
    """The source of each cell in a row."""
    sources = _PIPE.split(line.strip().removeprefix("|"))
    if len(sources) > 1 and not sources[-1]:
        sources.pop()
    return [source.strip().replace("\\|", "|") for source in sources]
