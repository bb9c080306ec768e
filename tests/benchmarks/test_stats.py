import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as scipy_stats

from benchpost.benchmarks import stats
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.units import NUMBER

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
