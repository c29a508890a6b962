"""Tests of whether a simple curve misses the truth."""

import numpy as np

from reportgen.stats.arrays import Vector
from reportgen.stats.covariance import Covariance
from reportgen.stats.estimates import Estimates
from reportgen.stats.local.fit import LocalFit
from reportgen.stats.smoothers.adaptive import AdaptiveLoess
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.polynomial import GlobalPolynomial

TEST_SPANS = (0.3, 0.08)
FEWEST_IN_TEST = 20


def from_line(fit: LocalFit, at: Vector, resamples: int, rng: np.random.Generator) -> Estimates | None:
    """How far curves at fixed spans lie from a straight line. A span chosen by the data finds chance bends."""
    if fit.flexible is None:
        return None
    axis = fit.sample.axis
    spans = [1, *(span for span in TEST_SPANS if span * len(axis) >= FEWEST_IN_TEST)]
    return _apart(fit, [AdaptiveLoess(axis, span) for span in spans], GlobalPolynomial(fit.sample), at, resamples, rng)


def from_flexible(fit: LocalFit, at: Vector, resamples: int, rng: np.random.Generator) -> Estimates | None:
    """How far the flexible curve lies from this one. None when this one is at least as flexible."""
    if fit.flexible is None or fit.flexible_residuals.df_resid >= fit.df_resid:
        return None
    return _apart(fit, [fit.flexible], fit.smoother, at, resamples, rng)


def _apart(
    fit: LocalFit, curves: list[Smoother], simple: Smoother, at: Vector, resamples: int, rng: np.random.Generator
) -> Estimates:
    bins, noise, support = fit.sample.fine, fit.flexible_noise, fit.flexible_noise.support
    base, *others = (each.values(at).dense(each.size) @ each.operator(bins) for each in (simple, *curves))
    maps = np.vstack([each - base for each in others])
    root, pulls = noise.root(maps), bins.at_rows(maps, support.rows) * fit.sample.weights[support.rows]
    se, draws = np.linalg.norm(root, axis=0) + fit.rounding, Covariance(root).simulate(resamples, rng)
    found = Estimates(maps @ bins.total, se, support.df(pulls), support.effective_rows(pulls), draws)
    return found if fit.point_mass is None else found.with_se(fit.point_mass.least_errors(se, pulls, support.count))
