"""A profile's gradients, and their mean, median, SD and IQR."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.estimands.profile import Profile
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.estimates import Estimates, LinearMap
from reportgen.stats.sorted_sample import Bins
from reportgen.stats.support import MOST_UNITS

SUMMARIES = ("gradient_mean", "gradient_median", "gradient_sd", "gradient_iqr")
STRATA = 300  # Each resample sorts this many gradients.
MEAN_STRATA = 4000  # Finer, since over many knots the wiggles in the slope must cancel.
SLACK = 2  # A smoothed fit's own shrinkage understates that of the truth, most of all at a steep end.
QUARTILES = np.array([0.25, 0.5, 0.75])


@dataclass(frozen=True)
class Gradients:
    """At each row or, with `gaps`, across each gap between distinct x."""

    profile: Profile
    gaps: bool = False

    @cached_property
    def each(self) -> tuple[Vector, Vector]:
        """Every gradient that is summarised, and its weight."""
        profile, rows = self.profile, self.profile.rows
        model, along, x = profile.model, profile.along, rows.axis.distinct
        if self.gaps or profile.width is not None:
            start, end = self._widened(x[:-1], x[1:]) if self.gaps else profile.around(x, profile.width or 0)
            found = (model.evaluate(along, end) - model.evaluate(along, start)) / (end - start)
        else:
            found = model.evaluate(along, x, slope=True)
        return (found, np.ones(len(found))) if self.gaps else (np.repeat(found, rows.axis.ties), rows.weights)

    @cached_property
    def mean_map(self) -> LinearMap:
        gradients, weights, _ = self._standing_in(1 if self.profile.straight else MEAN_STRATA)
        return replace(gradients.average(weights), value=np.array([np.average(self.each[0], weights=self.each[1])]))

    @cached_property
    def mean(self) -> Estimates:
        """Its error includes the sampling of x, unless x is time: another run of history has the same dates."""
        found, dependence = self.profile.model.inference.estimate(self.mean_map), self.profile.rows.dependence
        # A line under a link is the regression's model, whose average effect takes x as given.
        if not self.profile.model.may_turn(self.profile.along) or self.gaps or dependence.in_time_order:
            return found
        gradients, weights = self.each
        scores = (gradients - found.value) * weights / weights.sum()
        totals = scores if dependence.units is None else np.bincount(dependence.units, scores)
        return found.with_se(np.hypot(np.hypot(found.se, SLACK * found.slack), np.linalg.norm(totals)))

    @cached_property
    def summaries(self) -> Estimates:
        """In the order of `SUMMARIES`. All take the mean's degrees of freedom."""
        profile, mean, inference = self.profile, self.mean, self.profile.model.inference
        if profile.straight:
            return replace(mean[[0] * 4], value=mean.value * [1, 1, 0, 0], se=mean.se * [1, 1, 0, 0])
        gradients, weights, strata = self._standing_in(STRATA)
        curves = gradients.value + np.vstack([np.zeros(len(weights)), inference.draws @ gradients.jacobian.T])
        shares = np.broadcast_to(weights, curves.shape)
        if not (self.gaps or profile.rows.dependence.in_time_order):
            shares = np.vstack([weights, self._resampled_weights(strata, len(curves) - 1)])
        replicates = _summaries(curves, shares, smooth=len(profile.rows.axis.starts) > STRATA)
        moves = replicates[1:] - replicates[0]
        se, bias = np.append(mean.se, moves.std(axis=0, ddof=1)), np.append(0, moves.mean(axis=0))
        if inference.method == "jackknife":
            se[[1, 3]] = np.nan
        found = replace(mean[[0] * 4], value=np.append(mean.value, _exact_summaries(*self.each)), se=se)
        # Noise alone spreads the gradients, so each interval reaches further on the side that undoes the bias.
        low, high = found.interval(profile.context.level)
        low = np.maximum(low - np.maximum(bias, 0), [-np.inf, -np.inf, 0, 0])
        return replace(found, limits=(low, high - np.minimum(bias, 0)))

    def _standing_in(self, count: int) -> tuple[LinearMap, Vector, Bins]:
        """The gradient in each of some narrow ranges of x, which stands for those of its rows, and their weights."""
        rows, x = self.profile.rows, self.profile.rows.axis.distinct
        strata = rows.binned(rows.axis.bin_starts(count))
        if not self.gaps:
            return self.profile.slope(strata.x), strata.weight, strata
        places = np.unique(np.append(x.searchsorted(rows.x[strata.starts]), len(x) - 1))
        return self.profile.chord(*self._widened(x[places[:-1]], x[places[1:]])), np.diff(places).astype(float), strata

    def _widened(self, start: Vector, end: Vector) -> tuple[Vector, Vector]:
        """Rounding would swamp the rise across the narrowest gaps."""
        pad = np.maximum(1e-7 * np.ptp(self.profile.rows.x[[0, -1]]) - (end - start), 0) / 2
        return start - pad, end + pad

    def _resampled_weights(self, strata: Bins, resamples: int) -> Matrix:
        """The weight that other samples would put in each stratum, by the Bayesian bootstrap (Rubin 1981)."""
        rows, rng = self.profile.rows, self.profile.context.rng().spawn(1)[0]
        if (units := rows.dependence.units) is None:
            size = strata.sums(rows.weights**2) / strata.weight
            return rng.standard_gamma(strata.weight / size, (resamples, len(size))) * size
        count = min(rows.dependence.count, MOST_UNITS)
        return rng.standard_exponential((resamples, count)) @ strata.by_unit(units % count, count, rows.weights)


def _exact_summaries(gradients: Vector, weights: Vector) -> Vector:
    """The median, SD (over n - 1) and IQR, as R gives them when the weights are equal."""
    squares = np.average((gradients - np.average(gradients, weights=weights)) ** 2, weights=weights)
    if (weights == 1).all():
        low, median, high = np.quantile(gradients, QUARTILES)
    else:
        low, median, high = np.quantile(gradients, QUARTILES, weights=weights, method="inverted_cdf")
    return np.array([median, np.sqrt(squares * len(gradients) / max(len(gradients) - 1, 1)), high - low])


def _summaries(curves: Matrix, shares: Matrix, *, smooth: bool) -> Matrix:
    """The same for many weighted curves. `smooth` interpolates quantiles, for strata that each hold many values."""
    shares = shares / shares.sum(axis=1, keepdims=True)
    sd = np.sqrt(np.vecdot((curves - np.vecdot(curves, shares)[:, None]) ** 2, shares))
    order = np.argsort(curves, axis=1)
    curves, shares = np.take_along_axis(curves, order, 1), np.take_along_axis(shares, order, 1)
    reached = np.cumsum(shares, axis=1) - shares * (smooth / 2)
    above = np.minimum([np.count_nonzero(reached < quartile, axis=1) for quartile in QUARTILES], curves.shape[1] - 1)
    below, rows = np.maximum(above - smooth, 0), np.arange(len(curves))
    gap = reached[rows, above] - reached[rows, below]
    share = np.divide(QUARTILES[:, None] - reached[rows, below], gap, out=np.ones_like(gap), where=gap > 0)
    low, median, high = curves[rows, below] + np.minimum(share, 1) * (curves[rows, above] - curves[rows, below])
    return np.column_stack([median, sd, high - low])
