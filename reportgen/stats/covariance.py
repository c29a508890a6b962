"""How far a model's coefficients could lie from the truth, however that was worked out."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Index, Mask, Matrix, Vector


@dataclass(frozen=True)
class Covariance:
    """Each matrix has a column for each coefficient. The squares of `root`'s rows add up to the covariance.

    `draws` are a bootstrap's own moves. No error can be measured along `blind`, and each row of `lost` is a direction
    that the resample in `lost_in` could not estimate. `failed` resamples gave no fit at all.
    """

    root: Matrix
    draws: Matrix | None = None
    blind: Matrix | None = None
    lost: Matrix | None = None
    lost_in: Index | None = None
    failed: int = 0

    @classmethod
    def sampled(cls, moves: Matrix, scale: float = 1) -> Self:
        """From refits. Those that could not be made are counted, and must be a minority."""
        made = np.isfinite(moves.sum(axis=1))
        if made.mean() < 0.5:
            raise FitError(
                f"{np.count_nonzero(~made):,} of {len(made):,} resamples left part of the curve with no rows. "
                "Use a larger span or bandwidth, fewer bins, or the default 'inference: wild'."
            )
        draws = (moves[made] - moves[made].mean(axis=0)) * scale
        return cls(draws / math.sqrt(len(draws) - 1), draws, failed=len(made) - len(draws))

    def simulate(self, resamples: int, rng: np.random.Generator) -> Matrix:
        """A wild bootstrap with normal multipliers. A sum of normals is normal, so none need be drawn for each row."""
        factor = self.root
        if len(factor) > factor.shape[1]:
            errors = np.linalg.norm(factor, axis=0)
            unit = factor / np.where(errors > 0, errors, 1)
            # Neighbouring coefficients are all but equal, so their correlations need a trace added to be factored.
            factor = np.linalg.cholesky(unit.T @ unit + 1e-11 * np.eye(len(errors))).T * errors
        return rng.standard_normal((resamples, len(factor))) @ factor

    def plus(self, root: Matrix, rng: np.random.Generator) -> Self:
        """With further, independent error."""
        draws = None if self.draws is None else self.draws + Covariance(root).simulate(len(self.draws), rng)
        return replace(self, root=np.vstack([self.root, root]), draws=draws)

    def errors(self, jacobian: Matrix) -> Vector:
        """The standard error of each quantity."""
        errors: Vector = np.linalg.norm(self.root @ jacobian.T, axis=0)
        if self.draws is not None and (unknown := self.undetermined(jacobian)).any():
            errors = np.ma.array(self.draws @ jacobian.T, mask=unknown).std(axis=0, ddof=1).filled(np.nan)
            errors[unknown.mean(axis=0) > 0.5] = np.nan
        if self.blind is not None:
            errors[np.square(self.blind @ jacobian.T).sum(axis=0) > 1e-6 * np.vecdot(jacobian, jacobian)] = np.nan
        return errors

    def undetermined(self, jacobian: Matrix) -> Mask:
        """Resamples by quantities. One that lacks a rare level still gives the quantities that do not involve it."""
        unknown = np.zeros((0 if self.draws is None else len(self.draws), len(jacobian)), bool)
        if self.lost is not None and self.lost_in is not None:
            direction, quantity = np.nonzero(np.square(self.lost @ jacobian.T) > 1e-10 * np.vecdot(jacobian, jacobian))
            unknown[self.lost_in[direction], quantity] = True
        return unknown


def square_root(matrix: Matrix) -> Matrix:
    """Rows whose outer products add up to a symmetric matrix, which rounding may have left not quite positive."""
    sizes, directions = np.linalg.eigh(matrix)
    return np.asarray((directions * np.sqrt(np.maximum(sizes, 0))).T)
