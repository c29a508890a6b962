"""A regression in each group of `by`, compared on its first predictor."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.groups import Measure, compare, for_each_group
from reportgen.analyses.regression.body import comparison_label, curves_chart, model_records
from reportgen.analyses.regression.keys import Regression
from reportgen.analyses.regression.model import Claim, Formula, Model, fit_model
from reportgen.analyses.regression.remarks import fit_notes
from reportgen.analyses.sample import select
from reportgen.data.dataset import Dataset
from reportgen.results.blocks import Block, Note
from reportgen.results.estimates import Estimate
from reportgen.results.findings import GroupGap, Statement
from reportgen.stats.groups import Shared
from reportgen.stats.linear_inference import EQUAL_NOISE, infer

MOST_PANELS = 12


@dataclass(frozen=True)
class Grouped:
    finding: GroupGap | Statement | None
    blocks: list[Block]
    records: list[Estimate]


def by_group(keys: Regression, whole: Model, lead: Claim | None, context: Context) -> Grouped:
    """`lead` is the effect to compare."""
    assert keys.by is not None
    formula = Formula(keys.y, keys.x, keys.intercept, keys.inference, () if lead is None else [lead.column])
    references = whole.design.references

    def run(rows: Dataset, own: Context) -> Model:
        return fit_model(
            select(rows, [keys.y, *(term.column for term in keys.x)], weights=keys.weights), formula, own, references
        )

    groups = for_each_group(whole.sample.data, keys.by, context, run)
    blocks: list[Block] = list(groups.notes)
    records, measures, curves = [], {}, {}
    for group in groups.members:
        if (model := group.result) is None:
            records.append(group.size)
            continue
        # Against another reference, a level's coefficient would have the same name and another meaning.
        moved = [each for each in model.design.predictors if each.reference != references.get(each.term.column)]
        unlike = {name for each in moved for name in ("intercept", *each.names)}
        records += [record for record in model_records(model, group.context) if record.term not in unlike]
        remarks = [note.text for note in fit_notes(model, model.inference, group.context) if note.caution]
        remarks += [f"{each.variable.label} has no terms, for lack of its reference level." for each in moved]
        # That a column is constant in one group says where its few other rows are.
        if remarks and context.min_group is None:
            blocks.append(Note(f"{groups.by.label} {group.name}: {' '.join(remarks)}", place="trust"))
        for claim in model.claims:
            if lead is not None and claim.estimate.term == lead.estimate.term and claim.estimate.term not in unlike:
                clusters = model.sample.cluster_values
                scores = None if clusters is None else model.deletions.shifts(claim.contrast[None])[0]
                shared = _shared(model, claim, context) if claim.predictor.term.curved else None
                measures[group.name] = Measure(claim.estimate, claim.degrees, scores, clusters, shared=shared)
                if lead.column in model.curves:
                    curves[group.name] = (model, model.curves[lead.column])
    if lead is None:
        return Grouped(None, blocks, records)
    x = lead.predictor.variable
    x = x if lead.level is None else replace(x, label=comparison_label(lead))
    comparison = compare(groups, measures, context, y=whole.y, x=x, spread=lead.spread, claims=len(whole.claims) + 1)
    blocks += filter(None, (comparison.chart, comparison.table, comparison.method))
    if 0 < len(curves) <= MOST_PANELS:
        title = f"{whole.y.label} against {x.phrase}, by {groups.by.phrase}"
        blocks.append(curves_chart(title, curves, context, shared=True))
    return Grouped(comparison.finding, blocks, records)


def _shared(model: Model, claim: Claim, context: Context) -> Shared:
    # There can be a call for every pair of groups, so the closed form stands in for a bootstrap.
    method = "classical" if model.inference in EQUAL_NOISE else "robust"

    def across(low: float, high: float) -> tuple[float, float, float]:
        rise = np.diff(model.along(claim.predictor, np.array([low, high])), axis=0)
        found = infer(model.deletions, rise, method, resamples=context.resamples, rng=context.rng())
        return found.estimates[0], found.errors[0], found.degrees[0]

    return Shared.over(model.sample.data.columns[claim.column].scaled, across)
