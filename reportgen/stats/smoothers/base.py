"""What every smoother can do. Bands, gradients, tuning and simulation are written against this alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.resampling import Counts
from reportgen.stats.smoothers.panels import Panels
from reportgen.stats.smoothers.stencil import Stencil
from reportgen.stats.smoothers.windows import Windows
from reportgen.stats.sorted_sample import Bins, SortedSample

_FEW_DISTINCT = 20_000
_ROWS_AT_A_TIME = 1 << 14


class Smoother(ABC):
    """A smoother is laid out on one sample's x. A curve is a vector of `size` coefficients, linear in y."""

    size: int
    cuts: Vector  # Between these, every window's weights and predictors are smooth.
    breaks: Vector | None = None  # Where the curve or its slope jumps.
    nodes = 14  # A tricube weight (degree 9) times the square of a quadratic has degree 13.

    @abstractmethod
    def windows(self, x: Vector, mass: Vector) -> Iterator[Windows]:
        """The least-squares problems on these sorted points, in the order of the coefficients."""

    @abstractmethod
    def values(self, at: Vector) -> Stencil:
        """The curve's height."""

    @abstractmethod
    def slopes(self, at: Vector) -> Stencil:
        """The curve's local slope."""

    def fit(self, sample: SortedSample) -> Vector:
        """The coefficients for the sample itself, with no approximation."""
        if len(sample.axis.starts) > _FEW_DISTINCT:
            return np.asarray(Smoother.refitter(self, sample)(np.ones((1, len(sample)), np.uint8))[0])
        ties = sample.binned(sample.axis.starts)
        return np.asarray(self.solve(ties.x, ties.weight[None], ties.total[None])[0])

    def refitter(self, sample: SortedSample) -> Callable[[Counts], Matrix]:
        """A function from a batch of resamples, as counts of each row, to their coefficients."""
        panels = Panels(sample, self.cuts, self.nodes)

        def refit(counts: Counts) -> Matrix:
            tally = panels.tally(counts)
            return self.solve(panels.x, tally.weight, tally.total)

        return refit

    def solve(self, x: Vector, weight: Matrix, total: Matrix) -> Matrix:
        """Coefficients for each row of weights and weighted totals at sorted points."""
        return np.hstack([windows.solve(weight, total) for windows in self.windows(x, weight.mean(axis=0))])

    def bins(self, sample: SortedSample) -> Bins:
        """Bins fine enough to stand in for the rows when working out this smoother's variance."""
        return sample.fine

    def operator(self, bins: Bins) -> Matrix:
        """The linear map from the bins' weighted totals to the coefficients."""
        operator, start = np.zeros((self.size, len(bins.x))), 0
        for windows in self.windows(bins.x, bins.weight):
            part = windows.operator(bins.weight)
            operator[start : start + len(part), windows.points] = part
            start += len(part)
        return operator

    def difference(self, start: Vector, end: Vector) -> Stencil:
        """The slope of the chord between two points of the curve."""
        return self.values(end).change_from(self.values(start), end - start)


def along(stencil: Callable[[Vector], Stencil], coefficients: Vector, at: Vector) -> Vector:
    """Read one curve at any number of points, in bounded memory."""
    return np.concatenate([stencil(at[part]).of(coefficients) for part in parts(len(at))])


def parts(rows: int) -> list[slice]:
    """Runs of rows whose stencils fit in the cache."""
    return [slice(start, start + _ROWS_AT_A_TIME) for start in range(0, max(rows, 1), _ROWS_AT_A_TIME)]
