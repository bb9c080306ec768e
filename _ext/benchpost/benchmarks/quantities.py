"""Numbers with units, read as people type them."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, cast, dataclass_transform

from benchpost.benchmarks.units import BILLION, NUMBER, SECOND, Unit, any_unit, known_unit

if TYPE_CHECKING:
    from collections.abc import Iterable

T = TypeVar("T")

MAX_LENGTH = 64
_MAX_EXPONENT = 100  # Squares and products must still fit in a float.
_MAX_EXACT_DIGITS = 15

_DIGITS = (
    r"(?:(?:[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+|(?:['’]\d{3})+|(?:_\d{3})+)|0|[1-9]\d*)"
    r"(?:\.\d+)?|\.\d+)(?:[eE][-+−]?\d{1,3})?"
)
_SYMBOL = r"[^\d\s±+().,-]+(?:-[^\d\s±+().,-]+)*"
_QUANTITY = re.compile(
    rf"(?P<sign>[-+−–])?(?P<currency>[$€£¥])?(?P<value>{_DIGITS})(?P<unit> ?{_SYMBOL})?"
    rf"(?: ?(?:±|\+/?-) ?(?P<spread>{_DIGITS})(?P<spread_unit> ?{_SYMBOL})?)?",
    re.ASCII,
)
_SCALED = re.compile(rf"(?P<count>{_DIGITS} ?[kKMB]) (?P<unit>{_SYMBOL})", re.ASCII)
_DURATION_PART = re.compile(rf"(\d+(?:\.\d+)?) ?({_SYMBOL}) ?", re.ASCII)
_CLOCK = re.compile(r"(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)", re.ASCII)
_REMARK_START = re.compile(r"[,;] |[^\w.,:/'’%×^+−–-]")
_REMARKS = ("avg", "average", "mean", "median", "max", "peak", "total", "est", "approx")
# What follows belongs to the number: a range, a product, a spread, or a unit that both share.
_GOES_ON = re.compile(r"(?:[-–—~〜x×*·±]|to|\+/?-)? ?\d|/ ?[\d.,]+ ?[^\d\s.,/(]")
# Not NFKC, which would read 10³ as 103.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_GROUP_MARKS = str.maketrans({"−": "-"} | dict.fromkeys(", '’_"))


@dataclass_transform(frozen_default=True)
def lightweight(cls: type[T]) -> type[T]:
    """A dataclass for what a table has a million of, which is fast to make and to pickle.

    It is frozen for mypy alone, since the checks at run time slow a large build.
    """
    made: Any = dataclass(slots=True, unsafe_hash=True)(cls)
    values_of = attrgetter(*made.__slots__)
    made.__reduce__ = lambda self: (made, values_of(self))
    return cast("type[T]", made)


@lightweight
class Quantity:
    value: float
    unit: Unit = NUMBER
    spread: float | None = None
    """What stands after ±: one standard deviation, unless ``:spread:`` or the author chose."""
    runs: int | None = None
    samples: tuple[float, ...] = ()
    decimals: int | None = None
    """The place of the last typed digit, or None if the value has not been rounded."""
    spread_decimals: int | None = None
    spelling: str = ""
    """How it was typed, if digits and a unit would not say it as well: 2e-6, 33 hr 13 min."""
    statistic: str = "mean"
    """What the value is of its ``samples``: their mean, their median or a percentile."""
    deviation: float | None = None
    """The standard deviation, where ``spread`` is something else."""
    standard_error: float | None = None
    """That of the value, if its tool gives that in place of the runs."""
    slack: tuple[float, float] | None = None
    """How much less and more a derived value could be, given the rounding of its inputs."""
    is_as_typed: bool = False
    """Whether it is a typed figure that stands in place of the derived one."""

    @property
    def in_base_units(self) -> float:
        """The value in seconds, bytes or the like."""
        return self.value * self.unit.scale

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the most that it could be before it, or its inputs, were rounded."""
        half_step = 0.0 if self.decimals is None else 0.5 * 10.0**-self.decimals
        less, more = self.slack or (half_step, half_step)
        return self.value - less, self.value + more

    def within(self, extremes: Iterable[float]) -> Quantity:
        """The same quantity, with bounds that reach these values."""
        values = [self.value, *extremes]
        return replace(self, slack=(self.value - min(values), max(values) - self.value))

    def to(self, unit: Unit) -> Quantity:
        """The same quantity in another unit of its dimension."""
        if unit == self.unit:
            return self
        factor = self.unit.scale / unit.scale
        shift = math.floor(math.log10(factor) + 1e-9)
        low, high = self.bounds
        return Quantity(
            self.value * factor,
            unit,
            None if self.spread is None else self.spread * factor,
            self.runs,
            tuple(sample * factor for sample in self.samples),
            None if self.decimals is None else self.decimals - shift,
            None if self.spread_decimals is None else self.spread_decimals - shift,
            statistic=self.statistic,
            deviation=None if self.deviation is None else self.deviation * factor,
            standard_error=self.standard_error and self.standard_error * factor,
            slack=((self.value - low) * factor, (high - self.value) * factor),
            is_as_typed=self.is_as_typed,
        )


def parse_quantity(text: str) -> Quantity | None:
    """The one quantity that the text holds, or None if it holds none, several or more besides."""
    if len(text := " ".join(text.split())) > MAX_LENGTH:
        return None
    text = text if text.isascii() else text.translate(_FULL_WIDTH)
    if match := _QUANTITY.fullmatch(text):
        return _simple(match)
    return _scaled(text) or _duration(text)


def split_leading(text: str) -> tuple[Quantity, str] | None:
    """``6.7 (-25.6%)`` as its leading number and the rest. A range has no leading number."""
    ends = [match.start() for match in _REMARK_START.finditer(text[: MAX_LENGTH + 1])]
    for end in [len(text), *reversed(ends)]:
        quantity, rest = parse_quantity(text[:end]), text[end:].strip()
        if quantity and quantity.unit.symbol.lower() not in _REMARKS:
            return None if _GOES_ON.match(rest) else (quantity, rest)
    return None


def _simple(match: re.Match[str]) -> Quantity | None:
    currency, after = match["currency"] or "", match["unit"] or ""
    unit = _unit(currency + after or match["spread_unit"] or "")
    number = _number(match["value"])
    if not unit or not number or (currency and after[:1] not in ("", "/")):
        return None
    value, decimals = number
    is_scientific = "e" in match["value"].lower() and decimals is not None
    quantity = Quantity(
        -value if match["sign"] not in (None, "+") else value,
        unit,
        decimals=decimals,
        spelling=match[0] if is_scientific else "",
    )
    return _with_spread(quantity, match) if match["spread"] else quantity


def _with_spread(quantity: Quantity, match: re.Match[str]) -> Quantity | None:
    unit = _unit(match["spread_unit"]) if match["spread_unit"] else quantity.unit
    number = _number(match["spread"])
    if not unit or not number:
        return None
    if unit.symbol == "%" != quantity.unit.symbol:
        return replace(quantity, spread=abs(quantity.value) * number[0] / 100)
    if unit.dimension != quantity.unit.dimension:
        return None
    spread = Quantity(number[0], unit, decimals=number[1]).to(quantity.unit)
    return replace(quantity, spread=spread.value, spread_decimals=spread.decimals)


def _number(digits: str) -> tuple[float, int | None] | None:
    number = Decimal(digits.translate(_GROUP_MARKS))
    _, significant, exponent = number.as_tuple()
    decimals = -int(exponent)
    is_identifier = digits.isdigit() and len(digits) > _MAX_EXACT_DIGITS
    if is_identifier or abs(number.adjusted()) > _MAX_EXPONENT:
        return None
    # Nobody types 0.30000000000000004: a program printed it, and it still needs rounding.
    is_unrounded = len(significant) > 6 and decimals > 4
    return float(number), None if is_unrounded else decimals


def _unit(written: str) -> Unit | None:
    if written == "B":
        return BILLION  # 7B is a model's size, and "7 B" is bytes.
    # An unknown word is a unit only after a space: "3D" and "1st" are no quantities.
    return any_unit(written[1:]) if written.startswith(" ") else known_unit(written)


def _scaled(text: str) -> Quantity | None:
    """``1.2k tokens/s``."""
    match = _SCALED.fullmatch(text)
    count = parse_quantity(match["count"]) if match else None
    unit = any_unit(match["unit"]) if match else None
    if not count or not unit or count.unit.dimension:
        return None
    return replace(count.to(NUMBER), unit=unit, spelling=text)


def _duration(text: str) -> Quantity | None:
    """``33 hr 13 min``, ``1m30.5s`` or ``1:02:03``."""
    if clock := _CLOCK.fullmatch(text):
        written = list(zip(clock.groups(), ("h", "min", "s"), strict=True))
    elif not _DURATION_PART.sub("", text):
        written = _DURATION_PART.findall(text)
    else:
        return None
    units = [known_unit("min" if word == "m" else word) or NUMBER for _, word in written]
    is_time = all(unit.dimension == SECOND.dimension for unit in units)
    if len(units) < 2 or not is_time or any(a.scale <= b.scale for a, b in pairwise(units)):
        return None
    parts = zip(written, units, strict=True)
    total = sum(float(digits) * unit.scale for (digits, _), unit in parts) / units[-1].scale
    decimals = len(written[-1][0].partition(".")[2])
    return Quantity(total, units[-1], decimals=decimals, spelling=text)
