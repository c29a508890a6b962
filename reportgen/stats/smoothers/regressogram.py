"""The mean, or a line, in each bin of x."""

from collections.abc import Iterator, Sequence

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Vector
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.stencil import Stencil, locate
from reportgen.stats.smoothers.windows import Windows
from reportgen.stats.sorted_sample import FINE_BINS, Bins, SortedSample

_AT_A_TIME = 16


class Regressogram(Smoother):
    """Bins are closed on the right. The coefficients are each bin's value at its mean x, and its slope.

    `bins` is a count of quantile bins, or their edges. A bin too small to fit and judge joins its neighbour.
    """

    nodes = 3

    def __init__(self, sample: SortedSample, bins: int | Sequence[float], degree: int = 0) -> None:
        x = sample.x
        if isinstance(bins, int):
            self.asked = bins
            places = (len(x) - 1) * np.arange(1, bins) / bins
            below = np.floor(places + 1e-9).astype(np.intp)
            edges = x[below] + (x[below + 1] - x[below]) * np.maximum(places - below, 0)
        else:
            self.asked = len(bins) - 1
            edges = np.array(bins[bool(bins[0] <= x[0]) :], float)
        self.degree, self.cuts = degree, _usable(sample, edges, degree)
        self.count = len(self.cuts) + 1
        if self.count < 2 - degree:
            raise FitError("the rows fill only one of the bins, which gives no slope. Choose other 'bins'.")
        self.size = 2 * self.count
        self.centres = sample.binned(np.concatenate([[0], x.searchsorted(self.cuts, "right")])).x
        self.breaks = self.cuts if degree else np.nextafter(self.centres, -np.inf)

    def windows(self, x: Vector, mass: Vector) -> Iterator[Windows]:
        owner = self.cuts.searchsorted(x)
        for first in range(0, self.count, _AT_A_TIME):
            some = np.arange(first, min(first + _AT_A_TIME, self.count))
            points = slice(*owner.searchsorted([some[0], some[-1] + 1]))
            inside = (owner[points] == some[:, None]).astype(float)
            yield Windows.local(points, x[points] - self.centres[some, None], inside, mass[points], self.degree)

    def values(self, at: Vector) -> Stencil:
        owner = self.cuts.searchsorted(at)
        return Stencil(2 * owner + np.arange(2)[:, None], np.array([np.ones(len(at)), at - self.centres[owner]]))

    def slopes(self, at: Vector) -> Stencil:
        if self.degree == 1:
            return Stencil(2 * self.cuts.searchsorted(at)[None] + 1, np.ones((1, len(at))))
        # Steps are flat, so the slope is taken between the centres of neighbouring bins.
        cell, width, _ = locate(self.centres, at)
        return Stencil(2 * cell + np.array([[0], [2]]), np.array([-1 / width, 1 / width]))

    def bins(self, sample: SortedSample) -> Bins:
        return sample.binned(sample.axis.bin_starts(FINE_BINS + 8 * self.count, self.cuts))


def _usable(sample: SortedSample, edges: Vector, degree: int) -> Vector:
    """The inner edges that leave each bin enough distinct values for its fit, and a row to judge it by."""
    rows, values = sample.x.searchsorted(edges, "right"), sample.axis.distinct.searchsorted(edges, "right")
    kept, rows_before, values_before = [], 0, 0
    for edge, row, value in zip(edges, rows, values, strict=True):
        fewest_rows = min(row - rows_before, len(sample) - row)
        fewest_values = min(value - values_before, len(sample.axis.distinct) - value)
        if fewest_rows >= degree + 2 and fewest_values > degree:
            kept.append(edge)
            rows_before, values_before = row, value
    return np.array(kept, float)
