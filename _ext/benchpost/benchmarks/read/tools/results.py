"""Make a table from rows of values and what a tool knows of its columns."""

from __future__ import annotations

import math
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, TypeAlias

from benchpost.benchmarks.model import DASH, Better, Cell, Column, Role, Table, error
from benchpost.benchmarks.quantities import Quantity, parse_quantity
from benchpost.benchmarks.read.source import check_size, clean, parse_cell
from benchpost.benchmarks.rounding import decimals_for
from benchpost.benchmarks.units import BYTE, NUMBER, SECOND, Unit, any_unit, fitting_unit

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from benchpost.util.problems import InputError

Json: TypeAlias = dict[str, Any]
Row: TypeAlias = dict[str, "Cell | Quantity | str | None"]

COMMIT_LENGTH = 10

_DATE_LENGTH = len("2025-01-31")
_SIGNIFICANT = 4
_WIDEST_RANGE = 10_000  # Of the means that still read well in one unit.
_LARGEST = 1e100


def label(name: str) -> Column:
    """A column that always names the rows."""
    return Column(name, (), Role.LABEL)


def setting(name: str, heading: str = "", *, is_shown: bool = True) -> Column:
    """An input of the run. One that ``is_shown`` is so if it varies."""
    title = Cell(heading) if heading else None
    return Column(name, (), Role.SETTING, heading=title, is_hidden=not is_shown)


def history() -> list[Column]:
    """The settings that place a result in a project's history."""
    return [
        replace(setting("Commit"), is_revision=True),
        replace(setting("Date"), follows="Commit"),
    ]


def result(name: str, better: Better | None, heading: str = "") -> Column:
    """A result that is shown and compared."""
    return Column(name, (), Role.RESULT, better=better, heading=Cell(heading) if heading else None)


def detail(name: str, better: Better | None = None, *, is_shown: bool = False) -> Column:
    """A column for the options that name it."""
    return Column(name, (), Role.DETAIL, better=better, is_hidden=not is_shown)


def other_details(rows: Iterable[Row]) -> list[Column]:
    """A detail for every field. ``table_of`` keeps those that no earlier column describes."""
    return [detail(name) for name in dict.fromkeys(name for row in rows for name in row)]


def unit_named(symbol: str) -> Unit:
    """A tool's unit, which may be any text."""
    unit = any_unit(symbol)
    if unit and (unit.symbol == symbol or unit.symbol != symbol.lower()):  # MS/s is not ms/s.
        return unit
    return Unit(symbol, symbol)


def number(value: str) -> float:
    """A number from a tool's JSON; raises ``ValueError`` or ``TypeError`` for anything else."""
    result = float(value)
    if math.isnan(result) or abs(result) > _LARGEST:
        raise ValueError(f"{value} is not a usable number")
    return result


def figure(value: Any, unit: Unit = NUMBER, decimals: int | None = None) -> Quantity | None:
    """A number from JSON, to be shown with these decimals. Null and NaN give None."""
    if value in (None, "", "N/A") or not math.isfinite(float(value)):
        return None
    return Quantity(number(value), unit, decimals=decimals, spread_decimals=decimals)


def printed(text: str, unit: Unit = NUMBER) -> Quantity | None:
    """A number from a tool's report, which keeps its digits."""
    found = parse_quantity(text)
    if not found or found.spelling:
        return figure(text, unit)
    return replace(found, unit=unit)


def with_spread(quantity: Quantity | None, spread: Quantity | None) -> Quantity | None:
    """The quantity with the figure that its tool prints after ±."""
    if not quantity or not spread:
        return quantity
    spread = spread.to(quantity.unit)
    return replace(quantity, spread=spread.value, spread_decimals=spread.decimals)


def moment(seconds: float) -> str:
    """A Unix time as a date and time in UTC."""
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S}"


def distinct(values: Iterable[object], by: str = ", ") -> str:
    """The values that are not empty, once each."""
    return by.join(dict.fromkeys(str(value) for value in values if value))


def every(records: Iterable[Mapping[str, object]], field: str) -> str:
    """The values that a field has in any of the records."""
    return distinct(record.get(field) for record in records)


def fit_units(rows: Sequence[Row], main: str, *others: str) -> None:
    """Convert each row's times or sizes in place, to the unit in which ``main`` reads best.

    It is the same for all rows, unless they lie far apart. What the tool printed stays as it was.
    """

    def unrounded(row: Row, name: str) -> Quantity | None:
        value = row.get(name)
        return value if isinstance(value, Quantity) and value.decimals is None else None

    means = [(row, mean) for row in rows if (mean := unrounded(row, main))]
    values = [mean.in_base_units for _, mean in means if mean.value > 0] or [1.0]
    is_narrow = max(values) <= min(values) * _WIDEST_RANGE
    for row, mean in means:
        base = SECOND if mean.unit.dimension == SECOND.dimension else BYTE
        unit = fitting_unit(min(values) if is_narrow else mean.in_base_units, base)
        for name in (main, *others):
            if (found := unrounded(row, name)) and found.unit.dimension == unit.dimension:
                row[name] = found.to(unit)


def table_of(
    columns: Iterable[Column],
    rows: Sequence[Row],
    provenance: Mapping[str, object],
    main: str = "",
    *,
    is_rounded_alike: bool = False,
) -> Table:
    """The columns that hold anything, filled from the rows. ``main`` is the one to compare."""
    by_name: dict[str, Column] = {}
    for column in columns:
        by_name.setdefault(column.name, column)
    check_size(len(rows) * len(by_name))

    def cell(column: Column, value: Cell | Quantity | str | None) -> Cell:
        if isinstance(value, Cell | Quantity):
            return value if isinstance(value, Cell) else Cell("", value)
        gap = DASH if column.role == Role.RESULT else ""
        return parse_cell(gap if value is None else str(value))

    filled = tuple(
        replace(column, name=clean(name), cells=tuple(cell(column, r.get(name)) for r in rows))
        for name, column in by_name.items()
        if any(row.get(name) not in (None, "") for row in rows)
    )
    if not any(column.role == Role.RESULT for column in filled):
        raise error("the file has no results", "run the benchmarks again")
    filled = filled if is_rounded_alike else tuple(map(_with_small_values_kept, filled))
    known = {key: clean(str(value)) for key, value in provenance.items() if value}
    known |= {"date": known["date"][:_DATE_LENGTH]} if "date" in known else {}
    return Table(filled, known, is_declared=True, is_suite=True, summaries=(main,) if main else ())


def _with_small_values_kept(column: Column) -> Column:
    """Unrelated benchmarks lie far apart, so each has its own decimals, as tools print them."""
    sizes = [abs(quantity.in_base_units) for quantity in column.quantities if quantity.value]
    if not sizes or max(sizes) < 10 * min(sizes):
        return column

    def rounded(cell: Cell) -> Cell:
        if not (quantity := cell.quantity) or quantity.decimals is not None or cell.text:
            return cell
        is_whole = not quantity.value % 1 and not (quantity.spread or 0) % 1
        decimals = 0 if is_whole else decimals_for(quantity.value or 1, _SIGNIFICANT)
        return replace(cell, quantity=replace(quantity, decimals=decimals))

    return column.with_cells(map(rounded, column.cells))


def unreadable(tool: str, line: int) -> InputError:
    """The error for a line that starts like a result and is none."""
    message = f"this line of {tool}'s results is cut short or mixed with other output"
    return error(message, "mend or remove it, or run the benchmark again", Cell(line=line))
