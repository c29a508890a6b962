"""One column by itself: its quantiles, or the share of each of its levels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri, stdtrit

from reportgen.models.sample import Sample
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import Estimates
from reportgen.stats.quantiles import Quantiles
from reportgen.stats.serial import effective_rows
from reportgen.stats.shares import Share, share


@dataclass(frozen=True)
class MarginalModel:
    """Its intervals come from the binomial law, so its estimates hold their own limits."""

    sample: Sample
    y: str

    @cached_property
    def distribution(self) -> Quantiles:
        values, dependence = self.sample.data.columns[self.y].values, self.sample.dependence
        if dependence.time is not None:
            dependence = dependence.with_block_for(np.sign(values - np.median(values)))
        return Quantiles(values, dependence, effective_rows(self.sample.dates, np.sign(values - np.median(values))))

    @cached_property
    def levels(self) -> list[Share]:
        column = self.sample.data.columns[self.y]
        indicators = (column.values == code for code in range(len(column.levels)))
        return [self._share(has.astype(float)) for has in indicators]

    def quantiles(self, probabilities: Sequence[float], level: float) -> Estimates:
        """Behind each are the rows on its shorter side, its own ties included."""
        ordered = self.distribution.ordered
        value = np.array([self.distribution.at(each) for each in probabilities])
        low, high = np.array([self.distribution.interval(each, level) for each in probabilities]).T
        rows = np.minimum(ordered.searchsorted(value, "right"), len(ordered) - ordered.searchsorted(value))
        se = (high - low) / (2 * ndtri((1 + level) / 2))
        return Estimates(value, se, np.full(len(value), np.inf), rows.astype(float), limits=(low, high))

    def zeros(self, level: float) -> tuple[Estimates, Estimates]:
        """The share of zeros, and the mean. The mean's interval is made on the log scale, for its skew."""
        values = self.sample.data.columns[self.y].values
        none, part = self._share(1.0 * (values == 0)), self._share(values / values.max())
        mean, error, rows = values.mean(), values.std(ddof=1) / np.sqrt(part.effective_n), np.count_nonzero(values)
        factor = np.exp(stdtrit(min(part.df, max(rows - 1, 1)), (1 + level) / 2) * error / mean)
        found = (
            (none.value, none.error, none.df, rows, *none.interval(level)),
            (mean, error, part.df, rows, mean / factor, mean * factor),
        )
        zeros, average = (
            Estimates(a, b, c, d, limits=(low, high)) for a, b, c, d, low, high in np.array(found)[:, :, None]
        )
        return zeros, average

    def shares(self, level: float) -> Estimates:
        """Behind each are the rows that have the level or those that lack it, whichever are fewer but not none."""
        value, se, df, low, high = np.array([(s.value, s.error, s.df, *s.interval(level)) for s in self.levels]).T
        rows = np.rint(len(self.sample.data) * np.where((value > 0) & (value < 1), np.minimum(value, 1 - value), 1))
        return Estimates(value, np.where(se > 0, se, np.nan), df, rows, limits=(low, high))

    def _share(self, has: Vector) -> Share:
        found = share(has, self.sample.dependence.with_block_for(has))
        return replace(found, effective_n=min(found.effective_n, effective_rows(self.sample.dates, has)))
