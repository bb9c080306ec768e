"""``:mean:``, ``:median:`` and ``:geomean:``: one number for several columns."""

from __future__ import annotations

from dataclasses import replace
from math import fsum
from statistics import fmean, geometric_mean, median
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import Cell, Column, Role, comparable, describe, error, gap_for
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.stats import mean_of, median_of, with_interval
from benchpost.benchmarks.steps.directions import stated_in
from benchpost.benchmarks.steps.typed import namesake, with_derived

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from benchpost.benchmarks.model import Table
    from benchpost.util.problems import Problem

KINDS = ("mean", "median", "geomean")
AGGREGATES: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": fmean,
    "median": median,
    "geomean": geometric_mean,
    "min": min,
    "max": max,
    "sum": fsum,
}
_NO_SPREAD = "no spread"


def added(table: Table, text: str, *, kind: str, warn: Callable[[Problem], None]) -> Table:
    made: list[str] = []
    items = lookup.items_of(table, text)
    # Different tasks are not repeats of one measurement: their scatter is not noise.
    are_runs = kind != "geomean" and _NO_SPREAD not in items
    for names, name in _sets([item for item in items if item != _NO_SPREAD], kind.capitalize()):
        found = lookup.find_results(table, names)
        typed = namesake(table, name)
        sources = [c for c in found if c.name not in made and c is not typed]
        if name in made or not sources:
            remedy = 'list the columns and name the result, as in "Run 1, Run 2 as Time"'
            raise error(f'"{name}" is made twice, or of itself', remedy)
        if label := next((c for c in sources if c.role == Role.LABEL), None):
            remedy = "leave it out, or name the label columns with :labels:"
            raise error(f'column "{label.name}" names the rows, and holds no results', remedy)
        cells = [summary(table, [(c, row) for c in sources], kind) for row in range(table.height)]
        if not are_runs:
            cells = [without_spread(cell) for cell in cells]
        else:
            table = table.updated(replace(c, role=Role.DETAIL) for c in sources)
        ways = {column.better or stated_in(column.name) for column in sources}
        better = ways.pop() if len(ways) == 1 else None
        table = with_derived(table, Column(name, tuple(cells), better=better), warn)
        made.append(name)
    earlier = [c.name for c in table.results if c.name in table.summaries]
    return replace(table, summaries=tuple(earlier or made))


def _sets(items: list[str], default_name: str) -> Iterator[tuple[list[str], str]]:
    """``A, B as X, C, D as Y`` makes two columns."""
    names: list[str] = []
    for item in items:
        old, new = syntax.renaming(item)
        names.append(old)
        if new:
            yield names, new
            names = []
    if names:
        yield names, default_name


def summary(table: Table, places: Sequence[tuple[Column, int]], kind: str = "mean") -> Cell:
    """The mean or the like of some cells. Gaps are left out, and the result says so."""
    quantities = comparable(table, places)
    cells = [column.cells[row] for column, row in places]
    found = [quantity for quantity in quantities if quantity]
    if not found:
        return gap_for(cells)
    # One cell stands for its own runs. Among several, each counts once.
    is_one_set = len(places) == 1 and found[0].samples
    values, unit = found[0].samples if is_one_set else [q.value for q in found], found[0].unit
    if kind == "mean":
        result = mean_of(values, unit)
    elif kind == "median":
        result = median_of(values, unit)
    elif kind != "geomean" or min(values) > 0:
        result = Quantity(AGGREGATES[kind](values), unit)
    else:
        pairs = zip(places, quantities, strict=True)
        column, row = min(pairs, key=lambda pair: pair[1].value if pair[1] else 1)[0]
        message = f"{describe(table, column, row)} is not above zero"
        raise error(message, "use :mean: or :median: for such numbers", column.cells[row])
    if not is_one_set:
        ends = zip(*(quantity.bounds for quantity in found), strict=True)
        result = result.within(AGGREGATES[kind](e) for e in ends if kind != "geomean" or min(e) > 0)
    result = with_interval(result) if table.has_intervals else result
    is_partial = len(found) < len(cells) or any(cell.is_partial for cell in cells)
    ways = {cell.better for cell in cells if cell.quantity}
    better = ways.pop() if len(ways) == 1 else None
    return Cell("", result, cells[0].line, cells[0].path, better=better, is_partial=is_partial)


def without_spread(cell: Cell) -> Cell:
    """The summary of different tasks, whose scatter is no noise."""
    found = cell.quantity
    return replace(cell, quantity=found and Quantity(found.value, found.unit, slack=found.slack))
