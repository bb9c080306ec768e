"""A comparison in words, with its direction: "36% lower", "2.1× as high"."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Better, Cell, Column
from benchpost.benchmarks.options import DIRECTED_FORMS, MAX_DECIMALS
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.rounding import style_of
from benchpost.benchmarks.units import PERCENT, TIMES

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

_AS_MULTIPLE_FROM = 100  # Per cent more: "2.1× as high" is clearer than "110% higher".
_NEUTRAL = {"speedup": 1, "ratio": 1, "relative": 100}
_DOWNWARDS = ("said lower", "said slower", "said worse")


def verdict_of(cell: Cell, column: Column, compared: Sequence[Cell]) -> str:
    """What a comparison comes to, in one word, or "" for any other cell.

    Where no test for noise is possible, 1.01× ± 0.08 counts as noise.
    ``benchpost diff`` reads it from the page, as the class ``bp-verdict-WORD``.
    """
    if not (column.comparison and cell.quantity) or cell.is_baseline:
        return ""
    value, neutral = cell.quantity.value, neutral_of(column)
    is_tested = all(x.quantity.runs or x.quantity.standard_error for x in compared if x.quantity)
    if cell.is_noise or (not is_tested and 0 < abs(value - neutral) <= (cell.quantity.spread or 0)):
        return "noise"
    if value == neutral:
        return "same"
    if not (way := direction_in(column, compared)):
        return "higher" if (value > neutral) != (column.comparison.form == "reduction") else "lower"
    return "better" if (value > neutral) == (way == Better.HIGHER) else "worse"


def neutral_of(column: Column) -> float:
    """The value of a comparison that finds no difference."""
    return (
        _NEUTRAL.get(column.comparison.form, 0) if column.comparison else int(column.holds_ratios)
    )


def direction_in(column: Column, compared: Sequence[Cell]) -> Better | None:
    """Which way is better in a column of these results, or of their comparisons."""
    form = column.comparison.form if column.comparison else ""
    ways = {Better.HIGHER} if form in DIRECTED_FORMS else {x.better for x in compared} - {None}
    is_signed = form == "ratio" and any(x.quantity and x.quantity.value < 0 for x in compared)
    if len(ways) != 1 or is_signed:  # −5 is above −10, and their ratio below 1.
        return None
    return Better.HIGHER if (Better.HIGHER in ways) != (form == "reduction") else Better.LOWER


def is_loss(cell: Cell, column: Column, compared: Sequence[Cell], *, is_own: bool) -> bool:
    """Whether a comparison cannot stand beside "faster". ``is_own`` says that a quote made it."""
    if not (column.comparison and cell.quantity):
        return False
    form, value = column.comparison.form, cell.quantity.value
    if form in ("ratio", "reduction") and value < neutral_of(column):
        return True  # Nothing is "0.8× faster" or "cut by −25%", whichever way is better.
    if is_own and form == "ratio":  # Authors divide either way round.
        return False
    bare = replace(cell, is_noise=False, quantity=replace(cell.quantity, spread=None))
    return verdict_of(bare, column, compared) == "worse"


def is_fall(cell: Cell, column: Column, compared: Sequence[Cell]) -> bool:
    """Whether a comparison says that the result is lower than its baseline."""
    if not (column.comparison and cell.quantity):
        return False
    form = column.comparison.form
    is_inverse = form in DIRECTED_FORMS and any(x.better == Better.LOWER for x in compared)
    return (cell.quantity.value < neutral_of(column)) != (is_inverse or form == "reduction")


def in_words(
    cells: Sequence[Cell],
    form: str,
    column: Column,
    inputs: Sequence[Cell],
    words: Mapping[str, str],
) -> str:
    """One comparison, or the two ends of a range. ``column`` rounds those that have a ``form``.

    The ``inputs`` are the cells that were compared. Without a form, the cells hold changes, and the
    wording is chosen by their size.
    """
    ends = [_phrase(cell, form, column, inputs) for cell in cells]
    (key, number), (last_key, last_number) = ends[0], ends[-1]
    if key != last_key:
        return words["range"].format(words[key].format(number), words[last_key].format(last_number))
    if key in (("said higher",) if form == "reduction" else _DOWNWARDS):
        number, last_number = last_number, number  # The smaller size goes first.
    return words[key].format(span(number, last_number, words))


def span(first: str, last: str, words: Mapping[str, str]) -> str:
    """``23×`` and ``45×`` as ``23–45×``. Beside a minus sign, a dash would mislead."""
    if first == last:
        return first
    digits = first.rstrip("".join(set(first) - set("0123456789")))
    is_plain = digits[:1].isdigit() and last[:1].isdigit() and not any(map(str.isalpha, digits))
    unit = first.removeprefix(digits)
    if is_plain and last.endswith(unit) and last.removesuffix(unit)[-1].isdigit():
        return f"{digits}–{last}"
    return words["range"].format(first, last)


def _is_speed(inputs: Sequence[Cell], form: str) -> bool:
    """Whether "faster" fits: times and rates, and bare numbers of which a speedup was asked."""
    units = {cell.quantity.unit for cell in inputs if cell.quantity}
    is_timed = all("s" in unit.powers and "J" not in unit.powers for unit in units)
    is_priced = any(not unit.symbol[:1].isalnum() for unit in units if unit.symbol)
    return (is_timed and not is_priced) or (
        form == "speedup" and not any(u.dimension for u in units)
    )


def _phrase(cell: Cell, form: str, column: Column, inputs: Sequence[Cell]) -> tuple[str, str]:
    """The key of the words, and the number that goes into them."""
    if not (quantity := cell.quantity) or cell.is_noise:
        return "said noise", ""
    neutral = _NEUTRAL.get(form, 0)
    if math.isclose(quantity.value, neutral, abs_tol=1e-9 if form != "difference" else 0):
        return "said same", ""
    is_up = (quantity.value > neutral) != (form == "reduction")
    size = replace(quantity, value=abs(quantity.value), spread=None)
    is_speed = _is_speed(inputs, form)
    if form == "gain" or (form == "speedup" and quantity.value):
        key = ("faster", "slower") if is_speed else ("better", "worse")
        if form == "speedup" and not is_up:
            size = Quantity(1 / quantity.value, TIMES)
            column = replace(column, decimals=min(column.decimals or 0, 2))
        return f"said {key[not is_up]}", _number(size, column, neutral)
    if form in ("ratio", "relative", "speedup"):
        key_of = (
            "said as high" if form == "ratio" else "said as fast" if is_speed else "said as good"
        )
        return key_of, _number(replace(quantity, spread=None), column, neutral)
    is_positive = all(x.quantity.value > 0 for x in inputs if x.quantity)
    if not form and is_positive and quantity.value >= _AS_MULTIPLE_FROM:
        size, usual = Quantity(1 + quantity.value / 100, TIMES), int(quantity.value < 900)
        decimals = usual if column.decimals is None else column.decimals
        return "said as high", _number(size, replace(column, decimals=decimals), 1)
    if not form and column.decimals is None:
        column = replace(column, decimals=int(size.value < 10))
    return "said higher" if is_up else "said lower", _number(size, column, neutral)


def _number(quantity: Quantity, column: Column, neutral: float) -> str:
    """Rounded as the column is, but never to "0% lower", "1.0× faster" or "100% lower"."""
    barred = {0, neutral, *([100] if quantity.unit == PERCENT else [])} - {quantity.value}
    decimals = column.decimals
    if decimals is not None and quantity.unit in (PERCENT, TIMES):
        while round(quantity.value, decimals) in barred and decimals < MAX_DECIMALS:
            decimals += 1
        column = Column(column.name, (Cell(quantity=quantity),))
    style = style_of(replace(column, decimals=decimals, is_signed=False))
    return style.written(quantity).text(has_spread=False)
