"""Round numbers for display, the same way in tables, charts and prose."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import TYPE_CHECKING, NamedTuple

from benchpost.benchmarks.model import remembered
from benchpost.benchmarks.options import MAX_DECIMALS
from benchpost.benchmarks.units import CURRENCIES, NUMBER

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.benchmarks.model import Column
    from benchpost.benchmarks.quantities import Quantity
    from benchpost.benchmarks.units import Unit

_SIGNIFICANT = 4
_LEAST_SIGNIFICANT = 2
_MOST_SIGNIFICANT = 6
_WIDEST_CONVERSION = 1024  # Seconds join milliseconds in a column, but not nanoseconds.
_LIMITS = {"change": -100, "gain": -100, "reduction": 100, "relative": 0}
_GROUPED_FROM = 10_000
_PLAIN_RANGE = (1e-7, 1e15)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def digits(value: float, decimals: int | None, *, is_grouped: bool = False) -> str:
    """The value rounded half up, as people do: 2.675 gives 2.68, although its float is less."""
    if decimals is None:
        return f"{value:.7g}".replace("-", "−")
    step = Decimal(1).scaleb(-max(decimals, 0))
    rounded = Decimal(f"{value:.15g}").quantize(step, context=_ROUNDING)
    return format(rounded, "z,f" if is_grouped else "zf").replace("-", "−")


def with_unit(number: str, unit: Unit) -> str:
    if unit.symbol in CURRENCIES:
        size = number.lstrip("+−")
        return number.removesuffix(size) + unit.symbol + size
    if unit.symbol.startswith("1/"):
        return number + unit.symbol[1:]
    return number + unit.symbol if unit.is_suffix else f"{number} {unit.symbol}"


class Written(NamedTuple):
    number: str
    spread: str = ""
    unit: Unit = NUMBER

    def text(self, *, has_spread: bool) -> str:
        if not (has_spread and self.spread):
            return with_unit(self.number, self.unit)
        if self.unit.is_suffix:
            return f"{with_unit(self.number, self.unit)} ± {self.spread}"
        return with_unit(f"{self.number} ± {self.spread}", self.unit)


@dataclass(frozen=True)
class Style:
    """How a column writes its numbers. Without a ``unit``, each number keeps its own."""

    unit: Unit | None
    decimals: int | None
    """For computed numbers, and if ``is_forced`` for typed ones too."""
    is_forced: bool = False
    is_grouped: bool = False
    is_signed: bool = False
    limit: float | None = None
    """A value that no other is rounded to: a fall of 99.99% is not one of 100%."""

    def written(self, quantity: Quantity) -> Written:
        shown = quantity.to(self.unit) if self.unit else quantity
        if shown.spelling and not self.is_forced:
            if not self.unit:
                return Written(shown.spelling)
            if _is_scientific(shown.spelling):  # Without its letters, 1.2k would be 1.2.
                return _spelled(shown)
        decimals = self._decimals(shown)
        is_extreme = shown.value and not _PLAIN_RANGE[0] <= abs(shown.value) < _PLAIN_RANGE[1]
        if is_extreme and shown.decimals is None and not self.is_forced:
            spread = "" if shown.spread is None else f"{shown.spread:.1e}"
            return Written(f"{shown.value:.3e}".replace("-", "−"), spread, shown.unit)
        while shown.value != self.limit == round(shown.value, decimals) and decimals < MAX_DECIMALS:
            decimals += 1
        number = digits(shown.value, decimals, is_grouped=self.is_grouped)
        if self.is_signed and shown.value > 0 and number.strip("0.,"):
            number = f"+{number}"
        if shown.spread is None:
            return Written(number, "", shown.unit)
        if shown.spread_decimals is not None and not self.is_forced:
            decimals = shown.spread_decimals
        return Written(
            number, digits(shown.spread, decimals, is_grouped=self.is_grouped), shown.unit
        )

    def _decimals(self, quantity: Quantity) -> int:
        own = quantity.decimals
        if quantity.is_as_typed and own is not None:  # It has no further digits.
            return min(own, self.decimals or 0) if self.is_forced else own
        if self.is_forced:
            return self.decimals or 0
        if own is not None:
            return own if self.decimals is None else min(own, self.decimals)
        if self.decimals is None:
            return _fitting_decimals([quantity])
        return min(self.decimals, decimals_for(quantity.value, _MOST_SIGNIFICANT))


def _spelled(quantity: Quantity) -> Written:
    """``2e-6 s`` in a column that shows its unit itself."""
    number = quantity.spelling.rstrip("".join(c for c in quantity.spelling if not c.isdigit()))
    return Written(number.lstrip("$€£¥"), "", quantity.unit)


def decimals_for(value: float, significant: int) -> int:
    """The decimals that show so many significant digits."""
    magnitude = math.floor(math.log10(abs(value))) if value else -_MOST_SIGNIFICANT
    return max(0, significant - 1 - magnitude)


def _fitting_decimals(quantities: Sequence[Quantity]) -> int:
    """Enough for four digits of the largest and two of the smallest, unless fewer are exact."""
    largest = max(abs(quantity.value) for quantity in quantities)
    # What is left of 0.3 − 0.1 − 0.2 is zero, and asks for no decimals.
    sizes = [abs(q.value) for q in quantities if abs(q.value) > largest * 1e-12]
    if not sizes:
        return 0
    most = max(decimals_for(largest, _SIGNIFICANT), decimals_for(min(sizes), _LEAST_SIGNIFICANT))
    numbers = sizes + [quantity.spread for quantity in quantities if quantity.spread]
    exact = (d for d in range(most) if all(math.isclose(round(n, d), n) for n in numbers))
    return next(exact, most)


def _common_unit(column: Column, quantities: Sequence[Quantity]) -> Unit | None:
    units = [quantity.unit for quantity in quantities]
    if not units or len({unit.dimension for unit in units}) > 1:
        return None
    if column.unit and column.unit.dimension == units[0].dimension:
        return column.unit
    smallest = min(units, key=lambda unit: unit.scale)
    is_wide = max(unit.scale for unit in units) > smallest.scale * _WIDEST_CONVERSION
    # 350M beside 7B, and 33 hr 13 min, read better as they were typed.
    is_count = not smallest.dimension and len(set(units)) > 1
    is_spelled = any(q.spelling and not _is_scientific(q.spelling) for q in quantities)
    return None if is_wide or is_count or is_spelled else smallest


def _is_scientific(spelling: str) -> bool:
    mantissa, mark, _ = spelling.lower().partition("e")
    return bool(mark) and not any(map(str.isalpha, mantissa)) and mantissa[-1].isdigit()


@remembered
def style_of(column: Column) -> Style:
    quantities = column.quantities
    unit = _common_unit(column, quantities)
    shown = [quantity.to(unit) for quantity in quantities] if unit else quantities
    unrounded = [quantity for quantity in shown if quantity.decimals is None]
    is_grouped = any(
        "," in cell.text.removesuffix(cell.remark) for cell in column.cells if cell.quantity
    ) or any(
        abs(after.value) >= _GROUPED_FROM and (after.decimals is None or after is not before)
        for before, after in zip(quantities, shown, strict=True)
    )
    is_signed = column.is_signed or any(
        cell.text.startswith("+") for cell in column.cells if cell.quantity
    )
    limit = _LIMITS.get(column.comparison.form) if column.comparison else None
    style = Style(unit, column.decimals, column.decimals is not None, is_grouped, is_signed, limit)
    if column.decimals is None and unit and unrounded:
        # The typed numbers are rounded too, and a small one must not become zero.
        return replace(style, decimals=max(map(_fitting_decimals, (unrounded, shown))))
    return style
