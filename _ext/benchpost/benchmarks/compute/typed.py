"""Add a derived column, checking the one that was typed by hand under the same name."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.lookup import namesake
from benchpost.benchmarks.model import Role, describe_cell, error
from benchpost.benchmarks.read.source import assume_unit
from benchpost.benchmarks.rounding import digits, with_unit
from benchpost.benchmarks.units import NUMBER, PERCENT, POINTS, infer_rate_unit, split_header
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.benchmarks.model import Cell, Column, Table
    from benchpost.benchmarks.quantities import Quantity
    from benchpost.benchmarks.units import Unit

_FLOAT_ERROR = 1e-9


def add_derived(table: Table, column: Column, warn: Callable[[Problem], None]) -> Table:
    """The table with the column at its end, or in place of its typed namesake."""
    column = _in_unit(replace(column, is_derived=True), split_header(column.name)[1])
    typed = namesake(table, column.name)
    if not typed:
        return table.with_columns([*table.columns, column])
    if typed.is_derived or typed.role == Role.LABEL:
        raise error(f'there is already a column "{typed.name}"', "give the new one another name")
    cells = (check_typed(table, typed, cell, row, warn) for row, cell in enumerate(column.cells))
    column = _in_unit(column.with_cells(cells), typed.unit)
    return table.with_columns(column if each is typed else each for each in table.columns)


def _in_unit(column: Column, unit: Unit | None) -> Column:
    """The column in the unit that its header states, if that is of the right kind."""
    units = {cell.quantity.unit for cell in column.cells if cell.quantity}
    if not unit:
        return column
    if any(infer_rate_unit(each, unit) for each in units):
        return replace(column, cells=assume_unit(column.cells, unit), unit=unit)
    is_bare = units == {NUMBER} and not unit.is_suffix
    if not is_bare and any(each.dimension != unit.dimension for each in units):
        return column
    return column.shown_in(unit)


def check_typed(
    table: Table, typed_column: Column, derived: Cell, row: int, warn: Callable[[Problem], None]
) -> Cell:
    """The derived cell, or the typed one if the rounding of the inputs accounts for it."""
    cell, place = typed_column.cells[row], describe_cell(table, typed_column, row)
    if cell.is_compound:
        remedy = 'remove the rest, or write ":numbers: leading"'
        raise error(f"{place} is not one number, so it cannot be checked", remedy, cell)
    if not (typed := cell.quantity):
        return derived
    derived = replace(derived, remark=cell.remark)
    if not (exact := assume_unit([derived], typed.unit)[0].quantity) or not derived.quantity:
        message = f"{place} has no numbers to follow from"
    else:
        exact = derived.quantity if derived.quantity.unit == NUMBER else exact
        own_unit = exact.unit
        is_bare = typed.unit == NUMBER or (typed.unit, exact.unit) == (PERCENT, POINTS)
        is_bare |= exact.unit == NUMBER and not typed.unit.is_suffix
        is_same_kind = typed.unit.dimension == exact.unit.dimension
        exact = exact.to(typed.unit) if is_same_kind else exact
        if (is_same_kind or is_bare) and _agree(typed, replace(exact, slack=(0, 0))):
            return derived
        if (is_same_kind or is_bare) and exact.slack and _agree(typed, exact):
            kept = replace(exact, value=typed.value, decimals=typed.decimals, is_as_typed=True)
            if typed.spread is not None:
                kept = replace(kept, spread=typed.spread, spread_decimals=typed.spread_decimals)
            return replace(derived, quantity=kept.within(exact.bounds).to(own_unit))
        decimals = None if typed.decimals is None else max(typed.decimals, 0) + 1
        number = digits(exact.value, decimals)
        if typed.spread is not None and exact.spread is not None:
            number += f" ± {digits(exact.spread, (typed.spread_decimals or 0) + 1)}"
        message = f"{place} does not follow from the table, which gives "
        message += with_unit(number.replace("−", "-"), exact.unit)
    remedy = "correct the numbers, or delete the typed column"
    warn(Problem(Kind.BENCHMARK_MISMATCH, message, remedy, cell.line, cell.path))
    return derived


def _agree(typed: Quantity, exact: Quantity) -> bool:
    low, high = exact.bounds
    if typed.spread is not None and exact.spread is not None:
        # Runs that each move by their rounding move their deviation by up to √2 times as much.
        reach = (high - low) / 2 * math.sqrt(2)
        ends = (exact.spread - reach, exact.spread + reach)
        if not _rounds_to(ends, typed.spread, typed.spread_decimals):
            return False
    return _rounds_to((low, high), typed.value, typed.decimals)


def _rounds_to(bounds: tuple[float, float], typed: float, decimals: int | None) -> bool:
    half_step = abs(typed) * 1e-6 if decimals is None else 0.5 * 10.0**-decimals
    distance = max(bounds[0] - typed, typed - bounds[1])
    return distance <= half_step * (1 + _FLOAT_ERROR) + abs(typed) * 1e-14
