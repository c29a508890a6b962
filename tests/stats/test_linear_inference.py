import numpy as np
import pytest

from reportgen.stats.dependence import Dependence
from reportgen.stats.estimates import LinearMap, holm_cutoff
from reportgen.stats.inference import infer
from reportgen.stats.least_squares import least_squares
from reportgen.stats.leave_one_out import LeaveOneOut
from reportgen.stats.linear import LinearEngine, refit_counts
from reportgen.stats.resampling import multinomial

CLUSTERS = np.repeat(np.arange(12), [1, 1, 2, 2, 3, 3, 4, 5, 8, 8, 13, 30])


def inferred(design, y, dependence, method="robust"):
    fit = least_squares(design, y)
    engine = LinearEngine(fit, dependence.with_block_for(fit.residuals))
    return infer(engine, method, 1999, np.random.default_rng(1)).estimate(LinearMap(fit.coefficients, fit.solver))


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    return (
        np.c_[np.ones(80), rng.lognormal(size=80), rng.normal(size=80)],
        rng.normal(size=80),
        rng.permutation(CLUSTERS),
    )


def test_least_squares_over_many_slabs_equals_lapack():
    rng = np.random.default_rng(0)
    design, y, weights = rng.normal(size=(40_000, 5)), rng.normal(size=40_000), rng.uniform(size=40_000)
    expected = np.linalg.lstsq(design * np.sqrt(weights)[:, None], y * np.sqrt(weights))[0]
    assert least_squares(design, y, weights).coefficients == pytest.approx(expected, rel=1e-9)


def test_cluster_errors_and_distances_equal_refitting_without_each_cluster(sample):
    design, y, clusters = sample
    fit, dependence = least_squares(design, y), Dependence(80, clusters)
    moves = (
        np.array([np.linalg.lstsq(design[clusters != g], y[clusters != g])[0] for g in range(12)]) - fit.coefficients
    )
    assert inferred(design, y, dependence).se == pytest.approx(np.sqrt(np.square(moves).sum(axis=0)), rel=1e-9)
    assert inferred(design, y, dependence, "jackknife").se == pytest.approx(np.sqrt(11) * moves.std(axis=0), rel=1e-9)
    distances = np.square(moves @ design.T).sum(axis=1) / (3 * fit.variance)
    assert LeaveOneOut(fit, dependence).distances() == pytest.approx(distances, rel=1e-9)


def test_the_mean_of_equal_clusters_has_one_degree_of_freedom_fewer_than_clusters():
    y = np.random.default_rng(0).normal(size=30)
    found = inferred(np.ones((60, 1)), np.r_[y, -y], Dependence(60, np.arange(60) % 6))
    assert found.df == pytest.approx([5])


def test_effects_of_the_clusters_themselves_have_no_error_and_slopes_within_them_do():
    rng, clusters = np.random.default_rng(0), np.arange(60) % 6
    found = inferred(np.c_[rng.normal(size=60), np.eye(6)[clusters]], rng.normal(size=60), Dependence(60, clusters))
    assert np.isnan(found.se).tolist() == [False] + [True] * 6


@pytest.mark.parametrize("clustered", [False, True])
def test_the_batched_pairs_bootstrap_equals_plain_refits(sample, clustered):
    design, y, clusters = sample
    fit, dependence = least_squares(design, y), Dependence(80, clusters if clustered else None)
    counts = multinomial(dependence.count, 20, np.random.default_rng(2))
    drawn = [np.repeat(np.arange(80), each[clusters] if clustered else each) for each in counts]
    moves = refit_counts(LeaveOneOut(fit, dependence).batches, counts)[0] @ fit.solver.T
    np.testing.assert_allclose(
        fit.coefficients + moves, [np.linalg.lstsq(design[r], y[r])[0] for r in drawn], atol=1e-9
    )


@pytest.mark.parametrize(("method", "formula"), [("wild", "robust"), ("parametric", "classical")])
def test_bootstraps_with_normal_draws_equal_their_formula(sample, method, formula):
    arguments = *sample[:2], Dependence(80)
    assert inferred(*arguments, method).se == pytest.approx(inferred(*arguments, formula).se, rel=1e-12)


@pytest.mark.parametrize(
    ("method", "limit"),
    [("wild", "robust"), ("pairs", "robust"), ("residual", "classical"), ("parametric", "classical")],
)
def test_each_bootstrap_approaches_its_formula(method, limit):
    rng = np.random.default_rng(0)
    x = rng.normal(size=2500)
    arguments = np.c_[np.ones(2500), x], x * rng.normal(size=2500), Dependence(2500)
    # An SD from 1,999 resamples is off by 1.6%.
    assert inferred(*arguments, method).se == pytest.approx(inferred(*arguments, limit).se, rel=0.05)


def test_moving_blocks_widen_the_pairs_bootstrap_of_a_series():
    y = np.convolve(np.random.default_rng(0).normal(size=2004), np.ones(5), "valid")
    found = inferred(np.ones((2000, 1)), y, Dependence(2000, time=np.arange(2000)), "pairs")
    assert found.se == pytest.approx([5 / np.sqrt(2000)], rel=0.25)


@pytest.mark.parametrize("kind", ["fanning", "clustered", "serial"])
def test_default_intervals_cover(kind):
    rng, covered = np.random.default_rng(0), []
    for _ in range(300):
        x, noise, dependence = rng.lognormal(size=100), rng.exponential(size=100) - 1, Dependence(100)
        if kind == "fanning":
            noise *= x
        elif kind == "clustered":
            x, noise = x[:12][CLUSTERS], noise[:80] + rng.normal(size=12)[CLUSTERS]
            dependence = Dependence(80, CLUSTERS)
        else:
            x, noise = np.arange(100), np.convolve(rng.normal(size=129), 0.7 ** np.arange(30), "valid")
            dependence = Dependence(100, time=np.arange(100))
        found = inferred(np.c_[np.ones(len(x)), x], noise, dependence)
        low, high = found.interval(0.95)
        covered.append((low < 0) & (high > 0))
    assert np.mean(covered, axis=0).min() >= 0.93


def test_holms_cutoff_relaxes_with_each_clear_claim():
    assert holm_cutoff(np.array([0.04, 0.001, 0.02]), 0.05) == 0.05
    assert holm_cutoff(np.array([0.04, 0.001, 0.03]), 0.05) == 0.025
    assert holm_cutoff(np.array([0.04]), 0.05, others=1) == 0.025
