"""Weighted least squares by QR, a slab of rows at a time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector

COLLINEAR = 1e-7  # The share of a column's length that earlier columns must leave unexplained. R uses the same.
LEVERAGE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class LeastSquares:
    """A fit. `basis` and `residuals` are multiplied by the root of each row's weight.

    The fit's `coordinates` in the basis are uncorrelated and equally precise under equal noise, so inference and
    influence work on those. A contrast is a row that maps coordinates to a quantity of interest.
    """

    basis: Matrix  # Rows by rank, orthonormal, each column contiguous.
    coordinates: Vector
    residuals: Vector
    kept: Index  # The design's columns that earlier columns do not explain.
    solver: Matrix  # The contrast of each design column's coefficient; zeros for a dropped column.
    aliases: Matrix  # For each dropped column, a column of coefficients that changes no fitted value.
    roots: Vector | None
    exact: bool  # The residuals were only rounding, and are set to zero.
    penalty: Matrix | None = None  # In a ridge fit, what the basis lacks of being orthonormal.

    @property
    def rows(self) -> int:
        return len(self.residuals)

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def coefficients(self) -> Vector:
        """One for each column of the design; zero for a dropped one."""
        return self.solver @ self.coordinates

    @property
    def fitted(self) -> Vector:
        """In y's own scale, without the weights."""
        return self.unweighted(self.basis @ self.coordinates)

    @cached_property
    def variance(self) -> float:
        """Of the noise in a row of weight 1. Undefined when no degrees of freedom are left."""
        return float(self.residuals @ self.residuals) / (self.rows - self.rank) if self.rows > self.rank else np.nan

    @cached_property
    def leverage(self) -> Vector:
        """Hat values. Those within rounding of 1 are exactly 1."""
        leverage: Vector = np.einsum("ij,ij->i", self.basis, self.basis)
        leverage[leverage > 1 - LEVERAGE_TOLERANCE] = 1
        return leverage

    def unweighted(self, values: Vector) -> Vector:
        """Take the weights back out of residuals or fitted values."""
        return values if self.roots is None else values / self.roots


def least_squares(design: Matrix, y: Vector, weights: Vector | None = None, *, overwrite: bool = False) -> LeastSquares:
    """Fit y, dropping each column that earlier ones explain. Centre the columns first, and keep weights positive.

    With `overwrite`, a column-major design becomes the basis, which halves the memory.
    """
    work = np.array(design, np.float64, order="F", copy=None if overwrite else True)
    roots = None if weights is None else np.sqrt(weights)
    target = y
    if roots is not None:
        work *= roots[:, None]
        target = y * roots
    rows, columns = work.shape
    triangle = np.zeros((columns, columns))
    for slab in slabs(rows, columns):
        stacked = np.concatenate([triangle.T, work[slab].T], axis=1).T
        triangle[:] = np.linalg.qr(stacked, mode="r")
    kept, turn, reduced = _independent_columns(triangle)
    solver = np.zeros((columns, len(kept)))
    solver[kept] = np.linalg.inv(reduced)
    dropped = np.delete(np.arange(columns), kept)
    aliases = np.eye(columns)[:, dropped] - solver @ (turn.T @ triangle[:, dropped])
    for slab in slabs(rows, columns):
        work[slab, : len(kept)] = (solver.T @ work[slab].T).T
    basis = work[:, : len(kept)]
    # The second pass removes what rounding in the basis left in the residuals.
    coordinates = target @ basis
    coordinates += (target - basis @ coordinates) @ basis
    residuals = target - basis @ coordinates
    spread = np.std(y) * np.sqrt(rows if weights is None else weights.sum())
    exact = bool(
        np.linalg.norm(residuals) <= 1e-14 * np.linalg.norm(target) + 1e-10 * min(spread, np.linalg.norm(target))
    )
    return LeastSquares(basis, coordinates, np.zeros(rows) if exact else residuals, kept, solver, aliases, roots, exact)


def slabs(rows: int, columns: int) -> list[slice]:
    """Runs of rows that fit in the cache, yet are tall enough for matrix products to pay."""
    step = max((1 << 16) // max(columns, 1), 16 * columns)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def _independent_columns(triangle: Matrix) -> tuple[Index, Matrix, Matrix]:
    """The columns to keep, and their QR factors."""
    lengths = np.linalg.norm(triangle, axis=0)
    kept = np.flatnonzero(lengths)
    while True:
        turn, reduced = np.linalg.qr(triangle[:, kept])
        explained = np.abs(np.diag(reduced)) < COLLINEAR * lengths[kept]
        if not explained.any():
            return kept, turn, reduced
        # Only the first is certain: its rounding noise points anywhere, and may seem to explain a later column.
        kept = np.delete(kept, explained.argmax())
