"""The covariance of a least squares fit's coordinates by each method. Bootstraps are matrix products over batches."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.covariance import Covariance, square_root
from reportgen.stats.dependence import Dependence
from reportgen.stats.least_squares import LeastSquares
from reportgen.stats.leave_one_out import Batch, LeaveOneOut
from reportgen.stats.rare_events import PointMass
from reportgen.stats.resampling import Counts, draw_counts, in_batches, multinomial
from reportgen.stats.support import Support

MOST_PAIRS_WORK = 1e13  # Multiplications: a few minutes.


@dataclass(frozen=True)
class LinearEngine:
    """An `Engine` whose coefficients are the fit's coordinates.

    Under a link, the fit is to the working response, and each row's mean has this `variance` and slope. A family may
    fix the `dispersion`.
    """

    fit: LeastSquares
    dependence: Dependence
    point_mass: PointMass | None = None
    variance: Vector | None = None
    dispersion: float | None = None

    @cached_property
    def leave_one_out(self) -> LeaveOneOut:
        return LeaveOneOut(self.fit, self.dependence)

    @property
    def df_resid(self) -> float:
        return float(self.fit.rows - self.fit.rank)

    @property
    def rounding(self) -> float:
        return 1e-15 * float(np.abs(self.fit.fitted).max()) if self.fit.exact else 0

    @property
    def residuals(self) -> Vector:
        return self.fit.unweighted(self.fit.residuals) * (1 if self.variance is None else self.variance)

    @cached_property
    def support(self) -> Support:
        fit = self.fit
        errors = fit.residuals / np.sqrt(np.maximum(1 - fit.leverage, 1e-9))
        noise, most = fit.unweighted(_noise_size(fit, np.abs(errors))), min(self.df_resid, self.dependence.count - 1)
        errors = fit.unweighted(errors)
        if self.variance is not None:
            errors, noise = errors * self.variance, np.sqrt(self.variance)
        return Support.of(fit.leverage, errors, self.dependence.units, max(most, 1), noise)

    def pulls(self, jacobian: Matrix, rows: Index | slice) -> Matrix:
        pulls: Matrix = jacobian @ self.fit.basis[rows].T * (1 if self.fit.roots is None else self.fit.roots[rows])
        return pulls if self.variance is None else pulls / self.variance[rows]

    def unit_pulls(self, units: Index) -> Matrix:
        roots = 1 if self.fit.roots is None else self.fit.roots
        return np.array([np.bincount(units, column * roots) for column in self.fit.basis.T], float).T

    def classical(self, rng: np.random.Generator) -> Covariance:
        return Covariance(math.sqrt(self.dispersion or self.fit.variance) * np.eye(self.fit.rank))

    def sandwich(self, rng: np.random.Generator) -> Covariance:
        """HC3, or CR3 for clusters and blocks: the sum of the squared shifts from leaving out each unit."""
        squares, _, blind = self._shifts
        return Covariance(square_root(squares), blind=blind)

    def jackknife(self, rng: np.random.Generator) -> Covariance:
        (squares, total, blind), count = self._shifts, self.dependence.count
        return Covariance(square_root((squares - np.outer(total, total) / count) * (1 - 1 / count)), blind=blind)

    def residual(self, resamples: int, rng: np.random.Generator) -> Covariance:
        """Residuals are drawn afresh for every row, after undoing their shrinkage by the fit."""
        fit = self.fit
        free = fit.leverage < 1
        pool = fit.residuals[free] / np.sqrt(1 - fit.leverage[free])
        pool -= pool.mean()

        def compute(size: int, stream: np.random.Generator) -> Matrix:
            moves = np.zeros((size, fit.rank))
            for start in range(0, fit.rows, 2048):
                part = fit.basis[start : start + 2048]
                moves += pool.take(stream.integers(len(pool), size=(size, len(part)))) @ part
            return moves

        return Covariance.sampled(np.concatenate(in_batches(compute, resamples=resamples, batch=64, rng=rng)))

    def pairs(self, resamples: int, rng: np.random.Generator) -> Covariance:
        """Refits to resamples of rows, whole clusters or moving blocks."""
        fit, dependence = self.fit, self.dependence
        moving = dependence.time is not None and dependence.units is not None
        units = LeaveOneOut(fit, Dependence(fit.rows)) if moving else self.leave_one_out
        if resamples * fit.rank**2 * (units.count / 2 + 10 * fit.rank) > MOST_PAIRS_WORK:
            raise FitError(
                f"a pairs bootstrap of {fit.rank:,} columns and {fit.rows:,} rows is too much work. "
                "Use 'inference: wild' or 'robust', or fewer 'resamples'."
            )

        def compute(size: int, stream: np.random.Generator) -> tuple[Matrix, Matrix, Index]:
            counts = draw_counts(dependence, size, stream) if moving else multinomial(units.count, size, stream)
            return refit_counts(units.batches, counts, fit.penalty)

        room = (1 << 22) // dependence.rows if moving else (1 << 26) // units.count
        batches = in_batches(compute, resamples=resamples, batch=min(500, room, (1 << 23) // fit.rank**2), rng=rng)
        moves, lost, counts = (np.concatenate(parts) for parts in zip(*batches, strict=True))
        # A bootstrap of few units understates the variance by this factor.
        found = Covariance.sampled(moves, math.sqrt(dependence.count / (dependence.count - 1)))
        return replace(found, blind=self._shifts[2], lost=lost, lost_in=np.repeat(np.arange(resamples), counts))

    @cached_property
    def _shifts(self) -> tuple[Matrix, Vector, Matrix]:
        """The sums of the shifts' products and of the shifts, and the directions that rest on a single unit."""
        rank = self.fit.rank
        squares, total, blind = np.zeros((rank, rank)), np.zeros(rank), [np.empty((0, rank))]
        for batch in self.leave_one_out.batches:
            inflation = batch.inflation
            shifts = np.einsum("ckg,kg->cg", batch.basis, batch.residuals * inflation)
            squares += shifts @ shifts.T
            total += shifts.sum(axis=1)
            if not (inflation.all() or self.fit.exact):
                blind.append(batch.basis[:, inflation == 0].T)
        return squares, total, np.vstack(blind)


def _noise_size(fit: LeastSquares, size: Vector) -> Vector:
    """A rough, smooth model of it: linear in the predictors, and rising with distance from their centre."""
    if not (usual := size.mean()):
        return np.ones(fit.rows)
    modelled = fit.basis @ ((size - usual) @ fit.basis) + usual
    distance = np.sqrt(fit.leverage)
    distance -= distance.mean()
    distance -= fit.basis @ (distance @ fit.basis)
    modelled += distance * (max(distance @ size, 0) / (distance @ distance + 1e-12))
    return np.asarray(np.maximum(modelled, usual / 2))


def refit_counts(
    batches: Sequence[Batch], counts: Counts, penalty: Matrix | None = None
) -> tuple[Matrix, Matrix, Index]:
    """How far the coordinates move when each unit is counted so often, as `solve_moves` gives it."""
    rank = len(batches[0].basis)
    first, second = np.triu_indices(rank)
    sums = np.zeros((len(counts), len(first) + rank))
    step = max(64, min(2048, (1 << 21) // len(first)))
    for batch in batches:
        own = counts[:, batch.units]
        for start in range(0, own.shape[1], step):
            basis, residuals = batch.basis[..., start : start + step], batch.residuals[..., start : start + step]
            products = [np.einsum("kg,ckg->cg", basis[column], basis[column:]) for column in range(rank)]
            products.append(np.einsum("kg,ckg->cg", residuals, basis))
            sums += own[:, start : start + step].astype(float) @ np.concatenate(products).T
    gram = np.zeros((len(counts), rank, rank))
    gram[:, second, first] = sums[:, : len(first)]
    if penalty is None:
        return solve_moves(gram, sums[:, len(first) :])
    # The penalty pulls against the rows' own total in every resample alike.
    pull = sum(np.einsum("kg,ckg->c", batch.residuals, batch.basis) for batch in batches)
    return solve_moves(gram + penalty, sums[:, len(first) :] - pull)


def solve_moves(gram: Matrix, scores: Matrix) -> tuple[Matrix, Matrix, Index]:
    """Solutions of stacked normal equations (lower triangles), the directions left open, and how many each has."""
    sizes, directions = np.linalg.eigh(gram)
    lost = sizes < 1e-9
    along = np.divide((scores[:, None] @ directions)[:, 0], sizes, out=np.zeros_like(sizes), where=~lost)
    return (directions @ along[..., None])[..., 0], directions.mT[lost], lost.sum(axis=1)
