"""``:runs:`` merges repeated rows, and ``:pivot:`` turns the values of one label into columns."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks.compute.summaries import summarise
from benchpost.benchmarks.describe import labels as labelling
from benchpost.benchmarks.describe.contest import stated_in
from benchpost.benchmarks.model import DASH, Cell, Column, Test, Topic, error
from benchpost.benchmarks.read.source import check_size
from benchpost.benchmarks.units import split_ending

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.benchmarks.model import Table


def merge_runs(table: Table, request: tuple[str, list[str]]) -> Table:
    """Make one row of those with the same labels, with the mean or median of the named columns."""
    kind, measured = request[0], lookup.find_results(table, request[1])
    names = {column.name for column in measured}
    if kind == "median" and "Mean" in names:
        raise error('a median would stand under "Mean"', 'write ":median: Mean" instead')
    keys = labelling.keys_of_runs(table, measured)
    groups = list(table.rows_by(keys).values())
    if not table.has_chosen_labels:
        _reject_merged_files(table, measured[0], groups)
    means = [
        c.with_cells(summarise(table, [(c, row) for row in rows], kind) for rows in groups)
        for c in measured
    ]
    # A column that differs from run to run, such as the run's number, has no value to show.
    kept = [
        column.name
        for column in table.columns
        if column.name in names
        or all(len({x.text or x.quantity for x in column.cells_at(rows)}) == 1 for rows in groups)
    ]
    merged = table.take([rows[0] for rows in groups]).updated(means)
    merged = _keeping(merged, [merged.column(name) for name in kept])
    merged = labelling.label_merged_runs(merged, [key.name for key in keys if key.name in kept])
    test = Test.MANN_WHITNEY if kind == "median" else table.test
    return replace(merged, summaries=tuple(column.name for column in measured), test=test)


def _keeping(table: Table, columns: Sequence[Column]) -> Table:
    kept = {name for column in columns for name in (column.name, column.measure)}
    dropped = tuple(column.name for column in table.columns if column.name not in kept)
    return replace(table, columns=tuple(columns), dropped=table.dropped + dropped)


def _reject_merged_files(table: Table, column: Column, groups: Sequence[Sequence[int]]) -> None:
    """Rows of different files are runs of one benchmark only if their tool numbers them so."""
    repeats = table.keys([each for each in table.columns if each.is_repeat])
    for rows in groups:
        paths = {cell.path for cell in column.cells_at(rows)} - {None}
        if len(paths) > len({repeats[row] for row in rows}):
            remedy = 'name each file with "as" in :data:, or allow it by choosing :labels:'
            raise error("rows of different files would be averaged as runs of one", remedy)


def pivot(table: Table, request: tuple[list[str], str]) -> Table:
    """``Time, Memory by Tool`` makes a column of times and one of memory for each tool."""
    key = lookup.find_column(table, request[1])
    if not (values := [c for c in lookup.find_results(table, request[0]) if c is not key]):
        raise error(f'"{key.name}" is pivoted by itself', 'write it like "Time by Tool"')
    labels = labelling.keys_of_pivot(table, values, key)
    groups, names = table.rows_by(labels), table.rows_by([key])
    check_size(len(groups) * len(names) * len(values))
    found = table.rows_by([*labels, key])
    for row, *repeats in found.values():
        if repeats:
            place = ", ".join(column.cells[row].text for column in (*labels, key))
            remedy = "name the columns that tell them apart in :labels:, or merge them with :runs:"
            raise error(f'two rows hold the result for "{place}"', remedy, key.cells[repeats[0]])
    for (name,), rows in names.items():
        if not name or any(column.name == name for column in labels):
            message = f'"{name}" in column "{key.name}" cannot name a new column'
            raise error(message, "give it a name that no column has", key.cells[rows[0]])

    def wide(value: Column, name: str) -> Column:
        places = (found.get((*group, name)) for group in groups)
        cells = tuple(value.cells[place[0]] if place else Cell(DASH) for place in places)
        # The shared header shows the unit, which may yet be converted.
        ending = split_ending(value.title)
        title = ending.stem if ending and ending.unit == value.unit else value.title
        column = Column(
            name,
            cells,
            unit=value.unit,
            better=stated_in(value.name) or value.better,
            doubts=tuple(doubt for doubt in value.doubts if doubt.topic == Topic.UNIT),
            measure=value.name,
            group=f"{title} by {key.title}".strip() if key.is_numeric else title,
        )
        if len(values) == 1:
            return column
        return replace(column, name=f"{value.name} {name}", heading=Cell(name))

    firsts = [rows[0] for rows in groups.values()]
    labels = [column.with_cells(column.cells_at(firsts)) for column in labels]
    table = _keeping(
        table, [*labels, *(wide(value, name) for value in values for (name,) in names)]
    )
    table = replace(table, summaries=(), is_across=True, rival_labels=None)
    return labelling.set_labels(table, labels)
