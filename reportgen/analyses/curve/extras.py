"""The figures that a spec asks for under `figures`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reportgen.analyses.curve.charts import across, band, line, points
from reportgen.analyses.curve.fitted import FittedCurve
from reportgen.analyses.curve.keys import Figure
from reportgen.analyses.curve.positions import as_number, recorded
from reportgen.analyses.effects import own_units
from reportgen.results.blocks import Block, Cell, Chart, Table
from reportgen.results.charts import Axis, Band, Bars, Line, Panel, Rule
from reportgen.results.estimates import Shown, Value, Variable
from reportgen.results.units import level_text
from reportgen.stats.arrays import Vector
from reportgen.stats.curves.variance import local_variance, prediction_limits

GRADES = (0.95, 0.9, 0.8, 0.7, 0.5)
REFITS = 30
MOST_HISTOGRAMS = 6


def graded(curve: FittedCurve) -> list[Block]:
    bands = tuple(band(curve, curve.values.margins(level), level_text(level), "faint") for level in GRADES)
    reading = (
        "The darker the shade, the more plausible the value. From the inside out, the bands are the 50%, 70%, 80%, "
        "90% and 95% ranges at each point."
    )
    return [Chart("Where the line could lie", reading, (Panel(across(curve), Axis(curve.y), (*bands, line(curve))),))]


def refits(curve: FittedCurve) -> list[Block]:
    level, values = curve.context.level, curve.values
    others = own_units(values.estimates + values.draws[:REFITS], curve.y)
    marks = (
        band(curve, values.margins(level), f"{level_text(level)} range at each point"),
        Line(own_units(curve.grid, curve.x), others, "Refitted to a simulated sample", "faint"),
        line(curve),
    )
    reading = (
        "Each thin line is the same fit made to another sample, simulated from this one. At any one point, about "
        f"{level_text(level)} of such lines lie within the band."
    )
    return [Chart("Lines that other samples could give", reading, (Panel(across(curve), Axis(curve.y), marks),))]


def means(curve: FittedCurve) -> list[Block]:
    at, own = (each[:MOST_HISTOGRAMS] for each in _chosen(curve))
    values = curve.model.values(at)
    panels = []
    for place, number in enumerate(own.tolist()):
        drawn = own_units(values.estimates[place] + values.draws[:, place], curve.y)
        width = max(float(np.ptp(drawn)), 1e-6 * abs(drawn[0]), 1e-12)
        heights, edges = np.histogram(drawn, 25, (drawn.min(), drawn.min() + width))
        marks = (Bars(edges, heights.astype(float)), Rule("x", float(own_units(values.estimates, curve.y)[place])))
        name = recorded(curve.x, number)
        title = f"{curve.x.label}: {name if isinstance(name, str) else format(name, ',.4g')}"
        panels.append(Panel(Axis(replace(curve.y, log=False)), Axis(Variable("", "Samples")), marks, title))
    reading = "How the fitted value varies across simulated samples. The wider the heap, the less certain it is."
    return [Chart(f"Plausible values of the fitted {curve.y.phrase}", reading, tuple(panels))]


def variance(curve: FittedCurve) -> list[Block]:
    spread = np.sqrt(local_variance(curve.fit, curve.grid))
    y = Variable("", f"SD of {'log ' * curve.y.log}{curve.y.phrase}", None if curve.y.log else curve.y.unit)
    marks = (Rule("y", 0), Line(own_units(curve.grid, curve.x), spread))
    reading = (
        "How far single rows typically lie from the curve (their standard deviation). A flat line means that "
        "they scatter equally everywhere."
    )
    return [Chart("Scatter around the curve", reading, (Panel(across(curve), Axis(y), marks),))]


def prediction(curve: FittedCurve) -> list[Block]:
    context, level = curve.context, level_text(curve.context.level)
    bounds = prediction_limits(curve.model, curve.grid, context.level)
    low, high = (own_units(bound, curve.y) for bound in bounds)
    marks = (
        *points(curve),
        Band(own_units(curve.grid, curve.x), low, high, f"{level} range for one new row", "faint"),
        band(curve, curve.values.margins(context.level), f"{level} range for the line"),
        line(curve),
    )
    reading = (
        f"About {level} of new rows will fall in the wide band. The narrow band is the range for the line itself, "
        "which is known far better than any one row."
    )
    at, own = _chosen(curve)
    rows: list[tuple[Cell, ...]] = []
    for number, value, *limits in zip(
        own.tolist(), curve.fit.values(at), *prediction_limits(curve.model, at, context.level), strict=True
    ):
        estimate = context.estimate("prediction", value, None, *limits, at=recorded(curve.x, number))
        rows.append((Value(number, curve.x), Shown(estimate, "exp") if curve.y.log else estimate))
    title = f"Where one new value of {curve.y.phrase} will fall"
    # Scaled to the band, as a few far rows would flatten it.
    ends = np.array([np.nanmin(bounds[0]), np.nanmax(bounds[1])])
    bottom, top = own_units(ends + np.array([-0.1, 0.1]) * np.ptp(ends), curve.y).tolist()
    chart = Chart(title, reading, (Panel(across(curve), Axis(curve.y, (bottom, top)), marks),))
    return [
        chart,
        Table(
            "Where one new value will fall (prediction intervals)",
            (curve.x.label, f"{curve.y.label} in one new row"),
            tuple(rows),
        ),
    ]


def _chosen(curve: FittedCurve) -> tuple[Vector, Vector]:
    """The `at` values, or else three across the curve: on the model's scale, and in x's own units."""
    if curve.readable.any():
        return curve.points[curve.readable], np.array([as_number(curve.x, at) for at in curve.keys.at])[curve.readable]
    at = curve.grid[np.array([1, 3, 5]) * len(curve.grid) // 6]
    return at, own_units(at, curve.x)


FIGURES: dict[Figure, Callable[[FittedCurve], list[Block]]] = {
    "graded": graded,
    "refits": refits,
    "means": means,
    "variance": variance,
    "prediction": prediction,
}
