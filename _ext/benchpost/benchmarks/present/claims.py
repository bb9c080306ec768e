"""Whether the tables bear out the condition of a ``{claim}``, and if not, why."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks.model import DASH, Cell, Table, comparable, error, listed
from benchpost.benchmarks.options import Declaration, quote, unquote
from benchpost.benchmarks.present import quotes, standings
from benchpost.benchmarks.present.conditions import Junction, is_quote, mirrored
from benchpost.benchmarks.present.sentences import neutral_of
from benchpost.benchmarks.present.standings import Value, is_equal, is_tie
from benchpost.benchmarks.quantities import Quantity, parse_quantity
from benchpost.benchmarks.rounding import style_of
from benchpost.benchmarks.units import NUMBER, PERCENT, TIMES

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from benchpost.benchmarks.model import Column
    from benchpost.benchmarks.present.conditions import Condition
    from benchpost.benchmarks.present.quotes import Figure, Quote
    from benchpost.util.problems import InputError

_BELOW, _SAME, _ABOVE = -1, 0, 1
_ORDERS = {
    "<": {_BELOW},
    "<=": {_BELOW, _SAME},
    "=": {_SAME},
    "!=": {_BELOW, _ABOVE},
    ">=": {_SAME, _ABOVE},
    ">": {_ABOVE},
}
_EQUALITIES = ("=", "!=")
_MOST_ROUNDING = 0.1  # Of a number after "=", since 1.5× is not "twice".


def objections(
    condition: Condition, tables: Mapping[str, Table], words: Mapping[str, str]
) -> list[str]:
    """Why a condition is false, with the actual values. ``tables`` has each quote's table."""
    if isinstance(condition, Junction):
        found = [objections(part, tables, words) for part in condition.parts]
        is_met = condition.word == "or" and not all(found)
        return [] if is_met else [reason for reasons in found for reason in reasons]
    left, sign, right = condition
    side = _side(tables[left], left, words)
    if is_quote(right):
        reason = _judge_quotes(side, sign, _side(tables[right], right, words))
    elif side.quote.is_name:
        reason = _judge_name(side, sign, right)
    elif sign == "=" and not side.quote.summary and not parse_quantity(right):
        reason = _judge_word(side, right)
    else:
        reason = _judge_number(side, sign, right)
    return [f"{left} {sign} {right} fails, as {reason}"] if reason else []


@dataclass(frozen=True)
class _Side:
    """What a quote stands for."""

    table: Table
    quote: Quote
    figure: Figure
    values: list[Value]
    """Each number that must be judged: all candidates for an extreme, or else just one."""

    @property
    def main(self) -> Value:
        """The value that a ``{bench}`` would show."""
        return next(value for value in self.values if is_equal(value.cell, self.figure.cells[0]))

    def needs_all(self, sign: str) -> bool:
        """Whether every value must pass, as for a minimum above a limit."""
        return sign in _EQUALITIES or self.figure.extreme != ("min" if "<" in sign else "max")

    def gap(self, *, needs_all: bool) -> str:
        """Why it cannot be judged, or ""."""
        gaps = listed(standings.gaps_in(self.table, self.quote, self.figure))
        if not self.values:
            return f"there is no result for {gaps}"
        if not gaps or self.quote.ignores_gaps or not (needs_all or self.main.cell.is_partial):
            return ""
        gaps += " or the baseline" if self.figure.column.comparison else ""
        return f'results are missing for {gaps} (to allow that, add "ignore gaps" to the quote)'

    def interval(self, value: Value) -> list[float]:
        """In base units. A comparison within the noise may be anything from there to no change."""
        quantity = value.quantity
        other_end = neutral_of(self.figure.column) if value.cell.is_noise else quantity.value
        return sorted((quantity.in_base_units, other_end * quantity.unit.scale))

    def describe(self, value: Value, limit: Quantity | None = None) -> str:
        """As the table rounds it, unless it would then look like the limit that it misses."""
        quantity = value.quantity
        text = style_of(self.figure.column).written(quantity).text(has_spread=False)
        if is_equal(Cell(quantity=parse_quantity(text)), Cell(quantity=limit)):
            text = f"{quantity.value:.7g} {quantity.unit.symbol}".strip()
        text += f" ({value.name})" if self.figure.extreme else ""
        return f"{text} within the noise" if value.cell.is_noise else text

    def failure(self, sign: str, order_of: Callable[[Value], int | None]) -> Value | None:
        """A value that fails. Each counts, since any one may be within the noise."""
        wanted, main = _ORDERS[sign], self.main
        judged = self.values
        if sign in _EQUALITIES:  # Past the noise, the extreme may be another than it seems.
            extreme = min if self.figure.extreme == "min" else max
            judged = [extreme([main, *judged], key=lambda value: order_of(value) or _SAME)]
        failing = [value for value in judged if order_of(value) not in wanted]
        if not failing or (len(failing) < len(judged) and not self.needs_all(sign)):
            return None
        return main if main in failing else failing[0]


def _side(table: Table, written: str, words: Mapping[str, str]) -> _Side:
    asked = quotes.parse_quote(written)
    if asked.is_in_words or asked.summary == quotes.RANGE:
        raise error(f'"{written}" is not one number', "leave out words and range")
    if in_footer := quotes.evaluate_footer(table, asked, words):
        column, _, footer = in_footer
        asked = quotes.as_summary(table, asked, column, footer)
    figure = quotes.evaluate(table, asked)
    comparable(table, [place for place, _ in figure.pairs[:1]])  # Rejects a cell such as 3–5.
    values = [value for value in standings.values_of(table, figure) if value.cell.quantity]
    return _Side(table, asked, figure, values)


def _order(one: list[float], other: list[float]) -> int | None:
    """How two intervals lie, or None if they meet."""
    margin = 1e-12 * max(map(abs, one + other))
    return _BELOW if one[1] < other[0] - margin else _ABOVE if one[0] > other[1] + margin else None


def _never_fails(reason: str, remedy: str) -> InputError:
    return error(f"the condition can never fail, as {reason}", remedy)


# Each judge returns why a test fails, or "".


def _judge_word(side: _Side, written: str) -> str:
    """``= OOM``."""
    cell = side.figure.cells[0]
    if cell.quantity:
        return f"it is {side.describe(side.main)}"
    is_same = lookup.fold(cell.text) == lookup.fold(unquote(written))
    return "" if is_same else f'it is "{cell.text or DASH}"'


def _judge_number(side: _Side, sign: str, written: str) -> str:
    if gap := side.gap(needs_all=side.needs_all(sign)):
        return gap
    limit, neutral = _limit(written, side.main.quantity), neutral_of(side.figure.column)
    if side.main.cell.is_baseline and not side.table.is_against_best:
        raise error(f'"{side.main.name}" is the baseline itself', "quote what is compared with it")
    if neutral and limit.value <= 0 and sign in (">", ">=", "!="):
        level = f"{neutral:g}{limit.unit.symbol}"
        raise _never_fails("a ratio is always above zero", f"no difference is {level}")
    ends = _rounding_to(limit, neutral) if sign in _EQUALITIES else [limit.value] * 2
    ends = [end * limit.unit.scale for end in ends]

    def order_of(value: Value) -> int | None:
        order = _order(side.interval(value), ends)
        is_level = limit.value == neutral or not value.cell.is_noise
        return _SAME if order is None and is_level else order

    failure = side.failure(sign, order_of)
    return f"it is {side.describe(failure, limit)}" if failure else ""


def _limit(written: str, value: Quantity) -> Quantity:
    """The number that a value is compared with. Only zero and a multiple need no unit."""
    if not (limit := parse_quantity(written)):
        remedy = "give a number or a quote; to test which row it is, add name to the quote"
        raise error(f'"{written}" is not a number', remedy)
    if limit.unit == NUMBER and (value.unit == TIMES or not limit.value):
        return replace(limit, unit=value.unit)
    if limit.unit.dimension != value.unit.dimension:
        kind = f"in {value.unit.symbol}" if value.unit.dimension else "without a unit"
        raise error(f'"{written}" cannot be compared with a value {kind}', f"give a number {kind}")
    return limit


def _rounding_to(limit: Quantity, neutral: float) -> list[float]:
    """The least and the most that count as equal to it. "None" and "all" are exact."""
    is_absolute = limit.value == neutral or (limit.value, limit.unit) == (100, PERCENT)
    margin = 0 if is_absolute and not limit.decimals else limit.bounds[1] - limit.value
    margin = min(margin, _MOST_ROUNDING * abs(limit.value) or margin)
    return [limit.value - margin, limit.value + margin]


def _judge_quotes(left: _Side, sign: str, right: _Side) -> str:
    for side, own_sign in ((left, sign), (right, mirrored(sign))):
        if gap := side.gap(needs_all=side.needs_all(own_sign)):
            return gap
    if left.main.quantity.unit.dimension != right.main.quantity.unit.dimension:
        message = f"{left.describe(left.main)} cannot be compared with {right.describe(right.main)}"
        raise error(message, "quote results of one kind")

    def against(side: _Side, other: _Side) -> Callable[[Value], int | None]:
        rival = other.main
        return lambda value: (
            _SAME
            if is_tie(side.table, value, rival)
            else _order(side.interval(value), other.interval(rival))
        )

    if one := left.failure(sign, against(left, right)):
        other = right.main
    elif failure := right.failure(mirrored(sign), against(right, left)):
        one, other = left.main, failure
    else:
        return ""
    reason = f"they are {left.describe(one)} and {right.describe(other)}"
    is_noise = is_tie(left.table, one, other) and not is_equal(one.cell, other.cell)
    return f"{reason}, within the noise" if is_noise else reason


def _judge_name(side: _Side, sign: str, written: str) -> str:
    """Every row that is within the noise of the leader must pass too."""
    if gap := side.gap(needs_all=True):
        return gap
    labels = standings.open_labels(side.table, side.quote, side.figure)
    names = standings.names_in(labels)
    passing = _rows_named(labels, sign, written)
    if len(passing) == len(names):
        if sign == "!=":
            raise lookup.unknown("row or column", unquote(written), names)
        remedy = "name more rows, or quote the results themselves, which include the baseline"
        raise _never_fails(f"it chooses only from {listed(names)}", remedy)
    equal, tied = standings.leaders_of(side.table, side.figure)
    if not passing.issuperset(equal + tied):
        reason = f"it is {'a tie of ' if len(equal) > 1 else ''}{listed(names[at] for at in equal)}"
        return (
            f"{reason}, within the noise of {listed(names[at] for at in tied)}" if tied else reason
        )
    if sign != "!=" and side.quote.summary == "best" and not _is_gain(side):
        remedy = f'to allow that, write "{side.figure.extreme}" for "best"'
        return f"even the best, {side.describe(side.main)}, does not beat the baseline ({remedy})"
    return ""


def _is_gain(side: _Side) -> bool:
    """Whether the best of some comparisons is measurably better than its baseline."""
    if not side.figure.column.comparison:
        return True
    level = neutral_of(side.figure.column) * side.main.quantity.unit.scale
    order = _order(side.interval(side.main), [level, level])
    return order == (_ABOVE if side.figure.extreme == "max" else _BELOW)


def _rows_named(labels: list[Column], sign: str, written: str) -> set[int]:
    """As in ``:filter:``. ``=`` takes any one label or the whole name, ``<`` the one number."""

    def rows(label: Column, sign: str) -> set[int]:
        condition = Declaration(quote(label.name), written, sign)
        return set(lookup.rows_where(Table((label,)), condition, must_occur=False))

    names = standings.names_in(labels)
    if sign not in _EQUALITIES:
        numbers = [label for label in labels if label.is_numeric or label.is_revision]
        if len(numbers) != 1:
            raise error(f'"{names[0]}" is not one number', 'compare the name by "=" or "!="')
        return rows(numbers[0], sign)
    found = [label for label in labels if rows(label, "=")]
    if len(found) > 1:
        message = f"{written} could be any of {listed(label.name for label in found)}"
        raise error(message, f'give the whole name, such as "{names[0]}"')
    return rows(found[0] if found else labels[0].with_cells(map(Cell, names)), sign)
