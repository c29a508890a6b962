"""The covariance of a penalised fit: its noise, and the bias that smoothing leaves (Nychka 1988; Wood 2006)."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.stats.additive.fit import AdditiveFit
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.covariance import Covariance, square_root
from reportgen.stats.dependence import Dependence
from reportgen.stats.least_squares import LeastSquares, slabs
from reportgen.stats.linear import LinearEngine
from reportgen.stats.rare_events import PointMass
from reportgen.stats.support import MOST_UNITS, Support


@dataclass(frozen=True)
class AdditiveEngine:
    """An `Engine` on the fit's whitened coordinates. `prior` weights each row's `residuals` into its score.

    If the family fixes the `least_dispersion`, no error is smaller than that gives: a stretch with no events has no
    scatter, yet is no proof that they do not occur there.
    """

    fit: AdditiveFit
    prior: Vector
    dependence: Dependence
    point_mass: PointMass | None = None
    least_dispersion: float | None = None

    @property
    def df_resid(self) -> float:
        return self.fit.df_resid

    @cached_property
    def rounding(self) -> float:
        return max(1e-9 * float(self.fit.predictor.std()), 1e-14 * float(np.abs(self.fit.predictor).max()))

    @cached_property
    def residuals(self) -> Vector:
        return self.fit.scores / self.prior

    @cached_property
    def support(self) -> Support:
        fit, most = self.fit, max(min(self.df_resid, self.dependence.count - 1), 1)
        noise = np.sqrt(fit.weights / self.prior)
        return Support.of(fit.leverage, self.residuals, self.dependence.units, most, noise)

    @cached_property
    def shrinkage(self) -> Vector:
        """How far the penalties pull the fit, were the fit the truth."""
        fit, pull = self.fit, np.zeros(len(self.fit.live))
        for smooth, penalty in zip(fit.smooths, fit.penalties, strict=True):
            pull += penalty.matrix @ fit.coefficients[smooth.columns] @ fit.solver[smooth.columns]
        return pull

    @cached_property
    def bias(self) -> Matrix:
        """Under the prior that the penalty stands for, and the doubt about the penalty itself."""
        fit, roots = self.fit, [np.empty((0, len(self.fit.live)))]
        for smooth, penalty in zip(fit.smooths, fit.penalties, strict=True):
            own = fit.solver[smooth.columns]
            noise = smooth.design_effect * max(fit.dispersion, (self.least_dispersion or 0) * self.prior.mean())
            roots.append(math.sqrt(noise) * square_root(penalty.matrix) @ own)
            # A move of the term's own coefficients carries the others with it.
            roots.append(penalty.spread @ np.linalg.solve(own @ own.T, own))
        return np.vstack(roots)

    @cached_property
    def floor(self) -> Matrix | None:
        if self.least_dispersion is None:
            return None
        return self._root(self.least_dispersion * self.prior * self.fit.weights)

    @cached_property
    def dense(self) -> LinearEngine:
        """The last least-squares step written out row by row, for refits and for influence."""
        fit, roots = self.fit, np.sqrt(self.fit.weights)
        basis = np.empty((len(roots), len(fit.live)), order="F")
        for slab in slabs(*basis.shape):
            basis[slab] = fit.design.rows(slab) @ fit.solver * roots[slab, None]
        aliases, penalty = np.zeros((len(fit.solver), 0)), np.eye(len(fit.live)) - basis.T @ basis
        parts = (fit.coordinates, fit.scores / roots, fit.live, fit.solver, aliases, roots)
        return LinearEngine(
            LeastSquares(basis, *parts, False, penalty), self.dependence, None, fit.weights / self.prior
        )

    def pulls(self, jacobian: Matrix, rows: Index | slice) -> Matrix:
        directions = self.fit.solver @ jacobian.T
        if isinstance(rows, slice):
            return np.array([self.fit.design.times(each)[rows] for each in directions.T]) * self.prior[rows]
        return (self.fit.design.rows(rows) @ directions).T * self.prior[rows]

    def unit_pulls(self, units: Index) -> Matrix:
        return self.fit.design.unit_sums(units, self.fit.weights) @ self.fit.solver

    def classical(self, rng: np.random.Generator) -> Covariance:
        return Covariance(self._root(self.fit.dispersion * self.fit.weights))

    def sandwich(self, rng: np.random.Generator) -> Covariance:
        return Covariance(self._sandwich)

    def jackknife(self, rng: np.random.Generator) -> Covariance:
        return self.dense.jackknife(rng)

    def residual(self, resamples: int, rng: np.random.Generator) -> Covariance:
        return self.dense.residual(resamples, rng)

    def pairs(self, resamples: int, rng: np.random.Generator) -> Covariance:
        """Very many lone rows are resampled in random groups, which have the same variance."""
        rows = len(self.prior)
        if self.dependence.units is None and rows > 10 * MOST_UNITS:
            return replace(self.dense, dependence=Dependence(rows, rng.permutation(rows) % MOST_UNITS)).pairs(
                resamples, rng
            )
        return self.dense.pairs(resamples, rng)

    def design_effect(self, columns: Index) -> float:
        """How many times dependence multiplies the variance of one term's curve."""
        fit, alone = self.fit, replace(self, dependence=Dependence(len(self.prior)))
        values = fit.design.rows(self.support.rows)[:, columns]
        curve = (values - values.mean(axis=0)) @ fit.solver[columns]
        together, apart = (np.sum((each._sandwich @ curve.T) ** 2) for each in (self, alone))
        return max(float(together / apart), 1) if apart else 1

    @cached_property
    def _sandwich(self) -> Matrix:
        """HC3. A cluster's mean residual is inflated by the leverage of that mean, which is most of what CR3 does."""
        fit, units, room = self.fit, self.dependence.units, np.maximum(1 - self.fit.leverage, 1e-3)
        if units is None:
            return self._root((fit.scores / room) ** 2)
        mass = np.bincount(units, fit.weights)
        shared = fit.weights * (np.bincount(units, fit.scores) / mass)[units]
        levels = self.unit_pulls(units)
        whole_room = np.maximum(1 - np.vecdot(levels, levels) / mass, 0.05)
        scores = (fit.scores - shared) / room + shared / whole_room[units]
        shifts = fit.design.unit_sums(units, scores) @ fit.solver
        return square_root(shifts.T @ shifts)

    def _root(self, variances: Vector) -> Matrix:
        return square_root(self.fit.solver.T @ self.fit.design.gram(variances) @ self.fit.solver)
