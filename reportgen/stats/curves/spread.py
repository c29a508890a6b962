"""How far a curve's coefficients could lie from the fit, by each kind of inference."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.curves.noise import MOST_UNITS
from reportgen.stats.resampling import Counts, draw_counts, in_batches, in_threads
from reportgen.stats.scatter import Bins, Scatter
from reportgen.stats.smoothers.base import Smoother


@dataclass(frozen=True)
class Spread:
    """Moves of the coefficients, one to a row.

    The squares of `root` add up to the covariance, and `draws` are samples from it. `replicates` are the refitted
    curves, each with the weight that it gave to each stratum of x (`shares`); times `scale`, they vary as `draws` do.
    """

    root: Matrix
    draws: Matrix
    replicates: Matrix
    shares: Matrix | None = None
    scale: float = 1
    failed: int = 0

    @classmethod
    def normal(cls, root: Matrix, resamples: int, rng: np.random.Generator) -> Self:
        """A bootstrap with normal multipliers. A sum of normals is normal, so none need be drawn for each row."""
        factor = root
        if len(root) > root.shape[1]:
            errors = np.linalg.norm(root, axis=0)
            unit = root / np.where(errors > 0, errors, 1)
            # Neighbouring coefficients are all but equal, so their correlations need a trace added to be factored.
            factor = np.linalg.cholesky(unit.T @ unit + 1e-11 * np.eye(len(errors))).T * errors
        draws = rng.standard_normal((resamples, len(factor))) @ factor
        return cls(root, draws, draws)

    @classmethod
    def sampled(cls, moves: Matrix, shares: Matrix | None = None, scale: float = 1) -> Self:
        """From refits. Those that could not be made are counted, and must be a minority."""
        made = np.isfinite(moves.sum(axis=1))
        if made.mean() < 0.5:
            raise FitError(
                f"{np.count_nonzero(~made):,} of {len(made):,} resamples left part of the curve with no rows. "
                "Use a larger span or bandwidth, fewer bins, or the default 'inference: wild'."
            )
        draws = (moves[made] - moves[made].mean(axis=0)) * scale
        shares = None if shares is None else shares[made]
        return cls(draws / math.sqrt(len(draws) - 1), draws, moves[made], shares, scale, len(made) - len(draws))

    def plus(self, root: Matrix, rng: np.random.Generator) -> Self:
        """With further, independent error."""
        extra = rng.standard_normal((max(len(self.draws), len(self.replicates)), len(root))) @ root
        return replace(
            self,
            root=np.vstack([self.root, root]),
            draws=self.draws + extra[: len(self.draws)],
            replicates=self.replicates + extra[: len(self.replicates)] / self.scale,
        )


def pairs(smoother: Smoother, scatter: Scatter, strata: Bins, resamples: int, rng: np.random.Generator) -> Spread:
    """Refit to resamples of rows, whole clusters or moving blocks."""
    refit, dependence = _Refit(smoother, scatter, strata), scatter.dependence
    found = in_batches(
        lambda size, stream: refit(draw_counts(dependence, size, stream)),
        resamples=resamples,
        batch=refit.batch,
        rng=rng,
    )
    # A bootstrap of few clusters understates the variance by this factor.
    scale = 1 if dependence.units is None else math.sqrt(dependence.count / (dependence.count - 1))
    return Spread.sampled(*refit.split(found), scale)


def jackknife(smoother: Smoother, scatter: Scatter, strata: Bins, resamples: int, rng: np.random.Generator) -> Spread:
    """Refit without each row or cluster; when there are very many, without each of many random groups of them."""
    refit, dependence = _Refit(smoother, scatter, strata), scatter.dependence
    groups: Index = rng.permutation(dependence.count) % MOST_UNITS
    if dependence.units is not None:
        groups = groups[dependence.units]
    count = min(dependence.count, MOST_UNITS)
    batches = np.array_split(np.arange(count, dtype=np.int16), -(-count // refit.batch))
    labels = groups.astype(np.int16)
    found = in_threads(lambda batch: refit((labels != batch[:, None]).view(np.uint8)), batches)
    spread = Spread.sampled(*refit.split(found), (count - 1) / math.sqrt(count))
    return replace(spread, draws=Spread.normal(spread.root, resamples, rng).draws)


def residual(
    operator: Matrix, scatter: Scatter, bins: Bins, pool: Vector, resamples: int, rng: np.random.Generator
) -> Spread:
    """Give every row an error drawn from `pool`, which is on the scale of a row of weight 1."""
    pool, roots = pool - pool.mean(), np.sqrt(scatter.weights)

    def totals(stream: np.random.Generator) -> Vector:
        errors = pool.take(stream.integers(len(pool), size=len(pool), dtype=np.uint32), mode="wrap")
        return bins.sums(errors * roots if scatter.weighted else errors)

    def compute(size: int, stream: np.random.Generator) -> Matrix:
        return np.array([totals(stream) for _ in range(size)]) @ operator.T

    return Spread.sampled(in_batches(compute, resamples=resamples, batch=100, rng=rng))


def random_shares(scatter: Scatter, strata: Bins, resamples: int, rng: np.random.Generator) -> Matrix:
    """The weight that other samples would put in each stratum of x, by the Bayesian bootstrap (Rubin 1981)."""
    units = scatter.dependence.units
    if units is None:
        size = strata.sums(scatter.weights**2) / strata.weight
        return rng.standard_gamma(strata.weight / size, (resamples, len(size))) * size
    count = min(scatter.dependence.count, MOST_UNITS)
    return rng.standard_exponential((resamples, count)) @ strata.by_unit(units % count, count, scatter.weights)


class _Refit:
    """Coefficients and strata counts, side by side, for a batch of resamples."""

    def __init__(self, smoother: Smoother, scatter: Scatter, strata: Bins) -> None:
        self.refit, self.strata, self.size = smoother.refitter(scatter), strata, smoother.size
        self.original = self.refit(np.ones((1, len(scatter)), np.uint8))
        self.batch = int(np.clip((1 << 27) // len(scatter), 8, 250))

    def __call__(self, counts: Counts) -> Matrix:
        held = [np.add.reduceat(row, self.strata.starts, dtype=np.uint32) for row in counts]
        return np.hstack([self.refit(counts) - self.original, held * (self.strata.weight / self.strata.sizes)])

    def split(self, found: Matrix) -> tuple[Matrix, Matrix]:
        return found[:, : self.size], found[:, self.size :]
