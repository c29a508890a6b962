"""The noise in each bin's total of y, from which the error of any linear summary of a curve follows."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.dependence import long_run
from reportgen.stats.local.tuning import Folds
from reportgen.stats.smoothers.base import Smoother, along
from reportgen.stats.sorted_sample import Bins, SortedSample
from reportgen.stats.support import MOST_UNITS, Support


@dataclass(frozen=True)
class Residuals:
    """What a smoother leaves of each row, and the row's leverage."""

    values: Vector
    leverage: Vector

    @classmethod
    def of(cls, smoother: Smoother, sample: SortedSample, bins: Bins) -> "Residuals":
        """Leverage is that of the row's bin."""
        operator = smoother.operator(bins)
        leverage = bins.per_row(smoother.values(bins.x).diagonal(operator)) * sample.weights
        return cls(sample.y - along(smoother.values, operator @ bins.total, sample.x), leverage)

    @property
    def df_resid(self) -> float:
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


@dataclass(frozen=True)
class BinNoise:
    """Each bin's SD if rows are independent, else each unit's errors by bin against a fit that left it out (CR3)."""

    errors: Vector | Matrix
    support: Support

    @classmethod
    def of(cls, smoother: Smoother, sample: SortedSample, bins: Bins, residuals: Residuals) -> "BinNoise":
        """From the smoother whose errors stand for the noise, with no assumption that it is alike from row to row."""
        dependence = sample.dependence
        if dependence.units is not None and not dependence.in_time_order:
            folds = Folds.of(sample, bins, dependence.units % MOST_UNITS)
            support = Support.of(residuals.leverage, residuals.values, dependence.units, dependence.count - 1)
            return cls(folds.total - folds.weight * folds.predictions(smoother), support)
        errors = residuals.held_out
        variance = bins.sums((sample.weights * errors) ** 2)
        support = Support.of(residuals.leverage, errors, None, residuals.df_resid)
        if dependence.units is not None and dependence.moments is not None:
            # A window along time holds too few blocks to measure their variance. Its weights change slowly, so its
            # error is that of independent rows times one factor, which the whole series measures.
            sums = np.bincount(dependence.moments, residuals.values * sample.weights).astype(float)
            series = long_run(sums, len(sample) - residuals.df_resid)
            variance *= series.variance * len(sums) / (variance.sum() or 1)
            support = replace(support, cost=series.cost, most=series.df)
        return cls(np.sqrt(variance), support)

    def root(self, maps: Matrix) -> Matrix:
        """Independent contributions (rows) to each summary (columns). `maps` are summaries by bins."""
        return (maps * self.errors).T if self.errors.ndim == 1 else self.errors @ maps.T
