"""Small weighted least-squares problems, solved side by side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from reportgen.stats.arrays import Matrix, Vector

_COLLINEAR = 1e-11


@dataclass(frozen=True)
class Windows:
    """Several fits over one run of points.

    Each window has a weight for each point (`kernel`: windows by points), its own predictors (`basis`: terms by
    windows by points), and a `readout` (windows by outputs by terms) that turns its solution into coefficients.
    """

    points: slice
    kernel: Matrix
    basis: Matrix
    readout: Matrix

    @classmethod
    def local(cls, points: slice, offsets: Matrix, kernel: Matrix, mass: Vector, degree: int) -> Self:
        """Polynomials whose outputs are the value and the slope at an offset of zero.

        Factors are centred where the weight lies, which keeps the equations well conditioned on skewed x.
        """
        basis = np.ones((degree + 1, *offsets.shape))
        readout = np.zeros((len(offsets), 2, degree + 1))
        readout[:, 0, 0] = 1
        for power in range(degree):
            pull = kernel * mass * basis[power] ** 2
            total = pull.sum(axis=1)
            centre = np.divide(np.vecdot(pull, offsets), total, out=np.zeros_like(total), where=total > 0)
            basis[power + 1] = basis[power] * (offsets - centre[:, None])
            readout[:, 0, power + 1] = -centre * readout[:, 0, power]
            readout[:, 1, power + 1] = readout[:, 0, power] - centre * readout[:, 1, power]
        return cls(points, kernel, basis, readout)

    @cached_property
    def _weighted_basis(self) -> Matrix:
        return self.basis * self.kernel

    def solve(self, weight: Matrix, total: Matrix) -> Matrix:
        """Coefficients for each row of weights and weighted totals of y. An empty window gives NaN."""
        terms, windows, points = self.basis.shape
        moments = total[:, self.points] @ self._weighted_basis.reshape(terms * windows, points).T
        moments = moments.reshape(-1, terms, windows).transpose(0, 2, 1)
        return np.asarray(np.matvec(self._solver(weight), moments).reshape(len(weight), -1))

    def operator(self, weight: Vector) -> Matrix:
        """The linear map from the points' weighted totals to the coefficients."""
        mapped = self._solver(weight[None])[0] @ self._weighted_basis.transpose(1, 0, 2)
        return np.asarray(mapped.reshape(mapped.shape[0] * mapped.shape[1], -1))

    def _solver(self, weight: Matrix) -> Matrix:
        terms, windows, _ = self.basis.shape
        gram = np.empty((terms, terms, len(weight), windows))
        for term in range(terms):
            products = self._weighted_basis[term] * self.basis[term:]
            gram[term, term:] = gram[term:, term] = weight[:, self.points] @ products.transpose(0, 2, 1)
        return self.readout @ _inverse(gram).transpose(2, 3, 0, 1)


def _inverse(gram: Matrix) -> Matrix:
    """Invert along the first two axes by sweeping. A term that the points cannot tell apart is left out."""
    empty = ~(gram[0, 0] > 0)
    floors = [_COLLINEAR * np.abs(gram[term, term]) for term in range(len(gram))]
    usable = ~empty
    for term, floor in enumerate(floors):
        column = gram[term].copy()
        usable &= column[term] > floor
        reciprocal = np.divide(1, column[term], out=np.zeros_like(floor), where=usable)
        scaled = column * reciprocal
        gram -= column[:, None] * scaled
        gram[term] = gram[:, term] = scaled
        gram[term, term] = -reciprocal
    return np.where(empty, np.nan, -gram)
