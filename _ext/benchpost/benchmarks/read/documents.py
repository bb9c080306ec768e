"""Tables in markup: the body of a directive, and a table in a Markdown or HTML file."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from benchpost.benchmarks import lookup
from benchpost.benchmarks.model import Cell, error
from benchpost.benchmarks.read import delimited
from benchpost.benchmarks.read.source import (
    check_rows,
    check_size,
    parse_cell,
    table_of,
    without_colour,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from markdown_it import MarkdownIt
    from selectolax.lexbor import LexborNode

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.read.source import Source

_PIPE = re.compile(r"(?<!\\)\|")
_RULE_CELL = re.compile(r":?-+:?")


def read_pipes(lines: Sequence[str], first_line: int, plain: Callable[[str, int], str]) -> Table:
    """Read a directive's body. ``plain`` gives the text of a cell's markup, given with its line.

    A Markdown parser would pad a short row and cut a long one, and here both are errors.
    """
    numbered = [(number, line) for number, line in enumerate(lines, first_line) if line.strip()]
    for number, line in numbered:
        if not _PIPE.search(line):
            remedy = "keep only the table in the body, and put remarks in :notes:"
            raise error("this line is not a row of a pipe table", remedy, Cell(line=number))
    rows = [(number, split_row(line)) for number, line in numbered]
    check_size(sum(len(sources) for _, sources in rows))
    if len(rows) > 1 and all(map(_RULE_CELL.fullmatch, rows[1][1])):
        del rows[1]
    header, *body = (
        [replace(parse_cell(plain(source, number), number), markup=source) for source in sources]
        for number, sources in rows
    )
    return table_of(header, body)


def split_row(line: str) -> list[str]:
    """The source of each cell in a row."""
    sources = _PIPE.split(line.strip().removeprefix("|"))
    if len(sources) > 1 and not sources[-1]:
        sources.pop()
    return [source.strip().replace("\\|", "|") for source in sources]


_RULE = re.compile(r"(?=.*\|)[ |]*+:?-++:?(?: *+[|+] *+:?-++:?)*+[ |]*")
_HEADING = re.compile(r"#{1,6} +(.+?)[ #]*")
_MARKED = re.compile(r"[`\[&\\]")
_BOLD = re.compile(r"(?<!\w)\*\*(\S.{0,200}?)\*\*(?!\w)")


class _Found(NamedTuple):
    heading: str
    rows: list[tuple[int, list[str]]]
    """Each with its line. The first is the header."""


def read(text: str, source: Source) -> Table | None:
    """The table, if the text has any. Several under one heading with one header count as one."""
    if text.lstrip().startswith("<") and (nodes := LexborHTMLParser(text).css("table")):
        return replace(_html_table(nodes, source), reader="html")
    if not (found := list(_pipe_tables(text))):
        if text.lstrip().startswith("<?xml"):
            raise error("the file is XML", "save the results as CSV or JSON")
        return None
    if source.records:
        found = [found[at] for at in _chosen([each.heading for each in found], source.records)]
    first = found[0]
    if any((each.heading, each.rows[0][1]) != (first.heading, first.rows[0][1]) for each in found):
        remedy = "choose one in :records:, by its number or the heading above it"
        raise error(f"the file holds {len(found)} tables", remedy)
    rows = [first.rows[0], *(row for each in found for row in each.rows[1:])]
    check_rows(len(rows) - 1, source.max_rows)
    header, *body = (
        [parse_cell(_plain(cell), line, source.path) for cell in cells]
        for line, cells in rows
        if any(cells) or line == rows[0][0]
    )
    return replace(delimited.without_index(table_of(header, body)), reader="markdown")


def _chosen(headings: list[str], name: str) -> list[int]:
    """The index of each table with this heading, or else of the one with this number."""
    numbers = [str(number) for number in range(1, len(headings) + 1)]
    found = [at for at, each in enumerate(headings) if lookup.fold(each) == lookup.fold(name)]
    if not found and name not in numbers:
        raise lookup.unknown("table", name, [*headings, *numbers])
    return found or [int(name) - 1]


def _pipe_tables(text: str) -> Iterator[_Found]:
    if "-" not in text or "|" not in text:
        return
    lines = [line.strip() for line in without_colour(text).split("\n")]
    check_size(text.count("|"))
    rules = {at for at, line in enumerate(lines) if _RULE.fullmatch(line)}
    heading, end = "", 0
    for at, line in enumerate(lines):
        if at + 1 in rules and "|" in line and at >= end:
            body = list(takewhile(lambda each: "|" in lines[each], range(at + 2, len(lines))))
            end = at + 2 + len(body)
            rows = [(each + 1, split_row(lines[each])) for each in (at, *body) if each not in rules]
            yield _Found(heading, [rows[0], *(row for row in rows if row[1] != rows[0][1])])
        elif at < end:
            continue
        elif match := _HEADING.fullmatch(line[:200]):
            heading = _plain(match[1])
        elif end and line.startswith("|") and at not in rules:
            remedy = "remove what stands between it and the rows above, or give it a header"
            raise error("this row is cut off from its table", remedy, Cell(line=at + 1))


@cache
def _inline_parser() -> MarkdownIt:
    """Tools escape nothing, so __init__, a*b*c and List<int> are names, and only bold is markup."""
    from markdown_it import MarkdownIt  # It takes as long to import as a file takes to read.

    return MarkdownIt("zero").enable(["backticks", "link", "entity", "escape"])


def _plain(source: str) -> str:
    if _MARKED.search(source):
        tokens = _inline_parser().parseInline(source)[0].children or ()
        source = "".join(token.content for token in tokens)
    return _BOLD.sub(r"\1", source)


def _html_table(nodes: list[LexborNode], source: Source) -> Table:
    if len(nodes) > 1 and not source.records:
        raise error(f"the file holds {len(nodes)} tables", "give the number of one in :records:")
    table = nodes[_chosen([""] * len(nodes), source.records or "1")[0]]
    lines = table.css("tr")
    texts: dict[tuple[int, int], str] = {}
    for top, line in enumerate(lines):
        left = 0
        for cell in (child for child in line.iter() if child.tag in ("td", "th")):
            while (top, left) in texts:
                left += 1
            spans = (cell.attributes.get(name) or "" for name in ("rowspan", "colspan"))
            height, width = (int(span[:7]) or 1 if span.isdecimal() else 1 for span in spans)
            check_size(len(lines) * (left + width))
            rows = range(top, min(top + height, len(lines)))
            texts |= {(y, x): cell.text() for y in rows for x in range(left, left + width)}
    width = max((x + 1 for _, x in texts), default=0)
    grid_rows = [[texts.get((y, x), "") for x in range(width)] for y in range(len(lines))]
    head = table.css("thead tr")
    if len(head) == 2 and not grid_rows[0][0] and not grid_rows[1][-1]:
        # pandas gives the names of the index a row of their own.
        grid_rows[:2] = [[above or below for above, below in zip(*grid_rows[:2], strict=True)]]
    return delimited.table_in(grid_rows, source)
