"""``:unit:`` and ``:decimals:``: the scale on which numbers are shown."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import Role, describe, error
from benchpost.benchmarks.readers.grid import with_unit_assumed
from benchpost.benchmarks.units import any_unit, split_header

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.units import Unit

MAX_DECIMALS = 12


def _unit(symbol: str) -> Unit:
    if not (unit := any_unit(symbol)):
        raise error(f'"{symbol}" is not a unit', 'write it like "ms" or "Rate = tokens/s"')
    return unit


def _has(column: Column, dimension: str) -> bool:
    return any(x.quantity and x.quantity.unit.dimension == dimension for x in column.cells)


def with_units_assumed(table: Table, text: str) -> Table:
    """Give bare numbers their unit, before anything is derived from them."""
    for name, symbol in sorted(syntax.assignments(text), reverse=True):  # Named columns first.
        unit = _unit(symbol)
        if name:
            columns = lookup.matching_columns(table, name)
        else:
            is_in_use = any(_has(column, unit.dimension) for column in table.results)
            columns = [] if is_in_use and not _names_columns(text) else table.main_results
        table = table.updated(replace(c, cells=with_unit_assumed(c.cells, unit)) for c in columns)
    return table


def _names_columns(text: str) -> bool:
    return any(name for name, _ in syntax.assignments(text))


def with_units(table: Table, text: str) -> Table:
    """Show each column in its unit. One in a new header, ``cpu as CPU (s)``, counts too."""
    wanted: dict[str, Unit] = {}
    for name, symbol in sorted(syntax.assignments(text)):
        unit = _unit(symbol)
        fitting = [c for c in table.columns if c.role != Role.LABEL and _has(c, unit.dimension)]
        columns = lookup.find_columns(table, [name]) if name else fitting
        wanted |= {column.name: unit for column in columns}
    for column in table.shown:
        is_renamed = column.heading and column.heading.text != column.name
        stated = split_header(column.heading.text)[1] if column.heading and is_renamed else None
        if header_unit := stated or column.unit:
            wanted.setdefault(column.name, header_unit)
    columns = [c for c in table.columns if c.name in wanted and c.role != Role.LABEL]
    return table.updated(_shown_in(table, column, wanted[column.name]) for column in columns)


def _shown_in(table: Table, column: Column, unit: Unit) -> Column:
    cells = with_unit_assumed(column.cells, unit)
    for row, cell in enumerate(cells):
        if cell.quantity and cell.quantity.unit.dimension != unit.dimension:
            message = f"{describe(table, column, row)} cannot be shown in {unit.symbol}"
            raise error(message, "choose a unit of the same kind", cell)
    is_rescaled = column.unit and column.unit != unit  # Then its old rounding no longer fits.
    return replace(
        column, cells=cells, unit=unit, decimals=None if is_rescaled else column.decimals
    )


def with_decimals(table: Table, text: str) -> Table:
    for name, number in sorted(syntax.assignments(text)):
        columns = lookup.find_columns(table, [name]) if name else table.columns
        columns = [c for c in columns if name or c.role not in (Role.COMPARISON, Role.SETTING)]
        table = table.updated(replace(column, decimals=decimals_in(number)) for column in columns)
    return table


def decimals_in(text: str) -> int:
    if text not in map(str, range(MAX_DECIMALS + 1)):
        raise error(f'"{text}" is not a number of decimals', f"give one from 0 to {MAX_DECIMALS}")
    return int(text)
