"""Add a derived column, checking the one that was typed by hand under the same name."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.base.problems import Kind, Problem
from benchpost.benchmarks.display.numbers import digits, with_unit
from benchpost.benchmarks.lookup import fold
from benchpost.benchmarks.model import Role, describe, error
from benchpost.benchmarks.units import NUMBER, PERCENT, POINTS, split_header

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.quantities import Quantity
    from benchpost.benchmarks.units import Unit

_FLOAT_ERROR = 1e-9


def namesake(table: Table, name: str) -> Column | None:
    wanted = fold(split_header(name)[0])
    return next((c for c in table.columns if fold(split_header(c.name)[0]) == wanted), None)


def with_derived(table: Table, column: Column, warn: Callable[[Problem], None]) -> Table:
    """The table with the column at its end, or in place of its typed namesake."""
    column = _in_unit(replace(column, is_derived=True), split_header(column.name)[1])
    typed = namesake(table, column.name)
    if not typed:
        return table.with_columns([*table.columns, column])
    if typed.is_derived or typed.role == Role.LABEL:
        raise error(f'there is already a column "{typed.name}"', "give the new one another name")
    for row in range(table.height):
        if problem := _mismatch(table, typed, column, row):
            warn(problem)
    column = _in_unit(column, typed.unit)
    return table.with_columns(column if each is typed else each for each in table.columns)


def _in_unit(column: Column, unit: Unit | None) -> Column:
    """The column in the unit that its header states, if that is of the right kind."""
    units = {cell.quantity.unit for cell in column.cells if cell.quantity}
    if not unit:
        return column
    is_bare = units == {NUMBER} and not unit.is_suffix
    if not is_bare and any(each.dimension != unit.dimension for each in units):
        return column
    is_rescaled = column.unit and column.unit != unit  # Then its old rounding no longer fits.
    return replace(column, unit=unit, decimals=None if is_rescaled else column.decimals)


def _mismatch(table: Table, typed_column: Column, column: Column, row: int) -> Problem | None:
    cell, exact = typed_column.cells[row], column.cells[row].quantity
    typed, place = cell.quantity, describe(table, typed_column, row)
    if cell.is_compound:
        raise error(f"{place} is not one number, so it cannot be checked", "remove the rest", cell)
    if not typed:
        return None
    if not exact:
        message = f"{place} has no numbers to follow from"
    else:
        is_bare = typed.unit == NUMBER or (typed.unit, exact.unit) == (PERCENT, POINTS)
        is_bare |= exact.unit == NUMBER and not typed.unit.is_suffix
        is_same_kind = typed.unit.dimension == exact.unit.dimension
        exact = exact.to(typed.unit) if is_same_kind else exact
        if (is_same_kind or is_bare) and _agree(typed, exact):
            return None
        decimals = None if typed.decimals is None else max(typed.decimals, 0) + 1
        number = digits(exact.value, decimals)
        if typed.spread is not None and exact.spread is not None:
            number += f" ± {digits(exact.spread, (typed.spread_decimals or 0) + 1)}"
        message = f"{place} does not follow from the table, which gives "
        message += with_unit(number.replace("−", "-"), exact.unit)
    remedy = "correct the numbers, or delete the typed column"
    return Problem(Kind.BENCHMARK_MISMATCH, message, remedy, cell.line, cell.path)


def _agree(typed: Quantity, exact: Quantity) -> bool:
    if typed.spread is not None and exact.spread is not None:
        is_spread_right = _rounds_to(exact.spread, typed.spread, typed.spread_decimals)
    else:
        is_spread_right = True
    return is_spread_right and _rounds_to(exact.value, typed.value, typed.decimals)


def _rounds_to(exact: float, typed: float, decimals: int | None) -> bool:
    half_step = abs(typed) * 1e-6 if decimals is None else 0.5 * 10.0**-decimals
    return abs(exact - typed) <= half_step * (1 + _FLOAT_ERROR) + abs(typed) * 1e-14
