"""How smooth a curve should be, and how well it predicts rows that it has not seen."""

import contextlib
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.sorted_sample import Bins, SortedSample

FOLDS = 20  # Each fit then has 95% of the rows, and errs much as the whole fit does.
# Plain AICc now and then takes a chance wiggle for signal, and the band then misses the truth just there.
_PENALTY = 1.5


@dataclass(frozen=True)
class Folds:
    """The weight and weighted total of y that each fold of rows holds in each bin."""

    bins: Bins
    weight: Matrix
    total: Matrix

    @classmethod
    def of(cls, sample: SortedSample, bins: Bins, folds: Index) -> "Folds":
        """`folds` numbers each row's fold, from 0."""
        count = int(folds.max()) + 1
        weight = bins.by_unit(folds, count, sample.weights)
        return cls(bins, weight, bins.by_unit(folds, count, sample.weights * sample.y))

    def held_out(self, smoother: Smoother) -> Matrix:
        """For each fold, the coefficients fitted to all the others."""
        weight = self.bins.weight - self.weight
        # Subtraction leaves rounding where a fold holds a whole bin.
        remains = weight > 1e-10 * self.bins.weight
        return smoother.solve(self.bins.x, weight * remains, (self.bins.total - self.total) * remains)

    def predictions(self, smoother: Smoother) -> Matrix:
        """For each fold and bin, the prediction from the other folds: their mean, where they leave a window empty."""
        coefficients, stencil = self.held_out(smoother), smoother.values(self.bins.x)
        found = np.zeros_like(self.weight)
        for index, factor in zip(stencil.index, stencil.factor, strict=True):
            found += coefficients.take(index, axis=1) * factor
        others = (self.bins.total.sum() - self.total.sum(axis=1)) / (self.bins.weight.sum() - self.weight.sum(axis=1))
        return np.where(np.isnan(found), others[:, None], found)


@dataclass(frozen=True)
class Criterion:
    """Scores smoothers on one sample. Lower is better."""

    sample: SortedSample

    @cached_property
    def _squares(self) -> float:
        return float((self.sample.weights * self.sample.y) @ self.sample.y)

    @cached_property
    def _folds(self) -> Folds:
        units = self.sample.dependence.units
        assert units is not None
        return Folds.of(self.sample, self.sample.fine, units % FOLDS)

    def score(self, smoother: Smoother) -> float:
        """AICc (Hurvich, Simonoff and Tsai 1998), which dependent noise would fool; then, cross-validation."""
        bins, rows = self.sample.fine, len(self.sample)
        if self.sample.dependence.units is not None:
            return self._log_error(self._folds.predictions(smoother), self._folds.weight, self._folds.total)
        operator, stencil = smoother.operator(bins), smoother.values(bins.x)
        used = float(stencil.diagonal(operator) @ bins.weight)
        if not used < rows - 2:
            return math.inf
        error = self._log_error(stencil.of(operator @ bins.total), bins.weight, bins.total)
        return error + 2 * _PENALTY * (used + 1) / (rows - used - 2)

    def best(self, build: Callable[[float], Smoother], sizes: Iterable[float]) -> float:
        """The size whose smoother scores best. List the smoothest first: it wins ties, and is the last resort."""
        scores = dict.fromkeys(sizes, math.inf)
        for size in scores:
            with contextlib.suppress(FitError):
                scores[size] = round(self.score(build(size)), 12)
        return min(scores, key=scores.__getitem__)

    def _log_error(self, predicted: Matrix, weight: Matrix, total: Matrix) -> float:
        error = self._squares + float(np.vdot(predicted, predicted * weight - 2 * total))
        # Below this floor the subtraction is all rounding.
        return math.log(max(error, 1e-12 * self._squares, 1e-300)) if math.isfinite(error) else math.inf


def prediction_errors(smoother: Smoother, sample: SortedSample, folds: Index) -> tuple[float, float]:
    """The root mean squared error on the rows that were fitted, and on each fold when it is left out."""
    bins = smoother.bins(sample)
    stencil = smoother.values(bins.x)
    inside = bins.per_row(stencil.of(smoother.fit(sample)))
    outside = Folds.of(sample, bins, folds).predictions(smoother)[folds, bins.of_rows]
    first, second = (
        math.sqrt(np.average((sample.y - each) ** 2, weights=sample.weights)) for each in (inside, outside)
    )
    return first, second


def ladder(largest: float, smallest: float, ratio: float = 0.8) -> Vector:
    """Sizes from the largest down, a fixed ratio apart."""
    steps = max(0, math.floor(math.log(smallest / largest) / math.log(ratio)))
    return largest * ratio ** np.arange(steps + 1)
