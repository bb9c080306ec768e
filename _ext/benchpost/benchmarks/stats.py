"""The statistics behind ± and the mark for noise."""

from __future__ import annotations

import math
from statistics import fmean
from typing import TYPE_CHECKING

from benchpost.benchmarks.quantities import Quantity

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.benchmarks.units import Unit

SIGNIFICANCE = 0.05
_TERMS = 80


def mean_of(samples: Sequence[float], unit: Unit) -> Quantity:
    """The mean with the sample standard deviation, which one run does not have."""
    mean, count = fmean(samples), len(samples)
    squares = math.fsum((sample - mean) ** 2 for sample in samples)
    spread = math.sqrt(squares / (count - 1)) if count > 1 else None
    return Quantity(mean, unit, spread, count, tuple(samples))


def difference_spread(a: Quantity, b: Quantity) -> float | None:
    """The standard deviation of a − b, for independent quantities in one unit."""
    return None if a.spread is None or b.spread is None else math.hypot(a.spread, b.spread)


def ratio_spread(a: Quantity, b: Quantity) -> float | None:
    """The standard deviation of a / b to first order, for independent quantities in one unit."""
    if a.spread is None or b.spread is None:
        return None
    return math.hypot(a.spread, b.spread * a.value / b.value) / abs(b.value)


def welch_p_value(a: Quantity, b: Quantity) -> float | None:
    """Two-sided p of Welch's t-test, or None unless both are means of two runs or more."""
    if a.spread is None or b.spread is None or not a.runs or not b.runs or min(a.runs, b.runs) < 2:
        return None
    variance_a, variance_b = a.spread**2 / a.runs, b.spread**2 / b.runs
    variance = variance_a + variance_b
    if not variance:
        return float(math.isclose(a.value, b.value, rel_tol=1e-12))
    share = variance_a / variance
    freedom = 1 / (share**2 / (a.runs - 1) + (1 - share) ** 2 / (b.runs - 1))
    t = (a.value - b.value) / math.sqrt(variance)
    return _incomplete_beta(freedom / (freedom + t * t), freedom / 2, 0.5)


def is_within_noise(a: Quantity, b: Quantity) -> bool:
    p_value = welch_p_value(a, b)
    return p_value is not None and p_value >= SIGNIFICANCE


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularised function I_x(a, b), by its continued fraction (DLMF 8.17.22).

    SciPy has it, but would add over 100 MB to every installation.
    """
    if x <= 0 or x >= 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):  # The fraction converges quickly only below this point.
        return 1 - _incomplete_beta(1 - x, b, a)
    fraction = 1.0
    for m in range(_TERMS, -1, -1):
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd / (1 + even / fraction)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)
