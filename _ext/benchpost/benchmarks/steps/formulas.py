"""``:compute:``: a column from arithmetic on the others, with its units checked."""

from __future__ import annotations

import ast
import math
import operator
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import Cell, Column, comparable, error, gap_for
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.steps.typed import with_derived
from benchpost.benchmarks.units import NUMBER, PERCENT, TIMES, Unit, known_unit, split_header

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from benchpost.base.problems import Problem
    from benchpost.benchmarks.model import Table

MAX_LENGTH = 300

_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_SYNTAX = 'use numbers, + - * / ** ( ) and column names, in "quotes" unless they are one word'


@dataclass(frozen=True)
class _Term:
    """A value in seconds, bytes or the like, and the unit in which to show it."""

    value: float
    unit: Unit = NUMBER
    per: str = ""
    """For a plain number that was divided by seconds or the like, that dimension."""

    @property
    def is_plain(self) -> bool:
        return self.unit.is_suffix


def added(table: Table, text: str, *, warn: Callable[[Problem], None]) -> Table:
    for item in syntax.split(text):
        name, formula = syntax.cut(item, "=")
        if not name or not formula:
            raise error(f'"{item}" is not a formula', 'write it like "Total = Weights + Gradients"')
        table = with_derived(table, _column(table, syntax.unquote(name), formula), warn)
    return table


def _column(table: Table, name: str, formula: str) -> Column:
    tree, declared = _parse(formula), split_header(name)[1]
    names = dict.fromkeys(filter(None, map(_column_name, ast.walk(tree))))
    sources = {each: lookup.find_column(table, f'"{each}"') for each in names}
    cells = []
    for row in range(table.height):
        inputs = {each: comparable(table, [(column, row)])[0] for each, column in sources.items()}
        used = [column.cells[row] for column in sources.values()]
        terms = {each: _Term(q.value * q.unit.scale, q.unit) for each, q in inputs.items() if q}
        if len(terms) < len(inputs):
            cells.append(gap_for(used))
            continue
        try:
            result = _quantity(_evaluate(tree, terms), declared)
        except (ArithmeticError, ValueError) as failure:
            message = f'"{name}" has no value in row "{table.row_name(row)}": {failure.args[-1]}'
            raise error(message, "correct the formula or the row") from failure
        cells.append(Cell("", result, is_partial=any(cell.is_partial for cell in used)))
    shares = [abs(x.quantity.value) for x in cells if x.quantity and declared == PERCENT]
    return Column(
        name, tuple(cells), unit=declared, decimals=1 if max(shares, default=0) >= 10 else None
    )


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


def _evaluate(node: ast.expr, terms: Mapping[str, _Term]) -> _Term:
    match node:
        case ast.BinOp(left, sign, right):
            a, b = _evaluate(left, terms), _evaluate(right, terms)
            value = _OPERATORS[type(sign)](a.value, b.value)
            return _Term(value, _result_unit(sign, a, b), _result_per(sign, a, b))
        case ast.UnaryOp(operand=operand):
            term = _evaluate(operand, terms)
            return _Term(-term.value, term.unit, term.per)
        case ast.Constant(value=int() | float() as number):
            return _Term(float(number))
    return terms[_column_name(node) or ""]


def _result_unit(sign: ast.operator, a: _Term, b: _Term) -> Unit:
    if isinstance(sign, ast.Add | ast.Sub):
        if a.unit.dimension != b.unit.dimension and not (a.is_plain and b.is_plain):
            kinds = " and ".join(term.unit.symbol or "a plain number" for term in (a, b))
            raise ValueError(f"it adds or subtracts {kinds}")
        return min(a.unit, b.unit, key=lambda unit: unit.scale)
    if isinstance(sign, ast.Pow):
        return NUMBER
    if b.is_plain:
        return NUMBER if a.is_plain else a.unit
    if isinstance(sign, ast.Mult):
        return b.unit if a.is_plain else NUMBER
    if a.is_plain or a.unit.dimension == b.unit.dimension:
        return NUMBER
    dimension = f"{a.unit.dimension}/{b.unit.dimension}"
    return Unit(f"{a.unit.symbol}/{b.unit.dimension}", dimension, a.unit.scale)


def _result_per(sign: ast.operator, a: _Term, b: _Term) -> str:
    if isinstance(sign, ast.Add | ast.Sub):
        return a.per if a.per == b.per else ""
    if isinstance(sign, ast.Pow) or not a.is_plain or (a.per and b.per):
        return ""
    if not b.is_plain:
        return b.unit.dimension if isinstance(sign, ast.Div) and not a.per else ""
    return a.per or (b.per if isinstance(sign, ast.Mult) else "")


def _quantity(term: _Term, declared: Unit | None) -> Quantity:
    if not abs(term.value) < 1e100:
        raise OverflowError("it is too large")
    unit = declared or term.unit
    if term.is_plain and unit != term.unit and unit not in (PERCENT, TIMES):
        # The header only says what the number counts, and per how much.
        below = known_unit(unit.symbol.rpartition("/")[2]) if "/" in unit.symbol else None
        scale = below.scale if below and term.per and below.dimension == term.per else 1
        return Quantity(term.value * scale, unit)
    if not term.is_plain and unit.dimension != term.unit.dimension:
        raise ValueError(f"it is in {term.unit.symbol}, not in {unit.symbol}")
    return Quantity(term.value / unit.scale, unit)
