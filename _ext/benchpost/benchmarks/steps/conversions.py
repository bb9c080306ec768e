"""Tell when a constant in a formula converts a unit, as in ``Tokens / Time * 1000``."""

from __future__ import annotations

import ast
import math
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.column_names import split_suffix
from benchpost.benchmarks.steps.arithmetic import (
    evaluate,
    factors_in,
)
from benchpost.benchmarks.units import (
    CURRENCIES,
    NUMBER,
    Unit,
)

if TYPE_CHECKING:
    from collections.abc import Mapping

    from benchpost.benchmarks.model import Column
    from benchpost.benchmarks.quantities import Quantity


_CONVERSIONS = (*(base**power for base in (1000, 1024) for power in range(1, 5)), 60, 3600)
_HOUR = 3600


def bare(inputs: Mapping[str, Quantity]) -> dict[str, Quantity]:
    """The inputs without their units."""
    return {name: replace(quantity, unit=NUMBER) for name, quantity in inputs.items()}


def repeated_factor(tree: ast.expr, value: float, inputs: Mapping[str, Quantity]) -> float | None:
    """The constant, if any, that does by hand just what converting the units has done."""
    factors = factors_in(tree)
    try:
        applied = value / evaluate(tree, bare(inputs)).value
        to_header = value / evaluate(tree, inputs).value
    except (ArithmeticError, ValueError):
        return None
    is_timed = any(quantity.unit.dimension == "s" for quantity in inputs.values())
    if is_timed and _is_product(tree, inputs) and _divides_by_an_hour(tree):
        return _HOUR
    if not factors or math.isclose(applied, 1, rel_tol=0.1):
        return None
    # Among sizes, 1024 stands for 1000. Elsewhere it is a batch size or a sequence length.
    slack = 0.1 if any("B" in quantity.unit.powers for quantity in inputs.values()) else 1e-6
    for factor in (*factors, math.prod(factors)):
        size = max(factor, 1 / factor)
        is_usual = any(math.isclose(size, usual) for usual in (*_CONVERSIONS, 8, 100, 3.6e6))
        if is_usual and any(math.isclose(factor, x, rel_tol=slack) for x in (applied, to_header)):
            return size
    return None


def is_converted_by_hand(
    tree: ast.expr,
    inputs: Mapping[str, Quantity],
    sources: Mapping[str, Column],
    wanted: Unit | None,
) -> bool:
    """Whether the formula takes ``ttft_ms`` for a bare number, as ``ttft_ms / 1000`` does."""
    measured = [sources[name] for name, quantity in inputs.items() if quantity.unit != NUMBER]
    if not measured or not all(split_suffix(column.name)[1] for column in measured):
        return False
    sizes = (max(factor, 1 / factor) for factor in factors_in(tree))
    has_factor = any(math.isclose(size, usual) for size in sizes for usual in _CONVERSIONS)
    try:
        result = evaluate(tree, inputs)
    except ValueError:  # As in "ttft_ms + 5".
        return len({column.unit for column in measured}) == 1
    if not has_factor or not wanted or wanted.powers != result.unit.powers:
        return has_factor
    return bool(repeated_factor(tree, result.value / wanted.scale, inputs))


def is_product_converted_by_hand(
    tree: ast.expr, inputs: Mapping[str, Quantity], wanted: Unit
) -> bool:
    """Whether the constants take a product from seconds and joules to the unit that is wanted.

    They do in ``Energy (kWh) = Power * Time / 3.6e6``, and in ``Cost ($) = Price * Time / 3600``
    with a price that is for an hour.
    """
    if not _is_product(tree, inputs):
        return False
    found, factor = evaluate(tree, inputs).unit, math.prod(factors_in(tree))
    if wanted.dimension in CURRENCIES and found.powers == {**wanted.powers, "s": 1}:
        return _divides_by_an_hour(tree)
    is_scaled = wanted.scale != 1 and math.isclose(factor * wanted.scale, 1)
    return is_scaled and found.powers == wanted.powers


def _is_product(tree: ast.expr, inputs: Mapping[str, Quantity]) -> bool:
    """Whether the formula multiplies two values that each have a unit."""
    products = (
        n for n in ast.walk(tree) if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Mult)
    )
    return any(
        all(evaluate(side, inputs).unit.powers for side in (n.left, n.right)) for n in products
    )


def _divides_by_an_hour(tree: ast.expr) -> bool:
    return any(math.isclose(factor * _HOUR, 1) for factor in factors_in(tree))
