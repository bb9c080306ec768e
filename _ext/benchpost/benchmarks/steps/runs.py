"""Statistics of repeated runs: ``:runs:``, ``:percentiles:``, ``:spread:`` and ``:test:``."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, stats, syntax
from benchpost.benchmarks.column_names import is_named
from benchpost.benchmarks.model import Cell, Column, Role, Test, describe, error, gap_for
from benchpost.benchmarks.steps import reshape
from benchpost.benchmarks.steps.summaries import summary
from benchpost.benchmarks.steps.typed import with_derived
from benchpost.benchmarks.units import split_header

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from benchpost.benchmarks.model import Table
    from benchpost.util.problems import Problem

_SPREADS = ("sd", "ci95")
_PERCENTILE = re.compile(r"[pP]?(100|\d{1,2}(?:\.\d{1,4})?)")


def request(text: str) -> tuple[str, str]:
    """``median of Time, Memory`` as the statistic and its columns."""
    kind, names = syntax.cut(text, " of ")
    return (kind, names) if names and kind in ("mean", "median") else ("mean", text)


def merged(table: Table, text: str) -> Table:
    """Make one row of those with the same labels, with the mean or median of the named columns."""
    kind, listed = ("mean", text) if lookup.matching_columns(table, text) else request(text)
    measured = lookup.find_results(table, lookup.items_of(table, listed))
    if not (names := {column.name for column in measured}):
        raise error("no column is named", 'list the measurements, as in "Time, Memory"')
    if kind == "median" and "Mean" in names:
        raise error('a median would stand under "Mean"', 'write ":median: Mean" instead')
    others = [column for column in table.columns if column.name not in names]
    if table.has_chosen_labels:
        labels = table.labels
    else:
        labels = [c for c in others if c.role == Role.LABEL or _is_name(c)]
        labels += reshape.telling_apart(
            table, labels, (c for c in others if c.role == Role.SETTING)
        )
        labels = labels or [c for c in others if c.role != Role.DETAIL][:1] or others[:1]
    groups = list(table.rows_by(labels).values())
    if not table.has_chosen_labels:
        _refuse_to_merge_files(measured[0], groups)
        for column in others:
            _refuse_to_merge_settings(column, groups, labels)
    means = [
        replace(c, cells=tuple(summary(table, [(c, row) for row in rows], kind) for rows in groups))
        for c in measured
    ]
    # A column that differs from run to run, such as the run's number, has no value to show.
    constant = {
        column.name
        for column in others
        if all(len({_content(column.cells[row]) for row in rows}) == 1 for rows in groups)
    }
    table = table.take([rows[0] for rows in groups]).updated(means)
    table = table.with_columns(c for c in table.columns if c.name in names | constant)
    grouping = [column.name for column in labels]
    if grouping and not table.labels and table.columns[0].name not in grouping:
        # The first column would be taken for the label, and it is not what the runs share.
        texts = [c for c in map(table.column, grouping) if c.role != Role.SETTING]
        table = reshape.with_settings_as_labels(table, texts or [table.column(grouping[0])])
        table = replace(table, has_chosen_labels=False)
    test = Test.MANN_WHITNEY if kind == "median" else table.test
    return replace(table, summaries=tuple(c.name for c in measured), test=test)


def _content(cell: Cell) -> object:
    return cell.text or cell.quantity


def _is_name(column: Column) -> bool:
    return reshape.is_text(column) and not is_named(column.name, "run")


def _refuse_to_merge_files(column: Column, groups: Sequence[Sequence[int]]) -> None:
    for rows in groups:
        if len({column.cells[row].path for row in rows} - {None}) > 1:
            remedy = 'name each file with "as" in :data:, or allow it by choosing :labels:'
            raise error("rows of different files would be averaged as runs of one", remedy)


def _refuse_to_merge_settings(
    column: Column, groups: Sequence[Sequence[int]], labels: Sequence[Column]
) -> None:
    if column.role in (Role.DETAIL, Role.UNIT) and not is_named(column.name, "run"):
        return
    counts = [Counter(_content(column.cells[row]) for row in rows) for rows in groups]
    varying = [(rows, each) for rows, each in zip(groups, counts, strict=True) if len(each) > 1]
    quantities = [cell.quantity for cell in column.cells if cell.quantity]
    is_whole = not any(quantity.value % 1 for quantity in quantities)
    # 1, 1, 8, 8 are no run's own numbers. Nor is a 1, 8 that comes back in every group.
    is_recurring = len(varying) > 1 and len({frozenset(each) for _, each in varying}) == 1
    is_doubling = len(quantities) > 2 and all(int(q.value).bit_count() == 1 for q in quantities)
    is_named_so = is_named(column.name, "perhaps setting") and is_whole
    for rows, each in varying:
        values = {q.value * q.unit.scale for row in rows if (q := column.cells[row].quantity)}
        is_counter = is_named(column.name, "run") or (
            is_whole and len(values) == len(rows) and max(values) - min(values) == len(rows) - 1
        )
        # A size that runs measure differs a little, and one that they were given differs a lot.
        is_likely = is_named_so and (not values or max(values) >= 2 * min(values))
        is_swept = is_likely or (not is_counter and (is_recurring or (is_whole and is_doubling)))
        if min(each.values()) > 1 or is_swept:
            message = f'rows that differ in "{column.name}" would be averaged as runs of one'
            names = ", ".join(label.name for label in labels)
            remedy = f'write ":labels: {names}, {column.name}", or ":labels: {names}" to allow it'
            raise error(message, remedy, column.cells[rows[0]])


def with_runs_of_medians(table: Table) -> Table:
    """Give a tool's ``Median`` the runs that it is the median of, so that it can be tested."""

    def known(cell: Cell, row: int) -> Cell:
        for column in table.results:
            own, mean = cell.quantity, column.cells[row].quantity
            if own and mean and mean.samples and mean.unit.dimension == own.unit.dimension:
                median = stats.median_of(mean.samples, mean.unit).to(own.unit)
                if math.isclose(median.value, own.value):
                    return replace(cell, quantity=median)
        return cell

    return table.updated(
        replace(column, cells=tuple(known(x, row) for row, x in enumerate(column.cells)))
        for column in table.columns
        if column.name == "Median" and column.role == Role.DETAIL
    )


def with_spread(table: Table, text: str) -> Table:
    """``ci95`` makes each ± a confidence interval, in these cells and in all that are derived."""
    if text not in _SPREADS:
        raise lookup.unknown("kind of spread", text, _SPREADS)
    if text == "sd":
        return table

    def changed(column: Column, row: int) -> Cell:
        cell = column.cells[row]
        if cell.quantity and cell.quantity.spread is not None and not cell.quantity.runs:
            message = f"{describe(table, column, row)} does not say how many runs it sums up"
            raise error(message, "give the runs themselves, or remove :spread:", cell)
        return replace(cell, quantity=cell.quantity and stats.with_interval(cell.quantity))

    columns = (
        replace(column, cells=tuple(changed(column, row) for row in range(table.height)))
        for column in table.columns
    )
    return replace(table.with_columns(columns), has_intervals=True)


def with_test(table: Table, text: str) -> Table:
    """Choose the test behind the mark for noise, and make sure that it can be made."""
    names = [test.value for test in Test]
    if (name := text.lower().replace("–", "-")) not in names:
        raise lookup.unknown("test", text, names)
    test = Test(name)
    found = [x.quantity for column in table.results for x in column.cells if x.quantity]
    if test == Test.WELCH and not any(q.statistic == "mean" and (q.runs or 0) > 1 for q in found):
        remedy = 'add :runs: or :mean:, or write ":test: mann-whitney" for medians'
        raise error("Welch's test needs means of several runs, and there are none", remedy)
    if test == Test.MANN_WHITNEY and not any(len(q.samples) > 1 for q in found):
        remedy = "give every run, and sum them up with :runs:, :mean: or :median:"
        raise error("the Mann–Whitney test needs the runs themselves, and there are none", remedy)
    return replace(table, test=test)


def with_percentiles(table: Table, text: str, *, warn: Callable[[Problem], None]) -> Table:
    """``50, 99`` or ``50, 99 of Latency`` adds a column for each."""
    listed, names = syntax.cut(text, " of ")
    sources = lookup.find_results(table, syntax.split(names)) or [
        column
        for column in table.main_results
        if any(cell.quantity and cell.quantity.samples for cell in column.cells)
    ]
    if not sources:
        remedy = "give every run, and sum them up with :runs:, :mean: or :median:"
        raise error("percentiles need the runs themselves, and there are none", remedy)
    for item in syntax.split(listed):
        if not (match := _PERCENTILE.fullmatch(item)):
            raise error(f'"{item}" is not a percentile', 'write numbers up to 100, as in "50, 99"')
        name = f"P{match[1]}"
        for source in sources:
            cells = (
                _percentile(table, source, row, float(match[1])) for row in range(table.height)
            )
            column = Column(name, tuple(cells), Role.DETAIL, unit=source.unit, better=source.better)
            measure = f"{split_header(source.measure)[0]} {name}".strip()
            column = replace(column, measure=measure, parent=source.name)
            if len(sources) > 1:
                heading = Cell(source.title)
                column = replace(
                    column, name=f"{source.name} {name}", heading=heading, group=column.measure
                )
            else:
                column = replace(column, alias=f"{source.title} {name}")
            table = with_derived(table, column, warn)
    return table


def _percentile(table: Table, source: Column, row: int, percent: float) -> Cell:
    cell = source.cells[row]
    if cell.is_gap:
        return gap_for([cell])
    if not cell.quantity or not cell.quantity.samples:
        message = f"{describe(table, source, row)} does not hold its runs"
        raise error(message, "give every run, or take percentiles of other columns", cell)
    result = stats.percentile_of(cell.quantity.samples, percent, cell.quantity.unit)
    result = stats.with_interval(result) if table.has_intervals else result
    return replace(cell, text="", markup="", quantity=result)
