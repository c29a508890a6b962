"""What leaving out each row, cluster or block of time does to a least squares fit, in closed form.

The rows of a cluster are rotated so that their block of the hat matrix is diagonal. A cluster then acts as a few
unrelated rows, and one set of formulas serves rows (HC3) and clusters (CR3).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.dependence import Dependence
from reportgen.stats.least_squares import LEVERAGE_TOLERANCE, LeastSquares, slabs


@dataclass(frozen=True)
class Batch:
    """Units of one size. The last two axes are a unit's rotated rows, and the units."""

    units: Index | slice
    basis: Matrix
    residuals: Matrix
    leverage: Matrix

    @property
    def inflation(self) -> Matrix:
        """1 / (1 - leverage), and zero where the unit fixes its own fitted value."""
        room = 1 - self.leverage
        return np.divide(1, room, out=np.zeros_like(room), where=room > LEVERAGE_TOLERANCE)

    def pulls(self, contrasts: Matrix) -> Matrix:
        """How much each rotated row's y counts in each contrast."""
        return (contrasts @ self.basis.reshape(len(self.basis), -1)).reshape(len(contrasts), *self.leverage.shape)


@dataclass(frozen=True)
class LeaveOneOut:
    """A fit, cut into its independent units."""

    fit: LeastSquares
    dependence: Dependence

    @property
    def count(self) -> int:
        return self.dependence.count

    @cached_property
    def batches(self) -> list[Batch]:
        fit, units = self.fit, self.dependence.units
        if units is not None:
            return list(_rotated(fit, units))
        return [
            Batch(slab, fit.basis.T[:, None, slab], fit.residuals[None, slab], fit.leverage[None, slab])
            for slab in slabs(fit.rows, fit.rank)
        ]

    def shifts(self, contrasts: Matrix) -> Matrix:
        """Each contrast less its value without each unit: contrasts by units."""
        shifts = np.empty((len(contrasts), self.count))
        for batch in self.batches:
            shifts[:, batch.units] = np.einsum("ckg,kg->cg", batch.pulls(contrasts), batch.residuals * batch.inflation)
        return shifts

    def distances(self) -> Vector:
        """Cook's distance of each unit. A row with leverage 1 has none, nor has any unit of an exact fit."""
        distances = np.empty(self.count)
        for batch in self.batches:
            distances[batch.units] = ((batch.residuals * batch.inflation) ** 2 * batch.leverage).sum(axis=0)
        if self.dependence.units is None:
            distances[self.fit.leverage == 1] = np.nan
        return distances / (self.fit.rank * self.fit.variance or np.nan)

    def leverages(self) -> Vector:
        """The sum of each unit's hat values."""
        units = self.dependence.units
        return self.fit.leverage if units is None else np.bincount(units, self.fit.leverage).astype(float)

    def rows_of(self, chosen: Index) -> Index:
        units = self.dependence.units
        return chosen if units is None else np.flatnonzero(np.isin(units, chosen))


def largest(values: Vector, count: int) -> Index:
    """The positions of the largest values, largest first and then by position, leaving out undefined ones."""
    floor = np.nan_to_num(values, nan=-np.inf, posinf=np.inf)
    count = min(count, len(values))
    candidates = np.flatnonzero((floor >= np.partition(floor, -count)[-count]) & ~np.isnan(values))
    return candidates[np.argsort(-floor[candidates], kind="stable")[:count]]


def _rotated(fit: LeastSquares, units: Index) -> Iterator[Batch]:
    sizes = np.bincount(units)
    order = np.argsort(units.astype(np.min_scalar_type(len(sizes))), kind="stable")
    starts = np.cumsum(sizes) - sizes
    by_size = np.argsort(sizes, kind="stable")
    for alike in np.split(by_size, np.flatnonzero(np.diff(sizes[by_size])) + 1):
        size = sizes[alike[0]]
        step = max(1, (1 << 18) // (size * fit.rank))
        for part in np.split(alike, np.arange(step, len(alike), step)):
            rows = order[starts[part, None] + np.arange(size)]
            basis, residuals = fit.basis[rows], fit.residuals[rows][..., None]
            if size <= fit.rank:
                leverage, turn = np.linalg.eigh(basis @ basis.mT)
                basis, residuals = turn.mT @ basis, (turn.mT @ residuals)[..., 0]
            else:
                leverage, turn = np.linalg.eigh(basis.mT @ basis)
                roots = np.sqrt(np.where(leverage > 1e-14 * leverage[:, -1:], leverage, 0))
                scores = (turn.mT @ (basis.mT @ residuals))[..., 0]
                basis = roots[..., None] * turn.mT
                residuals = np.divide(scores, roots, out=np.zeros_like(scores), where=roots > 0)
            yield Batch(part, basis.T.copy(), residuals.T.copy(), leverage.T.copy())
