"""A fitted curve with its uncertainty: the one place where smoother, tuning and inference meet."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.curves import spread as spreads
from reportgen.stats.curves.bands import Summaries
from reportgen.stats.curves.gradients import Gradients
from reportgen.stats.curves.noise import EqualFreedom, Noise, Residuals, RowNoise, noise_of
from reportgen.stats.curves.recipe import Recipe
from reportgen.stats.curves.settling import Settled, settle
from reportgen.stats.curves.spread import Spread
from reportgen.stats.linear_inference import EQUAL_NOISE
from reportgen.stats.scatter import Bins, Scatter
from reportgen.stats.smoothers.adaptive import AdaptiveLoess
from reportgen.stats.smoothers.base import Smoother, along
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.smoothers.polynomial import Polynomial
from reportgen.stats.smoothers.reading import Reading

FEWEST_ROWS_TO_TUNE = 8
_TEST_SPANS = (0.3, 0.08)
_FEWEST_IN_TEST = 20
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

    @classmethod
    def of(cls, recipe: Recipe, scatter: Scatter, anchors: Vector, controls: Matrix | None = None) -> "Fit":
        """`controls` hold one column to a row, in the scatter's order, centred."""
        origin = float(scatter.y.mean())
        scatter = scatter.with_y(scatter.y - origin)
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
        return cls(smoother, pilot, flexible, settle(smoother, scatter, controls, robust=recipe.robust), origin)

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
        """The pilot's."""
        return Residuals.of(self.pilot, self.scatter, self.bins)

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

    def values(self, at: Vector) -> Vector:
        """The curve's height."""
        return self.origin + along(self.smoother.values, self.coefficients, at)

    def infer(self, method: str, gradients: Gradients, resamples: int, rng: np.random.Generator) -> "Model":
        """Methods that take the rows to be independent give way to `wild` when they are not."""
        scatter, noise = self.scatter, self.noise
        if method in EQUAL_NOISE and scatter.dependence.units is not None:
            method = "wild"
        if method in EQUAL_NOISE:
            noise = EqualFreedom(self.sigma**2 * self.bins.weight, self.spare)
        elif method == "robust" and isinstance(noise, RowNoise):
            noise = EqualFreedom(noise.variance, noise.spare)
        if method in ("pairs", "jackknife"):
            resample = spreads.pairs if method == "pairs" else spreads.jackknife
            spread = resample(self.smoother, scatter, gradients.strata, resamples, rng)
        elif method == "residual":
            pool = self.residuals.held_out * np.sqrt(scatter.weights * np.clip(1 - self.residuals.leverage, 0, 1))
            spread = spreads.residual(self.operator, scatter, self.bins, pool, resamples, rng)
        else:
            spread = Spread.normal(noise.root(self.operator), resamples, rng)
        if spread.shares is None:
            spread = replace(spread, shares=spreads.random_shares(scatter, gradients.strata, len(spread.draws), rng))
        if self.settled.adjustment is not None:
            spread = spread.plus(self.settled.adjustment.root, rng)
        return Model(self, gradients, method, noise, spread)

    def bend(self, at: Vector, resamples: int, rng: np.random.Generator) -> Summaries | None:
        """How far curves at fixed spans lie from a straight line. A span chosen by the data finds chance bends."""
        if self.flexible is None:
            return None
        axis = self.scatter.axis
        spans = [1, *(span for span in _TEST_SPANS if span * len(axis) >= _FEWEST_IN_TEST)]
        return self._apart([AdaptiveLoess(axis, span) for span in spans], Polynomial(self.scatter), at, resamples, rng)

    def missed(self, at: Vector, resamples: int, rng: np.random.Generator) -> Summaries | None:
        """How far the flexible curve lies from this one. None when this one is at least as flexible."""
        if self.flexible is None or self._flexible_residuals.spare >= self.spare:
            return None
        return self._apart([self.flexible], self.smoother, at, resamples, rng)

    def _apart(
        self, curves: list[Smoother], simple: Smoother, at: Vector, resamples: int, rng: np.random.Generator
    ) -> Summaries:
        bins, noise = self.scatter.fine, self._flexible_noise
        base, *others = (each.values(at).dense(each.size) @ each.operator(bins) for each in (simple, *curves))
        maps = np.vstack([each - base for each in others])
        root = noise.root(maps)
        draws = Spread.normal(root, resamples, rng).draws
        return Summaries(maps @ bins.total, np.linalg.norm(root, axis=0), noise.freedom(maps), draws)

    @cached_property
    def _flexible_residuals(self) -> Residuals:
        assert self.flexible is not None
        own = self.pilot is self.flexible and self.bins is self.scatter.fine
        return self.residuals if own else Residuals.of(self.flexible, self.scatter, self.scatter.fine)

    @cached_property
    def _flexible_noise(self) -> Noise:
        assert self.flexible is not None
        if self._flexible_residuals is self.residuals:
            return self.noise
        return noise_of(self.flexible, self.scatter, self.scatter.fine, self._flexible_residuals)


@dataclass(frozen=True)
class Model:
    """A fit, and how far it could lie from the truth by one `method` of inference."""

    fit: Fit
    gradients: Gradients
    method: str
    noise: Noise
    spread: Spread

    def values(self, at: Vector) -> Summaries:
        """The curve's height."""
        found = self.read(self.fit.smoother.values(at))
        return replace(found, estimates=found.estimates + self.fit.origin)

    def slopes(self, at: Vector) -> Summaries:
        """The curve's gradient."""
        return self.read(self.gradients.at(at))

    def freedom(self, maps: Matrix) -> Vector:
        """The degrees of freedom of these maps of the coefficients."""
        return self.noise.freedom(maps @ self.fit.operator)

    def read(self, reading: Reading) -> Summaries:
        """Any linear summaries of the curve."""
        maps = reading.dense(self.fit.smoother.size)
        errors = np.linalg.norm(self.spread.root @ maps.T, axis=0)
        return Summaries(reading.of(self.fit.coefficients), errors, self.freedom(maps), self.spread.draws @ maps.T)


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
