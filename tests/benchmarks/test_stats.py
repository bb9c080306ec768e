import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as scipy_stats

from benchpost.benchmarks import stats
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.present.legend import words_for
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.units import NUMBER
from tests.benchmarks.tables import make, problem, quote, rows, shown

spreads, counts = st.floats(1e-3, 1e3), st.integers(2, 30) | st.integers(2, 100_000)


@given(st.floats(-8, 8), spreads, spreads, counts, counts)
def test_welch_agrees_with_scipy(t, spread_a, spread_b, runs_a, runs_b):
    mean = t * (spread_a**2 / runs_a + spread_b**2 / runs_b) ** 0.5
    a, b = Quantity(mean, NUMBER, spread_a, runs_a), Quantity(0, NUMBER, spread_b, runs_b)
    expected = scipy_stats.ttest_ind_from_stats(
        mean, spread_a, runs_a, 0, spread_b, runs_b, equal_var=False
    )
    assert stats.welch_p_value(a, b) == pytest.approx(expected.pvalue, rel=1e-5)


def test_noise_from_raw_runs_agrees_with_scipy():
    rng, verdicts = random.Random(1), set()
    for _ in range(200):
        a, b = ([rng.gauss(mean, 1) for _ in range(rng.randint(2, 9))] for mean in (10, 11.5))
        summary = stats.mean_of(a, NUMBER)
        assert summary.spread == pytest.approx(scipy_stats.tstd(a))
        verdict = stats.is_within_noise(summary, stats.mean_of(b, NUMBER))
        assert verdict == (scipy_stats.ttest_ind(a, b, equal_var=False).pvalue >= 0.05)
        verdicts.add(verdict)
    assert verdicts == {True, False}


def test_the_spread_of_a_ratio_agrees_with_simulation():
    rng = random.Random(2)
    ratios = [rng.gauss(200, 6) / rng.gauss(80, 3) for _ in range(20_000)]
    spread = stats.ratio_spread(Quantity(200, NUMBER, 6), Quantity(80, NUMBER, 3))
    assert spread == pytest.approx(scipy_stats.tstd(ratios), rel=0.03)


def test_no_verdict_without_repeated_runs():
    once, typed = stats.mean_of([1], NUMBER), Quantity(1, NUMBER, 0.5)
    assert once.spread is None
    assert stats.welch_p_value(once, stats.mean_of([1, 2], NUMBER)) is None
    assert stats.welch_p_value(typed, typed) is None


def test_runs_without_scatter_are_noise_only_when_equal():
    ones, twos = stats.mean_of([1, 1], NUMBER), stats.mean_of([2, 2], NUMBER)
    assert stats.is_within_noise(ones, ones)
    assert not stats.is_within_noise(ones, twos)


def skewed(rng, count, shift=0.0):
    return [rng.lognormvariate(shift, 1) for _ in range(count)]


@pytest.mark.parametrize("sizes", [(1, 5), (3, 3), (4, 9), (20, 20), (50, 12), (51, 8), (200, 300)])
def test_mann_whitney_agrees_with_scipy(sizes):
    rng = random.Random(3)
    for shift in (0, 0.5, 2):
        a, b = skewed(rng, sizes[0]), skewed(rng, sizes[1], shift)
        method = "exact" if max(sizes) <= 50 else "asymptotic"
        expected = scipy_stats.mannwhitneyu(a, b, method=method).pvalue
        assert stats.mann_whitney_p_value(a, b) == pytest.approx(expected, rel=1e-6, abs=1e-12)


@pytest.mark.parametrize("sizes", [(4, 4), (3, 6), (5, 4), (26, 30)])
def test_mann_whitney_with_ties_agrees_with_scipy(sizes):
    rng = random.Random(4)
    method = scipy_stats.PermutationMethod() if max(sizes) <= 25 else "asymptotic"
    for _ in range(3):
        a, b = ([rng.randint(at, at + 3) for _ in range(size)] for at, size in enumerate(sizes))
        expected = scipy_stats.mannwhitneyu(a, b, method=method).pvalue
        assert stats.mann_whitney_p_value(a, b) == pytest.approx(expected)


@pytest.mark.parametrize("count", [2, 3, 10, 5000])
def test_percentiles_and_intervals_agree_with_numpy_and_scipy(count):
    rng = random.Random(5)
    a, b = skewed(rng, count), skewed(rng, count + 2)
    for percent in (0, 50, 99, 99.9, 100):
        found = stats.percentile_of(a, percent, NUMBER).value
        assert found == pytest.approx(np.percentile(a, percent))
    one, other = (stats.with_interval(stats.mean_of(runs, NUMBER)) for runs in (a, b))
    assert one.value + one.spread == pytest.approx(
        scipy_stats.ttest_1samp(a, 0).confidence_interval().high
    )
    welch = scipy_stats.ttest_ind(a, b, equal_var=False)
    reach = one.value - other.value + stats.difference_spread(one, other)
    assert reach == pytest.approx(welch.confidence_interval().high)
    assert stats.welch_p_value(one, other) == pytest.approx(welch.pvalue)


def test_the_interval_of_a_median_is_the_narrowest_with_95_per_cent():
    assert stats.median_interval(range(5)) is None
    for count in (*range(6, 40), 1001):
        low, high = stats.median_interval(range(count))
        below = scipy_stats.binom.cdf([low, low + 1, high - 1, high], count, 0.5)
        assert below[3] - below[0] >= 0.95 > max(below[3] - below[1], below[2] - below[0])


# Timings in ns from benchstat's test data (golang/perf, old.txt and new.txt), by the Go authors.
BENCHSTAT = {
    "json|old": "1726 1723 1707 1707 1713 1729 1736 1707 1705 1774",
    "json|new": "1423 1416 1411 1413 1412 1426 1422 1424 1447 1425",
    "gob|old": "3069 3075 3069 3067 3207 3064 3064 3058 3059 3062",
    "gob|new": "3075 3065 3059 3065 3060 3081 3186 3135 3087 3062",
}
RUNS = rows(
    "B|V|T (ns)", *(f"{key}|{run}" for key, runs in BENCHSTAT.items() for run in runs.split())
)


def test_medians_are_compared_as_benchstat_compares_them():
    table = make(RUNS, runs="median of T", spread="ci95", baseline="old", compare="change")
    medians = [cell.quantity for cell in table.results[0].cells]
    assert [f"{q.value:g} ± {q.spread / q.value:.0%}" for q in medians] == [
        *("1718 ± 1%", "1422.5 ± 1%", "3065.5 ± 0%", "3070 ± 2%")
    ]
    assert quote(table, "[json, new][Change][2]") == "−17.20%"
    assert quote(table, "[gob, new][Change][words]") == "not measurably different"
    assert round(stats.mann_whitney_p_value(medians[2].samples, medians[3].samples), 3) == 0.446
    assert "Mann–Whitney" in legend.notes(table, words_for("en"))[-1]


def test_percentiles_are_compared_with_their_like():
    options = {"runs": "T", "pivot": "T by V", "percentiles": "50, 90", "baseline": "old"}
    table = make(RUNS, compare="difference of new P90", **options)
    assert shown(table)["T P90/old"] == ["1740 ns", "3088 ns"]
    assert quote(table, "[json][Difference][1]") == "−311.7 ns"


@pytest.mark.parametrize(
    "options",
    [{"percentiles": "99"}, {"spread": "ci95"}, {"test": "mann-whitney"}, {"test": "welch"}],
)
def test_statistics_without_runs_are_refused(options):
    assert "runs" in problem(make, rows("N|T", "a|4 ± 1"), **options).message
