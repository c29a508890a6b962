"""A curve's section of the report, in the order in which it is read."""

from reportgen.analyses.base import Context
from reportgen.analyses.curve import charts, remarks, tables
from reportgen.analyses.curve.extras import FIGURES
from reportgen.analyses.curve.fitted import curve_sample, fit_curve
from reportgen.analyses.curve.grouped import groups_section
from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.curve.records import Records
from reportgen.data.dataset import Dataset
from reportgen.results.blocks import Block, Section


def curve_section(keys: Curve, dataset: Dataset, context: Context) -> Section:
    """The curve for all rows, then its groups."""
    sample = curve_sample(keys, dataset)
    curve = fit_curve(keys, sample, context)
    records = Records(curve)
    raw = Records(fit_curve(keys.model_copy(update={"controls": ()}), sample, context)) if keys.controls else None
    effect, finding = records.findings(raw, claims=2 if keys.by else 1)
    groups = groups_section(curve) if keys.by else Section(context.analysis, (), ())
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
