"""Decide which rows there are and what names them: ``:filter:`` and ``:labels:``."""

from __future__ import annotations

import math
import operator
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import Cell, Column, Role, describe, error
from benchpost.benchmarks.ordering import holds_versions, infinity_in, version_rank
from benchpost.benchmarks.quantities import Quantity, parse_quantity
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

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
    is_version = holds_versions(column)
    if sign in _ORDERINGS and is_version:
        if not (limit := version_rank(syntax.unquote(value))):
            raise error(f'"{value}" is not a version', f"put one such as 3.10 after {sign}")
        ranks = enumerate(version_rank(cell.text) for cell in column.cells)
        return [row for row, rank in ranks if rank and _ORDERINGS[sign](rank, limit)]
    if is_version:  # 3.1 is not 3.10.
        column = replace(column, cells=tuple(Cell(cell.text) for cell in column.cells))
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
    if infinite := infinity_in(value):
        limit = Quantity(infinite, cell.quantity.unit if cell.quantity else NUMBER)
    if not limit:
        raise error(f'"{value}" is not a number', f"put a number after {sign}")
    if infinite := infinity_in(cell.text):
        return bool(_ORDERINGS[sign](infinite, limit.value))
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
    return labelled(table, lookup.find_columns(table, lookup.items_of(table, text)))


def labelled(table: Table, labels: Sequence[Column]) -> Table:
    """The table with these as its only labels, in front."""
    names = {column.name for column in labels}
    others = (
        replace(column, role=Role.DETAIL, is_hidden=True) if column.role == Role.LABEL else column
        for column in table.columns
        if column.name not in names
    )
    chosen = (replace(column, role=Role.LABEL, is_hidden=False) for column in labels)
    return replace(table.with_columns([*chosen, *others]), has_chosen_labels=True)


def is_measured(column: Column) -> bool:
    """Whether a column looks like results: it has fractions or units, and nothing but numbers."""
    quantities = [cell.quantity for cell in column.cells if cell.quantity]
    return column.role != Role.SETTING and any(
        q.value % 1 or q.unit.dimension or q.spread is not None for q in quantities
    )


def is_text(column: Column) -> bool:
    """Whether a column holds names. A run's verdict or its unit names nothing."""
    if column.role in (Role.DETAIL, Role.UNIT) or is_measured(column):
        return False
    numbers = sum(bool(cell.quantity or infinity_in(cell.text)) for cell in column.cells)
    return numbers * 2 < sum(bool(cell.text) for cell in column.cells)


def telling_apart(table: Table, labels: Sequence[Column], others: Iterable[Column]) -> list[Column]:
    """Those of the other columns that split rows which the labels so far leave together."""
    added: list[Column] = []
    for column in others:
        if len(table.rows_by([*labels, *added, column])) > len(table.rows_by([*labels, *added])):
            added.append(column)
    return added


def with_settings_as_labels(table: Table, labels: Sequence[Column]) -> Table:
    """The table with these labels, and the settings in which rows with the same labels differ."""
    settings = telling_apart(table, labels, (c for c in table.columns if c.role == Role.SETTING))
    table = labelled(table, [*labels, *settings])
    # Engines compete at each batch size, and not the batch sizes of each engine.
    has_rivals = settings and labels and is_text(labels[-1]) and len(table.rows_by(labels[-1:])) > 1
    return replace(table, rival_labels=(len(labels) - 1,)) if has_rivals else table


def with_default_labels(table: Table) -> Table:
    """Rows are named by the first column, and by as many texts and settings as it takes."""
    if table.has_chosen_labels and table.labels:
        return table
    first, given = table.columns[0], table.labels
    texts = [c for c in table.columns if is_text(c) and c.role != Role.LABEL and not c.is_hidden]
    is_in_page = any(cell.markup for cell in first.cells)
    is_no_name = is_measured(first) or first.is_hidden or first.role == Role.DETAIL
    if given:
        known = given if is_no_name or first.role == Role.LABEL else [first, *given]
        settings = (column for column in table.columns if column.role == Role.SETTING)
        # The last label that a reader gives names the file, and files are what compete.
        at = min(1, len(known) - 1)
        added = telling_apart(table, known, (*texts, *settings))
        table = labelled(table, [*known[:at], *added, *known[at:]])
        groups = table.rows_by(table.labels[:-1]).values()
        return table.take([row for rows in groups for row in rows]) if added else table
    labels = [texts[0] if texts and is_no_name and not is_in_page else first]
    for column in texts:
        if column is not labels[0] and len(table.rows_by(labels)) < table.height:
            labels.append(column)
    if is_in_page and len(labels) > 1:  # A group's name is often typed only on its first row.
        labels[0] = _filled_down(labels[0])
    if len(table.rows_by(labels)) < table.height:
        return with_settings_as_labels(table, labels)
    return labelled(table, labels)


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
