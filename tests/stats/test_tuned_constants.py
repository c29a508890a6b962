"""Each test fails when the tuned constant that it names is switched off."""

import numpy as np
import pytest
from scipy.signal import lfilter

from reportgen.stats.dependence import Dependence, long_run, run_length
from reportgen.stats.estimates import LinearMap
from reportgen.stats.inference import infer
from reportgen.stats.least_squares import least_squares
from reportgen.stats.linear import LinearEngine
from reportgen.stats.local import lack_of_fit
from reportgen.stats.local.fit import LocalFit
from reportgen.stats.local.recipe import Recipe
from reportgen.stats.local.variance import local_variance
from reportgen.stats.smoothers.adaptive import AdaptiveLoess
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.sorted_sample import SortedSample


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def slope(x, y):
    fit = least_squares(np.c_[np.ones(len(x)), x], y)
    inference = infer(LinearEngine(fit, Dependence(len(x))), "robust", 0, np.random.default_rng(0))
    return inference.estimate(LinearMap(fit.coefficients, fit.solver)[[1]])


def misses(found):
    return np.mean([each.p_values()[0] < 0.05 for each in found])


def series(rng, rows, memory):
    return lfilter([1], [1, -memory], rng.normal(size=rows + 50))[50:]


def rows_of(x, y):
    return SortedSample.sort(x, y, None, Dependence(len(x)))[0]


def fitted(x, y, **choices):
    return LocalFit.of(Recipe(**choices), rows_of(x, y), np.empty(0))


def error_gain(smoother, sample, at):
    """The SD of the fit, in SDs of one row."""
    bins = sample.fine
    return np.sqrt(np.square(smoother.values(at).dense(smoother.size) @ smoother.operator(bins)) @ bins.weight)


def test_skewed_noise_in_a_small_group_costs_degrees_of_freedom(rng):
    """The skewness term of `Support.df`. Its cap, `MOST_SKEW`, keeps the intervals from growing without bound."""
    x = np.arange(300) < 25
    found = [slope(x, rng.exponential(size=300)) for _ in range(3000)]
    assert misses(found) < 0.05
    assert min(each.df[0] for each in found) > 6


def test_skewness_that_samples_understate_is_allowed_for_in_full(rng):
    """The doubling in `Support.df`. A sample of lognormal noise typically shows half of its squared skewness."""
    x, skewness = np.arange(1000) < 300, (np.e + 2) * np.sqrt(np.e - 1)
    weights = np.where(x, 1 / 300, -1 / 700)
    truth = skewness**2 * (weights**3).sum() ** 2 / (weights @ weights) ** 3
    assert np.median([1 / slope(x, rng.lognormal(size=1000)).df for _ in range(200)]) / truth > 0.9


def test_noise_that_grows_towards_both_ends_of_x_costs_degrees_of_freedom(rng):
    """The term for distance in `_noise_size`: a model that is linear in x sees none of this."""
    x = rng.normal(size=200)
    even, uneven = (np.median([slope(x, size * rng.normal(size=200)).df for _ in range(30)]) for size in (1, x**2))
    assert uneven / even < 0.33


def test_a_slope_that_few_rows_carry_keeps_a_usable_interval(rng):
    """`FEWEST_DISCOUNTED`. On 1.5 degrees of freedom an interval is twice as wide as on 3."""
    x = np.append(rng.normal(size=40), [5, 6, -6, 7])
    assert min(slope(x, np.exp(x / 2) * rng.exponential(size=44)).df[0] for _ in range(50)) >= 2.5


def test_blocks_of_a_short_series_keep_most_of_its_long_run_variance(rng):
    """The factor in `_length_for`, and lag 1 being read high."""
    blocks = np.array(
        [Dependence(200, time=np.arange(200)).with_block_for(series(rng, 200, 0.2)).block for _ in range(200)]
    )
    # Blocks of an AR(1) series lose the share 2 r / (1 - r^2) / length of the variance.
    assert np.mean(2 * 0.2 / (1 - 0.2**2) / blocks) < 0.055


def test_a_slow_component_under_white_noise_gets_long_blocks_and_white_noise_does_not(rng):
    """The later lags in `_block_length`, and the three standard errors at which they stop."""
    dependence = Dependence(4000, time=np.arange(4000))
    assert dependence.with_block_for(series(rng, 4000, 0.98) / 10 + rng.normal(size=4000)).block > 100
    assert max(dependence.with_block_for(rng.normal(size=4000)).block for _ in range(20)) < 12


def test_a_random_walk_still_leaves_blocks_to_compare(rng):
    """`FEWEST_BLOCKS`."""
    assert Dependence(200, time=np.arange(200)).with_block_for(rng.normal(size=200).cumsum()).count == 8


def test_independent_dates_are_seldom_joined_in_runs(rng):
    """The threshold in `run_length`. Needless runs only widen an interval, so one in ten is tolerable."""
    assert np.mean([run_length(rng.normal(size=100)) > 1 for _ in range(500)]) < 0.1


def test_runs_allow_for_memory_that_each_dates_own_noise_hides(rng):
    """The 0.1 in `run_length`."""
    lengths = np.array([run_length(series(rng, 2000, 0.6) + 0.7 * rng.normal(size=2000)) for _ in range(50)])
    # Three quarters of the variance has the memory, and runs lose this share of the variance of a long sum.
    assert np.mean(1.8 * 0.93 / lengths) < 0.06


def test_the_long_run_variance_about_a_flexible_trend_is_not_understated(rng):
    """The correction of the lag-1 correlation in `long_run`."""
    basis = np.linalg.qr(np.polynomial.chebyshev.chebvander(np.linspace(-1, 1, 120), 7))[0]
    found = [long_run(y - basis @ (y @ basis), 8) for y in (series(rng, 120, 0.6) for _ in range(300))]
    assert np.median([each.variance for each in found]) * (1 - 0.6) ** 2 > 0.8


def test_a_rough_trend_leaves_blocks_enough_to_measure_the_long_run_variance(rng):
    """The four blocks for each degree of freedom in `long_run`."""
    basis = np.linalg.qr(np.cos(np.outer(np.linspace(0, np.pi, 400), np.arange(30))))[0]
    samples = (np.convolve(rng.normal(size=401), [1, 1], "valid") for _ in range(50))
    assert min(long_run(y - basis @ (y @ basis), 30).df for y in samples) > 20


def test_bins_with_lines_keep_rows_to_judge_them_by(rng):
    """The eight rows to a bin in `honest_size`."""
    x = rng.random(120)
    assert fitted(x, np.sin(20 * x), method="regressogram", degree=1).smoother.count <= 15


def test_noise_that_dwindles_along_x_does_not_pass_for_skewness(rng):
    """The floor in `_noise_size`, without which residuals are divided by next to nothing."""
    x = np.linspace(0, 1, 1000)
    assert min(slope(x, np.exp(5 * x) * rng.normal(size=1000)).df[0] for _ in range(50)) > 100


def test_tuning_seldom_takes_noise_for_wiggles(rng):
    """`_PENALTY`."""
    spans = [Recipe().best_size(rows_of(rng.random(150), rng.normal(size=150))) for _ in range(100)]
    assert np.mean(np.array(spans) < 0.6) <= 0.05


def test_a_large_sample_is_never_given_one_global_quadratic(rng):
    """The shrinking of `WIDEST_SPAN`."""
    assert Recipe().best_size(rows_of(rng.random(30_000), rng.normal(size=30_000))) < 0.7


def test_a_curve_without_noise_keeps_rows_in_each_window(rng):
    """`FEWEST_IN_WINDOW` and the floor in `honest_size`: tuning would shrink the window for ever."""
    x = rng.random(60)
    fit = fitted(x, np.sin(20 * x))
    assert fit.pilot.nearest >= 12
    assert fit.smoother.span * 60 >= 7.5


def test_the_test_of_a_line_finds_fine_ripples(rng):
    """`TEST_SPANS`."""
    x, at = rng.random(1000), np.linspace(0.01, 0.99, 34)
    found = lack_of_fit.from_line(fitted(x, np.cos(24 * np.pi * x) + rng.normal(size=1000)), at, 399, rng)
    assert found.p_values(joint=True).min() < 0.001


def test_automatic_windows_follow_a_curve_into_a_long_tail(rng):
    """The cap on the radius in `AdaptiveLoess`, and `_WIDEST_CELL`."""
    x = rng.lognormal(size=4000)
    sample, at = rows_of(x, np.sin(x / 2)), np.linspace(2, 12, 50)
    smoother = AdaptiveLoess(sample.axis, 0.2)
    assert np.abs(smoother.values(at).of(smoother.fit(sample)) - np.sin(at / 2)).max() < 0.1


def test_automatic_windows_do_not_rest_on_a_rare_value_among_heavy_ties():
    """The thinning of ties in `AdaptiveLoess`."""
    x = np.repeat([0, 1, 1.05, 2, 3, 4, 5], [300, 300, 1, 300, 300, 300, 300]).astype(float)
    sample = rows_of(x, x)
    assert error_gain(AdaptiveLoess(sample.axis, 0.2), sample, np.linspace(0, 5, 51)).max() < 0.2


def test_a_window_on_a_heap_reaches_past_its_closest_neighbours(rng):
    """The tenth more rows in `Loess._radii`."""
    x = np.concatenate([np.zeros(600), [1e-4, 2e-4, 3e-4], rng.uniform(0, 1, 400)])
    sample = rows_of(x, x)
    assert error_gain(Loess(sample.axis, 0.5), sample, np.linspace(0, 1, 101)).max() < 0.5


def test_the_local_variance_is_steady_in_the_bulk_and_in_a_sparse_tail(rng):
    """The bandwidth and `_FEWEST_ROWS` in `local_variance`."""
    x = rng.lognormal(size=2000)
    fit = fitted(x, rng.normal(size=2000), method="linear", degree=1)
    assert np.abs(local_variance(fit, np.linspace(0.2, 2, 30)) - 1).max() < 0.25
    assert np.abs(local_variance(fit, np.sort(x)[-10:]) - 1).max() < 0.5
