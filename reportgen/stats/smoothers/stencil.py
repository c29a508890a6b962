"""Values and slopes of a curve, as sparse linear maps of its coefficients."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector


@dataclass(frozen=True)
class Stencil:
    """Each point's result is a sum of a few coefficients (`index`: terms by points), each times its `factor`."""

    index: Index
    factor: Matrix

    def of(self, coefficients: Vector) -> Vector:
        """The results for one curve."""
        return np.asarray(np.einsum("tp,tp->p", coefficients[self.index], self.factor))

    def dense(self, size: int) -> Matrix:
        """The map as a matrix of points by coefficients."""
        points = self.index.shape[1]
        cells = self.index + size * np.arange(points)
        return np.bincount(cells.ravel(), self.factor.ravel(), points * size).reshape(points, size).astype(float)

    def average(self, weights: Vector, size: int) -> Vector:
        """The map from the coefficients to the weighted mean over the points."""
        return np.bincount(self.index.ravel(), (self.factor * (weights / weights.sum())).ravel(), size).astype(float)

    def diagonal(self, operator: Matrix) -> Vector:
        """The result at each point for the curve that is that point's column of `operator`."""
        return np.asarray(np.sum(np.take_along_axis(operator, self.index, axis=0) * self.factor, axis=0))

    def change_from(self, start: Self, distance: Vector) -> Self:
        """The rise from another stencil, per unit of distance."""
        return type(self)(np.vstack([self.index, start.index]), np.vstack([self.factor, -start.factor]) / distance)


def locate(knots: Vector, at: Vector) -> tuple[Index, Vector, Vector]:
    """Each point's cell between knots, the cell's width, and the share of the way across it."""
    cell = np.clip(knots.searchsorted(at, "right") - 1, 0, len(knots) - 2)
    width = np.diff(knots)[cell]
    return cell, width, (at - knots[cell]) / width
