"""The noise in each bin's total of y, from which the error of any linear summary of a curve follows.

A `map` has one row for each summary and one column for each bin.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.curves.tuning import Folds
from reportgen.stats.dependence import long_run
from reportgen.stats.scatter import Bins, Scatter
from reportgen.stats.smoothers.base import Smoother, along

MOST_UNITS = 2000  # Further clusters are pooled, which costs no validity and almost no precision.
_MOST_SKEW = 5
_FEWEST_DISCOUNTED = 4


@dataclass(frozen=True)
class Residuals:
    """What a smoother leaves of each row, and the row's leverage."""

    values: Vector
    leverage: Vector

    @classmethod
    def of(cls, smoother: Smoother, scatter: Scatter, bins: Bins) -> "Residuals":
        """Leverage is that of the row's bin."""
        operator = smoother.operator(bins)
        leverage = bins.per_row(smoother.values(bins.x).diagonal(operator)) * scatter.weights
        return cls(scatter.y - along(smoother.values, operator @ bins.total, scatter.x), leverage)

    @property
    def spare(self) -> float:
        """Rows less the fit's degrees of freedom."""
        return max(round(len(self.values) - float(self.leverage.sum()), 6), 1)

    @property
    def held_out(self) -> Vector:
        """Each row's error had it been left out, as in HC3. A row that fixes its own fit gets a typical error."""
        room = 1 - self.leverage
        alone = room < 1e-6
        errors = self.values / np.where(alone, 1, room)
        if alone.any() and not alone.all():
            errors[alone] = np.sqrt(np.mean(errors[~alone] ** 2))
        return errors


class Noise(ABC):
    """The noise of a scatter, as its bins hold it."""

    @abstractmethod
    def root(self, maps: Matrix) -> Matrix:
        """Independent contributions (rows) to each summary (columns), whose squares add up to its variance."""

    @abstractmethod
    def freedom(self, maps: Matrix) -> Vector:
        """Satterthwaite's degrees of freedom: about how many units carry each summary."""


@dataclass(frozen=True)
class EqualFreedom(Noise):
    """Independent rows, with the textbook's degrees of freedom for every summary."""

    variance: Vector
    spare: float

    def root(self, maps: Matrix) -> Matrix:
        return (maps * np.sqrt(self.variance)).T

    def freedom(self, maps: Matrix) -> Vector:
        return np.full(len(maps), self.spare)


@dataclass(frozen=True)
class RowNoise(EqualFreedom):
    """Rows that each tell their own variance. It takes `cost` of them to tell as much as one normal row."""

    squares: Vector
    fourths: Vector
    cost: float

    def freedom(self, maps: Matrix) -> Vector:
        squared = _relative(maps) ** 2
        rows = _satterthwaite(squared @ self.squares, squared**2 @ self.fourths, math.inf)
        return np.minimum(_discounted(rows, self.cost), self.spare)


@dataclass(frozen=True)
class ClusterNoise(Noise):
    """Clusters, or blocks of time. Each one's errors are against a fit that left it out, as in CR3."""

    scores: Matrix
    weight: Matrix
    correlation: float  # Between two rows of one cluster.
    cost: float

    def root(self, maps: Matrix) -> Matrix:
        return self.scores @ maps.T

    def freedom(self, maps: Matrix) -> Vector:
        maps = _relative(maps)
        shares = (1 - self.correlation) * (maps**2 @ self.weight.T) + self.correlation * (maps @ self.weight.T) ** 2
        clusters = _satterthwaite(shares.sum(axis=1), np.vecdot(shares, shares), len(self.weight))
        return _discounted(np.maximum(clusters - 1, 1), self.cost)


def noise_of(smoother: Smoother, scatter: Scatter, bins: Bins, residuals: Residuals) -> Noise:
    """From the smoother whose errors stand for the noise, with no assumption that it is alike from row to row."""
    dependence = scatter.dependence
    if dependence.units is not None and not dependence.in_time_order:
        return _cluster_noise(smoother, scatter, bins, residuals.values, dependence.units)
    squares, errors = scatter.weights**2, residuals.held_out
    variance, cost, spare = bins.sums(squares * errors**2), _skew_cost(errors), residuals.spare
    if dependence.units is not None and dependence.moments is not None:
        # A window along time holds too few blocks to measure their variance. Its weights change slowly, so its error
        # is that of independent rows times one factor, which the whole series measures.
        sums = np.bincount(dependence.moments, residuals.values * scatter.weights).astype(float)
        series = long_run(sums, len(scatter) - spare)
        variance = variance * (series.variance * len(sums) / (variance.sum() or 1))
        cost, spare = cost * series.cost, series.freedom
    return RowNoise(variance, spare, bins.sums(squares), bins.sums(squares**2), cost)


def _cluster_noise(smoother: Smoother, scatter: Scatter, bins: Bins, residuals: Vector, units: Index) -> ClusterNoise:
    folds = Folds.of(scatter, bins, units % MOST_UNITS)
    scores = folds.total - folds.weight * folds.predictions(smoother)
    sums, sizes = np.bincount(units, residuals), np.bincount(units)
    squares, pairs = float(residuals @ residuals), float(sizes @ (sizes - 1.0))
    correlation = (sums @ sums - squares) / pairs / (squares / len(units)) if pairs and squares else 0.0
    # Pooled clusters are correlated only within their members.
    pooled = min(1, MOST_UNITS / len(sizes))
    return ClusterNoise(
        scores, folds.weight, float(np.clip(correlation, 0, 1)) * pooled, _skew_cost(scores.sum(axis=1))
    )


def _skew_cost(errors: Vector) -> float:
    """With skewed noise, a sample that errs low also understates its error. A t with fewer degrees allows for it."""
    squares = errors * errors
    variance = float(squares.mean())
    skew = float(squares @ errors) / len(errors) / variance**1.5 if variance > 1e-200 else 0.0
    return 1 + float(np.clip(skew**2 - 6 / len(errors), 0, _MOST_SKEW))


def _discounted(freedom: Vector, cost: float) -> Vector:
    """Below a few degrees of freedom, Student's tails already outweigh any skew."""
    return np.maximum(freedom / cost, np.minimum(freedom, _FEWEST_DISCOUNTED))


def _relative(maps: Matrix) -> Matrix:
    """Scaled so that fourth powers neither overflow nor vanish."""
    return np.asarray(maps / np.maximum(np.abs(maps).max(axis=1, keepdims=True), 1e-300))


def _satterthwaite(total: Vector, squares: Vector, most: float) -> Vector:
    return np.clip(np.divide(total**2, squares, out=np.full_like(total, most), where=squares > 0), 1, most)
