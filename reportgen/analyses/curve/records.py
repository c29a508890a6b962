"""A fitted curve's estimates, and what may be claimed from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from reportgen.analyses.curve import positions
from reportgen.analyses.curve.fitted import FittedCurve, mean_x
from reportgen.analyses.curve.keys import SUMMARIES
from reportgen.analyses.effects import own_units
from reportgen.results.estimates import Estimate
from reportgen.results.findings import Effect, Shape, Stretch
from reportgen.stats.arrays import Vector
from reportgen.stats.curves.bands import Summaries
from reportgen.stats.curves.gradients import summarise

# Of the chance of a false alarm, the mean gradient gets this share. A claim about the shape takes up the rest.
MEAN_SHARE = 0.75

_DIRECTIONS: dict[float, Literal["rises", "falls", "unclear"]] = {1: "rises", -1: "falls", 0: "unclear"}


@dataclass(frozen=True)
class Records:
    """Everything that one curve puts in `results.json`."""

    curve: FittedCurve

    @cached_property
    def freedom(self) -> float:
        """Of the mean gradient, and of the other summaries with it."""
        model = self.curve.model
        return float(model.freedom(model.gradients.mean_map[None])[0])

    @cached_property
    def summaries(self) -> dict[str, Estimate]:
        """The mean, median, SD and IQR of the gradients, and the gradient at the mean of x."""
        curve, model = self.curve, self.curve.model
        estimates = summarise(*curve.gradients)
        errors, biases = model.gradients.variation(curve.fit.coefficients, model.spread)
        biases[0] = 0
        if curve.straight:
            estimates, errors, biases = (
                estimates[0] * np.array([1, 1, 0, 0]),
                errors[0] * np.array([1, 1, 0, 0]),
                np.zeros(4),
            )
        elif model.method == "jackknife":
            errors[[1, 3]], biases = np.nan, np.zeros(4)
        margins = stdtrit(self.freedom, (1 + curve.context.level) / 2) * errors
        # Noise alone spreads the gradients, so each interval reaches further on the side that undoes the bias.
        lows, highs = estimates - margins - np.maximum(biases, 0), estimates + margins - np.minimum(biases, 0)
        lows[2:] = np.maximum(lows[2:], 0)
        found = [curve.context.estimate(*row) for row in zip(SUMMARIES, estimates, errors, lows, highs, strict=True)]
        found += self.intervals("gradient_at_mean", model.slopes(np.array([mean_x(curve.observed)])), [None])
        return {estimate.quantity: estimate for estimate in found}

    @cached_property
    def at(self) -> list[tuple[Estimate, Estimate]]:
        """The fit and the slope at each `at` value. Both are undefined outside the data."""
        model = self.curve.model
        return list(zip(self._at_points("fit", model.values), self._at_points("slope", model.slopes), strict=True))

    def _at_points(self, quantity: str, read: Callable[[Vector], Summaries]) -> list[Estimate]:
        curve = self.curve
        names = [at for at, readable in zip(curve.keys.at, curve.readable, strict=True) if readable]
        found = dict(zip(names, self.intervals(quantity, read(curve.points[curve.readable]), names), strict=True))
        return [found.get(at) or curve.context.estimate(quantity, None, at=at) for at in curve.keys.at]

    @cached_property
    def grid_names(self) -> list[float | str]:
        """Each grid point as a record's `at`."""
        return [positions.recorded(self.curve.x, at) for at in own_units(self.curve.grid, self.curve.x).tolist()]

    def everything(self) -> tuple[Estimate, ...]:
        """The `at` values come before the grid, where people will look for them."""
        curve, names = self.curve, self.grid_names
        return (
            curve.context.estimate("rows", len(curve.observed)),
            *self.summaries.values(),
            curve.context.estimate("linearity_p_value", curve.bend),
            *(estimate for pair in self.at for estimate in pair),
            *self.intervals("fit", curve.values, names),
            *self.intervals("band", curve.values, names, curve.values.joint_margins(curve.context.level)),
            *self.intervals("slope", curve.slopes, names),
            *self.intervals("slope_band", curve.slopes, names, curve.slopes.joint_margins(curve.context.level)),
        )

    def trend_band(self) -> list[Estimate]:
        """The slope chart's band, where that is not the band of the local slope."""
        trend = self.curve.trend
        return [] if trend.width is None else self.intervals("trend_band", trend.slopes, self.grid_names, trend.margins)

    def findings(self, raw: "Records | None", claims: int) -> tuple[Effect, Effect | Shape]:
        """The mean gradient, and what to say of the curve. `claims` findings share the chance of a false alarm."""
        curve, mean = self.curve, self.summaries["gradient_mean"]
        chance = (1 - curve.context.level) / claims
        margin = stdtrit(self.freedom, 1 - chance * (1 if curve.straight else MEAN_SHARE) / 2) * (mean.se or 0)
        bent = not curve.straight and curve.bend is not None and curve.bend < chance
        effect = Effect(
            curve.y,
            curve.x,
            mean,
            clear=bool(abs(mean.estimate or 0) > margin + curve.slope_rounding),
            spread=curve.spread,
            averaged=bent,
            controls=() if curve.controls is None else tuple(each.variable for each in curve.controls.predictors),
            raw=None if raw is None else replace(raw.summaries["gradient_mean"], quantity="raw_gradient_mean"),
        )
        return effect, Shape(effect, self._stretches(curve.trend.signs)) if bent and curve.trend.signs.any() else effect

    def _stretches(self, signs: Vector) -> tuple[Stretch, ...]:
        grid = self.curve.grid
        edges = own_units(np.concatenate([grid[:1], (grid[1:] + grid[:-1]) / 2, grid[-1:]]), self.curve.x)
        stretches, start = [], 0
        for sign, run in groupby(signs.tolist()):
            end = start + len(list(run))
            stretches.append(Stretch(_DIRECTIONS[sign], float(edges[start]), float(edges[end])))
            start = end
        return tuple(stretches)

    def intervals(
        self, quantity: str, found: Summaries, names: Sequence[float | str | None], margins: Vector | None = None
    ) -> list[Estimate]:
        """One record for each summary, with its pointwise interval unless other `margins` are given."""
        context = self.curve.context
        margins = found.margins(context.level) if margins is None else margins
        numbers = np.column_stack([found.estimates, found.errors, found.estimates - margins, found.estimates + margins])
        return [context.estimate(quantity, *row, at=at) for row, at in zip(numbers.tolist(), names, strict=True)]
