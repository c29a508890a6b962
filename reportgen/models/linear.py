"""Lines, polynomials, natural splines and categories, fitted together by least squares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from reportgen.errors import FitError
from reportgen.models.design import Design, Predictor, design
from reportgen.models.sample import Sample
from reportgen.models.terms import Term
from reportgen.results.context import Context
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.estimates import Estimates, LinearMap
from reportgen.stats.inference import Inference, InferenceMethod, infer
from reportgen.stats.least_squares import LeastSquares, least_squares
from reportgen.stats.linear import LinearEngine
from reportgen.stats.rare_events import PointMass
from reportgen.stats.smoothers.base import parts
from reportgen.stats.sorted_sample import SortedSample


@dataclass(frozen=True)
class LinearModel:
    """A `Model` with named coefficients. `means` are those of the design's columns."""

    sample: Sample
    y: Variable
    design: Design
    engine: LinearEngine
    inference: Inference
    means: Vector
    _partials: dict[str, SortedSample] = field(default_factory=dict)

    @property
    def fit(self) -> LeastSquares:
        return self.engine.fit

    @cached_property
    def terms(self) -> LinearMap:
        """The coefficient of each column of the design, in raw units and powers."""
        return self._map(self.design.contrasts(self.fit))

    @cached_property
    def kept(self) -> list[int]:
        """The design's columns that have a coefficient."""
        return list(np.flatnonzero(self.terms.jacobian.any(axis=1)).tolist())

    @property
    def dropped(self) -> list[int]:
        return sorted(set(range(len(self.design.names))) - set(self.kept))

    @cached_property
    def coefficients(self) -> Estimates:
        found = self.inference.estimate(self.terms)
        return replace(
            found, rows=np.minimum(found.rows, self.design.group_sizes(self.sample.data, self.sample.weights))
        )

    @property
    def r_squared(self) -> float:
        """As in R, a model without an intercept is measured against zero."""
        y, weights = self.sample.data.columns[self.y.name].scaled, self.sample.weights
        squares = np.square(y - np.average(y, weights=weights) if self.design.intercept else y)
        total = squares.sum() if weights is None else squares @ weights
        return max(0.0, float(1 - self.fit.residuals @ self.fit.residuals / total))

    def predict(self, along: str, at: Vector) -> LinearMap:
        predictor, solver = self.design.predictor(along), self.fit.solver
        moves = predictor.values(at).T - self.means[predictor.columns]
        return self._map(self.means @ solver + moves @ solver[predictor.columns])

    def slope(self, along: str, at: Vector) -> LinearMap:
        predictor = self.design.predictor(along)
        return self._map(_slopes(predictor, at).T @ self.fit.solver[predictor.columns])

    def evaluate(self, along: str, at: Vector, *, slope: bool = False) -> Vector:
        predictor, every = self.design.predictor(along), self.fit.coefficients
        own = every[predictor.columns]
        found = [
            own @ (_slopes(predictor, at[part]) if slope else predictor.values(at[part])) for part in parts(len(at))
        ]
        return np.concatenate(found) + (0 if slope else every @ self.means - own @ self.means[predictor.columns])

    def partial(self, along: str) -> SortedSample:
        if along not in self._partials:
            x = self.sample.data.columns[along].scaled
            y = self.evaluate(along, x) + self.engine.residuals
            self._partials[along] = SortedSample.sort(x, y, self.sample.weights, self.engine.dependence)[0]
        return self._partials[along]

    def is_straight(self, along: str) -> bool:
        return not self.design.predictor(along).term.curved

    def _map(self, jacobian: Matrix) -> LinearMap:
        return LinearMap(jacobian @ self.fit.coordinates, jacobian)


def fit_linear(
    sample: Sample,
    y: str,
    terms: Sequence[Term],
    method: InferenceMethod,
    context: Context,
    *,
    intercept: bool = True,
    references: Mapping[str, str] | None = None,
) -> LinearModel:
    """`references` name the level that each category is measured against, where it occurs."""
    response, layout = sample.data.columns[y], design(sample.data, terms, intercept=intercept, references=references)
    matrix = layout.matrix(sample.data)
    means = matrix.mean(axis=0) if sample.weights is None else sample.weights @ matrix / sample.weights.sum()
    fit = least_squares(matrix, response.scaled, sample.weights, overwrite=True)
    if fit.rows <= max(fit.rank, 2):
        raise FitError(
            f"there are too few rows: {fit.rows:,} complete rows cannot give {len(layout.names):,} coefficients and "
            "their errors. Add rows, or use fewer predictors."
        )
    sample.require_varying(y)
    if not fit.rank:
        raise FitError("every predictor is zero in every row. Name other columns in 'x'.")
    point_mass = None if fit.exact else PointMass.of(response.scaled)
    engine = LinearEngine(fit, sample.dependence.with_block_for(fit.residuals), point_mass)
    inference = infer(engine, method, context.resamples, context.rng())
    return LinearModel(sample, response.variable, layout, engine, inference, means)


def _slopes(predictor: Predictor, at: Vector) -> Matrix:
    assert predictor.basis is not None
    return predictor.basis.slopes(at)
