"""How the cells behind a quote stand: which lead, which differ only by noise, which are missing."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from benchpost.benchmarks import stats
from benchpost.benchmarks.compute.summaries import rivals_in_groups, summarise_rows
from benchpost.benchmarks.model import Cell, Column, Role, Table, Test
from benchpost.benchmarks.present.quotes import baselines_in, rows_of
from benchpost.benchmarks.present.sentences import neutral_of
from benchpost.benchmarks.quantities import Quantity, parse_quantity

if TYPE_CHECKING:
    from benchpost.benchmarks.present.quotes import Figure, Quote


class Value(NamedTuple):
    """A number with the measurements behind it, which say what is noise."""

    cell: Cell
    result: Cell
    """The cell itself, or the one that it compares."""
    baseline: Cell | None = None
    name: str = ""

    @property
    def quantity(self) -> Quantity:
        assert self.cell.quantity
        return self.cell.quantity


def values_of(table: Table, figure: Figure) -> list[Value]:
    """The value of each candidate for an extreme, or else the figure's one value."""
    parts = _parts_of(table, figure)
    if figure.extreme or not figure.summary:
        return parts
    cell = _total(table, figure, parts)
    return [Value(cell, cell)]


def _parts_of(table: Table, figure: Figure) -> list[Value]:
    """The value of each cell that a figure covers."""
    pairs = figure.candidates or figure.pairs
    cells = figure.column.cells if figure.candidates else figure.cells
    values, has_columns = [], _has_columns(figure)
    bases = baselines_in(table, pairs)
    for cell, ((column, row), _), base in zip(cells, pairs, bases, strict=False):
        name = table.row_name(row) + (f", {column.title}" if has_columns else "")
        result, baseline = table.source_of(column).cells[row], base and base[0].cells[base[1]]
        # The table marks only what a test has found to be noise.
        is_noise = cell.is_noise or bool(baseline and _is_noise(table, result, baseline))
        values.append(Value(replace(cell, is_noise=is_noise), result, baseline, name))
    return values


def _has_columns(figure: Figure) -> bool:
    return len({column.name for (column, _), _ in figure.candidates}) > 1


def _total(table: Table, figure: Figure, parts: list[Value]) -> Cell:
    """A mean or the like, with the noise that it inherits from its parts."""
    cell, counted = figure.cells[0], {row for (_, row), _ in figure.pairs}
    found = zip(parts, (row for (_, row), _ in figure.candidates), strict=True)
    used = [(part, row) for part, row in found if row in counted and part.cell.quantity]
    if not (total := cell.quantity) or not used:
        return cell
    terms = [part.quantity.to(total.unit) for part, _ in used]
    margins = [stats.margin_of(term) for term in terms]
    if figure.summary == "geomean" and not figure.column.comparison:
        margins = [x * total.value / term.value for x, term in zip(margins, terms, strict=True)]
    spread = math.hypot(*margins) / (1 if figure.summary == "sum" else len(terms))
    is_noise = _is_owed_to_noise(table, figure, total, used)
    return replace(cell, quantity=replace(total, spread=spread), is_noise=is_noise)


def _is_owed_to_noise(
    table: Table, figure: Figure, total: Quantity, used: list[tuple[Value, int]]
) -> bool:
    """Whether a mean of comparisons loses its lead once those within the noise count as level."""
    if not any(part.cell.is_noise for part, _ in used):
        return False
    neutral = neutral_of(figure.column)
    level = Cell(quantity=Quantity(neutral, total.unit))
    sure = figure.column.with_cells(level if part.cell.is_noise else part.cell for part, _ in used)
    own, places = table.take([row for _, row in used]), [(sure, at) for at in range(len(used))]
    rest = summarise_rows(own, places, figure.summary, {}).quantity
    lead = rest.to(total.unit).value - neutral if rest else 0
    return math.isclose(lead, 0, abs_tol=1e-9) or lead * (total.value - neutral) < 0


def _is_noise(table: Table, one: Cell, other: Cell) -> bool:
    """Whether two numbers differ, but by less than a test, or else their spread, can tell."""
    if not one.quantity or not other.quantity or is_equal(one, other):
        return False
    a, b = one.quantity, other.quantity.to(one.quantity.unit)
    if (found := stats.is_within_noise(a, b, by_rank=table.test == Test.MANN_WHITNEY)) is not None:
        return found
    spreads = (stats.margin_of(x) if x.spread is None else x.spread for x in (a, b))
    return abs(a.value - b.value) <= math.hypot(*spreads)


def is_equal(one: Cell, other: Cell) -> bool:
    """Whether two cells of one dimension hold the same number."""
    a, b = one.quantity, other.quantity
    return bool(a and b and math.isclose(a.in_base_units, b.in_base_units, rel_tol=1e-12))


def is_tie(table: Table, one: Value, other: Value) -> bool:
    """Whether two values of one dimension are equal, or differ only by noise."""
    if is_equal(one.cell, other.cell) or (one.cell.is_noise and other.cell.is_noise):
        return True
    if one.baseline is other.baseline:  # Then its noise is in both, and cancels.
        return _is_noise(table, one.result, other.result)
    return _is_noise(table, one.cell, other.cell)


def leaders_of(table: Table, figure: Figure) -> tuple[list[int], list[int]]:
    """The candidates, by index, that have an extreme's value, and those within the noise of it."""
    values = dict(enumerate(values_of(table, figure)))
    equal = {at: x for at, x in values.items() if is_equal(x.cell, figure.cells[0])}
    others = (at for at, x in values.items() if x.cell.quantity and at not in equal)
    leader = next(iter(equal.values()), None)
    return list(equal), [at for at in others if leader and is_tie(table, leader, values[at])]


def open_labels(table: Table, quote: Quote, figure: Figure) -> list[Column]:
    """The labels and the heading that a quote left open, each with a cell for every candidate."""
    places = [place for place, _ in figure.candidates]
    named = _named_labels(table, quote)
    labels = [label.with_cells(label.cells[row] for _, row in places) for label in table.labels]
    found = [label for at, label in enumerate(labels) if at not in named or label.varies]
    if _has_columns(figure):
        found.append(Column("column", tuple(_heading(column) for column, _ in places), Role.LABEL))
    return found or labels


def _heading(column: Column) -> Cell:
    """A title such as 64 is a number, but 3.10 may be a version."""
    return Cell(column.title, None if "." in column.title else parse_quantity(column.title))


def names_in(labels: list[Column]) -> list[str]:
    return [", ".join(key) for key in Table(tuple(labels)).keys(labels)]


def _named_labels(table: Table, quote: Quote) -> set[int]:
    return {index for labels in rows_of(table, quote).values() for index in labels}


def gaps_in(table: Table, quote: Quote, figure: Figure) -> list[str]:
    """The names of the results that a quote covers, and that are missing wholly or in part."""
    parts = _parts_of(table, figure)
    gaps = [part.name for part in parts if part.cell.is_partial or not part.cell.quantity]
    if not figure.summary:
        return gaps
    gaps = _absent_groups(table, quote) + gaps or _absent_rivals(table, quote, figure)
    if not gaps and figure.cells[0].is_partial:
        return ["a rival"]  # A mean leaves out the groups in which any rival has no result.
    return gaps


def _absent_groups(table: Table, quote: Quote) -> list[str]:
    """The groups in which the rival that a quote names has no row at all."""
    rows, named = rows_of(table, quote), _named_labels(table, quote)
    rivals = {label.name for label in table.split_labels()[1]}
    fixed = [c for at, c in enumerate(table.labels) if at in named and c.name not in rivals]
    open_keys = table.keys([c for at, c in enumerate(table.labels) if at not in named])
    fixed_keys = table.keys(fixed)
    scope, present = {fixed_keys[row] for row in rows}, {open_keys[row] for row in rows}
    expected = (open_keys[row] for row in range(table.height) if fixed_keys[row] in scope)
    return [", ".join(key) for key in dict.fromkeys(expected) if key not in present]


def _absent_rivals(table: Table, quote: Quote, figure: Figure) -> list[str]:
    """The rows that some of the compared rivals lack in the groups that a quote covers."""
    if not figure.column.comparison or table.is_across or "" in rivals_in_groups(table):
        return []
    groups, rivals = map(table.keys, table.split_labels())
    present = set(zip(groups, rivals, strict=True))
    rows = [row for (_, row), _ in figure.candidates]
    return [
        ", ".join(group + rival)
        for group in dict.fromkeys(groups[row] for row in rows_of(table, quote))
        for rival in dict.fromkeys(rivals[row] for row in rows)
        if (group, rival) not in present
    ]
