"""`quantiles`: curves for the tails of y, and where each passes round values."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.curve.fitted import FittedCurve
from reportgen.estimands.claims import Claim
from reportgen.estimands.comparisons import comparisons
from reportgen.estimands.grid import as_number
from reportgen.estimands.profile import Profile
from reportgen.exhibits.profiles import across, points
from reportgen.models.additive import AdditiveModel
from reportgen.models.fitting import fit_model
from reportgen.models.formula import Formula
from reportgen.models.sample import Sample
from reportgen.privacy.rounding import round_step
from reportgen.results.blocks import Block, Cell, Chart, Method, Note, Section, Table
from reportgen.results.charts import Axis, Emphasis, Mark, Panel
from reportgen.results.context import Context
from reportgen.results.estimates import Form, Shown, Value
from reportgen.results.marks import Trace
from reportgen.results.text import Count, Text
from reportgen.stats.families import GAUSSIAN

FEWEST_BEYOND = 10  # Rows past a quantile, without which its density cannot be measured.
CROSSINGS = 6


def quantiles_section(curve: FittedCurve, claims: int) -> Section:
    """The finding is for the most extreme quantile, and allows for what the mean's does."""
    base, context, rows = curve.profile, curve.profile.context, len(curve.profile.rows)
    asked = [each for each in sorted(set(curve.keys.quantiles)) if round(rows * min(each, 1 - each)) >= FEWEST_BEYOND]
    if base.y.event is not None:
        return Section(context.analysis, blocks=(Note(Text("quantile_curves.of_rate", y=base.y)),))
    lacking = tuple(sorted(set(curve.keys.quantiles) - set(asked)))
    notes = (Note(Text("quantile_curves.too_few", quantiles=lacking, rows=Count(rows)), caution=True),) * bool(lacking)
    if not asked:
        return Section(context.analysis, blocks=notes)
    profiles = {each: _profile(base.model.sample, curve.formula, each, context) for each in asked}
    told, adjusted = max(asked, key=lambda each: (round(abs(each - 0.5), 9), each)), curve.adjusted.model
    profile = profiles[told]
    if adjusted is not base.model and isinstance(adjusted, AdditiveModel):
        profile = _profile(adjusted.sample, adjusted.formula, told, context)
    (main,) = comparisons(profile.model, base.along, profile.context)
    claim = Claim(replace(main, allowing=curve.claim.comparison.allowing), profile, told)
    blocks: list[Block] = [
        _chart(profiles, told),
        *_at_table(curve, profiles),
        *_crossings(profiles[told], told),
        *notes,
    ]
    finding = replace(claim.finding(context.claim_alpha / claims), leads=True)
    return Section(
        context.analysis, (finding,), (*blocks, Method(Text("quantile_curves.method"))), records=(profiles[told].band,)
    )


def _profile(sample: Sample, formula: Formula, quantile: float, context: Context) -> Profile:
    model = fit_model(sample, replace(formula, family=GAUSSIAN, method="wild", quantile=quantile), context)
    return Profile(model, formula.terms[0].column, replace(context, prefix="quantile_"), term=f"{quantile:g}")


def _chart(profiles: dict[float, Profile], told: float) -> Chart:
    first = profiles[told]
    marks: list[Mark] = [points(first)]
    for quantile, profile in profiles.items():
        emphasis: Emphasis = "main" if quantile == told else "second"
        name, form = Text("quantiles.name", p=quantile), Form.level(first.y)
        marks += [Trace(profile.fit, style, form, name, emphasis).mark() for style in ("band", "line")]
    ends = np.concatenate(
        [np.quantile(first.rows.y, [0.02, 0.5]), *(each.fit.numbers[0] for each in profiles.values())]
    )
    low, high = first.y.own_units(np.array([ends.min(), ends.max() + np.ptp(ends) / 4])).tolist()
    about = {"y": first.y, "x": first.x, "p": told}
    panel = Panel(across(first), Axis(first.y, (low, high) if low < high else None), tuple(marks))
    return Chart(Text("quantile_curves.title", **about), Text("quantile_curves.reading", **about), (panel,))


def _at_table(curve: FittedCurve, profiles: dict[float, Profile]) -> list[Table]:
    x, y, at = curve.profile.x, curve.profile.y, np.array(list(curve.points.values()))
    if not len(at):
        return []
    found = [
        each.context.records("fit", each.predictions(at), terms=[each.term] * len(at), at=list(curve.points))
        for each in profiles.values()
    ]
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (Value(as_number(x, place), x), *(Shown(each, Form.level(y)) for each in records))
        for place, *records in zip(curve.points, *found, strict=True)
    )
    columns = (x.label, *(Text("quantiles.name", p=each) for each in profiles))
    return [Table(Text("quantile_curves.at", y=y, x=x), columns, rows, asked=True)]


def _crossings(profile: Profile, quantile: float) -> list[Table]:
    """The x at which the curve first passes each round value. The range is where its band holds that value."""
    x, y, series = profile.x, profile.y, profile.fit
    value, _, low, high = y.own_units(series.numbers) * (way := np.sign(series.numbers[0, -1] - series.numbers[0, 0]))
    if x.type == "date" or not np.ptp(value) or min(low[-1], high[-1]) <= max(low[0], high[0]):
        return []
    step, rows = float(round_step(np.ptp(value) / CROSSINGS)), list[tuple[Cell, ...]]()
    for height in (step * np.arange(np.floor(value[0] / step) + 1, np.ceil(value[-1] / step))).round(12).tolist():
        curves = (np.maximum.accumulate(each) for each in (value, np.maximum(low, high), np.minimum(low, high)))
        at, *limits = (float(np.interp(height, each, series.at, np.nan, np.nan)) for each in curves)
        behind = float(np.interp(at, series.at, series.rows))
        record = profile.context.estimate(
            "crossing", at, None, *limits, term=profile.term, at=float(height * way), rows=behind
        )
        rows.append((Value(height * way, y), record))
    columns = (Text("table.column", y=y), Text("table.column", y=x))
    return [Table(Text("quantile_curves.crossings", y=y, x=x, p=quantile), columns, tuple(rows), asked=True)]
