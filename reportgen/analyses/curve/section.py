"""A curve's section of the report, in the order in which it is read."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.curve import notes, tables
from reportgen.analyses.curve.figures import FIGURES
from reportgen.analyses.curve.fitted import FittedCurve, curve_sample, fit_curve
from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.curve.quantiles import quantiles_section
from reportgen.data.dataset import Dataset
from reportgen.estimands.claims import zeros_of
from reportgen.estimands.comparisons import Comparison, compare
from reportgen.estimands.groups import for_each_group, shared_slopes
from reportgen.estimands.shape import shape
from reportgen.estimands.slopes import mean_slope
from reportgen.exhibits.fitting import group_notes, model_methods
from reportgen.exhibits.groups import compare_links
from reportgen.exhibits.profiles import fit_panel, on_one_scale, slope_chart
from reportgen.models.outcome import with_outcome
from reportgen.results.blocks import Block, Chart, Section
from reportgen.results.context import Context
from reportgen.results.text import Text

FEWEST_IN_GROUP = 20  # A curve needs more rows than the one number that other kinds compare.


def curve_section(keys: Curve, dataset: Dataset, context: Context) -> Section:
    """The curve for all rows, then its quantiles and its groups."""
    dataset, family = with_outcome(dataset, keys.y, keys.family, as_written=not keys.is_additive)
    sample, claims = curve_sample(keys, dataset), 1 + bool(keys.by) + bool(keys.quantiles)
    raw = curve = fit_curve(keys, sample, context, family)
    if keys.controls:
        raw = fit_curve(keys.model_copy(update={"controls": ()}), sample, replace(context, prefix="raw_"), family)
    profile, claim, slope = curve.profile, curve.claim, mean_slope(curve.gradients)
    if claim.comparison.allowing:
        (plain,) = compare(raw.profile.model, keys.x, claim.comparison.at, replace(context, prefix="raw_"))
        claim = replace(claim, comparison=replace(claim.comparison, raw=plain))
    trend = None if profile.straight else shape(profile, widen=keys.fit.recipe().automatic and profile.width is None)
    blocks: list[Block | None] = [
        _fit_chart(curve, raw, claim.comparison),
        tables.gradient_table(curve, mean_slope(raw.gradients).record if keys.controls else None),
        tables.at_table(curve) if keys.at else None,
        slope_chart(trend, curve.gradients) if trend else None,
        *notes.notes(curve),
        *(block for figure in dict.fromkeys(keys.figures) for block in FIGURES[figure](curve)),
        tables.rivals_table(curve) if keys.compare_fits else None,
        notes.linearity(curve),
        *sample.notes,
        notes.method(curve),
        *model_methods(profile.model, curve.adjusted, context),
    ]
    section = Section(
        context.analysis,
        (claim.finding(context.claim_alpha / claims, zeros=zeros_of(profile)),),
        tuple(filter(None, blocks)),
        (claim.comparison.followed(curve.controls), slope.followed(curve.controls)),
        (*curve.records(), *([claim.comparison.raw.record] if claim.comparison.raw else [])),
    )
    if keys.quantiles:
        tails = quantiles_section(curve, claims)
        # The quantiles are what the spec asks about, so their chart comes first.
        section = replace(section + tails, blocks=tails.blocks + section.blocks)
    return section if keys.by is None else section + _by_group(curve, keys.by, claims)


def _fit_chart(curve: FittedCurve, raw: FittedCurve, main: Comparison) -> Chart:
    """The raw curve stands beside the one that the finding is read from, if there are controls or the two differ."""
    profile, recipe, told = curve.profile, curve.keys.fit.recipe(), curve.claim.profile
    assert told is not None
    moved = replace(main, raw=compare(profile.model, profile.along, main.at, profile.context)[0]).differs_from_raw
    held = main.allowing if moved else tuple(each.phrase for each in curve.controls)
    about = {"y": profile.y, "x": profile.x, "allowing": held}
    trimmed = bool(np.ptp(profile.grid) < 0.98 * np.ptp(profile.rows.x[[0, -1]]))
    title = Text("curve.chart.title", **about)
    reading = Text("curve.chart.reading", **about, method=recipe.method, robust=recipe.robust, trimmed=trimmed)
    if not held:
        return Chart(title, reading, (fit_panel(profile),))
    adjusted = told.renamed("adjusted_") if moved else profile
    return on_one_scale(
        title, reading, {Text("effect.raw"): raw.profile, Text("effect.adjusted"): adjusted}, small=False
    )


def _by_group(whole: FittedCurve, by: str, claims: int) -> Section:
    keys, context = whole.keys.model_copy(update={"by": None}), whole.profile.context

    def fit(rows: Dataset, own: Context) -> FittedCurve:
        return fit_curve(keys, curve_sample(keys, rows), own, whole.formula.family)

    groups = for_each_group(whole.profile.model.sample.data, by, context, fit, fewest=FEWEST_IN_GROUP)
    curves = groups.results
    profiles = {name: each.profile for name, each in curves.items()}
    said = {
        name: [*notes.notes(each), *(note for note in each.profile.model.sample.notes if note.caution)]
        for name, each in curves.items()
    }
    records = (
        *(record for each in curves.values() for record in each.records()),
        *shared_slopes(whole.profile, profiles),
    )
    remarks = tuple(group_notes([*notes.notes(whole), *whole.profile.model.sample.notes], groups.by, said))
    models = {name: each.adjusted.model for name, each in curves.items()}
    compared = compare_links(
        groups, whole.claim.most_telling(context.claim_alpha / claims), models, profiles, context, claims
    )
    return Section(context.analysis, records=records) + compared + Section(context.analysis, blocks=remarks)
