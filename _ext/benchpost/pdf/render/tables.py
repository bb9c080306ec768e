"""Tables. ``tables.typ`` sizes the columns, from the cells and words that are picked out here."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.pdf import wrapping
from benchpost.pdf.render import figures
from benchpost.pdf.render.blocks import MOST_UNBROKEN_ROWS, TABLE_NOTES, is_unboxed
from benchpost.pdf.render.writer import Writer, alignment, ancestors, render
from benchpost.pdf.syntax import Code, array, call, dictionary, join, string
from benchpost.pdf.wrapping import size_hint
from benchpost.util.console import terminal_width

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

# Measuring is slow, so only so many of a column's cells and words are measured.
_CANDIDATES = 4
_LONGEST_UNBROKEN_CELL = 250
_LONGEST_HEADER_CELL = 500
_SHORT_FORMULA = 60
_PADDING = 2  # Of a cell, in characters.
_NUMBER = re.compile(r"[-+−]?[\d.,]{1,20} ?\S{0,3}")
# In ems of a table's type.
_ROOM_FOR_A_BLOCK = 7
_FRAME = 3.5
_LETTER = 0.6
_BLOCKS = (nodes.literal_block, nodes.math_block, nodes.table, nodes.Sequential, nodes.Admonition)
_NOT_WORDS = (nodes.math, nodes.math_block, nodes.raw, nodes.comment, nodes.literal_block)


@dataclass(eq=False)
class _Cell:
    entry: nodes.Element
    x: int
    y: int
    colspan: int
    rowspan: int
    is_header: bool
    is_stub: bool

    @cached_property
    def text(self) -> str:
        return self.entry.astext()

    @cached_property
    def is_number(self) -> bool:
        is_marked = "bp-number" in self.entry["classes"]
        return not self.is_header and (is_marked or _NUMBER.fullmatch(self.text) is not None)

    @cached_property
    def has_blocks(self) -> bool:
        return self.entry.next_node(_is_block) is not None

    @cached_property
    def rows(self) -> range:
        return range(self.y, self.y + self.rowspan)

    @property
    def is_tall(self) -> bool:
        is_long = len(self.text) > _LONGEST_UNBROKEN_CELL
        is_long = is_long or self.text.count("\n") > MOST_UNBROKEN_ROWS
        return self.has_blocks or is_long or self.rowspan > 4

    @property
    def block_lines(self) -> list[str]:
        """The lines of its nested blocks, which fill any width and so cannot be measured."""
        blocks = self.entry.findall(_is_block) if self.has_blocks else ()
        texts = (block.astext() for block in blocks if not isinstance(block, nodes.image))
        return [line for text in texts for line in text.split("\n")]

    @cached_property
    def length(self) -> int:
        return max(map(terminal_width, self.text.split("\n\n")))


def _is_block(node: nodes.Node) -> bool:
    return isinstance(node, (nodes.image, nodes.block_quote, *_BLOCKS))


def _room_for(texts: Iterable[str]) -> float:
    """The width in ems that the longest of these texts needs inside a block."""
    return max(_ROOM_FOR_A_BLOCK, _FRAME + _LETTER * max(map(terminal_width, texts), default=0))


@render.register
def _table(node: nodes.table, writer: Writer) -> Code:
    heading, writer.pending_heading = writer.pending_heading, ""
    title = next((child for child in node if isinstance(child, nodes.title)), None)
    caption = figures.caption(node, title, writer)
    tables = []
    for group in (child for child in node if isinstance(child, nodes.tgroup)):
        if cells := list(_cells(group)):
            tables.append(_data_table(node, group, cells, writer, caption, heading))
            caption, heading = None, ""
    return join([heading, call("p", caption) if caption else "", *tables])


def _data_table(
    node: nodes.table,
    group: nodes.tgroup,
    cells: list[_Cell],
    writer: Writer,
    caption: Code | None,
    heading: Code,
) -> Code:
    width = max(cell.x + cell.colspan for cell in cells)
    by_column = defaultdict(list)
    for cell in cells:
        by_column[cell.x].append(cell)
    widest = {cell for column in by_column.values() for cell in _widest(column)}
    weights = [spec.get("colwidth") or 1 for spec in group if isinstance(spec, nodes.colspec)]
    are_given = "colwidths-given" in node["classes"] and len(weights) == width
    # One cell that cannot break would keep its whole row from breaking.
    tall_rows = {y for cell in cells if cell.is_tall for y in cell.rows}
    is_short = cells[-1].y < MOST_UNBROKEN_ROWS
    following = node.next_node(descend=False, ascend=True)
    return call(
        "data-table",
        *(_cell(cell, cell in widest, tall_rows, writer) for cell in cells),
        words=array(array(_longest_words(by_column[x], writer)) for x in range(width)),
        shares=array(weight / sum(weights) for weight in weights) if are_given else None,
        caption=caption,
        heading=heading or None,
        may_turn=all(map(is_unboxed, ancestors(node))),
        is_short=is_short,
        size_hint=_size_hint(node, cells) if is_short else None,
        has_notes=isinstance(following, nodes.Element) and TABLE_NOTES in following["classes"],
    )


def _size_hint(node: nodes.table, cells: list[_Cell]) -> Code | None:
    """An overestimate: every row has each column's longest cell, and the caption is a row."""
    heights: dict[int, int] = defaultdict(int)
    widths: dict[int, int] = defaultdict(int)
    for cell in cells:
        if (size := size_hint(cell.entry)) is None:
            return None
        heights[cell.y] = max(heights[cell.y], size.lines)
        widths[cell.x] = max(widths[cell.x], size.characters + _PADDING)
    lines, characters = sum(heights.values()), len(heights) * sum(widths.values())
    for title in (child for child in node if isinstance(child, nodes.title)):
        if (size := size_hint(title)) is None:
            return None
        lines, characters = lines + size.lines, characters + size.characters
    return array([lines, characters])


def _cells(group: nodes.tgroup) -> Iterator[_Cell]:
    """Each entry with its position, which the spans of earlier ones decide."""
    stubs = [bool(spec.get("stub")) for spec in group if isinstance(spec, nodes.colspec)]
    taken: set[tuple[int, int]] = set()
    top = 0
    for part in (child for child in group if isinstance(child, nodes.thead | nodes.tbody)):
        is_header = isinstance(part, nodes.thead) and _can_repeat(part)
        for y, row in enumerate(part.children, top):
            x = 0
            for entry in (child for child in row.children if isinstance(child, nodes.entry)):
                while (x, y) in taken:
                    x += 1
                rowspan = min(entry.get("morerows", 0) + 1, top + len(part) - y)
                wanted = entry.get("morecols", 0) + 1
                colspan = next((n for n in range(wanted) if (x + n, y) in taken), wanted)
                taken.update((x + i, y + j) for i in range(colspan) for j in range(rowspan))
                yield _Cell(entry, x, y, colspan, rowspan, is_header, any(stubs[x : x + 1]))
        top += len(part)


def _can_repeat(head: nodes.thead) -> bool:
    """False for a header that may not fit on a page. It is printed as plain rows instead."""
    return all(len(entry.astext()) <= _LONGEST_HEADER_CELL for entry in head.findall(nodes.entry))


def _cell(cell: _Cell, may_be_widest: bool, tall_rows: set[int], writer: Writer) -> Code:
    entry, classes = cell.entry, cell.entry["classes"]
    only = entry[0] if len(entry) == 1 else None
    if isinstance(only, nodes.paragraph) and not alignment(only):
        body = join([writer.anchors(entry), writer.children(only)])
    else:
        body = writer.children(entry)
    if cell.is_number:
        body = call("number", body)
    if "bp-gap" in classes:
        body = call("quiet", body)
    if cell.is_header or (cell.is_stub and "bp-label" not in classes):
        body = call("header-text", body)
    if body and not cell.text.isascii():  # So that a missing glyph is reported at its row.
        body = writer.source.mark(body, writer.place(entry if only is None else only))
    side = "right" if "bp-number" in classes else None
    side = "center" if cell.is_header and cell.colspan > 1 else side
    return dictionary(
        x=cell.x,
        y=cell.y,
        body=join([writer.anchors(entry.parent), body]),
        colspan=cell.colspan if cell.colspan > 1 else None,
        rowspan=cell.rowspan if cell.rowspan > 1 else None,
        align=alignment(entry) or side,
        is_header=cell.is_header or None,
        is_tall=not tall_rows.isdisjoint(cell.rows) or None,
        room=_room_for(cell.block_lines) if cell.has_blocks else None,
        is_best="bp-best" in classes or None,
        starts_group="bp-group-start" in entry.parent["classes"] or None,
        may_be_widest=may_be_widest or None,
    )


def _widest(column: list[_Cell]) -> list[_Cell]:
    special = [cell for cell in column if cell.is_header or cell.has_blocks or cell.colspan > 1]
    plain = (cell for cell in column if not cell.is_header and cell.colspan == 1)
    return special + nlargest(_CANDIDATES, plain, key=lambda cell: cell.length)


def _longest_words(column: list[_Cell], writer: Writer) -> list[Code]:
    """What cannot be broken, and so sets the least width of a column."""
    single = [cell for cell in column if cell.colspan == 1]
    words = {word: length for cell in single for length, word in _words(cell)}
    formulas = (formula for cell in single for formula in cell.entry.findall(nodes.math))
    in_blocks = (line for cell in single for line in cell.block_lines)
    room = _room_for(word for line in in_blocks for word in wrapping.unbreakable_words(line))
    return [
        *nlargest(_CANDIDATES, words, key=words.__getitem__),
        *(writer.node(formula) for formula in formulas if len(formula.astext()) <= _SHORT_FORMULA),
        *([f"box(width:{room:f}em)"] if any(cell.has_blocks for cell in single) else []),
    ]


def _words(cell: _Cell) -> Iterator[tuple[float, Code]]:
    """A cell's words with their rough widths, each in the widest style that the cell uses."""
    is_bold = cell.is_header or cell.is_stub or cell.entry.next_node(nodes.strong) is not None
    if cell.is_number:
        digits = call("number", string(cell.text))
        yield 1.3 * len(cell.text), call("header-text", digits) if is_bold else digits
        return
    code = {text for literal in cell.entry.findall(nodes.literal) for text in _split(literal)}
    for word in _split(cell.entry):
        is_code = any(text in word for text in code)
        styled = call("raw", string(word)) if is_code else string(word)
        width = sum(1.3 if is_code or c.isupper() or c.isdigit() else 1 for c in word)
        yield width, call("header-text", styled) if is_bold else styled


def _split(node: nodes.Element) -> list[str]:
    parts = []
    for part in node.findall(lambda part: isinstance(part, nodes.Text | nodes.Body)):
        is_shown = isinstance(part, nodes.Text) and not isinstance(part.parent, _NOT_WORDS)
        if not isinstance(part, nodes.Inline):
            parts.append(part.astext() if is_shown else " ")
    return wrapping.unbreakable_words("".join(parts))
