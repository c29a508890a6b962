"""Bootstraps of a least squares fit, as matrix products over batches of resamples. Each gives moves from the fit."""

from collections.abc import Sequence

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Matrix
from reportgen.stats.deletions import Batch, Deletions
from reportgen.stats.dependence import Dependence
from reportgen.stats.least_squares import LeastSquares
from reportgen.stats.resampling import Counts, draw_counts, in_batches, multinomial

MOST_PAIRS_WORK = 1e13  # Multiplications: a few minutes.


def wild_replicates(deletions: Deletions, resamples: int, rng: np.random.Generator) -> Matrix:
    """Coordinates, with each unit's leave-out residuals given a random sign."""
    shifts = deletions.shifts(np.eye(deletions.fit.rank))
    total = shifts.sum(axis=1)

    def compute(size: int, stream: np.random.Generator) -> Matrix:
        moves = np.zeros((size, len(shifts)))
        for start in range(0, deletions.count, 1024):
            part = shifts[:, start : start + 1024]
            bits = np.unpackbits(stream.integers(256, size=(size, 128), dtype=np.uint8), axis=1, count=part.shape[1])
            moves += bits.astype(float) @ part.T
        moves += moves - total
        return moves

    return in_batches(compute, resamples=resamples, batch=128, rng=rng)


def residual_replicates(fit: LeastSquares, resamples: int, rng: np.random.Generator) -> Matrix:
    """Coordinates, with residuals drawn afresh for every row, after undoing their shrinkage by the fit."""
    free = fit.leverage < 1
    pool = fit.residuals[free] / np.sqrt(1 - fit.leverage[free])
    pool -= pool.mean()

    def compute(size: int, stream: np.random.Generator) -> Matrix:
        moves = np.zeros((size, fit.rank))
        for start in range(0, fit.rows, 2048):
            part = fit.basis[start : start + 2048]
            moves += pool.take(stream.integers(len(pool), size=(size, len(part)))) @ part
        return moves

    return in_batches(compute, resamples=resamples, batch=64, rng=rng)


def pairs_replicates(deletions: Deletions, contrasts: Matrix, resamples: int, rng: np.random.Generator) -> Matrix:
    """Contrasts, refitted to resamples of rows, whole clusters or moving blocks."""
    fit, dependence = deletions.fit, deletions.dependence
    moving = dependence.time is not None and dependence.units is not None
    units = Deletions(fit, Dependence(fit.rows)) if moving else deletions
    if resamples * fit.rank**2 * (units.count / 2 + 10 * fit.rank) > MOST_PAIRS_WORK:
        raise FitError(
            f"a pairs bootstrap of {fit.rank:,} columns and {fit.rows:,} rows is too much work. "
            "Use 'inference: wild' or 'robust', or fewer 'resamples'."
        )

    def compute(size: int, stream: np.random.Generator) -> Matrix:
        counts = draw_counts(dependence, size, stream) if moving else multinomial(units.count, size, stream)
        return refit_counts(units.batches, counts, contrasts)

    room = (1 << 22) // dependence.rows if moving else (1 << 26) // units.count
    return in_batches(compute, resamples=resamples, batch=min(500, room, (1 << 23) // fit.rank**2), rng=rng)


def refit_counts(batches: Sequence[Batch], counts: Counts, contrasts: Matrix) -> Matrix:
    """How far each contrast moves when each unit is counted so often.

    A resample that lacks a rare level still gives the contrasts that do not involve it. The others are NaN.
    """
    rank = contrasts.shape[1]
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
    return solve_moves(gram, sums[:, len(first) :], contrasts)


def solve_moves(gram: Matrix, scores: Matrix, contrasts: Matrix) -> Matrix:
    """Contrasts of the solutions to stacked normal equations (lower triangles), NaN where they are not determined."""
    sizes, directions = np.linalg.eigh(gram)
    lost = sizes < 1e-9
    along = np.divide((scores[:, None] @ directions)[:, 0], sizes, out=np.zeros_like(sizes), where=~lost)
    moves: Matrix = (directions @ along[..., None])[..., 0] @ contrasts.T
    if (short := np.flatnonzero(lost[:, 0])).size:
        unseen = (directions[short] * lost[short, None])[..., : lost.sum(axis=1).max()]
        undetermined = np.square(contrasts @ unseen).sum(axis=2) > 1e-10 * np.vecdot(contrasts, contrasts)
        moves[short] = np.where(undetermined, np.nan, moves[short])
    return moves
