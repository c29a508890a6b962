"""The fit itself: a smoother, with other columns held equal and outliers given less weight when asked."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.covariance import square_root
from reportgen.stats.least_squares import least_squares
from reportgen.stats.leave_one_out import LeaveOneOut
from reportgen.stats.rare_events import PointMass
from reportgen.stats.smoothers.base import Smoother, along, parts
from reportgen.stats.sorted_sample import SortedSample

ROBUST_FITS = 4  # As in R's `loess.control`.
# A control of which x leaves less than this share unexplained cannot be told from the curve.
_EXPLAINED_BY_X = 1e-3


@dataclass(frozen=True)
class Adjustment:
    """The controls' part of y, in a partially linear model (Speckman 1988)."""

    offset: Vector  # For each row. It averages zero, so the curve is for the sample's mix of controls.
    root: Matrix  # Independent ways in which error in the controls' coefficients moves the curve's.
    dropped: Index


@dataclass(frozen=True)
class PartialLinear:
    """A fitted curve. `working` is the sample on which a plain, linear fit errs as this one does."""

    coefficients: Vector
    working: SortedSample
    adjustment: Adjustment | None
    stopped_early: bool  # Robust fitting found nothing by which to measure an outlier.


def fit_partial_linear(
    smoother: Smoother, sample: SortedSample, controls: Matrix | None = None, *, robust: bool = False
) -> PartialLinear:
    """Robust fitting follows Cleveland (1979): bisquare weights at six median absolute residuals."""
    adjustment, adjusted, coefficients = _fit(smoother, sample, controls)
    if not robust:
        return PartialLinear(coefficients, adjusted, adjustment, stopped_early=False)
    if PointMass.of(sample.y) is not None:
        # Reweighting would call every other value an outlier, and end on a constant.
        return PartialLinear(coefficients, adjusted, adjustment, stopped_early=True)
    working, spread = adjusted, float(sample.y.std())
    for _ in range(ROBUST_FITS - 1):
        fitted = along(smoother.values, coefficients, sample.x)
        residuals = adjusted.y - fitted
        limit = 6 * float(np.median(np.abs(residuals)))
        if limit <= 1e-9 * spread:
            return PartialLinear(coefficients, working, adjustment, stopped_early=True)
        trust = np.maximum(1 - (residuals / limit) ** 2, 0) ** 2
        # A trace of weight keeps a window solvable when all its rows are outliers.
        weights = sample.weights * np.maximum(trust, 1e-14)
        adjustment, adjusted, coefficients = _fit(smoother, replace(sample, weights=weights), controls)
        working = sample.with_y(_pseudo_values(along(smoother.values, coefficients, sample.x), adjusted.y, limit))
    return PartialLinear(coefficients, working, adjustment, stopped_early=False)


def _pseudo_values(fitted: Vector, y: Vector, limit: float) -> Vector:
    """Each row's first-order pull on an M-estimate: its score over the mean slope of the score."""
    squared = np.minimum(((y - fitted) / limit) ** 2, 1)
    slope = max(float(np.mean((1 - squared) * (1 - 5 * squared))), 0.1)
    return np.asarray(fitted + (y - fitted) * (1 - squared) ** 2 / slope)


def _fit(
    smoother: Smoother, sample: SortedSample, controls: Matrix | None
) -> tuple[Adjustment | None, SortedSample, Vector]:
    if controls is None:
        return None, sample, smoother.fit(sample)
    adjustment = _partial_out(smoother, sample, controls)
    adjusted = sample.with_y(sample.y - adjustment.offset)
    return adjustment, adjusted, smoother.fit(adjusted)


def _partial_out(smoother: Smoother, sample: SortedSample, controls: Matrix) -> Adjustment:
    """Regress what x leaves of y on what it leaves of the controls. `controls` are centred, one to a row."""
    bins, weights = smoother.bins(sample), sample.weights
    operator = smoother.operator(bins)
    curves = np.array([operator @ bins.sums(weights * column) for column in (sample.y, *controls)])
    rest = np.vstack([sample.y, controls])
    for rows in parts(len(sample)):
        stencil = smoother.values(sample.x[rows])
        for column, curve in zip(rest, curves, strict=True):
            column[rows] -= stencil.of(curve)
    rest[1:][np.vecdot(rest[1:], rest[1:]) <= _EXPLAINED_BY_X**2 * np.vecdot(controls, controls)] = 0
    if not rest[1:].any():
        return Adjustment(np.zeros(len(sample)), np.empty((0, smoother.size)), np.arange(len(controls)))
    fit = least_squares(rest[1:].T, rest[0], weights if sample.weighted else None, overwrite=True)
    shifts = LeaveOneOut(fit, sample.dependence).shifts(np.eye(fit.rank))
    root = square_root(shifts @ shifts.T) @ fit.solver.T @ curves[1:]
    return Adjustment(fit.coefficients @ controls, root, np.delete(np.arange(len(controls)), fit.kept))
