"""``:compute:``: a column from arithmetic on the others, with its units checked."""

from __future__ import annotations

import ast
import contextlib
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.column_names import split_suffix
from benchpost.benchmarks.model import Cell, Column, Role, comparable, error, gap_for
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.steps.arithmetic import (
    column_name,
    converted,
    evaluate,
    has_plain_number,
    parse,
)
from benchpost.benchmarks.steps.conversions import (
    bare,
    is_converted_by_hand,
    is_product_converted_by_hand,
    repeated_factor,
)
from benchpost.benchmarks.steps.typed import with_derived
from benchpost.benchmarks.units import (
    PERCENT,
    Unit,
    split_header,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from benchpost.benchmarks.model import Table
    from benchpost.util.problems import Problem


def added(table: Table, text: str, *, warn: Callable[[Problem], None]) -> Table:
    for item in syntax.split(text):
        name, formula = syntax.cut(item, "=")
        if not name or not formula:
            raise error(f'"{item}" is not a formula', 'write it like "Total = Weights + Gradients"')
        table = with_derived(table, _column(table, syntax.unquote(name), formula), warn)
    return table


def _column(table: Table, name: str, formula: str) -> Column:
    tree, declared = parse(formula), split_header(name)[1]
    named = None if declared else split_suffix(name)[1]
    names = dict.fromkeys(filter(None, map(column_name, ast.walk(tree))))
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

    by_hand = is_converted_by_hand(tree, inputs, sources, wanted)
    is_scaled = not by_hand and wanted and is_product_converted_by_hand(tree, inputs, wanted)

    def value(inputs: Mapping[str, Quantity]) -> Quantity:
        if is_scaled and wanted:
            return Quantity(evaluate(tree, inputs).value, wanted)
        return converted(evaluate(tree, inputs), wanted, has_plain=has_plain_number(tree, inputs))

    if by_hand:
        inputs = bare(inputs)
    elif not is_scaled and (factor := repeated_factor(tree, value(inputs).value, inputs)):
        message = f"units convert by themselves, so the factor {factor:g} would count twice"
        remedy = f'leave it out, or if it counts something, define "N = {factor:.0f}" and use N'
        raise error(message, remedy)
    result, less, more = value(inputs), 0.0, 0.0
    for name, quantity in inputs.items():
        is_exact = sources[name].role in (Role.LABEL, Role.SETTING)
        with contextlib.suppress(ArithmeticError, ValueError):
            ends = (replace(quantity, value=end) for end in quantity.bounds if not is_exact)
            moves = [0.0, *(value({**inputs, name: end}).value - result.value for end in ends)]
            less, more = less - min(moves), more + max(moves)
    return replace(result, slack=(less, more))
