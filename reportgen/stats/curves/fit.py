"""A smoother sized, fitted and measured on one sample."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.curves.atoms import Atom
from reportgen.stats.curves.noise import Noise, Residuals, noise_of
from reportgen.stats.curves.recipe import Recipe
from reportgen.stats.curves.settling import Settled, settle
from reportgen.stats.scatter import Bins, Scatter
from reportgen.stats.smoothers.adaptive import AdaptiveLoess
from reportgen.stats.smoothers.base import Smoother, along
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.smoothers.polynomial import Polynomial

FEWEST_ROWS_TO_TUNE = 8
FIRST_SPAN = 0.3  # For the rough fit that precedes tuning.


@dataclass(frozen=True)
class Fit:
    """A curve through y less its `origin`, which keeps a large constant from costing digits.

    `pilot` is the smoother whose residuals stand for the noise, and `flexible` is the LOESS that predicts best.
    """

    smoother: Smoother
    pilot: Smoother
    flexible: Smoother | None
    settled: Settled
    origin: float
    atom: Atom | None

    @classmethod
    def of(cls, recipe: Recipe, scatter: Scatter, anchors: Vector, controls: Matrix | None = None) -> "Fit":
        """`controls` hold one column to a row, in the scatter's order, centred."""
        origin = float(scatter.y.mean())
        scatter = scatter.with_y(scatter.y - origin)
        atom = Atom.of(scatter.y)
        flexible, working = _explore(recipe, scatter, controls)
        if scatter.dependence.time is not None:
            scatter = replace(scatter, dependence=working.dependence)
        if recipe.automatic:
            same = flexible is not None and (recipe.method, recipe.degree) == ("loess", 2)
            best = flexible.span if flexible and same else recipe.best_size(working)
            pilot = flexible if flexible and same else recipe.build(scatter, best, anchors)
            try:
                smoother = recipe.build(scatter, recipe.honest_size(scatter, best), anchors)
            except FitError:
                smoother = recipe.build(scatter, best, anchors)
        else:
            pilot = smoother = recipe.build(scatter, recipe.size, anchors)
        return cls(smoother, pilot, flexible, settle(smoother, scatter, controls, robust=recipe.robust), origin, atom)

    @property
    def scatter(self) -> Scatter:
        """The rows as inference sees them."""
        return self.settled.working

    @property
    def coefficients(self) -> Vector:
        return self.settled.coefficients

    @cached_property
    def bins(self) -> Bins:
        return self.smoother.bins(self.scatter)

    @cached_property
    def operator(self) -> Matrix:
        return self.smoother.operator(self.bins)

    @cached_property
    def residuals(self) -> Residuals:
        """The pilot's. The controls' leverage is shared evenly among the rows."""
        found, adjustment = Residuals.of(self.pilot, self.scatter, self.bins), self.settled.adjustment
        if adjustment is None:
            return found
        if found.spare - len(adjustment.root) < 1:
            raise FitError(
                f"{len(self.scatter):,} rows are too few for a curve with {len(adjustment.root)} columns of controls. "
                "Use fewer 'controls', or add data."
            )
        return replace(found, leverage=found.leverage + len(adjustment.root) / len(self.scatter))

    @property
    def spare(self) -> float:
        return self.residuals.spare

    @cached_property
    def sigma(self) -> float:
        """The noise in a row of average weight, if all rows are alike."""
        return float(np.sqrt(self.scatter.weights @ self.residuals.values**2 / self.spare))

    @cached_property
    def rounding(self) -> float:
        """Differences in y smaller than this are arithmetic, not data."""
        return 1e-10 * float(self.scatter.y.std()) + 1e-15 * abs(self.origin)

    @cached_property
    def noise(self) -> Noise:
        """With no assumption that the noise is alike from row to row."""
        return noise_of(self.pilot, self.scatter, self.bins, self.residuals)

    def unseen(self, bins: Bins, smoother: Smoother) -> Vector:
        """The SD that each bin's total has beyond what its residuals show, when y is mostly one value."""
        assert self.atom is not None
        reading, operator, size = smoother.values(bins.x), smoother.operator(bins), bins.sums(self.scatter.weights**2)
        leverage = reading.diagonal(operator) * size / bins.weight
        return np.sqrt(size * self.atom.unseen_variance(reading.of(operator @ bins.total), leverage))

    def values(self, at: Vector) -> Vector:
        """The curve's height."""
        return self.origin + along(self.smoother.values, self.coefficients, at)

    @cached_property
    def flexible_residuals(self) -> Residuals:
        assert self.flexible is not None
        own = self.pilot is self.flexible and self.bins is self.scatter.fine
        return self.residuals if own else Residuals.of(self.flexible, self.scatter, self.scatter.fine)

    @cached_property
    def flexible_noise(self) -> Noise:
        assert self.flexible is not None
        if self.flexible_residuals is self.residuals:
            return self.noise
        return noise_of(self.flexible, self.scatter, self.scatter.fine, self.flexible_residuals)


def _explore(recipe: Recipe, scatter: Scatter, controls: Matrix | None) -> tuple[Loess | None, Scatter]:
    """The LOESS that predicts best, and the rows that it was tuned on: adjusted, and with blocks of time if serial."""
    enough = len(scatter) >= FEWEST_ROWS_TO_TUNE
    working, serial = scatter, scatter.dependence.time is not None
    if recipe.robust or controls is not None or serial:
        span = max(FIRST_SPAN, min(20 / len(scatter), 1))
        rough = AdaptiveLoess(scatter.axis, span) if enough else Polynomial(scatter)
        working = _with_blocks(rough, settle(rough, scatter, controls, robust=recipe.robust).working)
    if not enough:
        return None, working
    flexible = AdaptiveLoess(scatter.axis, Recipe().best_size(working))
    return flexible, _with_blocks(flexible, working)


def _with_blocks(smoother: Smoother, scatter: Scatter) -> Scatter:
    if scatter.dependence.time is None:
        return scatter
    residuals = Residuals.of(smoother, scatter, scatter.fine).values
    return replace(scatter, dependence=scatter.dependence.with_block_for(residuals))
