"""Which effects a regression has, which may be claimed, and which are the most telling."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from reportgen.estimands.effects import Effect, mean_slope
from reportgen.estimands.gradients import Gradients
from reportgen.estimands.profile import Profile
from reportgen.estimands.shape import shape
from reportgen.models.linear import LinearModel, fit_linear
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate
from reportgen.results.findings import Finding
from reportgen.results.steps import natural_step
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import holm_cutoff

MOST_EFFECTS = 10
MOST_FINDINGS = 4
MOST_CURVES = 9


@dataclass(frozen=True)
class FittedRegression:
    """A model, and the records and effects that it gives in one context."""

    model: LinearModel
    context: Context

    @cached_property
    def coefficients(self) -> dict[int, Estimate]:
        """By the column of the design, for those that have one."""
        records = self.context.records("coefficient", self.model.coefficients, terms=self.model.design.names)
        return {place: records[place] for place in self.model.kept}

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        """For each number among the predictors."""
        numeric = (each for each in self.model.design.predictors if each.basis is not None)
        live = (each.term.column for each in numeric if self.model.terms.jacobian[each.columns].any())
        return {column: Profile(self.model, column, self.context, term=column) for column in live}

    @cached_property
    def effects(self) -> list[Effect]:
        """Each slope, mean slope of a curved term, and level against its reference."""
        model, effects = self.model, []
        for each in model.design.predictors:
            column = model.sample.data.columns[each.term.column]
            if each.term.curved and each.term.column in self.profiles:
                effects.append(mean_slope(Gradients(self.profiles[each.term.column])))
            elif not each.term.curved and (each.basis is not None or each.reference is not None):
                step = None if each.basis is None else natural_step(each.variable, column.values)
                for place, level in enumerate(each.levels if each.basis is None else [None], each.start):
                    if record := self.coefficients.get(place):
                        parts = (model.terms[[place]], model.coefficients[[place]], record, step, level, each.reference)
                        effects.append(Effect(model.y, each.variable, *parts))
        return effects

    @cached_property
    def fit_records(self) -> tuple[Estimate, ...]:
        """The rows, sigma and R squared."""
        fit = self.model.fit
        found = {"rows": fit.rows, "sigma": np.sqrt(fit.variance), "r_squared": self.model.r_squared}
        return tuple(self.context.estimate(quantity, value, rows=fit.rows) for quantity, value in found.items())

    def records(self) -> tuple[Estimate, ...]:
        return (*self.fit_records, *self.coefficients.values(), *(each.record for each in self.effects))

    def drawn(self, columns: Collection[str]) -> list[Profile]:
        return [profile for column, profile in self.profiles.items() if column in columns][:MOST_CURVES]


def effects_to_tell(fitted: FittedRegression, *, other_claims: int) -> list[Effect]:
    """The clearest effects, in the spec's order. All claims together have one chance in 1 / (1 - level) to be false."""
    effects, model, alpha = fitted.effects, fitted.model, fitted.context.alpha
    shapes = {name: shape(each, widen=False) for name, each in fitted.profiles.items() if not each.straight}
    # A curve has two chances to be claimed: by its mean slope, and by its slope somewhere.
    p_values = np.array(
        [2 * min(e.p_value, shapes[e.x.name].p_values.min()) if e.averaged else e.p_value for e in effects]
    )
    cutoff, told = holm_cutoff(p_values, alpha, other_claims), []
    live = [each.variable for each in model.design.predictors if model.terms.jacobian[each.columns].any()]
    for x, own in groupby(_chosen(effects, p_values), lambda effect: effect.x):
        controls = tuple(other for other in live if other != x)
        raw = _raw_effects(fitted, x.name) if controls else {}
        legs = shapes[x.name].legs(cutoff / 2) if x.name in shapes else ()
        for each in own:
            clear = each.p_value < cutoff / (1 + each.averaged)
            told.append(replace(each, clear=clear, legs=legs, controls=controls, raw=raw.get(each.level)))
    return told


def findings(model: LinearModel, told: Sequence[Effect]) -> list[Finding]:
    """One for each predictor: those that like-for-like reverses, then the other clear ones in the spec's order."""
    found = [Finding.of("regression.exact", {"y": model.y})] * model.fit.exact
    best = [max(own, key=_interest) for _, own in groupby(told, lambda each: each.x)]
    best = sorted((each for each in best if each.record.se is not None), key=lambda e: _interest(e)[:2], reverse=True)
    found += [each.finding() for each in [each for each in best if each.clear or each.legs] or best[:1]]
    return found[:MOST_FINDINGS] or [Finding.of("regression.nothing", {"y": model.y})]


def lead_effect(told: Sequence[Effect]) -> Effect | None:
    """The first predictor, by its last level if it has levels: a choice that tonight's numbers cannot change."""
    return next((each for each in reversed(told) if each.x == told[0].x), None)


def _chosen(effects: Sequence[Effect], p_values: Vector) -> list[Effect]:
    """Of too many: the levels of the first predictor, which the report is about, then each other's clearest effect."""
    if len(effects) <= MOST_EFFECTS:
        return list(effects)
    first = [place for place, effect in enumerate(effects) if effect.x == effects[0].x]
    ranked = sorted(range(len(effects)), key=lambda place: (p_values[place], -_strength(effects[place].record)))
    clearest = {effects[place].x: place for place in reversed(ranked)}
    others = [place for place in ranked if place > first[-1] and place == clearest[effects[place].x]]
    own = [first[-1], *(place for place in ranked if place < first[-1])][: MOST_EFFECTS - min(len(others), 3)]
    return [effects[place] for place in sorted((own + others)[:MOST_EFFECTS])]


def _interest(effect: Effect) -> tuple[bool, bool, float]:
    value = effect.record.estimate or 0.0
    reverses = effect.raw is not None and bool(np.all(effect.raw.record.numbers[2:] * value < 0))
    size = abs(value) if effect.clear else _strength(effect.record)
    return effect.clear or bool(effect.legs), effect.clear and reverses, size


def _strength(estimate: Estimate) -> float:
    return abs(estimate.estimate or 0) / estimate.se if estimate.se else 0.0


def _raw_effects(fitted: FittedRegression, column: str) -> Mapping[str | None, Effect]:
    """The same term alone, on the same rows. A bootstrap of each would multiply the cost for no better interval."""
    model, context = fitted.model, replace(fitted.context, prefix="raw_")
    alone = fit_linear(
        model.sample,
        model.y.name,
        [model.design.predictor(column).term],
        "classical" if model.inference.method == "classical" else "robust",
        context,
        intercept=model.design.intercept or any(each.levels for each in model.design.predictors),
        references=model.design.references,
    )
    return {each.level: each for each in FittedRegression(alone, context).effects}
