"""The condition of a ``{claim}``: read it, and find whether the tables bear it out.

A condition is comparisons joined by ``and`` and ``or``. It is only ever parsed, never run.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from benchpost.benchmarks import lookup
from benchpost.benchmarks.model import Cell, Column, comparable, error, listed
from benchpost.benchmarks.options import cut, is_quoted, mask, split, unquote
from benchpost.benchmarks.present import quotes
from benchpost.benchmarks.present.quotes import Quote, Value, is_equal, is_tie
from benchpost.benchmarks.present.sentences import neutral_of
from benchpost.benchmarks.quantities import Quantity, parse_quantity
from benchpost.benchmarks.rounding import style_of
from benchpost.benchmarks.units import NUMBER, TIMES

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping

    from benchpost.benchmarks.model import Place, Table

MAX_LENGTH = 1000
MAX_DEPTH = 10

_BELOW, _SAME, _ABOVE = -1, 0, 1
_ORDERS = {
    "<": {_BELOW},
    "<=": {_BELOW, _SAME},
    "=": {_SAME},
    "!=": {_BELOW, _ABOVE},
    ">=": {_SAME, _ABOVE},
    ">": {_ABOVE},
}
_MIRRORED = str.maketrans("<>", "><")
_SIGN = re.compile(r"[<>=!]=|[<>=≤≥≠]")
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_EXAMPLE = "name[row][column] > 1"


class Test(NamedTuple):
    """A quote, a sign, and a number, a name or another quote."""

    left: str
    sign: str
    right: str


class Junction(NamedTuple):
    word: str
    parts: tuple[Condition, ...]


Condition: TypeAlias = "Test | Junction"


def split_claim(text: str) -> tuple[str, str]:
    """The words that readers see, and the condition, which may be missing."""
    return cut(" ".join(text.split()), " if ", last=True)


def parse_condition(text: str, depth: int = 0) -> Condition:
    """``and`` binds more tightly than ``or``, and ``1 < x < 2`` is two tests."""
    if not text:
        raise error("the claim has no condition", f'end it like "… if {_EXAMPLE}"')
    if len(text) > MAX_LENGTH or depth > MAX_DEPTH:
        message = f"the condition is over {MAX_LENGTH:,} characters or {MAX_DEPTH} brackets deep"
        raise error(message, "split the claim into several")
    for word in ("or", "and"):
        if len(parts := split(text, f" {word} ")) > 1:
            return Junction(word, tuple(parse_condition(part, depth) for part in parts))
    signs = list(_SIGN.finditer(mask(text)))
    if not signs and text[0] + text[-1] == "()":
        return parse_condition(text[1:-1].strip(), depth + 1)
    ends = [0, *(at for sign in signs for at in sign.span()), len(text)]
    terms = [text[start:end].strip() for start, end in zip(ends[::2], ends[1::2], strict=True)]
    if not signs or not all(terms):
        raise error(f'"{text}" is not a comparison', f'write it like "{_EXAMPLE}"')
    tests = (
        _test(left, _SPELLINGS.get(sign[0], sign[0]), right)
        for sign, (left, right) in zip(signs, pairwise(terms), strict=True)
    )
    return Junction("and", tuple(tests))


def _test(left: str, sign: str, right: str) -> Test:
    if _is_quote(left):
        return Test(left, sign, right)
    if _is_quote(right):
        return Test(right, sign.translate(_MIRRORED), left)
    raise error(f'"{left} {sign} {right}" quotes no table', f'write it like "{_EXAMPLE}"')


def _is_quote(term: str) -> bool:
    return term.endswith("]")


def quotes_in(condition: Condition) -> Iterator[str]:
    if isinstance(condition, Test):
        yield from filter(_is_quote, (condition.left, condition.right))
    else:
        for part in condition.parts:
            yield from quotes_in(part)


def objections(
    condition: Condition, tables: Mapping[str, Table], words: Mapping[str, str]
) -> list[str]:
    """Why a condition is false, with the actual values. ``tables`` has each quote's table."""
    if isinstance(condition, Junction):
        found = [objections(part, tables, words) for part in condition.parts]
        is_met = condition.word == "or" and not all(found)
        return [] if is_met else [reason for reasons in found for reason in reasons]
    left = _side(tables[condition.left], condition.left, words)
    if left.quote.is_name:
        reason = _judge_name(left, condition.sign, condition.right)
    elif _is_quote(condition.right):
        right = _side(tables[condition.right], condition.right, words)
        reason = _judge_quotes(left, condition.sign, right)
    else:
        reason = _judge_number(left, condition.sign, condition.right)
    return [f"{' '.join(condition)} fails, as {reason}"] if reason else []


# What a quote stands for


@dataclass(frozen=True)
class _Side:
    table: Table
    quote: Quote
    figure: quotes.Figure
    values: list[tuple[Value, str]]
    """Each number that it covers, with the name of its cell or ""."""
    gaps: list[str]

    def needs_all(self, order: int) -> bool:
        """Whether lying on this side of a limit takes every value, as a minimum above it does."""
        return self.figure.extreme != ("min" if order == _BELOW else "max")

    @property
    def main(self) -> tuple[Value, str]:
        """The value that a ``{bench}`` would show."""
        return next(each for each in self.values if is_equal(each[0].cell, self.figure.cells[0]))

    def interval(self, value: Value) -> list[float]:
        """In base units. A comparison within the noise may be anything from there to no change."""
        quantity = _quantity(value)
        neutral = neutral_of(self.figure.column) if value.cell.is_noise else quantity.value
        return sorted((quantity.in_base_units, neutral * quantity.unit.scale))

    def describe(self, value: Value, name: str, *, is_exact: bool = False) -> str:
        quantity = _quantity(value)
        text = style_of(self.figure.column).written(quantity).text(has_spread=False)
        text = f"{quantity.value:.7g} {quantity.unit.symbol}".strip() if is_exact else text
        return " ".join(
            [text, *[f"({name})"] * bool(name), *["within the noise"] * value.cell.is_noise]
        )


def _quantity(value: Value) -> Quantity:
    assert value.cell.quantity
    return value.cell.quantity


def _side(table: Table, written: str, words: Mapping[str, str]) -> _Side:
    quote = quotes.parse_quote(written)
    if quote.is_in_words or quote.summary == quotes.RANGE:
        raise error(f'"{written}" is not one number', "leave out words and range")
    if in_footer := quotes.evaluate_footer(table, quote, words):
        column, _, footer = in_footer
        figure = quotes.Figure([cell := footer.cells[column.name]], column, ())
        values, absent = [(Value(cell, cell), "")], list(footer.left_out)
    else:
        figure = quotes.evaluate(table, quote)
        places = [place for place, _ in figure.candidates or figure.pairs]
        comparable(table, places[:1])  # Rejects a cell that is not one number.
        names = [_cell_name(table, place) for place in places] if figure.extreme else [""]
        values = list(zip(quotes.values_of(table, figure), names, strict=True))
        absent = quotes.absent_rows(table, quote) if quote.summary else []
    partial = [name or written for x, name in values if x.cell.is_partial or not x.cell.quantity]
    numbers = [(value, name) for value, name in values if value.cell.quantity]
    return _Side(table, quote, figure, numbers, absent + partial)


def _cell_name(table: Table, place: Place) -> str:
    column, row = place
    return f"{table.row_name(row)}, {column.title}" if table.is_across else table.row_name(row)


def _gap_in(side: _Side, *, needs_all: bool) -> str:
    """Why a side cannot be judged, or ""."""
    if not side.values:
        return "there is no result"
    if needs_all and side.gaps and not side.quote.ignores_gaps:
        return f'results are missing for {listed(side.gaps)} (to allow that, add "ignore gaps")'
    return ""


# Judging. Each function returns why a test fails, or "".


def _failure(
    side: _Side, sign: str, order_of: Callable[[Value], int | None]
) -> tuple[Value, str] | None:
    """A value that fails. Each counts, since any one may be within the noise."""
    wanted = _ORDERS[sign]
    if sign in ("=", "!="):
        return None if order_of(side.main[0]) in wanted else side.main
    failing = [each for each in side.values if order_of(each[0]) not in wanted]
    if len(failing) < len(side.values) and not _needs_all(side, sign):
        return None
    return side.main if side.main in failing else next(iter(failing), None)


def _needs_all(side: _Side, sign: str) -> bool:
    return sign in ("=", "!=") or side.needs_all(_BELOW if "<" in sign else _ABOVE)


def _order(one: list[float], other: list[float]) -> int | None:
    """How two intervals lie, or None if they meet."""
    margin = 1e-12 * max(map(abs, one + other))
    return _BELOW if one[1] < other[0] - margin else _ABOVE if one[0] > other[1] + margin else None


def _judge_number(side: _Side, sign: str, written: str) -> str:
    if gap := _gap_in(side, needs_all=_needs_all(side, sign)):
        return gap
    limit = _limit(written, _quantity(side.values[0][0]))
    is_neutral = limit.value == neutral_of(side.figure.column)
    # "= 24%" is met by what rounds to 24%, but a speedup of 1.4 is not "= 1".
    is_rounded = sign in ("=", "!=") and not (is_neutral and not limit.decimals)
    ends = [end * limit.unit.scale for end in (limit.bounds if is_rounded else [limit.value] * 2)]

    def order_of(value: Value) -> int | None:
        order = _order(side.interval(value), ends)
        return _SAME if order is None and (is_neutral or not value.cell.is_noise) else order

    if not (failure := _failure(side, sign, order_of)):
        return ""
    shown = parse_quantity(side.describe(failure[0], ""))
    return f"it is {side.describe(*failure, is_exact=is_equal(Cell('', shown), Cell('', limit)))}"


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


def _judge_quotes(left: _Side, sign: str, right: _Side) -> str:
    if right.quote.is_name:
        raise error("a number cannot be compared with a name", "add name to both or to neither")
    mirrored = sign.translate(_MIRRORED)
    if gap := _gap_in(left, needs_all=_needs_all(left, sign)) or _gap_in(
        right, needs_all=_needs_all(right, mirrored)
    ):
        return gap
    if len({_quantity(side.main[0]).unit.dimension for side in (left, right)}) > 1:
        message = (
            f"{left.describe(*left.main)} cannot be compared with {right.describe(*right.main)}"
        )
        raise error(message, "quote results of one kind")

    def against(side: _Side, other: _Side) -> Callable[[Value], int | None]:
        rival = other.main[0]
        return lambda value: (
            _SAME
            if is_tie(side.table, value, rival)
            else _order(side.interval(value), other.interval(rival))
        )

    one = _failure(left, sign, against(left, right))
    other = None if one else _failure(right, mirrored, against(right, left))
    if not one and not other:
        return ""
    one, other = one or left.main, other or right.main
    is_noise = is_tie(left.table, one[0], other[0]) and not is_equal(one[0].cell, other[0].cell)
    return (
        f"they are {left.describe(*one)} and {right.describe(*other)}"
        + ", within the noise" * is_noise
    )


def _judge_name(side: _Side, sign: str, written: str) -> str:
    """Every row that is within the noise of the leader must pass too."""
    if _is_quote(written) and not is_quoted(written):
        raise error(
            f'a name cannot be compared with "{written}"', 'type the name, in "quotes" if need be'
        )
    if gap := _gap_in(side, needs_all=True):
        return gap
    equal, tied = quotes.leaders_of(side.table, side.figure)
    places = [place for place, _ in side.figure.candidates]
    if sign == "!=" and not any(_is_named(x, "=", written) for x in _names(side, places)):
        known = (_joined(cells) for cells in _names(side, places))
        raise lookup.unknown("row or column", unquote(written), known)  # Or it could never fail.
    leaders = _names(side, equal + tied)
    if all(_is_named(cells, sign, written) for cells in leaders):
        return ""
    reason = f"it is {listed(map(_joined, leaders[: len(equal)]))}"
    return reason + f", within the noise of {listed(map(_joined, leaders[len(equal) :]))}" * bool(
        tied
    )


def _names(side: _Side, places: list[Place]) -> list[list[Cell]]:
    return quotes.name_parts(side.table, side.quote, side.figure, places)


def _joined(cells: list[Cell]) -> str:
    return ", ".join(cell.text for cell in cells)


def _is_named(cells: list[Cell], sign: str, written: str) -> bool:
    """``=`` takes the whole name or any one of its labels, and ``<`` a label that is a number."""
    if sign in ("=", "!="):
        column = Column("", (*cells, Cell(_joined(cells))))
        return bool(lookup.matching_cells([column], written)) == (sign == "=")
    numbers = [cell.quantity for cell in cells if cell.quantity]
    if len(numbers) != 1:
        raise error(f'"{_joined(cells)}" is not one number', 'compare the name by "=" or "!="')
    limit = _limit(written, numbers[0])
    order = _order([numbers[0].in_base_units] * 2, [limit.in_base_units] * 2)
    return (order or _SAME) in _ORDERS[sign]
