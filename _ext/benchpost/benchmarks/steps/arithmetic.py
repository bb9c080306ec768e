"""Parse a formula, and evaluate it with its units."""

from __future__ import annotations

import ast
import math
import operator
import warnings
from collections import Counter
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import error
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.units import (
    CURRENCIES,
    NUMBER,
    PERCENT,
    PHYSICAL,
    TIMES,
    Unit,
    counting,
    unit_of_powers,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping


MAX_LENGTH = 300
_MAX_POWER = 9

_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_SYNTAX = 'use numbers, + - * / ** ( ) and column names, in "quotes" unless they are one word'


def parse(formula: str) -> ast.expr:
    """The tree of a formula, which holds only numbers, names and arithmetic."""
    if len(formula) > MAX_LENGTH:
        raise error(f"a formula is over {MAX_LENGTH} characters", "split it into several columns")
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's advice is not for formulas.
            tree = ast.parse(formula, mode="eval").body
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


def has_plain_number(tree: ast.expr, inputs: Mapping[str, Quantity]) -> bool:
    """Whether the formula uses a bare number, which may count anything."""
    return bool(factors_in(tree)) or not all(q.unit.dimension for q in inputs.values())


def evaluate(node: ast.expr, inputs: Mapping[str, Quantity]) -> Quantity:
    """The value in seconds, bytes and the like, whatever the unit in which to show it."""
    match node:
        case ast.BinOp(left, sign, right):
            a, b = evaluate(left, inputs), evaluate(right, inputs)
            return Quantity(_OPERATORS[type(sign)](a.value, b.value), _unit(sign, a.unit, b))
        case ast.UnaryOp(operand=operand):
            term = evaluate(operand, inputs)
            return Quantity(-term.value, term.unit)
        case ast.Constant(value=int() | float() as number):
            return Quantity(float(number))
    found = inputs[column_name(node) or ""]
    return Quantity(found.value * found.unit.scale, found.unit)


def _unit(sign: ast.operator, a: Unit, right: Quantity) -> Unit:
    b = right.unit
    if isinstance(sign, ast.Add | ast.Sub):
        if a.powers != b.powers:
            kinds = " and ".join(unit.symbol or "a plain number" for unit in (a, b))
            raise ValueError(f"it adds or subtracts {kinds}")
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
        if has_plain and (rate := counting(term.unit, unit)):
            return Quantity(term.value / term.unit.scale, rate).to(unit)
        differing = {base for base, _ in unit.powers.items() ^ term.unit.powers.items()}
        if not has_plain or differing & PHYSICAL:
            found = f"in {term.unit.symbol}" if term.unit.powers else "a plain number"
            raise ValueError(f"it is {found}, which cannot be converted to {unit.symbol}")
    return Quantity(term.value / unit.scale, unit)


def factors_in(node: ast.expr) -> list[float]:
    """The constants by which a formula multiplies. A divisor counts as its reciprocal."""
    match node:
        case ast.BinOp(left, ast.Div(), right):
            return [*factors_in(left), *(1 / factor for factor in factors_in(right))]
        case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(power))) if base:
            return [math.pow(base, power)]
        case ast.BinOp(left, ast.Mult() | ast.Add() | ast.Sub() as sign, right):
            sides = [left, right]
            if not isinstance(sign, ast.Mult):
                sides = [side for side in sides if not isinstance(side, ast.Constant)]
            return [factor for side in sides for factor in factors_in(side)]
        case ast.Constant(value=int() | float() as number) if number:
            return [float(number)]
    return []
