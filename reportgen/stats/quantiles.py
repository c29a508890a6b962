"""Quantiles as Q(p) = inf{x : F(x) >= p}, with intervals that assume nothing about the distribution's shape."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import bdtr, stdtrit

from reportgen.stats.arrays import Vector
from reportgen.stats.dependence import Dependence
from reportgen.stats.shares import Share, share


@dataclass(frozen=True)
class Quantiles:
    """The distribution of some values, which are in the order of `dependence`."""

    values: Vector
    dependence: Dependence
    worth: float = np.inf  # The most independent rows that they can be worth.

    @cached_property
    def ordered(self) -> Vector:
        return np.sort(self.values)

    def at(self, probability: float) -> float:
        """R's type 1. A product such as 100 * 0.07 is taken for the whole number that was meant."""
        rank = math.ceil(len(self.values) * probability * (1 - 1e-15))
        return float(self.ordered[max(rank, 1) - 1])

    def interval(self, probability: float, level: float) -> tuple[float, float]:
        """Between order statistics, from the binomial law. An end is NaN when the data are too few to bound it."""
        if probability in (0, 1):
            return np.nan, np.nan
        rows = trials = len(self.values)
        if self.dependence.units is not None:
            # Few units reach a tail, too few to show their likeness there, so the middle's counts as well.
            shares = (*self._shares_at(probability), *self._middle_shares)
            trials = int(min((each.trials(level) for each in shares), default=self.dependence.count))
        trials = int(min(trials, self.worth))
        low, high = (
            bisect_left(range(trials), chance, key=lambda hits: bdtr(hits, trials, probability))
            for chance in ((1 - level) / 2, (1 + level) / 2)
        )
        return (
            float(self.ordered[low * (rows + 1) // (trials + 1) - 1]) if low else np.nan,
            float(self.ordered[-(-(high + 1) * (rows + 1) // (trials + 1)) - 1]) if high < trials else np.nan,
        )

    def smooth_median(self) -> tuple[float, float, Share]:
        """A median that moves smoothly when values are tied (Parzen's mid-quantile), its error, and the share below it.

        The plain median of tied data jumps or stands still, so no standard error describes it.
        """
        ordered, rows = self.ordered, len(self.values)
        ends = np.append(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, rows)
        distinct, middles = ordered[ends - 1], (ends + np.append(0, ends[:-1])) / (2 * rows)
        median = float(np.interp(0.5, middles, distinct))
        upper = min(int(np.searchsorted(distinct, median)), len(distinct) - 1)
        left, right = distinct[max(upper - 1, 0)], distinct[upper]
        part = (median - left) / (right - left) if right > left else 1.0
        below = 0.5 + ((1 - part) * np.sign(left - self.values) + part * np.sign(right - self.values)) / 2
        counted = share(below, self.dependence)
        counted = replace(counted, effective_n=min(counted.effective_n, self.worth))
        # Woodruff's error: the share's interval, carried back through the distribution. The longer side is taken,
        # because a comparison may look either way.
        critical = stdtrit(counted.df, 0.975)
        reach = critical * np.sqrt(below.var() / counted.effective_n)
        limits = np.interp([0.5 - reach, 0.5 + reach], middles, distinct)
        return median, float(np.abs(limits - median).max() / critical), counted

    @cached_property
    def _middle_shares(self) -> list[Share]:
        return self._shares_at(0.5)

    def _shares_at(self, probability: float) -> list[Share]:
        """Of rows up to the quantile, with and without its ties."""
        value = self.at(probability)
        tied = np.searchsorted(self.ordered, value, "right") - np.searchsorted(self.ordered, value) > 1
        sides = (self.values <= value, self.values < value) if tied else (self.values <= value,)
        return [share(side, self.dependence) for side in sides if side.any() and not side.all()]
