"""Which effects may be claimed, how each compares with its raw counterpart, and which is the most telling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.effects import own_units
from reportgen.analyses.regression.model import Claim, Formula, Model, PartialCurve, fit_model
from reportgen.results.estimates import Estimate, Variable
from reportgen.results.findings import Effect, Finding, Shape, Statement, Stretch
from reportgen.stats.arrays import Vector
from reportgen.stats.linear_inference import holm_cutoff

MOST_EFFECTS = 10
MOST_FINDINGS = 4


@dataclass(frozen=True)
class Told:
    """A claim that the body of the report shows."""

    claim: Claim
    effect: Effect
    stretches: tuple[Stretch, ...] = ()
    inflation: float = 1  # How many times the other predictors multiply its variance.

    @property
    def bends(self) -> bool:
        """Whether the curve's shape says more than its mean slope does."""
        return any(stretch.direction != "unclear" for stretch in self.stretches)


def effects_to_tell(model: Model, context: Context, *, other_claims: int) -> list[Told]:
    """The clearest effects, in the spec's order. All claims together have one chance in 1 / (1 - level) to be false."""
    claims = model.claims
    p_values = np.array([min(claim.p_value, _slope_p_values(model, claim).min(initial=1)) for claim in claims])
    cutoff = holm_cutoff(p_values, 1 - context.level, other_claims)
    told = []
    for _, together in groupby(_chosen(claims, p_values), lambda claim: claim.column):
        own = list(together)
        predictor = own[0].predictor
        controls = _controls(model, predictor.term.column)
        raw = _raw_claims(model, own[0], context) if controls else {}
        for claim in own:
            alone = raw.get(claim.level)
            effect = Effect(
                model.y,
                predictor.variable,
                claim.estimate,
                clear=bool(claim.p_value < cutoff),
                spread=claim.spread,
                level=claim.level,
                reference=predictor.reference,
                averaged=predictor.term.curved,
                controls=controls,
                raw=None if alone is None else replace(alone.estimate, quantity=f"raw_{alone.estimate.quantity}"),
            )
            inflation = (
                1.0 if alone is None else float(claim.contrast @ claim.contrast / (alone.contrast @ alone.contrast))
            )
            stretches = _stretches(model, claim, (1 - context.level) / (len(claims) + other_claims))
            told.append(Told(claim, effect, stretches, inflation))
    return told


def findings(model: Model, told: list[Told]) -> list[Finding]:
    """One for each predictor: those that like-for-like reverses, then the other clear ones in the spec's order."""
    found: list[Finding] = []
    if model.fit.exact:
        text = f"{model.y.label} follows exactly from the predictors, so it was probably calculated from them."
        found.append(Statement(f"The model fits {model.y.phrase} exactly", text))
    best = [max(own, key=_interest) for _, own in groupby(told, lambda each: each.claim.column)]
    best = [each for each in best if each.effect.estimate.se is not None]
    best.sort(key=lambda each: _interest(each)[:2], reverse=True)
    clear = [each for each in best if each.effect.clear or each.bends]
    found += [Shape(each.effect, each.stretches) if each.bends else each.effect for each in (clear or best[:1])]
    if not found:
        text = "No predictor has an effect that these rows can measure. The coefficients are in the appendix."
        found.append(Statement(f"No comparison to make for {model.y.phrase}", text))
    return found[:MOST_FINDINGS]


def lead_effect(told: list[Told]) -> Told | None:
    """The first predictor, by its last level if it has levels: a choice that tonight's numbers cannot change."""
    return next((each for each in reversed(told) if each.claim.column == told[0].claim.column), None)


def _chosen(claims: Sequence[Claim], p_values: Vector) -> list[Claim]:
    """Of too many: the levels of the first predictor, which the report is about, then each other's clearest effect."""
    if len(claims) <= MOST_EFFECTS:
        return list(claims)
    first = [place for place, claim in enumerate(claims) if claim.column == claims[0].column]
    ranked = sorted(range(len(claims)), key=lambda place: (p_values[place], -_strength(claims[place].estimate)))
    clearest = {claims[place].column: place for place in reversed(ranked)}
    others = [place for place in ranked if place > first[-1] and place == clearest[claims[place].column]]
    own = [first[-1], *(place for place in ranked if place < first[-1])][: MOST_EFFECTS - min(len(others), 3)]
    return [claims[place] for place in sorted((own + others)[:MOST_EFFECTS])]


def _interest(told: Told) -> tuple[bool, bool, float]:
    effect, raw = told.effect, told.effect.raw
    value = effect.estimate.estimate or 0.0
    reverses = (
        raw is not None and raw.low is not None and raw.high is not None and max(raw.low * value, raw.high * value) < 0
    )
    return (
        effect.clear or told.bends,
        effect.clear and reverses,
        abs(value) if effect.clear else _strength(effect.estimate),
    )


def _strength(estimate: Estimate) -> float:
    return abs(estimate.estimate or 0) / estimate.se if estimate.se else 0.0


def _controls(model: Model, column: str) -> tuple[Variable, ...]:
    return tuple(
        each.variable
        for each in model.design.predictors
        if each.term.column != column and model.contrasts[each.columns].any() and not (each.basis and all(each.hidden))
    )


def _raw_claims(model: Model, claim: Claim, context: Context) -> dict[str | None, Claim]:
    """The same term alone, on the same rows. A bootstrap of each would multiply the cost for no better interval."""
    constant = model.design.intercept or any(each.levels for each in model.design.predictors)
    method = "classical" if model.inference == "classical" else "robust"
    formula = Formula(model.y.name, [claim.predictor.term], constant, method)
    return {each.level: each for each in fit_model(model.sample, formula, context, model.design.references).claims}


def _curve(model: Model, claim: Claim) -> PartialCurve | None:
    return model.curves.get(claim.column) if claim.predictor.term.curved else None


def _slope_p_values(model: Model, claim: Claim) -> Vector:
    """Simultaneous along the whole curve."""
    if (curve := _curve(model, claim)) is None:
        return np.empty(0)
    return np.nan_to_num(curve.slopes.p_values(int(model.contrasts[claim.predictor.columns].any(axis=1).sum())), nan=1)


def _stretches(model: Model, claim: Claim, alpha: float) -> tuple[Stretch, ...]:
    if (curve := _curve(model, claim)) is None:
        return ()
    signs = np.sign(curve.slopes.estimates) * (_slope_p_values(model, claim) < alpha)
    # A piece of the curve has a direction only when both of its ends do.
    pieces = np.where(signs[1:] == signs[:-1], signs[1:], 0)
    edges = [0, *(np.flatnonzero(np.diff(pieces)) + 1), len(pieces)]
    x = own_units(curve.grid, claim.predictor.variable).tolist()
    return tuple(
        Stretch("rises" if pieces[start] > 0 else "falls" if pieces[start] else "unclear", x[start], x[end])
        for start, end in pairwise(edges)
    )
