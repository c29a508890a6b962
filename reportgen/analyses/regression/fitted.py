"""One regression: the model that the spec wrote, and the one that its findings must survive."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analyses.regression.keys import Regression
from reportgen.data.dataset import Dataset
from reportgen.estimands.claims import Claim
from reportgen.estimands.comparisons import comparisons
from reportgen.estimands.gradients import Gradients
from reportgen.estimands.profile import Profile
from reportgen.estimands.rivals import Adjusted, adjusted
from reportgen.estimands.slopes import Slope, mean_slope
from reportgen.models.additive import AdditiveModel
from reportgen.models.design import Predictor
from reportgen.models.fitting import fit_model
from reportgen.models.formula import Formula
from reportgen.models.sample import select
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Variable
from reportgen.results.steps import natural_step
from reportgen.stats.estimates import Estimates
from reportgen.stats.families import GAUSSIAN, Family


@dataclass(frozen=True)
class FittedRegression:
    """`asked` names the predictors that findings may be about. The others are controls."""

    model: AdditiveModel
    asked: tuple[str, ...]
    by: str | None
    context: Context

    @cached_property
    def live(self) -> list[Predictor]:
        """The predictors that the others do not already determine."""
        return [each for each in self.model.design.predictors if self.model.link_terms.jacobian[each.columns].any()]

    @cached_property
    def adjusted(self) -> Adjusted:
        return adjusted(self.model, self.model.formula, self.asked, self.by, self.context)

    @property
    def widest(self) -> AdditiveModel:
        """The model that the findings come from."""
        assert isinstance(self.adjusted.model, AdditiveModel)
        return self.adjusted.model

    @cached_property
    def estimates(self) -> Estimates:
        return self.model.coefficients()

    @cached_property
    def coefficients(self) -> dict[int, Estimate]:
        """By the column of the design, for those that have one. A control that bends has none worth reading."""
        return self._by_column("coefficient", self.estimates)

    @cached_property
    def link_coefficients(self) -> dict[int, Estimate]:
        return (
            {}
            if self.model.family is GAUSSIAN
            else self._by_column("link_coefficient", self.model.coefficients(on_link=True))
        )

    @cached_property
    def slopes(self) -> list[Slope]:
        """Each slope, mean slope of a curved term, and level against its reference."""
        model, slopes = self.model, []
        for each in (each for each in self.live if each.term.column in self.asked):
            if each.term.curved or each.penalised:
                slopes.append(mean_slope(Gradients(Profile(model, each.term.column, self.context, each.term.column))))
            elif each.basis is not None or each.reference is not None:
                step = (
                    None
                    if each.basis is None
                    else natural_step(each.variable, model.sample.data.columns[each.term.column].values)
                )
                for place, level in enumerate(each.levels if each.basis is None else [None], each.start):
                    if record := self.coefficients.get(place):
                        parts = (model.terms[[place]], self.estimates[[place]], record, step, level, each.reference)
                        slopes.append(Slope(model.y, each.variable, *parts))
        return slopes

    @cached_property
    def claims(self) -> list[Claim]:
        """One for each slope."""
        model, found = self.adjusted.model, []
        terms = {f"{each.x.name}={each.level}" if each.level else each.x.name for each in self.slopes}
        for each in (each for each in self.live if each.term.column in self.asked):
            name = each.term.column
            allowing = (*(other.phrase for other in self.others(name)), *self.adjusted.rivals)
            profile = None if each.basis is None else Profile(model, name, self.context, term=name)
            own = comparisons(model, name, self.context, each.reference)
            found += [Claim(replace(one, allowing=allowing), profile) for one in own if one.record.term in terms]
        return found

    @cached_property
    def fit_records(self) -> tuple[Estimate, ...]:
        """The rows, sigma and R squared."""
        model, rows = self.model, len(self.model.sample.data)
        sigma = np.sqrt(model.residual_squares / model.engine.df_resid)
        found = {"rows": rows, "sigma": sigma, "r_squared": max(0.0, 1 - model.residual_squares / model.total_squares)}
        return tuple(self.context.estimate(quantity, value, rows=rows) for quantity, value in found.items())

    def records(self) -> tuple[Estimate, ...]:
        coefficients = (*self.coefficients.values(), *self.link_coefficients.values())
        return (*self.fit_records, *coefficients, *(each.record for each in self.slopes))

    def others(self, column: str) -> tuple[Variable, ...]:
        return tuple(each.variable for each in self.live if each.term.column != column)

    def alone(self, column: str, *, bent: bool = False) -> "FittedRegression":
        """The same term by itself, on the same rows. A bootstrap of each would cost more for no better range."""
        design, context = self.model.design, replace(self.context, prefix="raw_")
        formula = replace(
            self.model.formula,
            terms=(design.predictor(column).term,),
            method="classical" if self.model.inference.method == "classical" else "robust",
            smooth=frozenset([column] * bent),
            intercept=design.intercept or bent or any(each.levels for each in design.predictors),
            references=design.references,
        )
        return FittedRegression(fit_model(self.model.sample, formula, context), (column,), None, context)

    def _by_column(self, quantity: str, found: Estimates) -> dict[int, Estimate]:
        design = self.model.design
        bent = {name for each in design.predictors if each.penalised for name in each.names}
        records = self.context.records(quantity, found, terms=design.names)
        return {place: records[place] for place in self.model.kept if design.names[place] not in bent}


def fit_regression(
    keys: Regression, rows: Dataset, family: Family, context: Context, references: Mapping[str, str] | None = None
) -> FittedRegression:
    """With `references`, it is the regression of one group."""
    terms = (*keys.x, *keys.controls)
    sample = select(rows, [keys.y, *(term.column for term in terms)], weights=keys.weights)
    smooth = frozenset(term.column for term in keys.controls if term.may_bend and sample.is_numeric(term.column))
    formula = Formula(keys.y, terms, keys.inference, family, smooth, None, keys.intercept, references or {})
    by = keys.by if references is None else None
    return FittedRegression(fit_model(sample, formula, context), tuple(term.column for term in keys.x), by, context)
