"""``:better:``: which way is better for each cell, and which cells are best."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.column_names import is_named
from benchpost.benchmarks.model import Better, Role, comparable, error
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.units import COUNTS, NUMBER, split_header
from benchpost.util.problems import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.units import Unit

_WORDS = {"lower": Better.LOWER, "higher": Better.HIGHER, "neither": None}
_STATED = re.compile(r"[↑↓]|\b(?:lower|higher) is better", re.IGNORECASE)
_SPEEDUP = re.compile(r"speed-?up|加速比", re.IGNORECASE)
_ACROSS = " across"
_WORK = {*COUNTS.values(), "FLOP"}


def stated_in(text: str) -> Better | None:
    """The direction that a header or label gives itself, with an arrow or in words."""
    if not (match := _STATED.search(text)):
        return None
    return Better(match[0]) if len(match[0]) == 1 else _WORDS[match[0].split()[0].lower()]


def _is_change(text: str) -> bool:
    """In ``↑ 12%`` or ``76.1 (↓0.3)`` the arrow says where a result went, not which way is good."""
    pieces = [piece for piece in re.split(r"[↑↓()]", text) if piece.strip()]
    return bool(pieces) and all(map(parse_quantity, pieces))


def _is_speedup(column: Column) -> bool:
    units = {cell.quantity.unit for cell in column.cells if cell.quantity}
    return bool(_SPEEDUP.search(column.name)) and all(unit.is_suffix for unit in units)


def _evident(name: str, unit: Unit) -> Better | None:
    """The direction of a throughput or a delay, about which there is no doubt."""
    if unit.powers.get("s", 0) > 0 or (unit == NUMBER and is_named(name, "latency")):
        return Better.LOWER if is_named(name, "delay", "latency") else None
    is_rate = any(unit.powers == {work: 1, "s": -1} for work in _WORK)
    is_throughput = is_rate or is_named(name, "throughput")
    return Better.HIGHER if is_throughput and not is_named(name, "waste") else None


def _evident_ways(table: Table) -> dict[str, list[Better | None]]:
    """For each cell, by its column or by a row such as ``Throughput (tok/s)``."""
    by_row: dict[int, Better | None] = {}
    for column in table.labels:
        for row, cell in enumerate(column.cells):
            if unit := split_header(cell.text)[1]:
                by_row[row] = _evident(cell.text, unit)
    mixed = {
        column.name
        for column in table.columns
        if len({x.quantity.unit.dimension for x in column.cells if x.quantity}) > 1
    }

    def way(column: Column, row: int) -> Better | None:
        if not (quantity := column.cells[row].quantity):
            return None
        if quantity.unit == NUMBER and row in by_row:
            return by_row[row]
        name = column.measure or column.name
        # In a table with a row for each metric, the row's name says what is counted.
        is_waste = column.name in mixed and is_named(table.row_name(row), "waste")
        return None if is_waste else _evident(name, quantity.unit)

    return {c.name: [way(c, row) for row in range(table.height)] for c in table.columns}


def _implied(table: Table, way: Better | None) -> dict[str, list[Better | None]]:
    """What a table's direction means for each cell: "lower" is not said of a rate among times."""
    if not way:
        return {column.name: [None] * table.height for column in table.columns}
    evident = _evident_ways(table)
    has_throughput = any(Better.HIGHER in evident[column.name] for column in table.results)
    return {
        column.name: [Better.HIGHER] * table.height
        if _is_speedup(column)
        else [each if each and has_throughput else way for each in evident[column.name]]
        for column in table.columns
    }


def with_directions(table: Table, text: str) -> Table:
    """A row's direction goes before its column's, and that before the table's."""
    words = [
        column for column in table.columns if column.role == Role.LABEL or not column.is_numeric
    ]
    default, is_across = table.better, table.is_across
    columns: dict[str, Better | None] = {
        column.name: way for column in table.columns if (way := stated_in(column.name))
    }
    rows: dict[int, Better | None] = {
        row: way
        for column in words
        for row, cell in enumerate(column.cells)
        if (way := stated_in(cell.text))
        and (column.role == Role.LABEL or not _is_change(cell.text))
    }
    for name, word in syntax.assignments(text):
        is_across |= word.endswith(_ACROSS)
        way = _direction(word.removesuffix(_ACROSS))
        found = lookup.matching_columns(table, name) if name else []
        if not name:
            default = way
        elif results := [column for column in found if column.role != Role.LABEL]:
            columns |= dict.fromkeys((column.name for column in results), way)
            table = table.updated(replace(c, role=Role.MEASUREMENT) for c in results if way)
        elif matched := lookup.matching_cells(words, name) or lookup.matching_rows(table, name):
            rows |= dict.fromkeys(matched, way)
        elif found:
            remedy = "name the columns that should do so in :labels:"
            message = f'"{found[0].name}" is taken as the label of the rows, and has no direction'
            raise error(message, remedy)
        else:
            known = [c.name for c in table.columns] + [x.text for c in words for x in c.cells]
            raise lookup.unknown("row or column", syntax.unquote(name), known)

    implied = _implied(table, default)

    def directed(column: Column) -> Column:
        if column.name in columns and columns[column.name] is None:
            return replace(column, role=Role.DETAIL)
        stated = columns.get(column.name)
        own = columns.get(column.parent, column.better)
        usual = [None] * table.height if column.parent in columns else implied[column.name]
        ways = [stated or x.better or own or y for x, y in zip(column.cells, usual, strict=True)]
        cells = (replace(x, better=rows.get(row, ways[row])) for row, x in enumerate(column.cells))
        return replace(column, cells=tuple(cells))

    if default or columns or rows or any(column.better for column in table.columns):
        table = table.updated(directed(c) for c in table.columns if c.role != Role.LABEL)
    return replace(table, is_across=is_across or (bool(rows) and len(table.results) > 1))


def _direction(word: str) -> Better | None:
    if word.lower() not in _WORDS:
        remedy = did_you_mean(word, _WORDS, 'write "lower", "higher" or "Name = higher"')
        raise error(f'"{word}" is not a direction', remedy)
    return _WORDS[word.lower()]


def with_best_marked(table: Table) -> Table:
    cells = {column.name: list(column.cells) for column in table.results}
    for contest in _contests(table):
        for way in Better:
            places = [(column, row) for column, row in contest if column.cells[row].better == way]
            quantities = zip(places, comparable(table, places), strict=True)
            values = [(place, quantity.value) for place, quantity in quantities if quantity]
            best = (min if way == Better.LOWER else max)((v for _, v in values), default=0.0)
            winners = [place for place, value in values if math.isclose(value, best, rel_tol=1e-12)]
            for column, row in winners if len(winners) < len(values) else ():
                cells[column.name][row] = replace(column.cells[row], is_best=True)
    return table.updated(replace(c, cells=tuple(cells[c.name])) for c in table.results)


def _contests(table: Table) -> Iterator[list[tuple[Column, int]]]:
    """The sets of cells that each have one best value."""
    if table.is_across:
        columns = table.columns_across()
        for measure in dict.fromkeys(column.measure for column in columns):
            rivals = [column for column in columns if column.measure == measure]
            yield from ([(column, row) for column in rivals] for row in range(table.height))
    else:
        groups = table.rivals().values()
        yield from ([(column, row) for row in rows] for column in table.results for rows in groups)
