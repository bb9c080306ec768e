"""``:rows:``, ``:sort:`` and ``:columns:``: what is shown, in which order, under which name."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import Cell, Role, comparable, error
from benchpost.benchmarks.ordering import (
    Rank,
    holds_versions,
    infinity_in,
    natural_rank,
    version_rank,
    with_sizes_in_full,
)
from benchpost.benchmarks.quantities import parse_quantity

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.benchmarks.model import Column, Table

_REST = "*"
_GROUP = re.compile(r'(?P<title>"[^"]*"|[^"\[]+?)\s*\[(?P<members>.+)\]')


def with_rows(table: Table, text: str) -> Table:
    is_one_name = any(cell.text == text for column in table.labels for cell in column.cells)
    items = [(text, "")] if is_one_name else list(map(syntax.renaming, syntax.split(text)))
    labels = [list(column.cells) for column in table.labels]
    chosen: list[dict[int, tuple[int, ...]]] = []
    for name, new_name in items:
        matched = {} if name == _REST else lookup.matching_rows(table, name)
        if not matched and name != _REST:
            raise lookup.unknown("row", syntax.unquote(name), lookup.row_names(table))
        for row, indices in matched.items() if new_name else ():
            old = labels[indices[-1]][row]
            new = Cell(new_name, parse_quantity(new_name), former_text=old.text)
            labels[indices[-1]][row] = new
        chosen.append(matched)
    named = {row for matched in chosen for row in matched}
    rest = [row for row in range(table.height) if row not in named]
    order = dict.fromkeys(row for matched in chosen for row in matched or rest)
    renamed = (replace(c, cells=tuple(x)) for c, x in zip(table.labels, labels, strict=True))
    table = table.updated(renamed).take(list(order))
    return table.take([row for rows in table.rivals().values() for row in rows])


def sorted_by(table: Table, text: str) -> Table:
    """Sort within each group, or all rows if the first key is a label. Gaps go last."""
    order, keys = list(range(table.height)), []
    for item in lookup.items_of(table, text):
        name = re.sub(r" (?:a|de)scending$", "", item)
        keys.append((lookup.find_column(table, name), item[len(name) :] == " descending"))
    for column, is_descending in reversed(keys):
        ranks = _ranks(table, column)
        known = sorted(
            filter(ranks.__contains__, order), key=ranks.__getitem__, reverse=is_descending
        )
        order = known + [row for row in order if row not in ranks]
    if keys and keys[0][0].name not in [column.name for column in table.labels[:-1]]:
        groups = table.rows_by(table.labels[:-1]).values()
        group_of = {row: rows[0] for rows in groups for row in rows}
        order.sort(key=group_of.__getitem__)
    return table.take(order)


def _ranks(table: Table, column: Column) -> dict[int, Rank]:
    cells = dict(enumerate(column.cells))
    if column.role != Role.MEASUREMENT and holds_versions(column):
        return {row: rank for row, x in cells.items() if (rank := version_rank(x.text))}
    ranks: dict[int, Rank] = {row: (v,) for row, x in cells.items() if (v := infinity_in(x.text))}
    is_label = column.role == Role.LABEL and not all(
        cell.quantity or row in ranks for row, cell in cells.items()
    )
    if is_label or not column.is_numeric:
        full = with_sizes_in_full([cell.text for cell in column.cells])
        return {row: natural_rank(lookup.fold(full[cell.text])) for row, cell in cells.items()}
    for rows in table.rows_by(table.labels[:-1]).values():  # Groups may differ in their unit.
        for row, found in zip(rows, comparable(table, [(column, r) for r in rows]), strict=True):
            ranks |= {row: (found.value * found.unit.scale,)} if found else {}
    return ranks


def with_columns(table: Table, text: str) -> Table:
    """Labels are always shown, and first. A column that is left out can still be quoted."""
    entries = list(_entries(table, lookup.items_of(table, text), ""))
    named = {column.name for columns, _ in entries for column in columns}
    rest = [c for c in table.shown if c.name not in named and c.role != Role.LABEL]
    chosen = {
        column.name: replace(column, group=group or column.group, is_hidden=False)
        for columns, group in entries
        for column in columns or rest
        if column.role != Role.UNIT
    }
    labels = [chosen.get(column.name, column) for column in table.labels]
    values = [column for column in chosen.values() if column.role != Role.LABEL]
    seen = set()
    for column in labels + values:
        if (column.group, column.title, column.unit) in seen:
            raise error(f'two columns are named "{column.title}"', "give each a name of its own")
        seen.add((column.group, column.title, column.unit))
    left_out = (c for c in table.columns if c.name not in chosen and c.role != Role.LABEL)
    return table.with_columns([*labels, *values, *(replace(c, is_hidden=True) for c in left_out)])


def _entries(table: Table, items: list[str], group: str) -> Iterator[tuple[list[Column], str]]:
    """The columns of each item with their shared header. No columns stand for all the rest."""
    for item in items:
        name, new_name = syntax.renaming(item)
        shared = None if group or new_name else _GROUP.fullmatch(item)
        if name == _REST:
            yield [], group
        elif shared and not lookup.matching_columns(table, item):
            members = syntax.split(shared["members"])
            yield from _entries(table, members, syntax.unquote(shared["title"]))
        elif new_name:
            yield [replace(lookup.find_column(table, name), heading=Cell(new_name))], group
        else:
            yield lookup.find_columns(table, [name]), group
