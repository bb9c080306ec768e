"""Where a column's cells lie along an axis: by number, by time, or simply in order."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Topic, ask_about
from benchpost.benchmarks.ordering import infinity_in, instants_of
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.units import Unit


class Spacing(Enum):
    ORDER = auto()
    """Evenly, at 0, 1, 2 and so on."""
    NUMBER = auto()
    TIME = auto()
    """In seconds since 1970, UTC."""


@dataclass(frozen=True)
class Positions:
    spacing: Spacing
    values: Sequence[float | None]
    """One for each row; None for a gap."""
    unit: Unit = NUMBER


def is_dated(column: Column) -> bool:
    return instants_of(column) is not None


def is_mostly_numbers(column: Column) -> bool:
    """Whether it holds numbers, but for a word such as ``inf`` or ``auto`` among them."""
    cells = {cell.text: cell for cell in column.cells if not infinity_in(cell.text)}
    numbers = sum(bool(cell.quantity) for cell in cells.values())
    return numbers > 0 and numbers * 2 >= len(cells)


def in_order(names: Sequence[str], order: Iterable[str] = ()) -> Positions:
    """Even steps, in the given order or else in that of first appearance."""
    places = {name: index for index, name in enumerate(dict.fromkeys([*order, *names]))}
    return Positions(Spacing.ORDER, [places[name] for name in names])


def ranks(table: Table, labels: Sequence[Column]) -> list[tuple[float, ...]]:
    """A key for each row that puts numeric settings in order. Falling ones stay so."""
    if table.has_chosen_order or table.is_stepwise or not any(map(is_mostly_numbers, labels)):
        return [()] * table.height
    keys = []
    for label in labels:
        values = [value or 0 for value in of_label(label).values]
        met = list(dict.fromkeys(values))
        is_falling = met == sorted(met, reverse=True)
        if not is_falling and met != sorted(met):
            ask_about([label], Topic.ORDER)
        keys.append([-value for value in values] if is_falling else values)
    return list(zip(*keys, strict=True))


def of_line(table: Table, column: Column, lines: Iterable[Sequence[int]]) -> Positions:
    """As ``of_label``, but names that not every line has still come in their true order."""
    found = of_label(column)
    if found.spacing != Spacing.ORDER or is_mostly_numbers(column):
        return found
    texts = [cell.text for cell in column.cells]
    if column.is_revision and (times := next(filter(None, map(instants_of, table.columns)), None)):
        return in_order(texts, (texts[r] for r in sorted(range(len(texts)), key=times.__getitem__)))
    return in_order(texts, _merged([texts[row] for row in rows] for rows in lines))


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
    if times := instants_of(column):
        return Positions(Spacing.TIME, times)
    texts = [cell.text for cell in column.cells]
    if not is_mostly_numbers(column) or len(column.dimensions) > 1:
        return in_order(texts)
    unit = min((q.unit for q in column.quantities), key=lambda unit: (unit.scale, unit.symbol))
    numbers = {cell.text: cell.quantity.to(unit).value for cell in column.cells if cell.quantity}
    if len(set(numbers.values())) == len(set(texts)):
        return Positions(Spacing.NUMBER, [numbers[text] for text in texts], unit)
    # A word before the first number, such as "off", stays there. The others follow the numbers.
    start = next(row for row, text in enumerate(texts) if text in numbers)
    leading = [text for text in texts[:start] if not infinity_in(text)]
    return in_order(texts, [*leading, *sorted(numbers, key=numbers.__getitem__)])
