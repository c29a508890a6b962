"""The figures that a spec asks for under `figures`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reportgen.analyses.curve.fitted import FittedCurve
from reportgen.analyses.curve.keys import Figure
from reportgen.estimands.grid import as_number, on_scale
from reportgen.exhibits.profiles import across, band, line, points
from reportgen.results.blocks import Block, Chart, Table
from reportgen.results.charts import Axis, Bars, Line, Mark, Panel, Rule
from reportgen.results.estimates import Form, Shown, Value
from reportgen.results.marks import Trace
from reportgen.results.text import Text
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import Estimates
from reportgen.stats.local.variance import local_variance, prediction_limits

GRADES = (0.95, 0.9, 0.8, 0.7, 0.5)
REFITS = 30
MOST_HISTOGRAMS = 6


def graded(curve: FittedCurve) -> list[Block]:
    profile, marks = curve.profile, []
    for level in GRADES:
        context = replace(profile.context, level=level)
        series = context.series("graded_band", profile.values, profile.x, profile.grid, term=f"{level:g}")
        marks.append(band(profile, series, f"{level:.0%}", "faint"))
    return [_chart("graded", curve, Axis.of(profile.y), *marks, line(profile))]


def refits(curve: FittedCurve) -> list[Block]:
    profile, values = curve.profile, curve.profile.values
    assert values.draws is not None
    others = profile.y.own_units(values.value + values.draws[:REFITS])
    refitted = Line(profile.fit.at, others, Text("figures.refits.line"), "faint")
    marks = (band(profile, profile.fit, Text("profile.pointwise")), refitted, line(profile))
    return [_chart("refits", curve, Axis.of(profile.y), *marks)]


def means(curve: FittedCurve) -> list[Block]:
    at, own = (each[:MOST_HISTOGRAMS] for each in _chosen(curve))
    x, y, values, panels = curve.profile.x, curve.profile.y, curve.profile.predictions(at), []
    assert values.draws is not None
    for place, number in enumerate(own.tolist()):
        drawn = y.own_units(values.value[place] + values.draws[:, place])
        width = max(float(np.ptp(drawn)), 1e-6 * abs(drawn[0]), 1e-12)
        heights, edges = np.histogram(drawn, 25, (drawn.min(), drawn.min() + width))
        marks = (Bars(edges, heights.astype(float)), Rule("x", float(y.own_units(values.value)[place])))
        axes = Axis.of(replace(y, log=False)), Axis.titled(Text("figures.means.samples"))
        panels.append(Panel(*axes, marks, Text("figures.means.panel", x=x, at=Value(number, x))))
    return [Chart(Text("figures.means.title", y=y), Text("figures.means.reading"), tuple(panels))]


def variance(curve: FittedCurve) -> list[Block]:
    profile, y = curve.profile, curve.profile.y
    blank = np.full(len(profile.grid), np.nan)
    found = Estimates(np.sqrt(local_variance(curve.smooth, profile.grid)), blank, blank, profile.values.rows)
    form = Form(unit=None if y.log else y.unit)
    trace = Trace(profile.series("local_sd", found), "line", form)
    return [
        _chart("variance", curve, Axis.titled(Text("figures.variance.axis", y=y), form), Rule("y", 0), trace.mark())
    ]


def prediction(curve: FittedCurve) -> list[Block]:
    profile, context, x, y = curve.profile, curve.profile.context, curve.profile.x, curve.profile.y

    def new_rows(at: Vector) -> Estimates:
        values, inference = profile.predictions(at), profile.model.inference
        df = inference.engine.df_resid if inference.equal_noise else None
        limits = prediction_limits(curve.smooth, at, values, context.level, df)
        low, high = np.clip(limits, *values.bounds)
        return replace(values, se=np.full(len(at), np.nan), limits=(low, high))

    series = profile.series("prediction_band", new_rows(profile.grid))
    wide = band(profile, series, Text("figures.prediction.row"), "faint")
    marks = (points(profile), wide, band(profile, profile.fit, Text("figures.prediction.line")), line(profile))
    # Scaled to the band, as a few far rows would flatten it.
    ends = np.array([np.nanmin(series.numbers[2]), np.nanmax(series.numbers[3])])
    bottom, top = y.own_units(ends + np.array([-0.1, 0.1]) * np.ptp(ends)).tolist()
    at, own = _chosen(curve)
    records = context.records("prediction", new_rows(at), at=[x.recorded(number) for number in own.tolist()])
    rows = tuple((Value(number, x), Shown(each, Form.level(y))) for number, each in zip(own, records, strict=True))
    table = Table(Text("figures.prediction.table"), (x.label, Text("figures.prediction.column", y=y)), rows, asked=True)
    return [_chart("prediction", curve, Axis.of(y, (bottom, top)), *marks), table]


def _chart(name: str, curve: FittedCurve, up: Axis, *marks: Mark) -> Chart:
    title, reading = (Text(f"figures.{name}.{part}", y=curve.profile.y) for part in ("title", "reading"))
    return Chart(title, reading, (Panel(across(curve.profile), up, marks),))


def _chosen(curve: FittedCurve) -> tuple[Vector, Vector]:
    """The `at` values, or else three round ones across the curve: on the model's scale, and in x's own units."""
    x, grid = curve.profile.x, curve.profile.grid
    if curve.points:
        return np.array(list(curve.points.values())), np.array([as_number(x, at) for at in curve.points])
    own = x.own_units(grid[np.array([1, 3, 5]) * len(grid) // 6])
    own = np.unique(own.round(1 - int(np.floor(np.log10(np.diff(own).min() or 1)))))
    return on_scale(x, own.tolist()), own


FIGURES: dict[Figure, Callable[[FittedCurve], list[Block]]] = {
    "graded": graded,
    "refits": refits,
    "means": means,
    "variance": variance,
    "prediction": prediction,
}
