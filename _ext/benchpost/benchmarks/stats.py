"""The statistics behind ± and the mark for noise."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from statistics import NormalDist, fmean, geometric_mean, median
from typing import TYPE_CHECKING

from benchpost.benchmarks.quantities import Quantity

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from benchpost.benchmarks.units import Unit

SIGNIFICANCE = 0.05
AGGREGATORS: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": fmean,
    "median": median,
    "geomean": geometric_mean,
    "min": min,
    "max": max,
    "sum": math.fsum,
}

_TERMS = 80
# Up to these numbers of runs, benchstat's p is exact.
_MOST_EXACT, _MOST_EXACT_WITH_TIES = 50, 25


def mean_of(samples: Sequence[float], unit: Unit) -> Quantity:
    """The mean with the sample standard deviation, which one run does not have."""
    mean, count = fmean(samples), len(samples)
    squares = math.fsum((sample - mean) ** 2 for sample in samples)
    spread = math.sqrt(squares / (count - 1)) if count > 1 else None
    return Quantity(mean, unit, spread, count, tuple(samples))


def percentile_of(samples: Sequence[float], percent: float, unit: Unit) -> Quantity:
    """Interpolated linearly between the two nearest runs, as NumPy does."""
    ordered = sorted(samples)
    index, share = divmod((len(ordered) - 1) * percent / 100, 1)
    low, high = ordered[int(index)], ordered[min(int(index) + 1, len(ordered) - 1)]
    statistic = "median" if percent == 50 else "percentile"
    value = low + (high - low) * share
    return Quantity(value, unit, None, len(ordered), tuple(samples), statistic=statistic)


def median_of(samples: Sequence[float], unit: Unit) -> Quantity:
    """The median, which has no spread until ``with_interval`` gives it one."""
    return percentile_of(samples, 50, unit)


def with_interval(quantity: Quantity) -> Quantity:
    """A mean or median whose ± is its 95% confidence interval, if it has runs enough for one."""
    if quantity.statistic == "median" and quantity.samples:
        ends = median_interval(quantity.samples)
        reach = max(abs(end - quantity.value) for end in ends) if ends else None
        return replace(quantity, spread=reach)
    if (variance := _variance_of_mean(quantity)) is None or not quantity.runs:
        return quantity
    reach = _t_critical(quantity.runs - 1) * math.sqrt(variance)
    return replace(quantity, spread=reach, deviation=_deviation(quantity), spread_decimals=None)


def median_interval(samples: Sequence[float]) -> tuple[float, float] | None:
    """The two runs that hold the true median with 95% confidence. It takes six runs or more."""
    count = len(samples)

    def chance(below: int) -> float:
        """That exactly so many runs lie below the true median."""
        ways = math.lgamma(count + 1) - math.lgamma(below + 1) - math.lgamma(count - below + 1)
        return math.exp(ways - count * math.log(2))

    low = high = count // 2
    confidence = chance(low)
    while confidence < 1 - SIGNIFICANCE:
        # Widen on the likelier side, and downwards where they are even.
        is_down = low - 1 >= count - (high + 1)
        low, high = low - is_down, high + (not is_down)
        confidence += chance(low if is_down else high)
    ordered = sorted(samples)
    return (ordered[low - 1], ordered[high]) if low > 0 and high < count else None


def _deviation(quantity: Quantity) -> float | None:
    if quantity.statistic != "mean":
        return None
    return quantity.spread if quantity.deviation is None else quantity.deviation


def _variance_of_mean(quantity: Quantity) -> float | None:
    deviation, runs = _deviation(quantity), quantity.runs or 0
    return None if deviation is None or runs < 2 else deviation**2 / runs


def _welch(a: Quantity, b: Quantity, weight: float = 1) -> tuple[float, float] | None:
    """The standard error of the mean of a − weight × b, and its degrees of freedom."""
    variance_a, variance_b = _variance_of_mean(a), _variance_of_mean(b)
    if variance_a is None or variance_b is None or not a.runs or not b.runs:
        return None
    variance = variance_a + variance_b * weight**2
    share = variance_a / variance if variance else 1
    return math.sqrt(variance), 1 / (share**2 / (a.runs - 1) + (1 - share) ** 2 / (b.runs - 1))


def difference_spread(a: Quantity, b: Quantity, weight: float = 1) -> float | None:
    """The ± of a − weight × b, for independent means in one unit, of the kind that they have."""
    if a.spread is None or b.spread is None or {a.statistic, b.statistic} != {"mean"}:
        return None
    if a.deviation is None and b.deviation is None:
        return math.hypot(a.spread, b.spread * weight)
    welch = _welch(a, b, weight)
    return welch[0] * _t_critical(welch[1]) if welch else None


def ratio_spread(a: Quantity, b: Quantity) -> float | None:
    """The ± of a / b to first order."""
    spread = difference_spread(a, b, a.value / b.value)
    return None if spread is None else spread / abs(b.value)


def welch_p_value(a: Quantity, b: Quantity) -> float | None:
    """Two-sided p of Welch's t-test, or None unless both are means of two runs or more."""
    if not (welch := _welch(a, b)):
        return None
    standard_error, freedom = welch
    if standard_error <= abs(a.value) * 1e-14:
        return float(math.isclose(a.value, b.value, rel_tol=1e-12))
    return _t_tails((a.value - b.value) / standard_error, freedom)


def z_p_value(a: Quantity, b: Quantity) -> float | None:
    """Two-sided p of the z-test, or None unless both have a standard error."""
    if a.standard_error is None or b.standard_error is None:
        return None
    if not (error := math.hypot(a.standard_error, b.standard_error)):
        return float(math.isclose(a.value, b.value, rel_tol=1e-12))
    return 2 * NormalDist().cdf(-abs(a.value - b.value) / error)


def with_margin(quantity: Quantity, margin: float, confidence: float, runs: int = 0) -> Quantity:
    """The quantity with the standard error behind half of its confidence interval."""
    tails = 1 - confidence
    critical = _t_critical(runs - 1, tails) if runs > 1 else -NormalDist().inv_cdf(tails / 2)
    return replace(quantity, standard_error=margin / critical)


def mann_whitney_p_value(a: Sequence[float], b: Sequence[float]) -> float:
    """Two-sided p of the Mann–Whitney U test: exact for few runs, with or without ties."""
    # Runs that were equal must stay so after their unit was converted.
    first, second = (Counter(float(f"{value:.13g}") for value in runs) for runs in (a, b))
    ties = sorted((first + second).items())
    ranks: list[int] = []  # Doubled, so that the mean rank of a tie is a whole number.
    observed = 0
    for value, count in ties:
        rank = 2 * len(ranks) + count + 1
        ranks += [rank] * count
        observed += rank * first[value]
    total = len(ranks)
    if len(ties) == 1:
        return 1.0
    if max(len(a), len(b)) <= (_MOST_EXACT if len(ties) == total else _MOST_EXACT_WITH_TIES):
        ways = _rank_sums(tuple(ranks), len(a))
        return min(1.0, 2 * min(sum(ways[: observed + 1]), sum(ways[observed:])) / sum(ways))
    correction = sum(count**3 - count for _, count in ties) / (total * (total - 1))
    deviation = math.sqrt(len(a) * len(b) * (total + 1 - correction) / 12)
    distance = abs(observed - len(a) * (total + 1)) / 2
    return 2 * NormalDist().cdf(-max(distance - 0.5, 0) / deviation)


@lru_cache(maxsize=32)
def _rank_sums(ranks: tuple[int, ...], count: int) -> list[int]:
    """For each sum, in how many ways ``count`` of the ranks add up to it."""
    # Each polynomial is packed into one integer, so that a shift multiplies it.
    width = len(ranks) // 8 + 1
    chosen = [1] + [0] * count
    for rank in ranks:
        for size in range(count, 0, -1):
            chosen[size] += chosen[size - 1] << (8 * width * rank)
    packed = chosen[count].to_bytes(width * (sum(ranks) + 1), "little")
    return [
        int.from_bytes(packed[at : at + width], "little") for at in range(0, len(packed), width)
    ]


def is_within_noise(a: Quantity, b: Quantity, *, by_rank: bool = False) -> bool | None:
    """Whether the test that fits these two finds no difference, or None if no test fits."""
    if by_rank:
        has_runs = a.samples and b.samples and max(len(a.samples), len(b.samples)) > 1
        is_central = "percentile" not in (a.statistic, b.statistic)  # It says nothing of tails.
        p_value = mann_whitney_p_value(a.samples, b.samples) if has_runs and is_central else None
    elif (p_value := welch_p_value(a, b)) is None:
        p_value = z_p_value(a, b)
    return None if p_value is None else p_value >= SIGNIFICANCE


def margin_of(quantity: Quantity) -> float:
    """Two standard errors of the mean of its runs, or without runs its spread."""
    mean = mean_of(quantity.samples, quantity.unit) if quantity.samples else quantity
    variance = _variance_of_mean(mean)
    return (quantity.spread or 0) if variance is None else 2 * math.sqrt(variance)


def _t_tails(t: float, freedom: float) -> float:
    return _incomplete_beta(freedom / (freedom + t * t), freedom / 2, 0.5)


@lru_cache(maxsize=256)
def _t_critical(freedom: float, tails: float = SIGNIFICANCE) -> float:
    """The t beyond which the two tails hold this much, by bisection."""
    low, high = 1.9, 0.65 / tails  # Above that of one degree of freedom.
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if _t_tails(middle, freedom) > tails else (low, middle)
    return low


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
