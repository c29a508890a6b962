"""Which of a regression's comparisons may be claimed, and which are the most telling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from reportgen.analyses.regression.fitted import FittedRegression
from reportgen.estimands.claims import Claim, zeros_of
from reportgen.estimands.comparisons import Comparison, comparisons
from reportgen.estimands.slopes import Slope
from reportgen.results.findings import Finding
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import holm_cutoff

MOST_EFFECTS = 10
MOST_FINDINGS = 4


@dataclass(frozen=True)
class Told:
    """The claims that the body shows, in the spec's order, with their slopes. Those below `cutoff` are clear."""

    claims: list[Claim]
    slopes: list[Slope]
    cutoff: float

    @property
    def comparisons(self) -> list[Comparison]:
        return [claim.most_telling(self.cutoff) for claim in self.claims]

    @property
    def lead(self) -> int | None:
        """The first predictor, by its last level if it has levels: a choice that tonight's numbers cannot change."""
        return max((place for place, each in enumerate(self.slopes) if each.x == self.slopes[0].x), default=None)


def claims_to_tell(fitted: FittedRegression, *, other_claims: int) -> Told:
    """The clearest ones, each with its raw counterpart. Holm's method keeps the chance of any false claim to alpha."""
    context, p_values = fitted.context, np.array([each.p_value for each in fitted.claims])
    cutoff, claims, slopes = holm_cutoff(p_values, context.claim_alpha, other_claims), [], []
    for name, places in groupby(_chosen(fitted.slopes, p_values), lambda place: fitted.slopes[place].x.name):
        raw_slopes, raw = _raw(fitted, name)
        for place in places:
            claim, slope = fitted.claims[place], fitted.slopes[place]
            claims.append(
                replace(claim, comparison=replace(claim.comparison, raw=raw.get(claim.comparison.record.term)))
            )
            clear = claim.p_value < cutoff and slope.found.p_values()[0] < cutoff
            slopes.append(replace(slope, raw=raw_slopes.get(slope.level), clear=bool(clear)))
    return Told(claims, slopes, cutoff)


def findings(fitted: FittedRegression, told: Told, importance: Mapping[str, float]) -> list[Finding]:
    """One for each predictor. The first, which the report is about, leads. Other clear ones follow, by importance."""
    model, y = fitted.model, fitted.model.y

    def interest(claim: Claim) -> tuple[bool, float]:
        clear, found = claim.p_value < told.cutoff, claim.comparison.found
        return clear, abs(float(found.value[0])) if clear else -claim.p_value

    best = [max(own, key=interest) for _, own in groupby(told.claims, lambda each: each.comparison.x.name)]
    others = sorted(
        (each for each in best[1:] if interest(each)[0]), key=lambda each: -importance[each.comparison.x.name]
    )
    found = [Finding.of("regression.exact", {"y": y})] * (model.residual_squares == 0)
    found += [each.finding(told.cutoff, zeros=zeros_of(each.profile) if each.profile else None) for each in best[:1]]
    found += [each.finding(told.cutoff) for each in others]
    return found[:MOST_FINDINGS] or [Finding.of("regression.nothing", {"y": y})]


def _chosen(slopes: Sequence[Slope], p_values: Vector) -> list[int]:
    """Of too many: the levels of the first predictor, which the report is about, then each other's clearest effect."""
    if len(slopes) <= MOST_EFFECTS:
        return list(range(len(slopes)))
    first = [place for place, slope in enumerate(slopes) if slope.x == slopes[0].x]
    strengths = [abs(each.record.estimate or 0) / (each.record.se or np.inf) for each in slopes]
    ranked = sorted(range(len(slopes)), key=lambda place: (p_values[place], -strengths[place]))
    clearest = {slopes[place].x: place for place in reversed(ranked)}
    others = [place for place in ranked if place > first[-1] and place == clearest[slopes[place].x]]
    own = [first[-1], *(place for place in ranked if place < first[-1])][: MOST_EFFECTS - min(len(others), 5)]
    return sorted((own + others)[:MOST_EFFECTS])


def _raw(fitted: FittedRegression, name: str) -> tuple[dict[str | None, Slope], dict[str | None, Comparison]]:
    """One predictor's slopes and comparisons with no allowance at all. It bends here if it does in the finding."""
    if not (fitted.others(name) or fitted.adjusted.rivals):
        return {}, {}
    plain, predictor = fitted.alone(name), fitted.adjusted.model.design.predictor(name)
    same = fitted.alone(name, bent=True) if predictor.penalised else plain
    raw = comparisons(same.model, name, same.context, fitted.model.design.predictor(name).reference)
    return {each.level: each for each in plain.slopes if fitted.others(name)}, {each.record.term: each for each in raw}
