"""A curve's gradients, and their mean, median, SD and IQR."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.curves.spread import Spread
from reportgen.stats.scatter import Bins, Scatter
from reportgen.stats.smoothers.base import Smoother, along, parts
from reportgen.stats.smoothers.reading import Reading

STRATA = 300
MEAN_BINS = 50_000
QUARTILES = np.array([0.25, 0.5, 0.75])


@dataclass(frozen=True)
class Gradients:
    """Local slopes or, with `step`, central differences; at each row, or across each gap between distinct x."""

    smoother: Smoother
    scatter: Scatter
    step: float | None = None
    gaps: bool = False

    def at(self, x: Vector) -> Reading:
        """The gradient at these x. A difference stops at the end of the data."""
        if self.step is None:
            return self.smoother.slopes(x)
        low, high = self.scatter.x[[0, -1]]
        return self.smoother.difference(np.maximum(x - self.step / 2, low), np.minimum(x + self.step / 2, high))

    def across(self, starts: Vector, ends: Vector) -> Reading:
        """The gradient over gaps. The narrowest are widened, since rounding would swamp their rise."""
        pad = np.maximum(1e-7 * (self.scatter.x[-1] - self.scatter.x[0]) - (ends - starts), 0) / 2
        return self.smoother.difference(starts - pad, ends + pad)

    def each(self, coefficients: Vector) -> tuple[Vector, Vector]:
        """Every gradient that is summarised, and its weight."""
        if not self.gaps:
            return along(self.at, coefficients, self.scatter.x), self.scatter.weights
        starts, ends = self.scatter.axis.distinct[:-1], self.scatter.axis.distinct[1:]
        found = [self.across(starts[part], ends[part]).of(coefficients) for part in parts(len(starts))]
        return np.concatenate(found), np.ones(len(starts))

    @cached_property
    def strata(self) -> Bins:
        """Narrow ranges of x, whose gradients stand for those of their rows in the replicates."""
        return self.scatter.binned(self.scatter.axis.bin_starts(STRATA, self.smoother.breaks))

    @cached_property
    def _standing_in(self) -> tuple[Matrix, Vector]:
        """The map from coefficients to each stratum's gradient, and the strata's weights."""
        if not self.gaps:
            return self.at(self.strata.x).dense(self.smoother.size), self.strata.weight
        distinct = self.scatter.axis.distinct
        places = np.unique(np.append(distinct.searchsorted(self.scatter.x[self.strata.starts]), len(distinct) - 1))
        reading = self.across(distinct[places[:-1]], distinct[places[1:]])
        return reading.dense(self.smoother.size), np.diff(places).astype(float)

    @cached_property
    def mean_map(self) -> Vector:
        """The map from coefficients to the mean gradient."""
        if self.gaps:
            maps, weights = self._standing_in
            return np.asarray(weights @ maps / weights.sum())
        # Strata are too coarse for this: over many knots, the wiggles in the slope would not cancel.
        bins = self.scatter.binned(self.scatter.axis.bin_starts(MEAN_BINS, self.smoother.breaks))
        return self.at(bins.x).average(bins.weight, self.smoother.size)

    def variation(self, coefficients: Vector, spread: Spread) -> tuple[Vector, Vector]:
        """The standard error and the bias of the mean, median, SD and IQR, from the replicates."""
        maps, weights = self._standing_in
        curves = np.vstack([coefficients, coefficients + spread.replicates]) @ maps.T
        shares = np.broadcast_to(weights, curves.shape)
        if spread.shares is not None and not self.gaps:
            shares = np.vstack([weights, spread.shares])
        found = _summaries(curves, shares, smooth=len(self.scatter.axis.starts) > STRATA)
        moves = found[1:] - found[0]
        variances = moves.var(axis=0, ddof=1)
        # The part of the mean's variance that is linear in the curve is known without simulation error.
        simulated = np.var(spread.replicates @ (weights @ maps / weights.sum()), ddof=1)
        known = np.sum((spread.root @ self.mean_map) ** 2) / spread.scale**2
        variances[0] = max(variances[0] - simulated + known, 0)
        return np.sqrt(variances) * spread.scale, moves.mean(axis=0)


def summarise(gradients: Vector, weights: Vector) -> Vector:
    """The mean, median, SD (over n - 1) and IQR, as R gives them when the weights are equal."""
    mean = float(np.average(gradients, weights=weights))
    variance = np.average((gradients - mean) ** 2, weights=weights) * len(gradients) / max(len(gradients) - 1, 1)
    if (weights == 1).all():
        low, median, high = np.quantile(gradients, QUARTILES)
    else:
        low, median, high = np.quantile(gradients, QUARTILES, weights=weights, method="inverted_cdf")
    return np.array([mean, median, np.sqrt(variance), high - low])


def _summaries(curves: Matrix, shares: Matrix, *, smooth: bool) -> Matrix:
    """The same for many weighted curves. `smooth` interpolates quantiles, for strata that each hold many values."""
    shares = shares / shares.sum(axis=1, keepdims=True)
    mean = np.vecdot(curves, shares)
    sd = np.sqrt(np.vecdot((curves - mean[:, None]) ** 2, shares))
    order = np.argsort(curves, axis=1)
    curves, shares = np.take_along_axis(curves, order, 1), np.take_along_axis(shares, order, 1)
    reached = np.cumsum(shares, axis=1) - shares * (smooth / 2)
    above = np.minimum([np.count_nonzero(reached < quartile, axis=1) for quartile in QUARTILES], curves.shape[1] - 1)
    below, rows = np.maximum(above - smooth, 0), np.arange(len(curves))
    gap = reached[rows, above] - reached[rows, below]
    share = np.divide(QUARTILES[:, None] - reached[rows, below], gap, out=np.ones_like(gap), where=gap > 0)
    low, median, high = curves[rows, below] + np.minimum(share, 1) * (curves[rows, above] - curves[rows, below])
    return np.column_stack([mean, median, sd, high - low])
