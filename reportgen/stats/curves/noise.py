"""The noise in each bin's total of y, from which the error of any linear summary of a curve follows.

A `map` has one row for each summary and one column for each bin.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.curves.tuning import Folds
from reportgen.stats.scatter import Bins, Scatter
from reportgen.stats.smoothers.base import Smoother, along

MOST_UNITS = 2000  # Further clusters are pooled, which costs no validity and almost no precision.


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

    bins: Bins

    @abstractmethod
    def root(self, maps: Matrix) -> Matrix:
        """Independent contributions (rows) to each summary (columns), whose squares add up to its variance."""

    @abstractmethod
    def freedom(self, maps: Matrix) -> Vector:
        """Satterthwaite's degrees of freedom: about how many units carry each summary."""


@dataclass(frozen=True)
class RowNoise(Noise):
    """Independent rows. With `fixed`, every summary has the textbook's degrees of freedom."""

    bins: Bins
    variance: Vector
    squares: Vector
    fourths: Vector
    most: float
    fixed: bool

    @classmethod
    def of(cls, scatter: Scatter, bins: Bins, errors: Vector, spare: float, *, fixed: bool = False) -> "RowNoise":
        """From each row's typical error, and the rows that the fit leaves to spare."""
        squares = scatter.weights**2
        return cls(
            bins, bins.sums(squares * errors**2), bins.sums(squares), bins.sums(squares**2), max(spare, 1), fixed
        )

    def root(self, maps: Matrix) -> Matrix:
        return (maps * np.sqrt(self.variance)).T

    def freedom(self, maps: Matrix) -> Vector:
        if self.fixed:
            return np.full(len(maps), self.most)
        squared = _relative(maps) ** 2
        return _satterthwaite(squared @ self.squares, squared**2 @ self.fourths, self.most)


@dataclass(frozen=True)
class ClusterNoise(Noise):
    """Clusters, or blocks of time. Each one's errors are against a fit that left it out, as in CR3."""

    bins: Bins
    scores: Matrix
    weight: Matrix
    correlation: float  # Between two rows of one cluster.

    @classmethod
    def of(cls, smoother: Smoother, scatter: Scatter, bins: Bins, residuals: Vector) -> "ClusterNoise":
        """From the smoother whose errors stand for the noise."""
        units = scatter.dependence.units
        assert units is not None
        folds = Folds.of(scatter, bins, units % MOST_UNITS)
        scores = folds.total - folds.weight * folds.predictions(smoother)
        if np.isnan(scores).any():
            raise FitError(
                "part of the curve rests on a single cluster, so its error cannot be measured. Use a larger span or "
                "bandwidth, fewer bins, or 'method: linear'."
            )
        sums, sizes = np.bincount(units, residuals), np.bincount(units)
        squares, pairs = float(residuals @ residuals), float(sizes @ (sizes - 1.0))
        correlation = (sums @ sums - squares) / pairs / (squares / len(units)) if pairs and squares else 0.0
        # Pooled clusters are correlated only within their members.
        pooled = min(1, MOST_UNITS / len(sizes))
        return cls(bins, scores, folds.weight, float(np.clip(correlation, 0, 1)) * pooled)

    def root(self, maps: Matrix) -> Matrix:
        return self.scores @ maps.T

    def freedom(self, maps: Matrix) -> Vector:
        maps = _relative(maps)
        shares = (1 - self.correlation) * (maps**2 @ self.weight.T) + self.correlation * (maps @ self.weight.T) ** 2
        return np.maximum(_satterthwaite(shares.sum(axis=1), np.vecdot(shares, shares), len(self.weight)) - 1, 1)


def _relative(maps: Matrix) -> Matrix:
    """Scaled so that fourth powers neither overflow nor vanish."""
    return maps / np.maximum(np.abs(maps).max(axis=1, keepdims=True), 1e-300)  # type: ignore[no-any-return]


def _satterthwaite(total: Vector, squares: Vector, most: float) -> Vector:
    return np.clip(np.divide(total**2, squares, out=np.full_like(total, most), where=squares > 0), 1, most)
