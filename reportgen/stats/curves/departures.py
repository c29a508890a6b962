"""Tests of whether a simple curve misses the truth."""

import numpy as np

from reportgen.stats.arrays import Vector
from reportgen.stats.curves.bands import Summaries
from reportgen.stats.curves.fit import Fit
from reportgen.stats.curves.spread import Spread
from reportgen.stats.smoothers.adaptive import AdaptiveLoess
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.polynomial import Polynomial

_TEST_SPANS = (0.3, 0.08)
_FEWEST_IN_TEST = 20


def bend(fit: Fit, at: Vector, resamples: int, rng: np.random.Generator) -> Summaries | None:
    """How far curves at fixed spans lie from a straight line. A span chosen by the data finds chance bends."""
    if fit.flexible is None:
        return None
    axis = fit.scatter.axis
    spans = [1, *(span for span in _TEST_SPANS if span * len(axis) >= _FEWEST_IN_TEST)]
    return _apart(fit, [AdaptiveLoess(axis, span) for span in spans], Polynomial(fit.scatter), at, resamples, rng)


def missed(fit: Fit, at: Vector, resamples: int, rng: np.random.Generator) -> Summaries | None:
    """How far the flexible curve lies from this one. None when this one is at least as flexible."""
    if fit.flexible is None or fit.flexible_residuals.spare >= fit.spare:
        return None
    return _apart(fit, [fit.flexible], fit.smoother, at, resamples, rng)


def _apart(
    fit: Fit, curves: list[Smoother], simple: Smoother, at: Vector, resamples: int, rng: np.random.Generator
) -> Summaries:
    bins, noise = fit.scatter.fine, fit.flexible_noise
    base, *others = (each.values(at).dense(each.size) @ each.operator(bins) for each in (simple, *curves))
    maps = np.vstack([each - base for each in others])
    root = noise.root(maps)
    if fit.atom is not None:
        root = np.vstack([root, (maps * fit.unseen(bins, curves[-1])).T])
    draws = Spread.normal(root, resamples, rng).draws
    return Summaries(maps @ bins.total, np.linalg.norm(root, axis=0), noise.freedom(maps), draws)
