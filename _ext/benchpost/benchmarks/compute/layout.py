"""What is shown, in which order, under which name, and in which unit."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks.describe.schema import parse_unit
from benchpost.benchmarks.model import (
    Cell,
    Role,
    Topic,
    ask_about,
    comparable,
    describe_cell,
    error,
)
from benchpost.benchmarks.options import parse_renaming, split, unquote
from benchpost.benchmarks.ordering import (
    infinity_in,
    instants_of,
    looks_like_versions,
    natural_ranks,
    parse_version,
)
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.read.source import assume_unit
from benchpost.benchmarks.units import split_header

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.options import Declaration
    from benchpost.benchmarks.ordering import Rank
    from benchpost.benchmarks.units import Unit

_REST = "*"
_GROUP = re.compile(r'(?P<title>"[^"]*"|[^"\[]+?)\s*\[(?P<members>.+)\]')


def filter_rows(table: Table, conditions: list[Declaration]) -> Table:
    for each in conditions:
        table = table.take(lookup.rows_where(table, each, must_occur=True))
        if not table.height:
            raise error(
                f'no row has "{each.name} {each.sign} {each.value}"', "loosen the condition"
            )
    return table


def choose_rows(table: Table, items: list[tuple[str, str]]) -> Table:
    labels = [list(column.cells) for column in table.labels]
    chosen: list[dict[int, tuple[int, ...]]] = []
    for name, new_name in items:
        matched = {} if name == _REST else lookup.matching_rows(table, name)
        if not matched and name != _REST:
            raise lookup.unknown("row", unquote(name), lookup.row_names(table))
        for row, indices in matched.items() if new_name else ():
            old, quantity = labels[indices[-1]][row], parse_quantity(new_name)
            kept = replace(old, markup="", remark="", former_text=old.text)
            labels[indices[-1]][row] = replace(kept, text=new_name, quantity=quantity)
        chosen.append(matched)
    named = {row for matched in chosen for row in matched}
    rest = [row for row in range(table.height) if row not in named]
    order = dict.fromkeys(row for matched in chosen for row in matched or rest)
    renamed = (column.with_cells(x) for column, x in zip(table.labels, labels, strict=True))
    table = table.updated(renamed).take(list(order))
    return table.take([row for rows in table.groups().values() for row in rows])


def sort_rows(table: Table, requests: list[tuple[str, bool]]) -> Table:
    """Sort within each group, or all rows if the first key is a label. Gaps go last."""
    order = list(range(table.height))
    keys = [(lookup.find_column(table, name), is_descending) for name, is_descending in requests]
    for column, is_descending in reversed(keys):
        ranks = _ranks(table, column)
        known = [row for row in order if row in ranks]
        known.sort(key=ranks.__getitem__, reverse=is_descending)
        order = known + [row for row in order if row not in ranks]
    outer = _outer_labels(table)
    if keys and keys[0][0].name not in [column.name for column in outer]:
        group_of = {row: rows[0] for rows in table.rows_by(outer).values() for row in rows}
        order.sort(key=group_of.__getitem__)
    return table.take(order)


def _outer_labels(table: Table) -> list[Column]:
    """All but the last label, with the one that it follows."""
    return replace(table, rival_labels=None).split_labels()[0]


def _ranks(table: Table, column: Column) -> dict[int, Rank]:
    ask_about([column], Topic.ORDER)
    texts = dict(enumerate(cell.text for cell in column.cells))
    versions = {row: v for row, text in texts.items() if (v := parse_version(text))}
    if column.is_revision and len(versions) == sum(not cell.is_gap for cell in column.cells):
        return {row: (version,) for row, version in versions.items()}
    if not column.is_numeric and (times := instants_of(column)):
        return {row: (time,) for row, time in enumerate(times)}
    ranks: dict[int, Rank] = {row: (end,) for row, x in texts.items() if (end := infinity_in(x))}
    has_words = not all(cell.quantity or row in ranks for row, cell in enumerate(column.cells))
    if not column.is_numeric or (column.role == Role.LABEL and has_words):
        names = {lookup.fold(text) for text in texts.values()}
        natural = natural_ranks(
            names, are_versions=column.is_revision or looks_like_versions(names)
        )
        return {row: natural[lookup.fold(text)] for row, text in texts.items()}
    for rows in table.rows_by(_outer_labels(table)).values():  # Groups may differ in their unit.
        for row, found in zip(rows, comparable(table, [(column, r) for r in rows]), strict=True):
            ranks |= {row: (found.in_base_units,)} if found else {}
    return ranks


def choose_columns(table: Table, items: list[str]) -> Table:
    """Labels are always shown, and first. A column that is left out can still be quoted."""
    entries = list(_entries(table, items, ""))
    named = {column.name for columns, _ in entries for column in columns}
    rest = [c for c in table.shown if c.name not in named and c.role != Role.LABEL]
    chosen = {
        column.name: replace(column, group=group or column.group, is_hidden=False)
        for columns, group in entries
        for column in columns or rest
        if not column.holds_units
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
        name, new_name = parse_renaming(item)
        shared = None if group or new_name else _GROUP.fullmatch(item)
        if name == _REST:
            yield [], group
        elif shared and not lookup.matching_columns(table, item):
            members = split(shared["members"])
            yield from _entries(table, members, unquote(shared["title"]))
        elif new_name:
            yield [replace(lookup.find_column(table, name), heading=Cell(new_name))], group
        else:
            yield lookup.find_columns(table, [name]), group


def convert_units(table: Table, declarations: list[Declaration]) -> Table:
    """Show each column in its unit. One in a new header, ``cpu as CPU (s)``, counts too."""
    wanted: dict[str, Unit] = {}
    for each in sorted(declarations, key=lambda each: bool(each.name)):
        if unit := parse_unit(each.value):
            fitting = [column for column in table.columns if unit.dimension in column.dimensions]
            columns = lookup.declared_columns(table, each) if each.name else fitting
            wanted |= {column.name: unit for column in columns}
    for column in table.shown:
        is_renamed = column.heading and column.heading.text != column.name
        stated = split_header(column.heading.text)[1] if column.heading and is_renamed else None
        ask_about([column] * bool(stated), Topic.UNIT)
        if header_unit := stated or column.unit:
            wanted.setdefault(column.name, header_unit)
    columns = [c for c in table.columns if c.name in wanted and c.role != Role.LABEL]
    return table.updated(_shown_in(table, column, wanted[column.name]) for column in columns)


def _shown_in(table: Table, column: Column, unit: Unit) -> Column:
    cells = assume_unit(column.cells, unit)
    for row, cell in enumerate(cells):
        if cell.quantity and cell.quantity.unit.dimension != unit.dimension:
            message = f"{describe_cell(table, column, row)} cannot be shown in {unit.symbol}"
            raise error(message, "choose a unit of the same kind", cell)
    return column.with_cells(cells).shown_in(unit)


def set_decimals(table: Table, declarations: list[Declaration]) -> Table:
    for each in sorted(declarations, key=lambda each: bool(each.name)):
        usual = [c for c in table.columns if c.role not in (Role.COMPARISON, Role.SETTING)]
        columns = lookup.declared_columns(table, each) if each.name else usual
        table = table.updated(replace(column, decimals=int(each.value)) for column in columns)
    if any(not each.name and each.value != "0" for each in declarations):
        named = {c.name for x in declarations if x.name for c in lookup.declared_columns(table, x)}
        ask_about((c for c in table.results if not c.is_hidden and c.name not in named), Topic.ROLE)
    return table
