"""``:compute:``: a column from arithmetic on the others, with its units checked."""

from __future__ import annotations

import ast
import contextlib
import math
import operator
import warnings
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.column_names import split_suffix
from benchpost.benchmarks.model import Cell, Column, Role, comparable, error, gap_for
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.steps.typed import with_derived
from benchpost.benchmarks.units import (
    CURRENCIES,
    NUMBER,
    PERCENT,
    PHYSICAL,
    TIMES,
    Unit,
    counting,
    split_header,
    unit_of_powers,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from benchpost.base.problems import Problem
    from benchpost.benchmarks.model import Table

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
_CONVERSIONS = (*(base**power for base in (1000, 1024) for power in range(1, 5)), 60, 3600)


def added(table: Table, text: str, *, warn: Callable[[Problem], None]) -> Table:
    for item in syntax.split(text):
        name, formula = syntax.cut(item, "=")
        if not name or not formula:
            raise error(f'"{item}" is not a formula', 'write it like "Total = Weights + Gradients"')
        table = with_derived(table, _column(table, syntax.unquote(name), formula), warn)
    return table


def _column(table: Table, name: str, formula: str) -> Column:
    tree, declared = _parse(formula), split_header(name)[1]
    named = None if declared else split_suffix(name)[1]
    names = dict.fromkeys(filter(None, map(_column_name, ast.walk(tree))))
    sources = {each: lookup.find_column(table, f'"{each}"') for each in names}
    cells = []
    for row in range(table.height):
        found = {each: comparable(table, [(column, row)])[0] for each, column in sources.items()}
        used = [column.cells[row] for column in sources.values()]
        if len(inputs := {each: q for each, q in found.items() if q}) < len(found):
            cells.append(gap_for(used))
            continue
        try:
            result = _result(tree, inputs, sources, declared or named)
        except (ArithmeticError, ValueError) as failure:
            message = f'"{name}" has no value in row "{table.row_name(row)}": {failure.args[-1]}'
            raise error(message, "correct the formula or the row") from failure
        cells.append(Cell("", result, is_partial=any(cell.is_partial for cell in used)))
    shares = [abs(x.quantity.value) for x in cells if x.quantity and declared == PERCENT]
    decimals = 1 if max(shares, default=0) >= 10 else None
    return Column(name, tuple(cells), unit=declared or named, decimals=decimals)


def _result(
    tree: ast.expr, inputs: dict[str, Quantity], sources: Mapping[str, Column], wanted: Unit | None
) -> Quantity:
    """The value of a formula in one row, with the bounds that its inputs' rounding leaves it."""

    def value(inputs: Mapping[str, Quantity]) -> Quantity:
        return _converted(_evaluate(tree, inputs), wanted, has_plain=_has_plain(tree, inputs))

    if _is_converted_by_hand(tree, inputs, sources, wanted):
        inputs = _bare(inputs)
    elif factor := _repeated_factor(tree, value(inputs).value, inputs):
        raise ValueError(f"units convert by themselves, so the factor {factor:g} would count twice")
    result, less, more = value(inputs), 0.0, 0.0
    for name, quantity in inputs.items():
        is_exact = sources[name].role in (Role.LABEL, Role.SETTING)
        with contextlib.suppress(ArithmeticError, ValueError):
            ends = (replace(quantity, value=end) for end in quantity.bounds if not is_exact)
            moves = [0.0, *(value({**inputs, name: end}).value - result.value for end in ends)]
            less, more = less - min(moves), more + max(moves)
    return replace(result, slack=(less, more))


def _factors(node: ast.expr) -> list[float]:
    """The constants by which a formula multiplies. A divisor counts as its reciprocal."""
    match node:
        case ast.BinOp(left, ast.Div(), right):
            return [*_factors(left), *(1 / factor for factor in _factors(right))]
        case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(power))) if base:
            return [math.pow(base, power)]
        case ast.BinOp(left, ast.Mult() | ast.Add() | ast.Sub() as sign, right):
            sides = [left, right]
            if not isinstance(sign, ast.Mult):
                sides = [side for side in sides if not isinstance(side, ast.Constant)]
            return [factor for side in sides for factor in _factors(side)]
        case ast.Constant(value=int() | float() as number) if number:
            return [float(number)]
    return []


def _bare(inputs: Mapping[str, Quantity]) -> dict[str, Quantity]:
    return {name: replace(quantity, unit=NUMBER) for name, quantity in inputs.items()}


def _repeated_factor(tree: ast.expr, value: float, inputs: Mapping[str, Quantity]) -> float | None:
    """The constant, if any, that does by hand just what converting the units has done."""
    factors = _factors(tree)
    try:
        applied = value / _evaluate(tree, _bare(inputs)).value
        to_header = value / _evaluate(tree, inputs).value
    except (ArithmeticError, ValueError):
        return None
    if not factors or math.isclose(applied, 1, rel_tol=0.1):
        return None
    for factor in (*factors, math.prod(factors)):
        size = max(factor, 1 / factor)
        is_usual = any(math.isclose(size, usual) for usual in (*_CONVERSIONS, 8, 100, 3.6e6))
        # Not exactly, since 1024 stands for 1000.
        if is_usual and any(math.isclose(factor, x, rel_tol=0.1) for x in (applied, to_header)):
            return size
    return None


def _is_converted_by_hand(
    tree: ast.expr,
    inputs: Mapping[str, Quantity],
    sources: Mapping[str, Column],
    wanted: Unit | None,
) -> bool:
    """Whether the formula takes ``ttft_ms`` for a bare number, as ``ttft_ms / 1000`` does."""
    measured = [sources[name] for name, quantity in inputs.items() if quantity.unit != NUMBER]
    if not measured or not all(split_suffix(column.name)[1] for column in measured):
        return False
    sizes = (max(factor, 1 / factor) for factor in _factors(tree))
    has_factor = any(math.isclose(size, usual) for size in sizes for usual in _CONVERSIONS)
    try:
        result = _evaluate(tree, inputs)
    except ValueError:  # As in "ttft_ms + 5".
        return len({column.unit for column in measured}) == 1
    if not has_factor or not wanted or wanted.powers != result.unit.powers:
        return has_factor
    return bool(_repeated_factor(tree, result.value / wanted.scale, inputs))


def _parse(formula: str) -> ast.expr:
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
        if not (isinstance(node, allowed) or (is_value and _column_name(node) != "")):
            raise error(f'cannot read the formula "{formula}"', _SYNTAX)
    return tree


def _column_name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return node.id if isinstance(node, ast.Name) else None


def _has_plain(tree: ast.expr, inputs: Mapping[str, Quantity]) -> bool:
    """Whether the formula uses a bare number, which may count anything."""
    return bool(_factors(tree)) or not all(q.unit.dimension for q in inputs.values())


def _evaluate(node: ast.expr, inputs: Mapping[str, Quantity]) -> Quantity:
    """The value in seconds, bytes and the like, whatever the unit in which to show it."""
    match node:
        case ast.BinOp(left, sign, right):
            a, b = _evaluate(left, inputs), _evaluate(right, inputs)
            return Quantity(_OPERATORS[type(sign)](a.value, b.value), _unit(sign, a.unit, b))
        case ast.UnaryOp(operand=operand):
            term = _evaluate(operand, inputs)
            return Quantity(-term.value, term.unit)
        case ast.Constant(value=int() | float() as number):
            return Quantity(float(number))
    found = inputs[_column_name(node) or ""]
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


def _converted(term: Quantity, wanted: Unit | None, *, has_plain: bool) -> Quantity:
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
