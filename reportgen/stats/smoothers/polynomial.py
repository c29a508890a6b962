"""One line or polynomial through all the rows."""

from collections.abc import Iterator

import numpy as np
from numpy.polynomial import chebyshev

from reportgen.errors import FitError
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.stencil import Stencil
from reportgen.stats.smoothers.windows import Windows
from reportgen.stats.sorted_sample import Bins, SortedSample

# With no windows to pay for, bins can be fine enough to give the textbook standard errors to many digits.
_BINS = 20_000


class GlobalPolynomial(Smoother):
    """The coefficients belong to polynomials that are orthogonal on the sample."""

    def __init__(self, sample: SortedSample, degree: int = 1) -> None:
        distinct = len(sample.axis.distinct)
        if distinct <= degree or len(sample) < degree + 2:
            raise FitError(
                f"a polynomial of degree {degree} needs {degree + 2} rows with {degree + 1} distinct values of x, but "
                f"there are {len(sample):,} with {distinct:,}. Lower 'degree', or add data."
            )
        self.degree, self.size, self.nodes, self.cuts = degree, degree + 1, 2 * degree + 1, np.empty(0)
        self._start, self._half = sample.x[0], (sample.x[-1] - sample.x[0]) / 2
        bins = sample.fine
        triangle = np.linalg.qr(self._powers(bins.x, degree) * np.sqrt(bins.weight)[:, None], mode="r")
        self._series = np.linalg.inv(triangle)

    def windows(self, x: Vector, mass: Vector) -> Iterator[Windows]:
        basis = self.values(x).factor[:, None]
        yield Windows(slice(None), np.ones((1, len(x))), basis, np.eye(self.size)[None])

    def values(self, at: Vector) -> Stencil:
        return self._stencil(self._series, at)

    def slopes(self, at: Vector) -> Stencil:
        return self._stencil(chebyshev.chebder(self._series) / self._half, at)

    def bins(self, sample: SortedSample) -> Bins:
        return sample.binned(sample.axis.bin_starts(_BINS)) if sample.dependence.units is None else sample.fine

    def _powers(self, x: Vector, degree: int) -> Matrix:
        return chebyshev.chebvander((x - self._start) / self._half - 1, degree)

    def _stencil(self, series: Matrix, at: Vector) -> Stencil:
        factor = series.T @ self._powers(at, len(series) - 1).T
        return Stencil(np.broadcast_to(np.arange(self.size)[:, None], factor.shape), factor)
