"""Whether the estimates of several groups differ at all."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr

from reportgen.stats.arrays import Index, Matrix, Vector


def shared_correlation(scores: Sequence[Vector], clusters: Sequence[Index]) -> Matrix:
    """How the groups' estimates move together, from each cluster's contribution to each. Empty scores share nothing."""
    names, places = np.unique(np.concatenate(clusters), return_inverse=True)
    correlation = np.eye(len(scores))
    if len(names) == len(places):
        return correlation
    spots = np.split(places, np.cumsum([len(each) for each in clusters])[:-1])
    unit = [score / (np.linalg.norm(score) or 1) for score in scores]
    for first in range(len(scores)):
        spread = np.zeros(len(names))
        spread[spots[first]] = unit[first]
        for second in range(first):
            correlation[first, second] = correlation[second, first] = spread[spots[second]] @ unit[second]
    return correlation


def pairwise_p_values(estimates: Vector, errors: Vector, df: Vector, correlation: Matrix) -> Matrix:
    """Welch's test of each pair, with Sidak's allowance for the number of pairs. The least tests "no difference".

    A Wald test of all groups at once must invert their covariance, which few clusters cannot estimate.
    """
    count, variances = len(estimates), errors**2
    apart = np.add.outer(variances, variances)
    variance = np.maximum(apart - 2 * correlation * np.outer(errors, errors), 1e-12 * apart)
    gaps = np.abs(np.subtract.outer(estimates, estimates))
    gaps[gaps <= 1e-12 * np.abs(estimates).max()] = 0
    shares = np.divide(variances[:, None], apart, out=np.full_like(apart, 0.5), where=apart > 0) ** 2 / df[:, None]
    welch = 1 / np.maximum(shares + shares.T, 1e-12)
    # Groups on the same clusters have no more degrees of freedom together than apart.
    pair_df = np.where(correlation == 0, welch, np.minimum.outer(df, df))
    statistics = np.divide(gaps, np.sqrt(variance), out=np.where(gaps > 0, np.inf, 0), where=variance > 0)
    return sidak(2 * stdtr(pair_df, -statistics), count * (count - 1) // 2)


def sidak(p_values: Matrix, tests: int) -> Matrix:
    """The chance that the least of so many p-values is this small."""
    adjusted: Matrix = -np.expm1(tests * np.log1p(-np.minimum(p_values, 1 - 1e-16)))
    return adjusted
