import numpy as np
import pytest
from scipy.stats import chi2_contingency

from reportgen.stats.dependence import Dependence
from reportgen.stats.shares import Share, homogeneity, share


def independent(hits, rows):
    return [Share(hit / n, n, max(n - 1, 1)) for hit, n in zip(hits, rows, strict=True)]


def clustered(random, means, clusters, size):
    shares = []
    for mean in means:
        units = np.repeat(np.arange(clusters), random.integers(1, 2 * size, clusters))
        has = random.random(len(units)) < random.beta(3 * mean, 3 * (1 - mean), clusters)[units]
        shares.append(share(has, Dependence(len(units), units)))
    return shares


def test_ample_counts_give_pearsons_test():
    hits, rows = np.array([20, 45, 31]), np.array([100, 140, 210])
    expected = chi2_contingency([hits, rows - hits], correction=False).pvalue
    assert homogeneity(independent(hits, rows)) == pytest.approx(expected, rel=1e-9)


def test_nothing_to_compare_is_no_evidence():
    assert homogeneity(independent([0, 0], [5, 9])) == homogeneity(independent([3], [9])) == homogeneity([]) == 1


def test_the_level_holds_for_small_groups_and_rare_events():
    random = np.random.default_rng(1)
    rows = np.geomspace(2, 200, 20).astype(int)
    assert np.mean([homogeneity(independent(random.binomial(rows, 0.01), rows)) < 0.05 for _ in range(600)]) <= 0.06


@pytest.mark.parametrize(("groups", "clusters", "mean"), [(3, 4, 0.4), (12, 5, 0.05)])
def test_the_level_holds_with_clusters(groups, clusters, mean):
    random = np.random.default_rng(2)
    assert np.mean([homogeneity(clustered(random, [mean] * groups, clusters, 10)) < 0.05 for _ in range(600)]) <= 0.06


def test_real_differences_are_found():
    assert homogeneity(independent([0] * 20 + [4] * 10, [8] * 30)) < 1e-5
    assert homogeneity(clustered(np.random.default_rng(3), [0.2, 0.2, 0.5], 30, 10)) < 0.001
