import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from numerics import bounds

SAMPLES = np.cos(np.arange(50.0) ** 2)
levels = st.sampled_from([0.05, 1e-6, 1e-14])


@given(st.integers(1, 60), st.floats(0.001, 0.999), levels)
def test_binomial_interval_misses_no_more_than_it_may(trials, chance, level):
    misses = [k for k in range(trials + 1) if chance not in bounds.binomial_interval(k, trials, level)]
    assert stats.binom.pmf(misses, trials, chance).sum() <= level


@given(levels)
def test_each_end_leaves_half_the_level_beyond_it(level):
    squares, mean = np.sum((SAMPLES - SAMPLES.mean()) ** 2), SAMPLES.mean()
    binomial, variance = bounds.binomial_interval(30, 100, level), bounds.variance_interval(SAMPLES, level)
    normal, student = bounds.normal_interval(SAMPLES, level, variance=2), bounds.student_interval(SAMPLES, level)
    tails = [
        stats.binom.sf(29, 100, binomial.low),
        stats.binom.cdf(30, 100, binomial.high),
        stats.chi2.sf(squares / variance.low, 49),
        stats.chi2.cdf(squares / variance.high, 49),
        stats.chi2.sf(np.sum(SAMPLES**2) / bounds.variance_interval(SAMPLES, level, mean=0).low, 50),
        stats.norm.sf(normal.high - mean, scale=0.2),
        stats.ttest_1samp(SAMPLES, student.low, alternative="greater").pvalue,
    ]
    np.testing.assert_allclose(tails, level / 2, rtol=1e-6)


@pytest.mark.parametrize("interval", [bounds.hoeffding_interval, bounds.bernstein_interval])
@pytest.mark.parametrize("chance", [0.02, 0.5])
def test_bounds_for_any_law_cover_a_coin(interval, chance):
    found = [interval(np.arange(400) < k, 0.01, low=0, high=1) for k in range(401)]
    assert stats.binom.pmf([k for k in range(401) if chance not in found[k]], 400, chance).sum() <= 0.01
    assert found[200].high < 0.65


def test_distribution_functions():
    assert bounds.kolmogorov_distance(SAMPLES, special.ndtr) == pytest.approx(stats.kstest(SAMPLES, "norm").statistic)
    assert 0.0005 < stats.kstwo.sf(bounds.dkw_radius(1000, 0.001), 1000) <= 0.001
    grid = np.linspace(0, 1, 2000)
    assert bounds.same_law(grid, grid + 0.05, 1e-6)
    assert not bounds.same_law(grid, grid + 0.15, 1e-6)


def test_budget_and_allowance():
    assert bounds.Budget(1e-6).split(4).split(5).alpha == pytest.approx(5e-8, abs=0)
    assert bounds.Interval(1, 0, 2).widened(0.5) == bounds.Interval(1, -0.5, 2.5)
    assert np.nan not in bounds.Interval(1, 0, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bounds.Budget(0), "alpha must be strictly between 0 and 1, got 0"),
        (lambda: bounds.binomial_interval(5, 4, 0.1), "trials must be an integer of at least 5, got 4"),
        (lambda: bounds.student_interval([1], 0.1), "samples must hold at least 2 values, got 1"),
        (lambda: bounds.student_interval([1, np.nan], 0.1), "samples must be finite, got nan"),
        (lambda: bounds.hoeffding_interval([2], 0.1, low=0, high=1), "samples must be between 0.0 and 1.0, got 2.0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
