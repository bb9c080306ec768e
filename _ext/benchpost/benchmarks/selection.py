"""The cells that a quote names, each with the cell that it is compared with."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import Role, error
from benchpost.benchmarks.steps.footers import typed_totals

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.steps.baselines import Place

Pair = tuple["Place", "Place | None"]

_OVER = " / "
_ALL = "*"


def selected(table: Table, rows: str, columns: str, *, are_many: bool) -> list[Pair]:
    """One cell, or if they ``are_many``, all that the names match."""
    row_names, column_names = syntax.split(rows, _OVER) or [""], syntax.split(columns, _OVER)
    if max(len(row_names), len(column_names)) > 2:
        raise error("a ratio has more than two parts", 'put a name that holds " / " in quotes')
    if are_many:
        row_pairs = _row_pairs(table, row_names)
    else:
        if (
            _ALL in syntax.split(row_names[0])
            and len(lookup.matching_rows(table, row_names[0])) > 1
        ):
            raise error(f'"{rows}" stands for several rows', "add [max], [range] or the like")
        row_pairs = [(lookup.find_row(table, row_names[0]), lookup.find_row(table, row_names[-1]))]
    is_ratio = max(len(row_names), len(column_names)) == 2
    return [
        ((column, row), (base, base_row) if is_ratio else None)
        for column, base in column_pairs(table, column_names, are_many=are_many)
        for row, base_row in row_pairs
    ]


def column_pairs(table: Table, names: list[str], *, are_many: bool) -> list[tuple[Column, Column]]:
    """Each named column with its baseline, which is itself unless a second name gives one."""
    if not names:
        if len(results := table.main_results) != 1:
            example = f", such as [{results[0].name}]" if results else ""
            raise error("the table has no one column of results", f"name the column{example}")
        return [(results[0], results[0])]
    found = (
        lookup.find_results(table, names[:1]) if are_many else [lookup.find_column(table, names[0])]
    )
    if len(found) > 1:
        found = [column for column in lookup.without_namesakes(found) if column.is_numeric]
        if len({column.comparison and column.comparison.form for column in found}) != 1:
            message = f'"{names[0]}" is not one kind of result'
            raise error(message, "name results or comparisons, but not both")
    if len(names) == 1:
        return [(column, column) for column in found]
    base = lookup.find_column(table, names[1])
    return [(column, base) for column in found if column is not base or len(found) == 1]


def _rows(table: Table, name: str) -> dict[int, tuple[int, ...]]:
    """The rows that match, with the labels that were named outright. A typed total is none."""
    parts = syntax.split(name)
    rows = dict.fromkeys(range(table.height), ()) if name == _ALL else None
    found = rows or lookup.matching_rows(table, name)
    if not found:
        raise lookup.unknown("row", syntax.unquote(name), lookup.row_names(table))
    if _ALL in parts and len(parts) == len(table.labels):
        found = dict.fromkeys(found, tuple(i for i, part in enumerate(parts) if part != _ALL))
    totals = typed_totals(table) if len(found) > 1 else set()
    return {row: tuple(labels) for row, labels in found.items() if row not in totals}


def _row_pairs(table: Table, names: list[str]) -> list[tuple[int, int]]:
    """``new / old`` pairs the rows that agree in their other labels."""
    rows = _rows(table, names[0])
    if len(names) == 1:
        return [(row, row) for row in rows]
    bases = _rows(table, names[1])
    named = {index for labels in bases.values() for index in labels}
    others = [c for i, c in enumerate(table.labels) if i not in named and len(bases) > 1]
    keys = table.keys(others)
    by_key = {keys[row]: row for row in bases}
    if len(by_key) < len(bases):
        raise error(f'the baseline "{names[1]}" could be any of several rows', "name it in full")
    for row in rows:
        if keys[row] not in by_key:
            message = f'"{table.row_name(row)}" has no "{names[1]}" to be compared with'
            raise error(message, "add that row, or name fewer")
    return [(row, by_key[keys[row]]) for row in rows if row != by_key[keys[row]]]


def shown_place(table: Table, place: Place) -> tuple[int, int]:
    """The row and column in which a reader finds a cell. A hidden one is found by its row."""
    column, row = place
    names = [each.name for each in table.shown]
    how = column.comparison
    name = column.name if column.name in names or not how else how.source
    is_shown = name in names and column.role != Role.LABEL
    return row, names.index(name) if is_shown else len(table.labels) - 1
