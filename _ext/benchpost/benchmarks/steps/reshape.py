"""Decide what a row is: ``:filter:``, ``:labels:``, ``:runs:`` and ``:pivot:``."""

from __future__ import annotations

import math
import operator
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import DASH, Cell, Column, Role, describe, error
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.readers.grid import check_size
from benchpost.benchmarks.steps.summaries import summary
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.benchmarks.model import Table

_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


def filtered(table: Table, text: str) -> Table:
    for condition in syntax.split(text):
        table = table.take(_rows_where(table, condition))
        if not table.height:
            raise error(f'no row has "{condition}"', "loosen the condition")
    return table


def _rows_where(table: Table, condition: str) -> list[int]:
    cuts = {sign: syntax.cut(condition, sign) for sign in ("!=", "<=", ">=", "=", "<", ">")}
    signs = [sign for sign, (name, value) in cuts.items() if name and value]
    if not signs:
        raise error(
            f'"{condition}" is not a condition', 'write it like "Batch >= 8" or "GPU = A100"'
        )
    sign = min(signs, key=lambda sign: len(cuts[sign][0]))
    name, value = cuts[sign]
    column = lookup.find_column(table, name)
    if sign in _ORDERINGS:
        return [row for row in range(table.height) if _is_ordered(table, column, row, sign, value)]
    equal = {row for each in syntax.split(value, " or ") for row in _rows_equal(column, each)}
    return [row for row in range(table.height) if (row in equal) == (sign == "=")]


def _rows_equal(column: Column, value: str) -> list[int]:
    rows = list(lookup.matching_cells([column], value))
    if not rows and (wanted := parse_quantity(value)):
        rows = [
            row
            for row, cell in enumerate(column.cells)
            if cell.quantity
            and cell.quantity.unit.dimension == wanted.unit.dimension
            and math.isclose(cell.quantity.to(wanted.unit).value, wanted.value)
        ]
    if not rows:
        texts = (cell.text for cell in column.cells)
        raise lookup.unknown(f"{column.name} called", syntax.unquote(value), texts)
    return rows


def _is_ordered(table: Table, column: Column, row: int, sign: str, value: str) -> bool:
    cell, limit = column.cells[row], parse_quantity(value)
    if not limit:
        raise error(f'"{value}" is not a number', f"put a number after {sign}")
    if column.unit and not limit.unit.dimension:
        limit = replace(limit.to(NUMBER), unit=column.unit)
    if cell.is_gap:
        return False
    if not cell.quantity or cell.quantity.unit.dimension != limit.unit.dimension:
        message = f'{describe(table, column, row)} cannot be compared with "{value}"'
        raise error(message, "give both as one number, in units of one kind")
    found = cell.quantity.to(limit.unit).value
    return bool(
        _ORDERINGS[sign](limit.value if math.isclose(found, limit.value) else found, limit.value)
    )


def with_labels(table: Table, text: str) -> Table:
    return _labelled(table, lookup.find_columns(table, lookup.items_of(table, text)))


def _labelled(table: Table, labels: Sequence[Column]) -> Table:
    names = {column.name for column in labels}
    others = (
        replace(column, role=Role.DETAIL, is_hidden=True) if column.role == Role.LABEL else column
        for column in table.columns
        if column.name not in names
    )
    chosen = (replace(column, role=Role.LABEL, is_hidden=False) for column in labels)
    return replace(table.with_columns([*chosen, *others]), has_chosen_labels=True)


def _is_measured(column: Column) -> bool:
    """Whether a column looks like results: it has fractions or units, and nothing but numbers."""
    quantities = [cell.quantity for cell in column.cells if cell.quantity]
    return any(q.value % 1 or q.unit.dimension or q.spread is not None for q in quantities)


def _is_text(column: Column) -> bool:
    return sum(bool(cell.quantity) for cell in column.cells) * 2 < sum(
        bool(cell.text) for cell in column.cells
    ) and not _is_measured(column)


def with_default_labels(table: Table) -> Table:
    """Rows are named by the first column, and by as many text columns as it takes."""
    if table.labels:
        return table
    first = table.columns[0]
    texts = [column for column in table.columns if _is_text(column)]
    is_in_page = any(cell.markup for cell in first.cells)
    labels = [texts[0] if texts and _is_measured(first) and not is_in_page else first]
    for column in texts:
        if column is not labels[0] and len(table.rows_by(labels)) < table.height:
            labels.append(column)
    if is_in_page and len(labels) > 1:  # A group's name is often typed only on its first row.
        labels[0] = _filled_down(labels[0])
    return _labelled(table, labels)


def _filled_down(column: Column) -> Column:
    cells: list[Cell] = []
    for cell in column.cells:
        cells.append(cells[-1] if cells and not cell.text else cell)
    return replace(column, cells=tuple(cells))


def check_labels(table: Table) -> None:
    for rows in table.rows_by(table.labels).values():
        if len(rows) > 1:
            remedy = (
                "rename one, name all the columns that tell rows apart in :labels:, "
                "or merge repeated measurements with :runs:"
            )
            at = table.labels[-1].cells[rows[1]]
            raise error(f'two rows are named "{table.row_name(rows[1])}"', remedy, at)


def with_runs_merged(table: Table, text: str) -> Table:
    """Make one row of those with the same labels, with the mean of each named column."""
    measured = lookup.find_columns(table, lookup.items_of(table, text))
    names = {column.name for column in measured}
    others = [column for column in table.columns if column.name not in names]
    labels = table.labels or [column for column in others if _is_text(column)] or others[:1]
    groups = list(table.rows_by(labels).values())
    if not table.has_chosen_labels:
        for column in others:
            _refuse_to_merge_settings(column, groups, labels)
    means = [
        replace(c, cells=tuple(summary(table, [(c, row) for row in rows]) for rows in groups))
        for c in measured
    ]
    # A column that differs from run to run, such as the run's number, has no value to show.
    constant = {
        column.name
        for column in others
        if all(len({column.cells[row].text for row in rows}) == 1 for rows in groups)
    }
    merged = table.take([rows[0] for rows in groups]).updated(means)
    kept = (column for column in merged.columns if column.name in names | constant)
    return replace(merged.with_columns(kept), summaries=tuple(c.name for c in measured))


def _refuse_to_merge_settings(
    column: Column, groups: Sequence[Sequence[int]], labels: Sequence[Column]
) -> None:
    """Whole numbers that each come up several times, like 1, 1, 8, 8, are no run's own."""
    if _is_measured(column):
        return
    for rows in groups:
        counts = Counter(column.cells[row].text for row in rows)
        if len(counts) > 1 and min(counts.values()) > 1:
            message = f'rows that differ in "{column.name}" would be averaged as runs of one'
            names = ", ".join(label.name for label in labels)
            remedy = f'write ":labels: {names}, {column.name}", or ":labels: {names}" to allow it'
            raise error(message, remedy, column.cells[rows[0]])


def pivoted(table: Table, text: str) -> Table:
    """``Time by Tool`` makes a column of times for each tool."""
    value_name, key_name = syntax.cut(text, " by ", last=True)
    if not key_name:
        raise error(f'"{text}" does not say what to pivot', 'write it like "Time by Tool"')
    value, key = lookup.find_column(table, value_name), lookup.find_column(table, key_name)
    labels = _pivot_labels(table, value, key)
    groups, names = table.rows_by(labels), table.rows_by([key])
    check_size(len(groups) * len(names))
    found = table.rows_by([*labels, key])
    for row, *repeats in found.values():
        if repeats:
            place = ", ".join(column.cells[row].text for column in (*labels, key))
            remedy = "name the columns that tell them apart in :labels:, or merge them with :runs:"
            raise error(f'two rows hold the result for "{place}"', remedy, key.cells[repeats[0]])
    columns = [
        replace(column, cells=tuple(column.cells[rows[0]] for rows in groups.values()))
        for column in labels
    ]
    for (name,), rows in names.items():
        if not name or any(column.name == name for column in labels):
            message = f'"{name}" in column "{key.name}" cannot name a new column'
            raise error(message, "give it a name that no column has", key.cells[rows[0]])
        places = (found.get((*group, name)) for group in groups)
        cells = tuple(value.cells[place[0]] if place else Cell(DASH) for place in places)
        group = f"{value.title} by {key.title}" if key.is_numeric else value.title
        columns.append(Column(name, cells, group=group, unit=value.unit, better=value.better))
    wide = replace(table, columns=tuple(columns), summaries=(), is_across=True)
    return _labelled(wide, columns[: len(labels)])


def _pivot_labels(table: Table, value: Column, key: Column) -> list[Column]:
    others = [column for column in table.columns if column.name not in (value.name, key.name)]
    labels = [column for column in others if column.role == Role.LABEL]
    if labels and (table.has_chosen_labels or key.role == Role.LABEL):
        return labels
    candidates = [column for column in others if column.role == Role.SETTING] or sorted(
        others, key=lambda column: (_is_measured(column), not _is_text(column))
    )
    if not candidates:
        raise error("no column is left to name the rows", "add one, or do without :pivot:")
    labels = []
    for column in candidates:
        if not labels or not (_is_measured(column) and column.role != Role.SETTING):
            before = len(table.rows_by([*labels, key]))
            labels += [column] if len(table.rows_by([*labels, column, key])) > before else []
    return labels or candidates[:1]
