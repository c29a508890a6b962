"""`by`: a curve for each group, and whether their slopes differ."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.curve import charts, remarks
from reportgen.analyses.curve.fitted import FittedCurve, curve_sample, fit_curve
from reportgen.analyses.curve.records import Records
from reportgen.analyses.groups import Measure, compare, for_each_group
from reportgen.data.dataset import Dataset
from reportgen.results.blocks import Block, Method, Note, Section
from reportgen.stats.arrays import Vector
from reportgen.stats.smoothers.reading import Reading

FEWEST_IN_GROUP = 20
_LEAST_SHARED = 0.25  # Of all the rows.
_SHARED_POINTS = 2000

_SAME_X = Method(
    "Each group's slope is averaged over the same values of x: those of all the rows in the range that every group "
    "covers. Groups that lie at different places on one curve therefore do not differ."
)


def groups_section(whole: FittedCurve) -> Section:
    """What `by` adds to the section of the curve for all rows."""
    keys, context = whole.keys, whole.context
    assert keys.by is not None

    def fit(rows: Dataset, own: Context) -> Records:
        return Records(fit_curve(keys, curve_sample(keys, rows), own))

    groups = for_each_group(whole.sample.data, keys.by, context, fit, fewest=FEWEST_IN_GROUP)
    curves = {name: each.curve for name, each in groups.results.items()}
    shared = None if whole.straight else _shared_x(whole, curves.values())
    measures = {name: _measure(each, shared) for name, each in groups.results.items()}
    gap = compare(groups, measures, context, y=whole.y, x=whole.x, spread=whole.spread, claims=2)
    blocks: list[Block] = [charts.group_chart(curves, groups.by)] if curves else []
    blocks += [*([gap.chart] if gap.chart else []), gap.table, *groups.notes, *_notes(whole, curves), gap.method]
    if shared is not None:
        blocks.append(_SAME_X)
    elif len(curves) > 1 and not whole.straight:
        text = f"The groups cover different ranges of {whole.x.phrase}, which alone can make their slopes differ."
        blocks.append(Note(text, caution=True))
    records = [group.size for group in groups.members]
    records += [one for each in groups.results.values() for one in each.everything()]
    records += [measure.estimate for measure in measures.values()]
    return Section(context.analysis, (gap.finding,), tuple(blocks), records=tuple(records))


def _shared_x(whole: FittedCurve, curves: Collection[FittedCurve]) -> tuple[Vector, Vector] | None:
    """The values and weights of x that every group's curve covers. None when that is too little of the data."""
    if len(curves) < 2:
        return None
    bins = whole.observed.binned(whole.observed.axis.bin_starts(_SHARED_POINTS))
    inside = (max(each.grid[0] for each in curves) <= bins.x) & (bins.x <= min(each.grid[-1] for each in curves))
    weights = bins.weight[inside]
    return (bins.x[inside], weights / weights.sum()) if weights.sum() >= _LEAST_SHARED * bins.weight.sum() else None


def _measure(records: Records, shared: tuple[Vector, Vector] | None) -> Measure:
    """The group's mean gradient, with each cluster's part in it."""
    curve = records.curve
    fit, model = curve.fit, curve.model
    estimate, freedom, mean_map = records.summaries["gradient_mean"], records.freedom, model.gradients.mean_map
    if shared is not None:
        mean_map = model.gradients.at(shared[0]).average(shared[1], fit.smoother.size)
        found = model.read(Reading(np.arange(len(mean_map))[:, None], mean_map[:, None]))
        (estimate,), freedom = records.intervals("gradient_shared", found, [None]), float(found.freedom[0])
    if (clusters := fit.scatter.dependence.clusters) is None:
        return Measure(estimate, freedom)
    pulls = fit.bins.per_row(mean_map @ fit.operator) * fit.scatter.weights
    scores = np.bincount(clusters, pulls * fit.residuals.values).astype(float)
    return Measure(estimate, freedom, scores, curve.sample.cluster_values)


def _notes(whole: FittedCurve, curves: dict[str, FittedCurve]) -> list[Note]:
    """What holds for some groups but not for all the rows together, said once."""

    def remarks_on(curve: FittedCurve) -> list[Note]:
        cautions = (note for note in curve.sample.notes if note.caution)
        return [note for note in (remarks.misfit(curve), *remarks.notes(curve), *cautions) if note is not None]

    said = set(remarks_on(whole))
    names: dict[Note, list[str]] = {}
    for name, curve in curves.items():
        for note in remarks_on(curve):
            if note not in said:
                names.setdefault(note, []).append(name)
    return [replace(note, text=f"{', '.join(some)}: {note.text}", place="trust") for note, some in names.items()]
