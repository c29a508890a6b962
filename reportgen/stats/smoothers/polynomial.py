"""One line or polynomial through all the rows."""

from collections.abc import Iterator

import numpy as np
from numpy.polynomial import chebyshev

from reportgen.errors import FitError
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.scatter import Bins, Scatter
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.reading import Reading
from reportgen.stats.smoothers.windows import Windows

# With no windows to pay for, bins can be fine enough to give the textbook standard errors to many digits.
_BINS = 20_000


class Polynomial(Smoother):
    """The coefficients belong to polynomials that are orthogonal on the sample."""

    def __init__(self, scatter: Scatter, degree: int = 1) -> None:
        distinct = len(scatter.axis.distinct)
        if distinct <= degree or len(scatter) < degree + 2:
            raise FitError(
                f"a polynomial of degree {degree} needs {degree + 2} rows with {degree + 1} distinct values of x, but "
                f"there are {len(scatter):,} with {distinct:,}. Lower 'degree', or add data."
            )
        self.degree, self.size, self.nodes, self.cuts = degree, degree + 1, 2 * degree + 1, np.empty(0)
        self._start, self._half = scatter.x[0], (scatter.x[-1] - scatter.x[0]) / 2
        bins = scatter.fine
        triangle = np.linalg.qr(self._powers(bins.x, degree) * np.sqrt(bins.weight)[:, None], mode="r")
        self._series = np.linalg.inv(triangle)

    def windows(self, x: Vector, mass: Vector) -> Iterator[Windows]:
        basis = self.values(x).factor[:, None]
        yield Windows(slice(None), np.ones((1, len(x))), basis, np.eye(self.size)[None])

    def values(self, at: Vector) -> Reading:
        return self._reading(self._series, at)

    def slopes(self, at: Vector) -> Reading:
        return self._reading(chebyshev.chebder(self._series) / self._half, at)

    def bins(self, scatter: Scatter) -> Bins:
        return scatter.binned(scatter.axis.bin_starts(_BINS)) if scatter.dependence.units is None else scatter.fine

    def _powers(self, x: Vector, degree: int) -> Matrix:
        return chebyshev.chebvander((x - self._start) / self._half - 1, degree)

    def _reading(self, series: Matrix, at: Vector) -> Reading:
        factor = series.T @ self._powers(at, len(series) - 1).T
        return Reading(np.broadcast_to(np.arange(self.size)[:, None], factor.shape), factor)
