"""Where a column's cells lie along an axis: by number, by time, or simply in order."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.model import Spacing
from benchpost.benchmarks.model import error
from benchpost.benchmarks.units import NUMBER
from benchpost.util.dates import parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.units import Unit

_REVISION = re.compile(
    r"(?:.*[ _-])?(?:commit|revision|version|release|tag|sha|hash)s?(?:[ _-]?id)?"
)
_HASH = re.compile(r"(?=.*[a-f])[0-9a-f]{7,40}")
_INFINITY = re.compile(r"\+?(?:inf(?:inity)?|∞)", re.IGNORECASE)
_COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Positions:
    spacing: Spacing
    values: Sequence[float | None]
    """One for each row; None for a gap."""
    unit: Unit = NUMBER


def instant(text: str) -> float | None:
    """The time that a date stands for, or None if the text is no certain date."""
    if match := _COMPACT_DATE.fullmatch(text):
        text = "-".join(match.groups())
    try:
        return parse_date(text).instant.timestamp()
    except InputError as failure:
        if _DAY.fullmatch(text):
            raise error(failure.problem.message, failure.problem.remedy) from failure
        return None


def is_dated(column: Column) -> bool:
    """Whether every cell is a date. 2048.5 is a number, though it could be read as a month."""
    return all(
        (not cell.quantity or _COMPACT_DATE.fullmatch(cell.text)) and instant(cell.text) is not None
        for cell in column.cells
    )


def is_revision(column: Column) -> bool:
    """Whether it names commits or versions, of which 1.10 comes after 1.9."""
    has_unit = any(cell.quantity and cell.quantity.unit.dimension for cell in column.cells)
    is_named = _REVISION.fullmatch(column.name.lower()) and not has_unit
    return bool(is_named) or all(_HASH.fullmatch(cell.text) for cell in column.cells)


def is_setting(column: Column) -> bool:
    """Whether it holds numbers, but for a word such as ``inf`` or ``auto`` among them."""
    cells = {cell.text: cell for cell in column.cells if not _INFINITY.fullmatch(cell.text)}
    numbers = sum(bool(cell.quantity) for cell in cells.values())
    return numbers > 0 and numbers * 2 >= len(cells)


def in_order(names: Sequence[str]) -> Positions:
    """Even steps, in order of first appearance."""
    order = {name: index for index, name in enumerate(dict.fromkeys(names))}
    return Positions(Spacing.ORDER, [order[name] for name in names])


def of_line(table: Table, column: Column, lines: Iterable[Sequence[int]]) -> Positions:
    """As ``of_label``, but names that not every line has still come in their true order."""
    found = of_label(column)
    if found.spacing != Spacing.ORDER or (is_setting(column) and not is_revision(column)):
        return found
    texts = [cell.text for cell in column.cells]
    dates = next(filter(is_dated, table.columns), None) if is_revision(column) else None
    if dates:
        times = [instant(cell.text) or 0 for cell in dates.cells]
        names = [texts[row] for row in sorted(range(table.height), key=times.__getitem__)]
    else:
        names = _merged([texts[row] for row in rows] for rows in lines)
    order = {name: index for index, name in enumerate(dict.fromkeys(names))}
    return Positions(Spacing.ORDER, [order[text] for text in texts])


def _merged(sequences: Iterable[Sequence[str]]) -> list[str]:
    """One order for all. A new name goes just before the next of its sequence that has a place."""
    merged: list[str] = []
    for names in sequences:
        known, waiting = set(merged), []
        for name in dict.fromkeys(names):
            if name not in known:
                waiting.append(name)
            elif waiting:
                at = merged.index(name)
                merged[at:at], waiting = waiting, []
        merged += waiting
    return merged


def of_label(column: Column) -> Positions:
    """The truest spacing that all of a label's cells allow."""
    texts = [cell.text for cell in column.cells]
    if is_dated(column):
        return Positions(Spacing.TIME, [instant(text) for text in texts])
    quantities = {cell.text: cell.quantity for cell in column.cells if cell.quantity}
    units = {quantity.unit for quantity in quantities.values()}
    if is_revision(column) or not is_setting(column) or len({u.dimension for u in units}) > 1:
        return in_order(texts)
    unit = min(units, key=lambda unit: (unit.scale, unit.symbol))
    numbers = {text: quantity.to(unit).value for text, quantity in quantities.items()}
    if len(set(numbers.values())) == len(set(texts)):
        return Positions(Spacing.NUMBER, [numbers[text] for text in texts], unit)
    # A word before the first number, such as "off", stays there. The others follow the numbers.
    start = next(row for row, text in enumerate(texts) if text in numbers)
    leading = [text for text in texts[:start] if not _INFINITY.fullmatch(text)]
    names = dict.fromkeys([*leading, *sorted(numbers, key=numbers.__getitem__), *texts])
    order = {name: index for index, name in enumerate(names)}
    return Positions(Spacing.ORDER, [order[text] for text in texts])
