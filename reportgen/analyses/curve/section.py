"""A curve's section of the report, in the order in which it is read."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.curve import notes, tables
from reportgen.analyses.curve.figures import FIGURES
from reportgen.analyses.curve.fitted import FittedCurve, curve_sample, fit_curve
from reportgen.analyses.curve.keys import Curve
from reportgen.data.dataset import Dataset
from reportgen.estimands.effects import Effect, mean_slope
from reportgen.estimands.groups import Measure, for_each_group
from reportgen.estimands.shape import shape
from reportgen.exhibits.fitting import group_notes, inference_method
from reportgen.exhibits.groups import compare_effects
from reportgen.exhibits.profiles import fit_panel, on_one_scale, slope_chart
from reportgen.results.blocks import Block, Chart, Section
from reportgen.results.context import Context
from reportgen.results.text import Text

FEWEST_IN_GROUP = 20  # A curve needs more rows than the one number that other kinds compare.
# Of the chance of a false alarm, the mean gradient gets this share. A claim about the shape takes up the rest.
MEAN_SHARE = 0.75


def curve_section(keys: Curve, dataset: Dataset, context: Context) -> Section:
    """The curve for all rows, then its groups."""
    sample, claims = curve_sample(keys, dataset), 2 if keys.by else 1
    curve, raw = fit_curve(keys, sample, context), None
    if keys.controls:
        raw = fit_curve(keys.model_copy(update={"controls": ()}), sample, replace(context, prefix="raw_"))
    profile, effect, alpha = curve.profile, mean_slope(curve.gradients), context.alpha / claims
    trend = None if profile.straight else shape(profile, widen=keys.fit.recipe().automatic and profile.width is None)
    bent = trend is not None and curve.linearity is not None and curve.linearity < alpha
    effect = replace(
        effect,
        clear=effect.p_value < alpha * (1 if profile.straight else MEAN_SHARE),
        averaged=bent,
        legs=trend.legs(context.alpha) if trend and bent else (),
        controls=tuple(sample.data.columns[term.column].variable for term in keys.controls),
        raw=mean_slope(raw.gradients) if raw else None,
    )
    blocks: list[Block | None] = [
        _fit_chart(curve, raw, effect),
        tables.gradient_table(curve, effect),
        tables.at_table(curve) if keys.at else None,
        slope_chart(trend, curve.gradients) if trend else None,
        *notes.notes(curve),
        *(block for figure in dict.fromkeys(keys.figures) for block in FIGURES[figure](curve)),
        tables.rivals_table(curve) if keys.compare_fits else None,
        notes.linearity(curve),
        *sample.notes,
        notes.method(curve),
        inference_method(profile.model, context),
    ]
    whole = Section(
        context.analysis, (effect.finding(),), tuple(filter(None, blocks)), (effect.followed(),), curve.records()
    )
    return whole if keys.by is None else whole + _by_group(curve, effect, keys.by, claims)


def _fit_chart(curve: FittedCurve, raw: FittedCurve | None, effect: Effect) -> Chart:
    """With controls, the raw curve stands beside the like-for-like one."""
    profile, recipe = curve.profile, curve.keys.fit.recipe()
    about = {"y": profile.y, "x": profile.x, "controls": effect.controls}
    trimmed = bool(np.ptp(profile.grid) < 0.98 * np.ptp(profile.rows.x[[0, -1]]))
    title = Text("curve.chart.title", **about)
    reading = Text("curve.chart.reading", **about, method=recipe.method, robust=recipe.robust, trimmed=trimmed)
    if raw is None:
        return Chart(title, reading, (fit_panel(profile),))
    return on_one_scale(
        title, reading, {Text("effect.raw"): raw.profile, Text("effect.adjusted"): profile}, small=False
    )


def _by_group(whole: FittedCurve, effect: Effect, by: str, claims: int) -> Section:
    keys, context = whole.keys, whole.profile.context

    def fit(rows: Dataset, own: Context) -> FittedCurve:
        return fit_curve(keys, curve_sample(keys, rows), own)

    groups = for_each_group(whole.profile.model.sample.data, by, context, fit, fewest=FEWEST_IN_GROUP)
    curves = groups.results
    measures = {
        name: Measure.of(
            each.profile.model, each.gradients.mean_map, each.gradients.mean, each.summaries["gradient_mean"]
        )
        for name, each in curves.items()
    }
    profiles = {name: each.profile for name, each in curves.items()}
    said = {
        name: [*notes.notes(each), *(note for note in each.profile.model.sample.notes if note.caution)]
        for name, each in curves.items()
    }
    own = Section(
        context.analysis,
        blocks=tuple(group_notes([*notes.notes(whole), *whole.profile.model.sample.notes], said)),
        records=tuple(record for each in curves.values() for record in each.records()),
    )
    return compare_effects(groups, effect, measures, whole.profile, profiles, context, claims) + own
