"""The choices that define a fit, and how each kind of smoother is sized automatically."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.stats.arrays import Vector
from reportgen.stats.local.tuning import Criterion, ladder
from reportgen.stats.smoothers.adaptive import AdaptiveLoess
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.kernel import KernelSmoother, half_widths_per_bandwidth
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.smoothers.polynomial import GlobalPolynomial
from reportgen.stats.smoothers.regressogram import Regressogram
from reportgen.stats.sorted_sample import SortedSample

# The size that predicts best leaves a bias comparable to the error, which a band would miss. This much of it does not.
UNDERSMOOTH = 0.5
# A wider span is nearly one quadratic, which can win by luck, and whose half still carries its bias.
# Past 1,000 rows the limit shrinks at the rate of the best span.
WIDEST_SPAN = 1.0
NARROWEST_SPAN = 0.025  # A limit on work: the knots grow as 1 / span.
FEWEST_IN_WINDOW = 12
MOST_BINS = 100


@dataclass(frozen=True)
class Recipe:
    """`size` is the span, the bandwidth, or the count or edges of the bins. None chooses it from the data."""

    method: Literal["loess", "linear", "kernel", "regressogram"] = "loess"
    size: float | Sequence[float] | None = None
    degree: int = 2
    exact: bool = False
    robust: bool = False
    kernel: str = "gaussian"

    @property
    def automatic(self) -> bool:
        """Whether the data choose the size."""
        return self.size is None and self.method != "linear"

    def build(self, sample: SortedSample, size: float | Sequence[float] | None, anchors: Vector) -> Smoother:
        """The smoother of this kind at one size. A direct fit is made at each of the `anchors`."""
        if size is None:
            return GlobalPolynomial(sample, self.degree)
        if isinstance(size, Sequence):
            return Regressogram(sample, size, self.degree)
        if self.method == "regressogram":
            return Regressogram(sample, int(size), self.degree)
        if self.method == "kernel":
            return KernelSmoother(sample.axis, size, self.kernel, anchors)
        loess = AdaptiveLoess if self.automatic else Loess
        return loess(sample.axis, size, self.degree, anchors if self.exact else None)

    def best_size(self, sample: SortedSample) -> float:
        """The size that predicts best."""
        if self.method == "kernel":
            return Criterion(sample).best(lambda size: self._quick_kernel(sample, size), self._sizes(sample))
        # The interpolated surface has few knots, and scores as the exact one does.
        quick = replace(self, exact=False)
        return Criterion(sample).best(lambda size: quick.build(sample, size, np.empty(0)), self._sizes(sample))

    def honest_size(self, sample: SortedSample, best: float) -> float:
        """The size at which the curve's bias is small beside its error."""
        if self.method == "regressogram":
            return best if self.degree == 0 else max(best, min(math.ceil(best / UNDERSMOOTH), len(sample) // 8))
        if self.method == "kernel":
            return best * UNDERSMOOTH
        least = min(best, (self.degree + 6) / sample.effective_rows)
        return float(f"{max(best * UNDERSMOOTH, least):.2g}")

    def _sizes(self, sample: SortedSample) -> list[float]:
        """From the smoothest to the roughest."""
        rows = sample.effective_rows
        narrowest = max(NARROWEST_SPAN, FEWEST_IN_WINDOW / rows)
        if self.method == "loess":
            return list(ladder(WIDEST_SPAN * min(1, (1000 / rows) ** (1 / 9)), narrowest).tolist())
        if self.method == "kernel":
            low, high = np.quantile(sample.axis.distinct, [0.05, 0.95])
            reach = (high - low) / half_widths_per_bandwidth(self.kernel)
            return list(ladder(2 * reach, reach * narrowest / UNDERSMOOTH / 2).tolist())
        most = min(MOST_BINS, max(2, int(rows) // FEWEST_IN_WINDOW))
        return list(np.unique(np.rint(1 / ladder(1 / (2 - self.degree), 1 / most))).tolist())

    def _quick_kernel(self, sample: SortedSample, bandwidth: float) -> Smoother:
        return KernelSmoother(sample.axis, bandwidth, self.kernel, None)
