"""A smoother sized, fitted and measured on one sample."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.local.covariance import BinNoise, Residuals
from reportgen.stats.local.partial_linear import PartialLinear, fit_partial_linear
from reportgen.stats.local.recipe import Recipe
from reportgen.stats.rare_events import PointMass
from reportgen.stats.smoothers.adaptive import AdaptiveLoess
from reportgen.stats.smoothers.base import Smoother, along
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.smoothers.polynomial import GlobalPolynomial
from reportgen.stats.sorted_sample import Bins, SortedSample

FEWEST_ROWS_TO_TUNE = 8
FIRST_SPAN = 0.3  # For the rough fit that precedes tuning.


@dataclass(frozen=True)
class LocalFit:
    """A curve through y less its `origin`, which keeps a large constant from costing digits.

    `pilot` is the smoother whose residuals stand for the noise, and `flexible` is the LOESS that predicts best.
    """

    smoother: Smoother
    pilot: Smoother
    flexible: Smoother | None
    solution: PartialLinear
    origin: float
    point_mass: PointMass | None

    @classmethod
    def of(cls, recipe: Recipe, sample: SortedSample, anchors: Vector, controls: Matrix | None = None) -> "LocalFit":
        """`controls` hold one column to a row, in the sample's order, centred."""
        origin = float(sample.y.mean())
        sample = sample.with_y(sample.y - origin)
        flexible, working = _explore(recipe, sample, controls)
        if sample.dependence.time is not None:
            sample = replace(sample, dependence=working.dependence)
        if recipe.automatic:
            same = flexible is not None and (recipe.method, recipe.degree) == ("loess", 2)
            best = flexible.span if flexible and same else recipe.best_size(working)
            pilot = flexible if flexible and same else recipe.build(sample, best, anchors)
            try:
                smoother = recipe.build(sample, recipe.honest_size(sample, best), anchors)
            except FitError:
                smoother = recipe.build(sample, best, anchors)
        else:
            pilot = smoother = recipe.build(sample, recipe.size, anchors)
        solution = fit_partial_linear(smoother, sample, controls, robust=recipe.robust)
        return cls(smoother, pilot, flexible, solution, origin, PointMass.of(sample.y))

    @property
    def sample(self) -> SortedSample:
        """The rows as inference sees them."""
        return self.solution.working

    @property
    def coefficients(self) -> Vector:
        return self.solution.coefficients

    @cached_property
    def bins(self) -> Bins:
        return self.smoother.bins(self.sample)

    @cached_property
    def operator(self) -> Matrix:
        return self.smoother.operator(self.bins)

    @cached_property
    def residuals(self) -> Residuals:
        """The pilot's. The controls' leverage is shared evenly among the rows."""
        found, adjustment = Residuals.of(self.pilot, self.sample, self.bins), self.solution.adjustment
        if adjustment is None:
            return found
        if found.df_resid - len(adjustment.root) < 1:
            raise FitError(
                f"{len(self.sample):,} rows are too few for a curve with {len(adjustment.root)} columns of controls. "
                "Use fewer 'controls', or add data."
            )
        return replace(found, leverage=found.leverage + len(adjustment.root) / len(self.sample))

    @property
    def df_resid(self) -> float:
        return self.residuals.df_resid

    @cached_property
    def sigma(self) -> float:
        """The noise in a row of average weight, if all rows are alike."""
        return float(np.sqrt(self.sample.weights @ self.residuals.values**2 / self.df_resid))

    @cached_property
    def rounding(self) -> float:
        """Differences in y smaller than this are arithmetic, not data."""
        return 1e-10 * float(self.sample.y.std()) + 1e-15 * abs(self.origin)

    @cached_property
    def noise(self) -> BinNoise:
        """With no assumption that the noise is alike from row to row."""
        return BinNoise.of(self.pilot, self.sample, self.bins, self.residuals)

    def values(self, at: Vector) -> Vector:
        """The curve's height."""
        return self.origin + along(self.smoother.values, self.coefficients, at)

    @cached_property
    def flexible_residuals(self) -> Residuals:
        assert self.flexible is not None
        own = self.pilot is self.flexible and self.bins is self.sample.fine
        return self.residuals if own else Residuals.of(self.flexible, self.sample, self.sample.fine)

    @cached_property
    def flexible_noise(self) -> BinNoise:
        assert self.flexible is not None
        if self.flexible_residuals is self.residuals:
            return self.noise
        return BinNoise.of(self.flexible, self.sample, self.sample.fine, self.flexible_residuals)


def _explore(recipe: Recipe, sample: SortedSample, controls: Matrix | None) -> tuple[Loess | None, SortedSample]:
    """The LOESS that predicts best, and the rows that it was tuned on: adjusted, and with blocks of time if serial."""
    enough = len(sample) >= FEWEST_ROWS_TO_TUNE
    working, serial = sample, sample.dependence.time is not None
    if recipe.robust or controls is not None or serial:
        span = max(FIRST_SPAN, min(20 / len(sample), 1))
        rough = AdaptiveLoess(sample.axis, span) if enough else GlobalPolynomial(sample)
        working = _with_blocks(rough, fit_partial_linear(rough, sample, controls, robust=recipe.robust).working)
    if not enough:
        return None, working
    flexible = AdaptiveLoess(sample.axis, Recipe().best_size(working))
    return flexible, _with_blocks(flexible, working)


def _with_blocks(smoother: Smoother, sample: SortedSample) -> SortedSample:
    if sample.dependence.time is None:
        return sample
    residuals = Residuals.of(smoother, sample, sample.fine).values
    return replace(sample, dependence=sample.dependence.with_block_for(residuals))
