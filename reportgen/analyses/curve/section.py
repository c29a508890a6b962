"""A curve's section of the report, in the order in which it is read."""

from dataclasses import replace

from reportgen.analyses.base import Context
from reportgen.analyses.curve import charts, remarks, tables
from reportgen.analyses.curve.extras import FIGURES
from reportgen.analyses.curve.fitted import FittedCurve, fit_curve
from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.curve.records import Records
from reportgen.analyses.groups import compare, for_each_group
from reportgen.analyses.sample import Sample, select
from reportgen.data.dataset import Dataset
from reportgen.results.blocks import Block, Note, Section

FEWEST_IN_GROUP = 20


def curve_section(keys: Curve, dataset: Dataset, context: Context) -> Section:
    """The curve for all rows, then its groups."""
    sample = _sample(keys, dataset)
    curve = fit_curve(keys, sample, context)
    records = Records(curve)
    raw = Records(fit_curve(keys.model_copy(update={"controls": ()}), sample, context)) if keys.controls else None
    effect, finding = records.findings(raw, claims=2 if keys.by else 1)
    groups = _groups(curve) if keys.by else Section(context.analysis, (), ())
    blocks: list[Block | None] = [
        charts.fit_chart(curve, None if raw is None else raw.curve),
        remarks.misfit(curve),
        tables.gradient_table(records, effect.raw),
        tables.at_table(records) if keys.at else None,
        None if curve.straight else charts.slope_chart(curve),
        *remarks.notes(curve),
        *(block for figure in dict.fromkeys(keys.figures) for block in FIGURES[figure](curve)),
        tables.comparison_table(curve) if keys.compare_fits else None,
        remarks.linearity(curve),
        *sample.notes,
        remarks.method(curve),
        *groups.blocks,
    ]
    return Section(
        context.analysis,
        (finding, *groups.findings),
        tuple(block for block in blocks if block is not None),
        headlines=(effect,),
        records=(*records.everything(), *records.trend_band(), *groups.records),
    )


def _sample(keys: Curve, dataset: Dataset) -> Sample:
    return select(dataset, [keys.y, keys.x, *(term.column for term in keys.controls)], weights=keys.weights)


def _groups(whole: FittedCurve) -> Section:
    keys, context = whole.keys, whole.context
    assert keys.by is not None

    def fit(rows: Dataset, own: Context) -> Records:
        return Records(fit_curve(keys, _sample(keys, rows), own))

    groups = for_each_group(whole.sample.data, keys.by, context, fit, fewest=FEWEST_IN_GROUP)
    results = groups.results
    measures = {name: each.measure() for name, each in results.items()}
    gap = compare(groups, measures, context, y=whole.y, x=whole.x, spread=whole.spread, claims=2)
    blocks: list[Block] = []
    if results:
        blocks.append(charts.group_chart({name: each.curve for name, each in results.items()}, groups.by))
    blocks += [*([gap.chart] if gap.chart else []), gap.table, *groups.notes, *_group_notes(whole, results), gap.method]
    records = [group.size for group in groups.members] + [one for each in results.values() for one in each.everything()]
    return Section(context.analysis, (gap.finding,), tuple(blocks), records=tuple(records))


def _group_notes(whole: FittedCurve, results: dict[str, Records]) -> list[Note]:
    """What holds for some groups but not for all the rows together, said once."""

    def remarks_on(curve: FittedCurve) -> list[Note]:
        cautions = (note for note in curve.sample.notes if note.caution)
        return [note for note in (remarks.misfit(curve), *remarks.notes(curve), *cautions) if note is not None]

    said = set(remarks_on(whole))
    names: dict[Note, list[str]] = {}
    for name, each in results.items():
        for note in remarks_on(each.curve):
            if note not in said:
                names.setdefault(note, []).append(name)
    return [replace(note, text=f"{', '.join(some)}: {note.text}", place="trust") for note, some in names.items()]
