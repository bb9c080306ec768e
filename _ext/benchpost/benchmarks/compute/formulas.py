"""``:compute:``: a column from arithmetic on the others. Units always convert."""

from __future__ import annotations

import ast
import math
import operator
import re
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks.compute.typed import add_derived
from benchpost.benchmarks.model import (
    Cell,
    Column,
    Role,
    Topic,
    ask_about,
    comparable,
    error,
    gap_for,
)
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.units import (
    CURRENCIES,
    NUMBER,
    PERCENT,
    PHYSICAL,
    TIMES,
    Unit,
    infer_rate_unit,
    split_ending,
    split_header,
    unit_of_powers,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from benchpost.benchmarks.model import Table
    from benchpost.util.problems import Problem

MAX_LENGTH = 300
_MAX_POWER = 9


class _Min(ast.operator):
    """``min(a, b)``, as an operator between the two."""


class _Max(ast.operator):
    """``max(a, b)``, likewise."""


_FUNCTIONS = {"min": _Min, "max": _Max}
_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    _Min: min,
    _Max: max,
}
_SYNTAX = (
    "use numbers, + - * / ** ( ), min(A, B), max(A, B) "
    'and column names, in "quotes" unless they are one word'
)
_THOUSANDS = {1e3, 1e6, 1e9, 1e12}
_FACTORS = {
    "s": {*_THOUSANDS, 60, 6e4, 3600, 3.6e6, 86400},
    "B": {*_THOUSANDS, 2**10, 2**20, 2**30, 2**40},
}
"""The factors between the units of a base unit. Those of any other are the thousands."""


def add_formulas(
    table: Table, formulas: list[tuple[str, str]], *, warn: Callable[[Problem], None]
) -> Table:
    for name, formula in formulas:
        table = add_derived(table, _column(table, name, parse(formula)), warn)
    return table


def _column(table: Table, name: str, tree: ast.expr) -> Column:
    names = dict.fromkeys(filter(None, map(column_name, ast.walk(tree))))
    sources = {each: lookup.find_column(table, f'"{each}"') for each in names}
    wanted, ending = split_header(name)[1], split_ending(name)
    if ending and not ending.is_certain and ending.unit.symbol in ("s", "µs"):
        message = f'"{name}" may end in a unit or in a word'
        raise error(
            message, f'name it "{ending.stem} ({ending.unit.symbol})", or without the ending'
        )
    wanted = wanted or (ending.unit if ending and ending.is_certain else None)
    inexact = [each for each, c in sources.items() if c.role not in (Role.LABEL, Role.SETTING)]
    cells = []
    for row in range(table.height):
        found = {each: comparable(table, [(column, row)])[0] for each, column in sources.items()}
        used = [column.cells[row] for column in sources.values()]
        if len(inputs := {each: q for each, q in found.items() if q}) < len(found):
            cells.append(gap_for(used))
            continue
        try:
            _reject_conversion(tree, inputs, wanted)
            result = _result(tree, inputs, inexact, wanted)
        except (ArithmeticError, ValueError) as failure:
            message = f'"{name}" has no value in row "{table.row_name(row)}": {failure.args[-1]}'
            raise error(message, "correct the formula or the row") from failure
        cells.append(Cell("", result, is_partial=any(cell.is_partial for cell in used)))
    shares = [abs(x.quantity.value) for x in cells if x.quantity and wanted == PERCENT]
    decimals = 1 if max(shares, default=0) >= 10 else None
    if lookup.namesake(table, name):  # A setting is exact, so a check against it is stricter.
        ask_about((sources[each] for each in inexact), Topic.ROLE)
    return Column(name, tuple(cells), unit=wanted, decimals=decimals)


def _result(
    tree: ast.expr, inputs: dict[str, Quantity], inexact: list[str], wanted: Unit | None
) -> Quantity:
    """The value of a formula in one row, with the bounds that its inputs' rounding leaves it."""
    has_plain = bool(_factors(tree)) or not all(q.unit.dimension for q in inputs.values())

    def value(inputs: Mapping[str, Quantity]) -> Quantity:
        return converted(evaluate(tree, inputs), wanted, has_plain=has_plain)

    result, less, more = value(inputs), 0.0, 0.0
    for name in inexact:
        with suppress(ArithmeticError, ValueError):
            ends = (replace(inputs[name], value=end) for end in inputs[name].bounds)
            moves = [0.0, *(value({**inputs, name: end}).value - result.value for end in ends)]
            less, more = less - min(moves), more + max(moves)
    return replace(result, slack=(less, more))


def _reject_conversion(tree: ast.expr, inputs: Mapping[str, Quantity], wanted: Unit | None) -> None:
    """Refuse a constant that converts between units, as in ``ttft_ms / 1000``."""
    units = [quantity.unit for quantity in inputs.values() if quantity.unit.powers]
    involved = [*units, *filter(None, [wanted])]
    # Where seconds go in and seconds are wanted, nothing is converted, and 1000 counts something.
    is_converted = not wanted or any(unit.scale != 1 for unit in involved if unit.powers)
    bases = {base for unit in units for base in unit.powers if is_converted}
    suspects = {factor for base in bases for factor in _FACTORS.get(base, _THOUSANDS)}
    are_bits = {bool(re.search(r"bit|bps|b/", u.symbol)) for u in involved if "B" in u.powers}
    suspects |= {8} if len(are_bits) > 1 else set()
    suspects |= {100} if PERCENT in (wanted, *(q.unit for q in inputs.values())) else set()
    factors = _factors(tree)
    for factor in (*factors, math.prod(factors)):
        if any(math.isclose(size := max(factor, 1 / factor), each) for each in suspects):
            message = f"units convert by themselves, so the factor {size:g} would count twice"
            remedy = (
                'leave it out and put the unit after the name, as in "Time (s)", '
                f'or if it counts something, define "N = {size:.0f}" and use N'
            )
            raise error(message, remedy)


class _CallsAsOperators(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        sign = _FUNCTIONS.get(node.func.id.lower()) if isinstance(node.func, ast.Name) else None
        if not sign or node.keywords or len(node.args) < 2:
            return node
        terms: list[ast.expr] = list(map(self.visit, node.args))
        return reduce(lambda left, right: ast.BinOp(left, sign(), right), terms)


def parse(formula: str) -> ast.expr:
    """The tree of a formula, which holds only numbers, names and arithmetic."""
    if len(formula) > MAX_LENGTH:
        raise error(f"a formula is over {MAX_LENGTH} characters", "split it into several columns")
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's advice is not for formulas.
            tree: ast.expr = _CallsAsOperators().visit(ast.parse(formula, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as failure:
        raise error(f'cannot read the formula "{formula}"', _SYNTAX) from failure
    allowed = (ast.BinOp, ast.UnaryOp, ast.USub, ast.Name, ast.Load, *_OPERATORS)
    for node in ast.walk(tree):
        is_value = isinstance(node, ast.Constant) and type(node.value) in (int, float, str)
        if not (isinstance(node, allowed) or (is_value and column_name(node) != "")):
            raise error(f'cannot read the formula "{formula}"', _SYNTAX)
    return tree


def column_name(node: ast.AST) -> str | None:
    """The column that a node names, if it names one."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return node.id if isinstance(node, ast.Name) else None


def evaluate(node: ast.expr, inputs: Mapping[str, Quantity]) -> Quantity:
    """The value in seconds, bytes and the like, whatever the unit in which to show it."""
    match node:
        case ast.BinOp(left, sign, right):
            a, b = evaluate(left, inputs), evaluate(right, inputs)
            if isinstance(sign, _Min | _Max):
                a, b = _as_bound(left, a, b), _as_bound(right, b, a)
            return Quantity(_OPERATORS[type(sign)](a.value, b.value), _unit(sign, a.unit, b))
        case ast.UnaryOp(operand=operand):
            term = evaluate(operand, inputs)
            return Quantity(-term.value, term.unit)
        case ast.Constant(value=int() | float() as number):
            return Quantity(float(number))
    found = inputs[column_name(node) or ""]
    return Quantity(found.in_base_units, found.unit)


def _as_bound(node: ast.expr, term: Quantity, other: Quantity) -> Quantity:
    """A term of ``min`` or ``max``. A typed zero fits any unit."""
    if not isinstance(node, ast.Constant) or column_name(node):
        return term
    if other.unit == PERCENT and term.value > 1:
        raise ValueError(f"{term.value:g}% is written as {term.value / 100:g}")
    return term if term.value else Quantity(0.0, other.unit)


def _unit(sign: ast.operator, a: Unit, right: Quantity) -> Unit:
    b = right.unit
    if isinstance(sign, ast.Add | ast.Sub | _Min | _Max):
        if a.powers != b.powers:
            kinds = " and ".join(unit.symbol or "a plain number" for unit in (a, b))
            verb = "compares" if isinstance(sign, _Min | _Max) else "adds or subtracts"
            raise ValueError(f"it {verb} {kinds}")
        return min(a, b, key=lambda unit: unit.scale)
    if isinstance(sign, ast.Pow):
        powers = {base: power * right.value for base, power in a.powers.items()}
        if b.powers or any(power % 1 or abs(power) > _MAX_POWER for power in powers.values()):
            raise ValueError(
                f"{a.symbol or 'a number'} has no power {right.value:g} {b.symbol}".strip()
            )
        return unit_of_powers({base: int(power) for base, power in powers.items()})
    if not b.powers:
        return a if a.powers else NUMBER
    if isinstance(sign, ast.Mult) and not a.powers:
        return b
    total = Counter(a.powers)
    (total.update if isinstance(sign, ast.Mult) else total.subtract)(b.powers)
    unit = unit_of_powers(total)
    if unit.dimension == f"{a.dimension}/{b.dimension}" and "/" not in a.dimension:
        # Gigabytes over milliseconds read best as GB/s, and a price as it was given.
        below = Unit("s", "s") if b.dimension == "s" and a.symbol not in CURRENCIES else b
        return Unit(f"{a.symbol}/{below.symbol}", unit.dimension, a.scale / below.scale)
    return unit


def converted(term: Quantity, wanted: Unit | None, *, has_plain: bool) -> Quantity:
    """A result of ``evaluate`` in the wanted unit, or else in its own."""
    if not abs(term.value) < 1e100:
        raise OverflowError("it is too large")
    unit = wanted or term.unit
    if unit in (PERCENT, TIMES) and not term.unit.powers:
        return Quantity(term.value / unit.scale, unit)
    if has_plain and unit != term.unit and not term.unit.powers:
        return Quantity(term.value, unit)  # The header only says what the number counts.
    if unit.powers != term.unit.powers:
        if has_plain and (rate := infer_rate_unit(term.unit, unit)):
            return Quantity(term.value / term.unit.scale, rate).to(unit)
        differing = {base for base, _ in unit.powers.items() ^ term.unit.powers.items()}
        if not has_plain or differing & PHYSICAL:
            found = f"in {term.unit.symbol}" if term.unit.powers else "a plain number"
            raise ValueError(f"it is {found}, which cannot be converted to {unit.symbol}")
    return Quantity(term.value / unit.scale, unit)


def _factors(node: ast.expr) -> list[float]:
    """The constants by which a formula multiplies. A divisor counts as its reciprocal."""
    match node:
        case ast.BinOp(left, ast.Div(), right):
            return [*_factors(left), *(1 / factor for factor in _factors(right))]
        case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(power))) if base:
            return [math.pow(base, power)]
        case ast.BinOp(left, ast.Mult() | ast.Add() | ast.Sub() | _Min() | _Max() as sign, right):
            sides = [left, right]
            if not isinstance(sign, ast.Mult):
                sides = [side for side in sides if not isinstance(side, ast.Constant)]
            return [factor for side in sides for factor in _factors(side)]
        case ast.Constant(value=int() | float() as number) if number:
            return [float(number)]
    return []
