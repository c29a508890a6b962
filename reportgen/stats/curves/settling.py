"""The fit itself: a smoother, with other columns held equal and outliers given less weight when asked."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.curves.atoms import Atom
from reportgen.stats.deletions import Deletions
from reportgen.stats.least_squares import least_squares
from reportgen.stats.scatter import Scatter
from reportgen.stats.smoothers.base import Smoother, along, parts

ROBUST_FITS = 4
# A control of which x leaves less than this share unexplained cannot be told from the curve.
_EXPLAINED_BY_X = 1e-3


@dataclass(frozen=True)
class Adjustment:
    """The controls' part of y, in a partially linear model (Speckman 1988)."""

    offset: Vector  # For each row. It averages zero, so the curve is for the sample's mix of controls.
    root: Matrix  # Independent ways in which error in the controls' coefficients moves the curve's.
    dropped: Index


@dataclass(frozen=True)
class Settled:
    """A fitted curve. `working` is the scatter on which a plain, linear fit errs as this one does."""

    coefficients: Vector
    working: Scatter
    adjustment: Adjustment | None
    stopped_early: bool  # Robust fitting found nothing by which to measure an outlier.


def settle(smoother: Smoother, scatter: Scatter, controls: Matrix | None = None, *, robust: bool = False) -> Settled:
    """Robust fitting follows Cleveland (1979): bisquare weights at six median absolute residuals."""
    adjustment, adjusted, coefficients = _fit(smoother, scatter, controls)
    if not robust:
        return Settled(coefficients, adjusted, adjustment, stopped_early=False)
    if Atom.of(scatter.y) is not None:
        # Reweighting would call every other value an outlier, and end on a constant.
        return Settled(coefficients, adjusted, adjustment, stopped_early=True)
    working, spread = adjusted, float(scatter.y.std())
    for _ in range(ROBUST_FITS - 1):
        fitted = along(smoother.values, coefficients, scatter.x)
        residuals = adjusted.y - fitted
        limit = 6 * float(np.median(np.abs(residuals)))
        if limit <= 1e-9 * spread:
            return Settled(coefficients, working, adjustment, stopped_early=True)
        trust = np.maximum(1 - (residuals / limit) ** 2, 0) ** 2
        # A trace of weight keeps a window solvable when all its rows are outliers.
        weights = scatter.weights * np.maximum(trust, 1e-14)
        adjustment, adjusted, coefficients = _fit(smoother, replace(scatter, weights=weights), controls)
        working = scatter.with_y(_pseudo_values(along(smoother.values, coefficients, scatter.x), adjusted.y, limit))
    return Settled(coefficients, working, adjustment, stopped_early=False)


def _pseudo_values(fitted: Vector, y: Vector, limit: float) -> Vector:
    """Each row's first-order pull on an M-estimate: its score over the mean slope of the score."""
    squared = np.minimum(((y - fitted) / limit) ** 2, 1)
    slope = max(float(np.mean((1 - squared) * (1 - 5 * squared))), 0.1)
    return np.asarray(fitted + (y - fitted) * (1 - squared) ** 2 / slope)


def _fit(smoother: Smoother, scatter: Scatter, controls: Matrix | None) -> tuple[Adjustment | None, Scatter, Vector]:
    if controls is None:
        return None, scatter, smoother.fit(scatter)
    adjustment = _partial_out(smoother, scatter, controls)
    adjusted = scatter.with_y(scatter.y - adjustment.offset)
    return adjustment, adjusted, smoother.fit(adjusted)


def _partial_out(smoother: Smoother, scatter: Scatter, controls: Matrix) -> Adjustment:
    """Regress what x leaves of y on what it leaves of the controls. `controls` are centred, one to a row."""
    bins, weights = smoother.bins(scatter), scatter.weights
    operator = smoother.operator(bins)
    curves = np.array([operator @ bins.sums(weights * column) for column in (scatter.y, *controls)])
    rest = np.vstack([scatter.y, controls])
    for rows in parts(len(scatter)):
        reading = smoother.values(scatter.x[rows])
        for column, curve in zip(rest, curves, strict=True):
            column[rows] -= reading.of(curve)
    rest[1:][np.vecdot(rest[1:], rest[1:]) <= _EXPLAINED_BY_X**2 * np.vecdot(controls, controls)] = 0
    if not rest[1:].any():
        return Adjustment(np.zeros(len(scatter)), np.empty((0, smoother.size)), np.arange(len(controls)))
    fit = least_squares(rest[1:].T, rest[0], weights if scatter.weighted else None, overwrite=True)
    shifts = Deletions(fit, scatter.dependence).shifts(np.eye(fit.rank))
    variances, directions = np.linalg.eigh(shifts @ shifts.T)
    root = (fit.solver @ directions * np.sqrt(np.maximum(variances, 0))).T @ curves[1:]
    return Adjustment(fit.coefficients @ controls, root, np.delete(np.arange(len(controls)), fit.kept))
