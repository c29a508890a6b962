"""A fitted curve with its uncertainty, by any kind of inference."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.curves import spread as spreads
from reportgen.stats.curves.bands import Summaries
from reportgen.stats.curves.fit import Fit
from reportgen.stats.curves.gradients import Gradients
from reportgen.stats.curves.noise import EqualFreedom, Noise, RowNoise
from reportgen.stats.curves.spread import Spread
from reportgen.stats.linear_inference import EQUAL_NOISE
from reportgen.stats.smoothers.reading import Reading

_ERRATIC = 4  # Times the linear approximation's error.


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


def infer(fit: Fit, method: str, gradients: Gradients, resamples: int, rng: np.random.Generator) -> Model:
    """Methods that take the rows to be independent give way to `wild` when they are not, as do erratic refits."""
    scatter, noise = fit.scatter, fit.noise
    if method in EQUAL_NOISE and scatter.dependence.units is not None:
        method = "wild"
    if method in EQUAL_NOISE:
        noise = EqualFreedom(fit.sigma**2 * fit.bins.weight, fit.spare)
    elif method == "robust" and isinstance(noise, RowNoise):
        noise = EqualFreedom(noise.variance, noise.spare)
    if method in ("pairs", "jackknife"):
        resample = spreads.pairs if method == "pairs" else spreads.jackknife
        spread = resample(fit.smoother, scatter, gradients.strata, resamples, rng)
    elif method == "residual":
        pool = fit.residuals.held_out * np.sqrt(scatter.weights * np.clip(1 - fit.residuals.leverage, 0, 1))
        spread = spreads.residual(fit.operator, scatter, fit.bins, pool, resamples, rng)
    else:
        spread = Spread.normal(noise.root(fit.operator), resamples, rng)
    if method in ("pairs", "jackknife") and _erratic(fit, spread, gradients):
        return infer(fit, "wild", gradients, resamples, rng)
    # Time is not sampled: another run of history would have the same dates.
    if spread.shares is None and not scatter.dependence.in_time_order:
        spread = replace(spread, shares=spreads.random_shares(scatter, gradients.strata, len(spread.draws), rng))
    if fit.settled.adjustment is not None:
        spread = spread.plus(fit.settled.adjustment.root, rng)
    if fit.atom is not None and method not in ("classical", "robust"):
        spread = spread.plus((fit.operator * fit.unseen(fit.bins, fit.smoother)).T, rng)
    return Model(fit, gradients, method, noise, spread)


def _erratic(fit: Fit, spread: Spread, gradients: Gradients) -> bool:
    """Whether dropping whole clusters or blocks left windows so bare that refits extrapolate wildly."""
    if fit.scatter.dependence.units is None:
        return False
    maps = fit.smoother.values(gradients.strata.x).dense(fit.smoother.size)
    refitted, linear = spread.root @ maps.T, fit.noise.root(maps @ fit.operator)
    return bool(np.linalg.norm(refitted) > _ERRATIC * np.linalg.norm(linear) + fit.rounding)
