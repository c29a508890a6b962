"""Samples from the known curve, and fits to them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from reportgen.analyses.curve.fits import FitKeys
from reportgen.analyses.curve.fitted import FittedCurve, curve_sample, fit_curve
from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.simulation.keys import Simulation
from reportgen.data.dataset import Column, Dataset
from reportgen.errors import DataError, SpecError
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Variable
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.dependence import Dependence
from reportgen.stats.local.fit import LocalFit
from reportgen.stats.local.recipe import Recipe
from reportgen.stats.monte_carlo import standard_noise
from reportgen.stats.sorted_sample import SortedSample

GRID = 120
X, Y = Variable("x", "x"), Variable("y", "y")


@dataclass(frozen=True)
class Trials:
    """Every fit and study sees the same samples of each size."""

    keys: Simulation
    context: Context
    _drawn: dict[int, tuple[Matrix, Matrix]] = field(default_factory=dict)

    @cached_property
    def grid(self) -> Vector:
        return np.linspace(*self.keys.range, GRID)

    @cached_property
    def curves(self) -> dict[str, Matrix]:
        """Each fit on the grid, a row for each sample."""
        return {name: self.refit_keys(fit, self.keys.n, self.grid)[0] for name, fit in self.keys.fits.items()}

    def truth(self, x: Matrix) -> Matrix:
        """The mean of y."""
        return _values("truth", self.keys.truth, x.ravel()).reshape(x.shape) + self.keys.noise.mean

    def draw(self, rows: int) -> tuple[Matrix, Matrix]:
        """Sorted x, and y, a row for each sample."""
        if rows not in self._drawn:
            keys, rng = self.keys, self.context.rng()
            shape = (keys.samples, rows)
            x = np.linspace(*keys.range, rows) if keys.design == "even" else np.sort(rng.uniform(*keys.range, shape))
            sd = _values("noise.sd", str(keys.noise.sd), x.ravel())
            if sd.min() < 0:
                raise SpecError(f"'noise.sd' is negative at x = {x.flat[sd.argmin()]:g}. Change it, or 'range'.")
            rng = np.random.default_rng([rows, int(rng.integers(2**63))])
            y = self.truth(x) + sd.reshape(x.shape) * standard_noise(keys.noise.law, shape, rng)
            self._drawn[rows] = np.broadcast_to(x, shape), y
        return self._drawn[rows]

    def refit_keys(self, fit: FitKeys, rows: int, at: Vector) -> tuple[Matrix, Vector]:
        if fit.method != "spline":
            return self.refit(fit.recipe(), rows, at)
        found = [
            (each.profile.model.evaluate("x", at), each.gradients.mean_map.value[0]) for each in self.reports(fit, rows)
        ]
        curves, gradients = zip(*found, strict=True)
        return np.array(curves), np.array(gradients)

    def refit(self, recipe: Recipe, rows: int, at: Vector) -> tuple[Matrix, Vector]:
        """Each sample's curve at these points, and its mean gradient."""
        xs, ys = self.draw(rows)
        samples = (SortedSample.sort(x, y, None, Dependence(rows))[0] for x, y in zip(xs, ys, strict=True))
        tuned = recipe.automatic or recipe.robust
        batched = self.keys.design == "even" and not tuned
        curves, gradients = [], []
        for sample in samples:
            if tuned:
                fit = LocalFit.of(recipe, sample, at)
                smoother, coefficients, origin = fit.smoother, fit.coefficients[None], fit.origin
            else:
                smoother, origin = recipe.build(sample, recipe.size, at), float(sample.y.mean())
                totals = (ys if batched else sample.y[None]) - origin
                bins = sample.binned(sample.axis.starts)
                coefficients = bins.sums(totals) @ smoother.operator(bins).T
            curves.append(origin + coefficients @ smoother.values(at).dense(smoother.size).T)
            gradients.append(coefficients @ smoother.slopes(sample.x).average(sample.weights, smoother.size))
            if batched:
                break
        return np.vstack(curves), np.concatenate(gradients)

    def reports(self, fit: FitKeys, rows: int | None = None) -> Iterator[FittedCurve]:
        """Each sample as `kind: curve` would report it."""
        keys = Curve.model_validate({"kind": "curve", "x": "x", "y": "y", "fit": fit})
        for x, y in zip(*self.draw(rows or self.keys.n), strict=True):
            data = Dataset({"x": Column(X, x), "y": Column(Y, y)}, np.arange(1, len(x) + 1))
            yield fit_curve(keys, curve_sample(keys, data), self.context)

    def record(self, quantity: str, found: tuple[float, float], term: str, at: float | None = None) -> Estimate:
        """With its Monte Carlo interval. All but a mean fit are sizes or shares, and their intervals stay so."""
        value, se = found
        margin = float(stdtrit(self.keys.samples - 1, (1 + self.context.level) / 2)) * se
        low, high = value - margin, value + margin
        if quantity != "mean_fit":
            value, low, high = max(value, 0), max(low, 0), max(high, 0)
        if quantity.endswith("coverage"):
            # Wilson's interval keeps a width when every sample holds the truth, or none does.
            if se == 0 and value in (0, 1):
                reach = 1 / (1 + self.keys.samples / stdtrit(self.keys.samples - 1, (1 + self.context.level) / 2) ** 2)
                low, high = max(value - reach, 0), value + reach
            high = min(high, 1)
        return self.context.estimate(quantity, value, se, low, high, term=term, at=at)


def _values(key: str, expression: str, x: Vector) -> Vector:
    from reportgen.data.expressions import evaluate  # Other reports need not wait for DuckDB to load.

    try:
        values = evaluate(expression, {"x": x})
    except (SpecError, DataError) as error:
        raise SpecError(f"'{key}': {error}") from None
    if (wrong := ~(np.abs(values) < 1e60)).any():
        raise SpecError(f"'{key}' is undefined or too large at x = {x[wrong.argmax()]:g}. Change it, or 'range'.")
    return values
