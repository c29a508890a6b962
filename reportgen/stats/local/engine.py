"""The covariance of a smoother's coefficients by each method."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.covariance import Covariance
from reportgen.stats.dependence import Dependence
from reportgen.stats.local.fit import LocalFit
from reportgen.stats.rare_events import PointMass
from reportgen.stats.resampling import Counts, draw_counts, in_batches, in_threads
from reportgen.stats.support import MOST_UNITS, Support

ERRATIC = 4  # Times the linear approximation's error.


@dataclass(frozen=True)
class LocalEngine:
    """An `Engine` whose rows are in the order of x."""

    fit: LocalFit

    @property
    def dependence(self) -> Dependence:
        return self.fit.sample.dependence

    @property
    def df_resid(self) -> float:
        return self.fit.df_resid

    @property
    def rounding(self) -> float:
        return self.fit.rounding

    @property
    def residuals(self) -> Vector:
        return self.fit.residuals.values

    @property
    def support(self) -> Support:
        return self.fit.noise.support

    @property
    def point_mass(self) -> PointMass | None:
        return self.fit.point_mass

    def pulls(self, jacobian: Matrix, rows: Index | slice) -> Matrix:
        return self.fit.bins.at_rows(jacobian @ self.fit.operator, rows) * self.fit.sample.weights[rows]

    def unit_pulls(self, units: Index) -> Matrix:
        return self.fit.bins.by_unit(units, int(units.max()) + 1, self.fit.sample.weights) @ self.fit.operator.T

    def classical(self, rng: np.random.Generator) -> Covariance:
        fit = self.fit
        return self._with_controls(Covariance((fit.operator * fit.sigma * np.sqrt(fit.bins.weight)).T), rng)

    def sandwich(self, rng: np.random.Generator) -> Covariance:
        return self._with_controls(Covariance(self.fit.noise.root(self.fit.operator)), rng)

    def pairs(self, resamples: int, rng: np.random.Generator) -> Covariance | None:
        """Refits to resamples of rows, whole clusters or moving blocks."""
        dependence, refit = self.dependence, self._refit
        found = in_batches(
            lambda size, stream: refit(draw_counts(dependence, size, stream)),
            resamples=resamples,
            batch=self._batch,
            rng=rng,
        )
        # A bootstrap of few clusters understates the variance by this factor.
        scale = 1 if dependence.units is None else math.sqrt(dependence.count / (dependence.count - 1))
        return self._unless_erratic(Covariance.sampled(np.concatenate(found), scale), rng)

    def jackknife(self, rng: np.random.Generator) -> Covariance | None:
        """Refits without each row or cluster; when there are very many, without each of many random groups of them."""
        dependence, refit = self.dependence, self._refit
        groups = (rng.permutation(dependence.count) % MOST_UNITS).astype(np.int16)
        labels, count = groups if dependence.units is None else groups[dependence.units], int(groups.max()) + 1
        batches = np.array_split(np.arange(count, dtype=np.int16), -(-count // self._batch))
        found = in_threads(lambda batch: refit((labels != batch[:, None]).view(np.uint8)), batches)
        sampled = Covariance.sampled(np.concatenate(found), (count - 1) / math.sqrt(count))
        return self._unless_erratic(replace(sampled, draws=None), rng)

    def residual(self, resamples: int, rng: np.random.Generator) -> Covariance:
        """Every row gets an error drawn from those of all rows, on the scale of a row of weight 1."""
        fit, roots = self.fit, np.sqrt(self.fit.sample.weights)
        pool = fit.residuals.held_out * roots * np.sqrt(np.clip(1 - fit.residuals.leverage, 0, 1))
        pool -= pool.mean()

        def totals(stream: np.random.Generator) -> Vector:
            errors = pool.take(stream.integers(len(pool), size=len(pool), dtype=np.uint32), mode="wrap")
            return fit.bins.sums(errors * roots if fit.sample.weighted else errors)

        def compute(size: int, stream: np.random.Generator) -> Matrix:
            return np.array([totals(stream) for _ in range(size)]) @ fit.operator.T

        moves = np.concatenate(in_batches(compute, resamples=resamples, batch=100, rng=rng))
        return self._with_controls(Covariance.sampled(moves), rng)

    @cached_property
    def _refit(self) -> Callable[[Counts], Matrix]:
        return self.fit.smoother.refitter(self.fit.sample)

    @property
    def _batch(self) -> int:
        return int(np.clip((1 << 27) // len(self.fit.sample), 8, 250))

    def _with_controls(self, covariance: Covariance, rng: np.random.Generator) -> Covariance:
        adjustment = self.fit.solution.adjustment
        return covariance if adjustment is None else covariance.plus(adjustment.root, rng)

    def _unless_erratic(self, refitted: Covariance, rng: np.random.Generator) -> Covariance | None:
        """Dropping whole clusters or blocks can leave windows so bare that refits extrapolate wildly."""
        fit = self.fit
        if self.dependence.units is not None:
            maps = fit.smoother.values(fit.bins.x).dense(fit.smoother.size)
            linear = np.linalg.norm(fit.noise.root(maps @ fit.operator))
            if np.linalg.norm(refitted.root @ maps.T) > ERRATIC * linear + fit.rounding:
                return None
        return self._with_controls(refitted, rng)
