"""A finished table as standard nodes, so that every builder can write it."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, takewhile
from typing import TYPE_CHECKING, cast

from docutils import nodes

from benchpost.benchmarks.describe.contest import stated_in
from benchpost.benchmarks.extension.markup import ending, literal_text, reworded
from benchpost.benchmarks.extension.website import table_cell
from benchpost.benchmarks.model import Cell, Role
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.present.sentences import verdict_of
from benchpost.benchmarks.rounding import style_of, with_unit
from benchpost.benchmarks.units import NUMBER, states_unit

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from benchpost.benchmarks.extension.markup import Markup
    from benchpost.benchmarks.model import Better, Column, Table

_FIGURE_SPACE = "\N{FIGURE SPACE}"
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"
_NARROW_SPACES = {" ": _NO_BREAK_SPACE} | dict.fromkeys(".,()", "\N{PUNCTUATION SPACE}")
_NUMBER = ["bp-number", "text-right"]
_WHOLE_PART = re.compile(r"[+−-]?[\d,]*")


def table_node(table: Table, markup: Markup, words: Mapping[str, str]) -> nodes.table:
    """The header, the rows and the summaries. Each cell knows its ``place``, for quotes."""
    columns = table.shown
    column_arrows, row_arrows = legend.arrows(table)
    group = nodes.tgroup(cols=len(columns))
    for column in columns:
        width = max(len(column.title), *(len(cell.text) for cell in column.cells), 8)
        group += (spec := nodes.colspec(colwidth=width))
        if column.role == Role.LABEL:
            spec["stub"] = 1
    group += nodes.thead("", *_header_rows(columns, column_arrows, markup))
    rows = [nodes.row() for _ in range(table.height)]
    footers = [_footer_row(table, legend.footer_name(table, each, words)) for each in table.footers]
    for number, row in enumerate(footers, table.height):
        cast("nodes.entry", row[0])["place"] = f"{number}-{len(table.labels) - 1}"
    for index, column in enumerate(columns):
        is_label = column.role == Role.LABEL
        entries = (
            _label_entries(table, index, markup)
            if is_label
            else _value_entries(table, column, markup)
        )
        for number, (row, entry) in enumerate(zip(rows + footers, entries, strict=False)):
            if entry:
                entry["place"] = f"{number}-{index}"
                row += entry
    # The arrow belongs with the last words before the numbers, which often name the metric.
    worded = list(takewhile(lambda c: c.role == Role.LABEL or not c.is_numeric, columns))
    for number, way in row_arrows.items():
        said = " ".join(column.cells[number].text for column in worded)
        last = rows[number].children[len(worded) - len(columns) - 1]
        cast("nodes.Element", last.children[0]).extend(_arrow(way, said))
    for row in (
        rows[1:] if len(table.labels) > 1 and len(table.rows_by(columns[:1])) < len(rows) else ()
    ):
        row["classes"] += ["bp-group-start"] if len(row) == len(columns) else []
    group += nodes.tbody("", *rows, *footers)
    return nodes.table("", group, classes=["bp-benchmark-table", "colwidths-auto"])


def _footer_row(table: Table, name: str) -> nodes.row:
    entry = _entry([nodes.emphasis("", "", literal_text(name))], ["bp-label", "text-left"])
    return nodes.row(
        "", _spanning(entry, "morecols", len(table.labels) - 1), classes=["bp-summary"]
    )


def _label_entries(table: Table, index: int, markup: Markup) -> Iterator[nodes.entry | None]:
    """A label that repeats from the row above is part of that row's cell, and has no entry."""
    labels = table.labels
    keys = table.keys(labels[: index + 1]) if index < len(labels) - 1 else range(table.height)
    for _, run in groupby(range(table.height), key=keys.__getitem__):
        first, *others = run
        entry = _entry(_content(labels[index].cells[first], markup), ["bp-label", "text-left"])
        yield _spanning(entry, "morerows", len(others))
        yield from [None] * len(others)


def _entry(children: list[nodes.Node], classes: list[str]) -> nodes.entry:
    return table_cell("", nodes.paragraph("", "", *children), classes=classes)


def _spanning(entry: nodes.entry, attribute: str, more: int) -> nodes.entry:
    if more:
        entry[attribute] = int(more)
    return entry


def _inline(text: str, name: str) -> list[nodes.Node]:
    return [nodes.inline("", text, classes=[name], support_smartquotes=False)] if text else []


def _content(cell: Cell, markup: Markup) -> list[nodes.Node]:
    return markup.parsed(cell.markup, cell.line) if cell.markup else [literal_text(cell.text)]


def _arrow(way: Better | None, beside: str) -> list[nodes.Node]:
    return (
        _inline(f"{_NO_BREAK_SPACE}{way.value}", "bp-unit") if way and not stated_in(beside) else []
    )


def _header_unit(column: Column) -> str:
    unit = style_of(column).unit if column.role != Role.LABEL else None
    return unit.symbol if unit and not (unit.is_suffix or states_unit(column.title, unit)) else ""


def _header_rows(
    columns: list[Column], arrows: dict[str, Better], markup: Markup
) -> Iterator[nodes.row]:
    upper, lower = nodes.row(), nodes.row()
    has_groups = any(column.group for column in columns)

    def heading(column: Column, unit: str) -> nodes.entry:
        cell = column.heading or Cell(column.title)
        content = _content(cell, markup)
        if cell.text != column.title:
            content = reworded(content, [literal_text(column.title)])
        content += [nodes.Text(" "), *_inline(f"({unit})", "bp-unit")] if unit else []
        content += _arrow(arrows.get(column.name), cell.text)
        is_number = column.is_numeric and column.role != Role.LABEL
        return _entry(content, ["text-right" if is_number else "text-left"])

    for title, run in groupby(columns, key=lambda column: column.group):
        members = [(column, _header_unit(column)) for column in run]
        if not title:
            upper += [_spanning(heading(*member), "morerows", has_groups) for member in members]
            continue
        units = {unit for _, unit in members}
        shared = units.pop() if len(units) == 1 else ""
        content = [literal_text(title), *_inline(shared and f" ({shared})", "bp-unit")]
        upper += _spanning(
            _entry(content, ["bp-span", "text-center"]), "morecols", len(members) - 1
        )
        lower += [heading(column, "" if shared else unit) for column, unit in members]
    yield from (row for row in (upper, lower) if row.children)


@dataclass(frozen=True)
class _Figures:
    """A number cut where it must line up with its neighbours."""

    whole: str
    tail: str
    spread: str


def _cells(table: Table, column: Column) -> list[Cell]:
    return [*column.cells, *(footer.cells.get(column.name, Cell()) for footer in table.footers)]


def _figures(column: Column, cells: Sequence[Cell]) -> list[_Figures | None]:
    style, found = style_of(column), list[_Figures | None]()
    for cell in cells:
        if not cell.quantity:
            found.append(None)
            continue
        written = style.written(cell.quantity)
        if style.unit is None:
            found.append(_Figures(written.text(has_spread=True), "", ""))
            continue
        number = with_unit(written.number, written.unit if written.unit.is_suffix else NUMBER)
        at = match.end() if (match := _WHOLE_PART.match(number)) else 0
        found.append(_Figures(number[:at], number[at:], written.spread and f" ± {written.spread}"))
    return found


def _padding(text: str, longest: str) -> list[nodes.Node]:
    return _inline(_spaces(text, longest), "bp-pad")


@lru_cache(maxsize=1024)
def _spaces(text: str, longest: str) -> str:
    """Spaces as wide as what the text lacks. Where digits are all one width, that is exact."""
    return "".join((Counter(map(_blank, longest)) - Counter(map(_blank, text))).elements())


def _blank(character: str) -> str:
    return _NARROW_SPACES.get(character, _FIGURE_SPACE)


def _asides(table: Table, column: Column) -> list[str]:
    """What follows each number: the rest of what was typed, and comparisons that are inline."""
    asides = [[cell.remark] for cell in _cells(table, column)]
    for each in table.inlined(column):
        style = style_of(each)
        for aside, cell in zip(asides, _cells(table, each), strict=True):
            if cell.quantity and not cell.is_baseline:
                text = style.written(cell.quantity).text(has_spread=False)
                aside.append(f"({text}{cell.marks})")
    return [
        "".join(" " * (part[0] not in ",;") + part for part in parts if part) for parts in asides
    ]


def verdict_classes(verdicts: Iterable[str]) -> list[str]:
    """The classes by which a page tells what its comparisons come to."""
    return [f"bp-verdict-{word}" for word in dict.fromkeys(verdicts) if word]


def _verdicts(table: Table, column: Column, row: int) -> Iterator[str]:
    """The verdict of a cell, and of each comparison that is shown inside it."""
    compared = table.source_of(column).cells
    for each in (column, *table.inlined(column)):
        footer = table.footers[row - table.height] if row >= table.height else None
        cell = footer.cells.get(each.name, Cell()) if footer else each.cells[row]
        yield verdict_of(cell, each, compared if footer else compared[row : row + 1])


def _value_entries(table: Table, column: Column, markup: Markup) -> Iterator[nodes.entry]:
    cells, asides = _cells(table, column), _asides(table, column)
    figures = _figures(column, cells)
    tail = max((each.tail for each in figures if each), key=len, default="")
    spread = max((each.spread for each in figures if each), key=len, default="")
    longest_aside, is_numeric = max(asides, key=len), column.is_numeric
    for row, (cell, each, aside) in enumerate(zip(cells, figures, asides, strict=True)):
        if not each:
            classes = [*_NUMBER, *(["bp-gap"] * cell.is_gap)] if is_numeric else ["text-left"]
            yield _entry(_content(cell, markup), classes)
            continue
        content: list[nodes.Node] = [nodes.Text(each.whole + each.tail)]
        after = _inline(aside, "bp-spread")
        if cell.markup and cell.markup != cell.text:
            typed = markup.parsed(cell.markup, cell.line)
            if cell.remark and (rest := ending(typed, cell.remark)):
                added = _inline(aside.removeprefix(f" {cell.remark}"), "bp-spread")
                after = [nodes.Text(" "), *rest, *added]
            content = reworded(typed, content)
        if cell.is_best:
            content = [nodes.strong("", "", *content)]
        content += _padding(each.tail, tail) + _inline(each.spread, "bp-spread")
        if cell.marks:
            content.append(nodes.superscript("", cell.marks, classes=["bp-mark"]))
        content += _padding(each.spread, spread) + after + _padding(aside, longest_aside)
        verdicts = verdict_classes(_verdicts(table, column, row))
        classes = [*_NUMBER, *(["bp-best"] * cell.is_best), *verdicts]
        if len(content) == 1 and isinstance(content[0], nodes.Text):
            # Without paragraphs a large table has half as many elements, for every transform.
            yield table_cell("", *content, classes=classes)
        else:
            yield _entry(content, classes)
