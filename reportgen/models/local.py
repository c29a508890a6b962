"""LOESS, kernel fits and regressograms along one x, with other columns held equal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.models.design import Design, design
from reportgen.models.formula import Formula
from reportgen.models.sample import Sample
from reportgen.models.terms import Term
from reportgen.results.context import Context
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import LinearMap
from reportgen.stats.inference import Inference, InferenceMethod, infer
from reportgen.stats.local.engine import LocalEngine
from reportgen.stats.local.fit import LocalFit
from reportgen.stats.local.recipe import Recipe
from reportgen.stats.serial import Serial
from reportgen.stats.smoothers.base import along as read_along
from reportgen.stats.smoothers.stencil import Stencil
from reportgen.stats.sorted_sample import SortedSample


@dataclass(frozen=True)
class LocalModel:
    """A `Model` that can be read along its one x. The design holds the controls."""

    sample: Sample
    y: Variable
    design: Design
    fit: LocalFit
    inference: Inference
    observed: SortedSample

    @property
    def dropped(self) -> list[int]:
        adjustment = self.fit.solution.adjustment
        return [] if adjustment is None else list((adjustment.dropped + 1).tolist())

    def predict(self, along: str, at: Vector) -> LinearMap:
        return self._map(self.fit.smoother.values(at), self.fit.origin)

    def slope(self, along: str, at: Vector) -> LinearMap:
        return self._map(self.fit.smoother.slopes(at), 0)

    def evaluate(self, along: str, at: Vector, *, slope: bool = False) -> Vector:
        return read_along(self.fit.smoother.slopes, self.fit.coefficients, at) if slope else self.fit.values(at)

    def partial(self, along: str) -> SortedSample:
        return self._adjusted

    def may_turn(self, along: str) -> bool:
        return True

    def is_straight(self, along: str) -> bool:
        return False

    @cached_property
    def _adjusted(self) -> SortedSample:
        adjustment = self.fit.solution.adjustment
        y = self.observed.y if adjustment is None else self.observed.y - adjustment.offset
        return replace(self.observed, y=y, dependence=self.fit.sample.dependence)

    def _map(self, stencil: Stencil, origin: float) -> LinearMap:
        return LinearMap(origin + stencil.of(self.fit.coefficients), stencil.dense(self.fit.smoother.size))


def fit_local(
    sample: Sample,
    y: str,
    x: str,
    controls: Sequence[Term],
    recipe: Recipe,
    method: InferenceMethod,
    context: Context,
    anchors: Callable[[SortedSample], Vector],
) -> LocalModel:
    """`anchors` gives every x at which the curve will be read, for smoothers that fit there directly."""
    columns, layout = sample.data.columns, design(sample, Formula(y, tuple(controls)))
    observed, order = SortedSample.sort(columns[x].scaled, columns[y].scaled, sample.weights, sample.dependence)
    centred = None
    if controls:
        centred = np.ascontiguousarray(layout.matrix(sample.data).T[1:, order])
        centred -= np.average(centred, axis=1, weights=observed.weights)[:, None]
    fit = LocalFit.of(recipe, observed, anchors(observed), centred)
    serial = None
    if x == sample.time and sample.dates is not None:
        serial = Serial.of(sample.dates[order], fit.sample.y, observed.weights, "spline")
    inference = infer(LocalEngine(fit), method, context.resamples, context.rng(), serial=serial)
    return LocalModel(sample, columns[y].variable, layout, fit, inference, observed)
