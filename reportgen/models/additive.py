"""The additive model: lines, categories, splines and seasons, under an identity, logit or log link."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from reportgen.models.design import Design, Predictor
from reportgen.models.formula import Formula
from reportgen.models.sample import Sample
from reportgen.results.estimates import Variable
from reportgen.stats.additive.engine import AdditiveEngine
from reportgen.stats.additive.fit import AdditiveFit
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.estimates import Estimates, LinearMap
from reportgen.stats.families import GAUSSIAN, Family
from reportgen.stats.inference import Inference
from reportgen.stats.least_squares import LeastSquares
from reportgen.stats.linear import LinearEngine
from reportgen.stats.smoothers.base import parts
from reportgen.stats.sorted_sample import SortedSample

MIXES = 500  # Under a link, predictions are averaged over this many groups of rows that are alike in all else.
MOST_EVALUATED = 4096  # Past this many points, a curve that is costly to read is interpolated between so many.


@dataclass(frozen=True)
class Mix:
    """The rest of the model, beside one predictor: mean rows of the design, with the share that each stands for."""

    rows: Matrix
    shares: Vector


@dataclass(frozen=True)
class AdditiveModel:
    """A `Model`. `solver` maps the engine's `coordinates` to the design's coefficients, whose columns have `means`.

    Plain least squares needs no `iterated` fit.
    """

    sample: Sample
    formula: Formula
    design: Design
    engine: LinearEngine | AdditiveEngine
    inference: Inference
    solver: Matrix
    coordinates: Vector
    means: Vector
    iterated: AdditiveFit | None
    _partials: dict[str, SortedSample] = field(default_factory=dict)
    _mixes: dict[str, Mix] = field(default_factory=dict)

    @property
    def y(self) -> Variable:
        return self.sample.data.columns[self.formula.y].variable

    @property
    def family(self) -> Family:
        return self.formula.family

    @property
    def linear(self) -> LinearEngine:
        """The fit's last least-squares step, row by row, on which influence is measured."""
        return self.engine if isinstance(self.engine, LinearEngine) else self.engine.dense

    @property
    def fit(self) -> LeastSquares:
        return self.linear.fit

    @cached_property
    def beta(self) -> Vector:
        return self.solver @ self.coordinates

    @property
    def fitted(self) -> Vector:
        """On y's own scale."""
        return self.sample.data.columns[self.formula.y].scaled - self.engine.residuals

    @cached_property
    def link_terms(self) -> LinearMap:
        """The coefficient of each column of the design, in raw units and powers, on the link's scale."""
        aliased = self.engine.fit if isinstance(self.engine, LinearEngine) else None
        jacobian = self.design.contrasts(self.solver, aliased)
        return LinearMap(jacobian @ self.coordinates, jacobian, None if self.family is GAUSSIAN else GAUSSIAN)

    @cached_property
    def terms(self) -> LinearMap:
        """The same on y's own scale: under a link, each one's average effect over the rows."""
        link, family = self.link_terms, self.family
        if family is GAUSSIAN or self.iterated is None:
            return link
        mean, shares = family.mean(self.iterated.predictor), self.sample.prior / self.sample.prior.sum()
        slopes = family.variance(mean) * shares
        bend = self.iterated.design.sums(slopes * family.bend(mean)) @ self.solver
        value, jacobian = link.value * slopes.sum(), link.jacobian * slopes.sum() + np.outer(link.value, bend)
        if self.design.intercept:
            value[0] = family.mean(link.value[:1])[0]
            jacobian[0] = link.jacobian[0] * family.variance(value[:1])
        for each in self.design.predictors:
            if each.basis is None:
                # No level has the code -1, so it stands for the reference.
                levels = self.predict(each.term.column, np.array([-1, *each.codes], float))
                own = levels[1:] if each.reference is None else levels[1:] - levels[:1]
                value[each.columns], jacobian[each.columns] = own.value, own.jacobian
        return LinearMap(value, jacobian)

    @cached_property
    def kept(self) -> list[int]:
        """The design's columns that have a coefficient."""
        return list(np.flatnonzero(self.link_terms.jacobian.any(axis=1)).tolist())

    @property
    def dropped(self) -> list[int]:
        return sorted(set(range(len(self.design.names))) - set(self.kept))

    @cached_property
    def sizes(self) -> Vector:
        return self.design.group_sizes(self.sample.data, self.sample.weights)

    def coefficients(self, *, on_link: bool = False) -> Estimates:
        found = self.inference.estimate(self.link_terms if on_link else self.terms)
        return replace(found, rows=np.minimum(found.rows, self.sizes))

    @cached_property
    def total_squares(self) -> float:
        """As in R, a model without an intercept is measured against zero."""
        y, weights = self.sample.data.columns[self.y.name].scaled, self.sample.prior
        return float(weights @ np.square(y - np.average(y, weights=weights) if self.design.intercept else y))

    @cached_property
    def residual_squares(self) -> float:
        return float(self.sample.prior @ np.square(self.engine.residuals))

    def at_rows(self, rows: Matrix) -> LinearMap:
        """Predictions for these rows of the design."""
        mean = self.family.mean(rows @ self.beta)
        return self._predictions(mean, rows @ self.solver * self.family.variance(mean)[:, None])

    def predict(self, along: str, at: Vector) -> LinearMap:
        predictor, mix, basis, mean = self._along(along, at)
        return self._predictions(mean @ mix.shares, self._jacobian(predictor, mix, basis, self.family.variance(mean)))

    def slope(self, along: str, at: Vector) -> LinearMap:
        predictor, mix, basis, mean = self._along(along, at)
        slopes, variance = predictor.slopes(at).T, self.family.variance(mean)
        own, scale = slopes @ self.beta[predictor.columns], variance @ mix.shares
        jacobian = slopes @ self.solver[predictor.columns] * scale[:, None]
        if self.family is not GAUSSIAN:
            jacobian += own[:, None] * self._jacobian(predictor, mix, basis, variance * self.family.bend(mean))
        return LinearMap(own * scale, jacobian)

    def evaluate(self, along: str, at: Vector, *, slope: bool = False) -> Vector:
        if self.iterated is not None and len(at) > MOST_EVALUATED:
            spaced = np.sort(at)[:: len(at) // (MOST_EVALUATED // 4) + 1]
            knots = np.union1d(spaced, np.linspace(at.min(), at.max(), MOST_EVALUATED // 2))
            return np.interp(at, knots, self.evaluate(along, knots, slope=slope))
        found = []
        for part in parts(len(at)):
            predictor, mix, _, mean = self._along(along, at[part])
            own = self.beta[predictor.columns] @ predictor.slopes(at[part]) if slope else 1
            found.append(own * ((self.family.variance(mean) if slope else mean) @ mix.shares))
        return np.concatenate(found)

    def partial(self, along: str) -> SortedSample:
        if along not in self._partials:
            columns, alone = self.sample.data.columns, len(self.design.predictors) == 1
            x = columns[along].scaled
            y = columns[self.formula.y].scaled if alone else self.evaluate(along, x) + self.engine.residuals
            self._partials[along] = SortedSample.sort(x, y, self.sample.weights, self.engine.dependence)[0]
        return self._partials[along]

    def may_turn(self, along: str) -> bool:
        predictor = self.design.predictor(along)
        return predictor.term.curved or bool(predictor.penalised)

    def is_straight(self, along: str) -> bool:
        return self.family is GAUSSIAN and not self.may_turn(along)

    def _predictions(self, value: Vector, jacobian: Matrix) -> LinearMap:
        return LinearMap(value, jacobian, None if self.family is GAUSSIAN else self.family)

    def _along(self, along: str, at: Vector) -> tuple[Predictor, Mix, Matrix, Matrix]:
        """A predictor, the mix of the others, its basis at these points, and the mean at each point and mix."""
        predictor, mix = self.design.predictor(along), self._mix(along)
        basis = predictor.values(at).T
        return (
            predictor,
            mix,
            basis,
            self.family.mean(np.add.outer(basis @ self.beta[predictor.columns], mix.rows @ self.beta)),
        )

    def _jacobian(self, predictor: Predictor, mix: Mix, basis: Matrix, slopes: Matrix) -> Matrix:
        own = basis * (slopes @ mix.shares)[:, None]
        return (slopes * mix.shares) @ (mix.rows @ self.solver) + own @ self.solver[predictor.columns]

    def _mix(self, along: str) -> Mix:
        """Under a link, the mean of the predictions is not the prediction at the means (Lane and Nelder 1982)."""
        if along not in self._mixes:
            own, rows, mass = self.design.predictor(along).columns, self.means[None].copy(), np.ones(1)
            if self.family is not GAUSSIAN and self.iterated is not None and len(self.design.predictors) > 1:
                others = self.beta.copy()
                others[own] = 0
                offsets = self.iterated.design.times(others)
                edges = np.unique(np.sort(offsets)[:: -(-len(offsets) // MIXES)])
                groups = edges.searchsorted(offsets, "right") - 1
                mass = np.bincount(groups, self.sample.prior).astype(float)
                rows = self.iterated.design.unit_sums(groups, self.sample.prior) / mass[:, None]
            rows[:, own] = 0
            self._mixes[along] = Mix(rows, mass / mass.sum())
        return self._mixes[along]
