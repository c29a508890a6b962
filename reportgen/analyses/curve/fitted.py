"""One curve, fitted to a sample: the numbers that every block of the section draws on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.curve import positions
from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.design import Design, design
from reportgen.analyses.sample import Sample, select
from reportgen.data.dataset import Dataset
from reportgen.errors import FitError
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Mask, Matrix, Vector
from reportgen.stats.curves.bands import Summaries
from reportgen.stats.curves.departures import bend
from reportgen.stats.curves.fit import Fit
from reportgen.stats.curves.gradients import Gradients
from reportgen.stats.curves.model import Model, infer
from reportgen.stats.curves.noise import Residuals
from reportgen.stats.curves.recipe import NARROWEST_SPAN, Recipe
from reportgen.stats.curves.trend import Trend, trend
from reportgen.stats.scatter import Scatter
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.smoothers.polynomial import Polynomial

_GIVEN_AWAY = 0.9  # The share of a fitted value that a few rows may not supply.


@dataclass(frozen=True)
class FittedCurve:
    """`grid` and `points` are on the model's scale. `points` are the `at` values, and `readable` those in range."""

    keys: Curve
    context: Context
    sample: Sample
    observed: Scatter
    model: Model
    grid: Vector
    points: Vector
    readable: Mask
    controls: Design | None

    @property
    def x(self) -> Variable:
        return self.sample.data.columns[self.keys.x].variable

    @property
    def y(self) -> Variable:
        return self.sample.data.columns[self.keys.y].variable

    @property
    def fit(self) -> Fit:
        return self.model.fit

    @cached_property
    def shown(self) -> Scatter:
        """The rows as the curve sees them: with the controls held equal."""
        adjustment = self.fit.settled.adjustment
        return self.observed if adjustment is None else self.observed.with_y(self.observed.y - adjustment.offset)

    @cached_property
    def spread(self) -> float:
        """The SD of x in its own units."""
        return float(self.sample.data.columns[self.keys.x].values.std())

    @cached_property
    def values(self) -> Summaries:
        """On the grid."""
        return self.model.values(self.grid)

    @cached_property
    def slopes(self) -> Summaries:
        """On the grid."""
        return self.model.slopes(self.grid)

    @cached_property
    def trend(self) -> Trend:
        """The slope as it is drawn, and as claims about the curve's shape rest on it."""
        widen = self.keys.fit.recipe().automatic and self.model.gradients.step is None
        return trend(self.model, self.grid, self.slopes, self.context.level, self.slope_rounding, widen=widen)

    @cached_property
    def gradients(self) -> tuple[Vector, Vector]:
        """Every gradient that is summarised, and its weight."""
        return self.model.gradients.each(self.fit.coefficients)

    @property
    def straight(self) -> bool:
        """Whether the fit is a straight line by construction."""
        return isinstance(self.fit.smoother, Polynomial) and self.fit.smoother.degree == 1

    @property
    def slope_rounding(self) -> float:
        """Slopes smaller than this are arithmetic, not data."""
        return 100 * self.fit.rounding / float(self.grid[-1] - self.grid[0])

    @cached_property
    def bend(self) -> float | None:
        """The p-value of a straight line, against smooth curves. None when there are too few rows to tell."""
        found = bend(self.fit, self.grid[::3], self.context.resamples, self.context.rng())
        return None if found is None else found.joint_p_value(self.fit.rounding)


def curve_sample(keys: Curve, dataset: Dataset) -> Sample:
    """The rows that have every column of the curve."""
    return select(dataset, [keys.y, keys.x, *(term.column for term in keys.controls)], weights=keys.weights)


def fit_curve(keys: Curve, sample: Sample, context: Context) -> FittedCurve:
    """Fit the curve and work out its uncertainty."""
    x, y = sample.data.columns[keys.x], sample.data.columns[keys.y]
    scatter, order = Scatter.sort(x.scaled, y.scaled, sample.weights, sample.dependence)
    for name, constant in ((keys.x, scatter.x[0] == scatter.x[-1]), (keys.y, np.ptp(scatter.y) == 0)):
        if constant:
            raise FitError(
                f"'{name}' is constant: it has one value in all {len(scatter):,} rows, so there is no curve to fit. "
                "Check the feed and 'where', or name another column."
            )
    if keys.gradients.step is not None and keys.gradients.step < 1e-9 * np.abs(scatter.x[[0, -1]]).max():
        raise FitError(f"a 'step' of {keys.gradients.step:g} is lost in the rounding of '{keys.x}'. Use a larger one.")
    grid = positions.grid(scatter.axis, context.min_group or 0)
    points = np.array([positions.on_scale(x.variable, positions.as_number(x.variable, at)) for at in keys.at], float)
    low, high = grid[[0, -1]] if context.min_group else scatter.x[[0, -1]]
    readable = (low <= points) & (points <= high)
    layout = design(sample.data, keys.controls, min_group=context.min_group) if keys.controls else None
    controls = None if layout is None else _centred(layout.matrix(sample.data).T[1:, order], scatter.weights)
    anchors = _anchors(scatter, np.concatenate([grid, points[readable]]), keys.gradients.step)
    fit = Fit.of(_recipe(keys, x.variable, context), scatter, anchors, controls)
    if context.min_group:
        _refuse_disclosure(fit, grid, context.min_group)
    step = keys.gradients.step or _step_over_jumps(keys, fit, grid)
    gradients = Gradients(fit.smoother, fit.scatter, step, keys.gradients.over == "gaps")
    model = infer(fit, keys.inference, gradients, context.resamples, context.rng())
    return FittedCurve(keys, context, sample, scatter, model, grid, points, readable, layout)


def mean_x(scatter: Scatter) -> float:
    """Weighted, as the fit is."""
    return float(scatter.x[0] + np.average(scatter.x - scatter.x[0], weights=scatter.weights))


def _recipe(keys: Curve, x: Variable, context: Context) -> Recipe:
    recipe = replace(keys.fit.recipe(), fewest=context.min_group or 0)
    if isinstance(recipe.size, tuple):
        return replace(recipe, size=tuple(positions.on_scale(x, edge) for edge in recipe.size))
    return recipe


def _refuse_disclosure(fit: Fit, grid: Vector, min_group: int) -> None:
    """A curve that passes through a row, or through a few tied ones, prints their y."""
    axis, leverage = fit.scatter.axis, Residuals.of(fit.smoother, fit.scatter, fit.bins).leverage
    together = np.add.reduceat(leverage, axis.starts) * (axis.ties < min_group)
    alone = np.maximum.reduceat(leverage, axis.starts)
    drawn = (grid[0] <= axis.distinct) & (axis.distinct <= grid[-1])
    if (np.maximum(together, alone)[drawn] > _GIVEN_AWAY).any():
        raise FitError(
            f"part of the curve rests on fewer rows than 'privacy.min_group' ({min_group}), and would give their "
            "values away. Use a smoother fit, or cap the weights."
        )


def _step_over_jumps(keys: Curve, fit: Fit, grid: Vector) -> float | None:
    """Where y jumps between heaps of tied x, as prices do at round weights, a local slope is mostly those jumps."""
    chosen = "gradients" in keys.model_fields_set or not keys.fit.recipe().automatic
    heaped = 30 <= len(fit.scatter.axis.distinct) <= len(fit.scatter) / 20
    rough = isinstance(fit.pilot, Loess) and fit.pilot.span < 2 * NARROWEST_SPAN
    return float(f"{(grid[-1] - grid[0]) / 8:.2g}") if heaped and rough and not chosen else None


def _centred(controls: Matrix, weights: Vector) -> Matrix:
    controls = np.ascontiguousarray(controls)
    controls -= np.average(controls, axis=1, weights=weights)[:, None]
    return controls


def _anchors(scatter: Scatter, read_at: Vector, step: float | None) -> Vector:
    """Every x at which the report reads the curve, for smoothers that fit there directly."""
    anchors = np.append(read_at, mean_x(scatter))
    if step is None:
        return anchors
    centres = np.append(anchors, scatter.axis.distinct if len(scatter.axis.distinct) <= 300 else [])
    return np.asarray(
        np.clip(np.concatenate([anchors, centres - step / 2, centres + step / 2]), scatter.x[0], scatter.x[-1])
    )
