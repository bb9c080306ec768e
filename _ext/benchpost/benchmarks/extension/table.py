"""A finished table as standard nodes, so that every builder can write it."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, takewhile
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from docutils import nodes

from benchpost.benchmarks.describe.contest import stated_in
from benchpost.benchmarks.extension.markup import ending, literal_text, reworded
from benchpost.benchmarks.extension.website import NUMBER_CLASSES, PlainNumber, table_cell
from benchpost.benchmarks.model import Better, Cell, Role
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.present.sentences import direction_in, verdict_of
from benchpost.benchmarks.rounding import style_of, with_unit
from benchpost.benchmarks.units import NUMBER, states_unit

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from benchpost.benchmarks.extension.markup import Markup
    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.rounding import Style

_FIGURE_SPACE = "\N{FIGURE SPACE}"
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"
_DOT_SPACE = "\N{PUNCTUATION SPACE}"
_NARROW_SPACES = {" ": _NO_BREAK_SPACE} | dict.fromkeys(f".,(){_DOT_SPACE}", _DOT_SPACE)
_ROOM_FOR_SIGN = _FIGURE_SPACE + _DOT_SPACE
_SIGNS = {"better": "bp-better", "worse": "bp-worse"}
_LABEL_CLASSES = ["bp-label", "text-left"]
_FEWEST_TO_SORT = 3
_WHOLE_PART = re.compile(r"[+−-]?[\d,]*")


def table_node(table: Table, markup: Markup, words: Mapping[str, str]) -> nodes.table:
    """The header, the rows and the summaries. Each cell knows its ``place``, for quotes."""
    columns = [legend.translate_column(table, column, words) for column in table.shown]
    column_arrows, row_arrows = legend.arrows(table)
    group = nodes.tgroup(cols=len(columns))
    for column in columns:
        width = max(len(column.title), *(len(cell.text) for cell in column.cells), 8)
        group += (spec := nodes.colspec(colwidth=width))
        if column.role == Role.LABEL:
            spec["stub"] = 1
    group += nodes.thead("", *_header_rows(table, columns, column_arrows, markup, words))
    group += nodes.tbody("", *_body_rows(table, columns, row_arrows, markup, words))
    return nodes.table("", group, classes=["bp-benchmark-table", "colwidths-auto"])


def _body_rows(
    table: Table,
    columns: list[Column],
    arrows: dict[int, Better],
    markup: Markup,
    words: Mapping[str, str],
) -> Iterator[nodes.row]:
    width = len(table.labels)
    labels = zip(*(_label_entries(table, index, markup) for index in range(width)), strict=True)
    names = (legend.footer_name(table, each, words) for each in table.footers)
    starts = [*labels, *((*[None] * (width - 1), _footer_entry(x, width)) for x in names)]
    values = [list(_value_entries(table, column, markup)) for column in columns[width:]]
    # The arrow belongs with the last words before the numbers, which often name the metric.
    worded = list(takewhile(lambda c: c.role == Role.LABEL or not c.is_numeric, columns))
    has_groups = width > 1 and len(table.rows_by(columns[:1])) < table.height
    for number, start in enumerate(starts):
        entries = [*start, *(column[number] for column in values)]
        if number in arrows:
            said = " ".join(column.cells[number].text for column in worded)
            cast("Any", entries[len(worded) - 1])[0].extend(_arrow(arrows[number], said))
        row = nodes.row("", *_placed(entries, number))
        if number >= table.height:
            row["classes"].append("bp-summary")
        elif has_groups and number and start[0]:
            row["classes"].append("bp-group-start")
        yield row


def _placed(entries: Sequence[nodes.entry | PlainNumber | None], row: int) -> Iterator[nodes.entry]:
    """The entries, each with its place, and with one for each run of plain numbers."""
    for is_plain, run in groupby(enumerate(entries), lambda each: type(each[1]) is PlainNumber):
        if is_plain:
            places, numbers = zip(*run, strict=True)
            text = nodes.Text(" ".join(x.text for x in numbers))
            entry = _entry([text], NUMBER_CLASSES, morecols=len(numbers) - 1)
            entry["numbers"] = numbers
            run = iter([(places[0], entry)])
        for column, each in run:
            if isinstance(each, nodes.entry):
                each["place"] = row, column
                yield each


def _footer_entry(name: str, width: int) -> nodes.entry:
    return _entry([nodes.emphasis("", "", literal_text(name))], _LABEL_CLASSES, morecols=width - 1)


def _label_entries(table: Table, index: int, markup: Markup) -> Iterator[nodes.entry | None]:
    """A label that repeats from the row above is part of that row's cell, and has no entry."""
    labels = table.labels
    keys = table.keys(labels[: index + 1]) if index < len(labels) - 1 else range(table.height)
    for _, run in groupby(range(table.height), key=keys.__getitem__):
        first, *others = run
        content = _content(labels[index].cells[first], markup)
        yield _entry(content, _LABEL_CLASSES, morerows=len(others))
        yield from [None] * len(others)


def _entry(children: list[nodes.Node], classes: list[str], **spans: int) -> nodes.entry:
    """A cell, which may span ``morerows`` or ``morecols``."""
    spans = {name: more for name, more in spans.items() if more}
    return table_cell("", nodes.paragraph("", "", *children), classes=classes, **spans)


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
    table: Table,
    columns: list[Column],
    arrows: dict[str, Better],
    markup: Markup,
    words: Mapping[str, str],
) -> Iterator[nodes.row]:
    upper, lower = nodes.row(), nodes.row()
    has_groups, is_sortable = any(column.group for column in columns), _is_sortable(table)

    def heading(column: Column, unit: str) -> nodes.entry:
        cell = column.heading or Cell(column.title)
        content = _content(cell, markup)
        if cell.text != column.title:
            content = reworded(content, [literal_text(column.title)])
        content += [nodes.Text(" "), *_inline(f"({unit})", "bp-unit")] if unit else []
        content += _arrow(arrows.get(column.name), cell.text)
        is_number = column.is_numeric and column.role != Role.LABEL
        morerows = int(has_groups and not column.group)
        entry = _entry(content, ["text-right" if is_number else "text-left"], morerows=morerows)
        if is_sortable and (ranks := _ranks(column)):
            way = direction_in(column, table.source_of(column).cells)
            entry["html_attributes"] = {
                "data-ranks": " ".join(map(str, ranks)),
                "data-first": "descending" if way == Better.HIGHER else "ascending",  # Best first.
                "data-sort": words["sort"],
            }
        return entry

    for title, run in groupby(columns, key=lambda column: column.group):
        members = [(column, _header_unit(column)) for column in run]
        if not title:
            upper += [heading(*member) for member in members]
            continue
        units = {unit for _, unit in members}
        shared = units.pop() if len(units) == 1 else ""
        content = [literal_text(title), *_inline(shared and f" ({shared})", "bp-unit")]
        upper += _entry(content, ["bp-span", "text-center"], morecols=len(members) - 1)
        lower += [heading(column, "" if shared else unit) for column, unit in members]
    yield from (row for row in (upper, lower) if row.children)


def _is_sortable(table: Table) -> bool:
    """Whether each row stands alone: it builds on no row above, and shares no cell with one."""
    outer = table.labels[:-1][:1]
    is_merged = bool(outer) and any(len(list(run)) > 1 for _, run in groupby(table.keys(outer)))
    return table.height >= _FEWEST_TO_SORT and not (table.is_stepwise or is_merged)


def _ranks(column: Column) -> list[int]:
    """Each row's place from the least value up, or 0 for a gap. Empty unless they are of a kind."""
    ways = {cell.better for cell in column.cells if cell.quantity}
    is_text = column.role == Role.LABEL and not all(cell.quantity for cell in column.cells)
    if is_text or len(column.dimensions) != 1 or len(ways) > 1:
        return []
    values = [cell.quantity.in_base_units if cell.quantity else None for cell in column.cells]
    known = sorted({value for value in values if value is not None})
    places: dict[float | None, int] = {value: place for place, value in enumerate(known, 1)}
    return [places.get(value, 0) for value in values] if len(places) > 1 else []


class _Figures(NamedTuple):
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


def _signs(table: Table, column: Column) -> list[str]:
    """The class of each cell that shows a gain or a regression, and "" for the others."""
    cells = _cells(table, column)
    if not column.comparison:
        return [""] * len(cells)
    style = style_of(column)
    return [_sign(x, column, style, _compared(table, column, row)) for row, x in enumerate(cells)]


def _sign(cell: Cell, column: Column, style: Style, compared: Sequence[Cell]) -> str:
    """The class for a cell as it is rounded, so none for 1.00×."""
    if not cell.quantity:
        return ""
    shown = cell.quantity.to(style.unit) if style.unit else cell.quantity
    value = shown.value if style.decimals is None else round(shown.value, style.decimals)
    rounded = replace(cell, quantity=replace(shown, value=value))
    return _SIGNS.get(verdict_of(rounded, column, compared), "")


def has_signs(table: Table) -> bool:
    """Whether any cell is shown as a gain or a regression."""
    return any(any(_signs(table, column)) for column in table.exported)


def _signed(content: list[nodes.Node], sign: str) -> list[nodes.Node]:
    """The content after room for ✓ or ✗, which the stylesheet and the PDF draw by the class."""
    room = _inline(_ROOM_FOR_SIGN, "bp-pad")
    return [nodes.inline("", "", *room, *content, classes=[sign])] if sign else content


def _brackets(table: Table, column: Column) -> list[list[nodes.Node]]:
    """For each cell, the comparisons that are inline."""
    brackets: list[list[nodes.Node]] = [[] for _ in _cells(table, column)]
    for each in table.inlined(column):
        style = style_of(each)
        for own, cell, sign in zip(brackets, _cells(table, each), _signs(table, each), strict=True):
            if cell.quantity and not cell.is_baseline:
                text = f"({style.written(cell.quantity).text(has_spread=False)}{cell.marks})"
                shown = _signed([literal_text(text)], sign) if sign else _inline(text, "bp-spread")
                own += [nodes.Text(" "), *shown]
    return brackets


def _remark(cell: Cell) -> str:
    """The rest of what was typed after a number."""
    return " " * (cell.remark[:1] not in ",;") + cell.remark


def verdict_classes(verdicts: Iterable[str]) -> list[str]:
    """The classes by which a page tells what its comparisons come to."""
    return [f"bp-verdict-{word}" for word in dict.fromkeys(verdicts) if word]


def _compared(table: Table, column: Column, row: int) -> Sequence[Cell]:
    """The results behind a comparison's cell. Behind a summary row are all of them."""
    cells = table.source_of(column).cells
    return cells[row : row + 1] or cells


def _verdicts(table: Table, column: Column) -> list[str]:
    cells = enumerate(_cells(table, column))
    return [verdict_of(cell, column, _compared(table, column, row)) for row, cell in cells]


def _value_entries(
    table: Table, column: Column, markup: Markup
) -> Iterator[nodes.entry | PlainNumber]:
    cells, brackets, signs = _cells(table, column), _brackets(table, column), _signs(table, column)
    asides = [
        _remark(cell) + "".join(node.astext() for node in own)
        for cell, own in zip(cells, brackets, strict=True)
    ]
    figures = _figures(column, cells)
    tail = max((each.tail for each in figures if each), key=len, default="")
    spread = max((each.spread for each in figures if each), key=len, default="")
    longest_aside, is_numeric = max(asides, key=len), column.is_numeric
    verdicts = [_verdicts(table, c) for c in (column, *table.inlined(column)) if c.comparison]
    is_plain = not (verdicts or spread or longest_aside)
    for row, (cell, each, aside) in enumerate(zip(cells, figures, asides, strict=True)):
        if not each:
            classes = (
                [*NUMBER_CLASSES, *(["bp-gap"] * cell.is_gap)] if is_numeric else ["text-left"]
            )
            yield _entry(_content(cell, markup), classes)
            continue
        if is_plain and not (cell.is_best or cell.marks) and cell.markup in ("", cell.text):
            yield PlainNumber(each.whole + each.tail, _spaces(each.tail, tail))
            continue
        content: list[nodes.Node] = [nodes.Text(each.whole + each.tail)]
        after = _inline(_remark(cell), "bp-spread")
        if cell.markup and cell.markup != cell.text:
            typed = markup.parsed(cell.markup, cell.line)
            if cell.remark and (rest := ending(typed, cell.remark)):
                after = [nodes.Text(" "), *rest]
            content = reworded(typed, content)
        if cell.is_best:
            content = [nodes.strong("", "", *content)]
        content = _signed(content, signs[row])
        content += _padding(each.tail, tail) + _inline(each.spread, "bp-spread")
        if cell.marks:
            content.append(nodes.superscript("", cell.marks, classes=["bp-mark"]))
        content += _padding(each.spread, spread) + after + brackets[row]
        content += _padding(aside, longest_aside)
        classes = ["bp-best"] * cell.is_best + verdict_classes(each[row] for each in verdicts)
        yield _entry(content, [*NUMBER_CLASSES, *classes])
