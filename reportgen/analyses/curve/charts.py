"""The standard figures of a curve: the fit over the data, and its slope."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from reportgen.analyses.curve.fitted import FittedCurve
from reportgen.analyses.curve.remarks import width_text
from reportgen.analyses.effects import difference_axis, own_units, step_text
from reportgen.results.blocks import Chart
from reportgen.results.charts import Axis, Band, Bars, Dots, Emphasis, Line, Mark, Panel, Points, Rule
from reportgen.results.estimates import Variable
from reportgen.results.steps import natural_step
from reportgen.results.units import is_counted, level_text
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.weights import effective_rows

MOST_DOTS = 24
FEWEST_IN_DOT = 5
CROWD = 2000


def band(curve: FittedCurve, margins: Vector, label: str | None, emphasis: Emphasis = "main") -> Band:
    """A range either side of the fit."""
    low, high = (own_units(curve.values.estimates + side * margins, curve.y) for side in (-1, 1))
    return Band(own_units(curve.grid, curve.x), low, high, label, emphasis)


def middle(curve: FittedCurve) -> str:
    """A fit on a log scale, or one that discounts outliers, is no average."""
    return "typical" if curve.y.log or curve.keys.fit.recipe().robust else "average"


def line(curve: FittedCurve) -> Line:
    return Line(own_units(curve.grid, curve.x), own_units(curve.values.estimates, curve.y), middle(curve).capitalize())


def points(curve: FittedCurve) -> tuple[Mark, ...]:
    """The rows, unless privacy hides them."""
    if curve.context.min_group:
        return ()
    return (Points(own_units(curve.shown.x, curve.x), own_units(curve.shown.y, curve.y)),)


def across(curve: FittedCurve) -> Axis:
    low, high = own_units(curve.grid[[0, -1]], curve.x).tolist()
    return Axis(curve.x, (low, high))


def fit_chart(curve: FittedCurve, raw: FittedCurve | None) -> Chart:
    """With controls, the raw curve stands beside the like-for-like one."""
    x, y = curve.x.phrase, curve.y.label
    level = level_text(curve.context.level)
    reading = f"The line shows {middle(curve)} {curve.y.phrase}, and the shading is its {level} range."
    if curve.keys.fit.method == "regressogram":
        reading += " That range is for each bin as a whole."
    reading += " Each ring sums up the rows near it."
    if curve.keys.fit.recipe().robust:
        reading += " Extreme rows pull the rings, but hardly the line."
    if np.ptp(curve.grid) < 0.98 * (curve.observed.x[-1] - curve.observed.x[0]):
        reading += " The line stops where the data thin out."
    if raw is None or curve.controls is None:
        return Chart(f"{y} by {x}", reading, (_fit_panel(curve, None),))
    held = ", ".join(each.variable.phrase for each in curve.controls.predictors)
    reading += f" Like for like, every row is adjusted to the same mix of the other factors ({held})."
    panels = (_fit_panel(raw, "Raw"), _fit_panel(curve, "Like for like"))
    return Chart(f"{y} by {x}, raw and like for like", reading, _on_one_scale(panels), shared=True)


def group_chart(curves: Mapping[str, FittedCurve], by: Variable) -> Chart:
    """Small multiples, on the same scales."""
    first = next(iter(curves.values()))
    panels = tuple(_fit_panel(curve, name, small=True) for name, curve in curves.items())
    reading = (
        f"One curve for each {by.phrase}, on the same scales. The band is the {level_text(first.context.level)} "
        "range at each point, and each ring sums up the rows near it."
    )
    return Chart(
        f"{first.y.label} by {first.x.phrase}, for each {by.phrase}", reading, _on_one_scale(panels), shared=True
    )


def slope_chart(curve: FittedCurve) -> Chart:
    """The slope along x, and how often each slope occurs."""
    step, level = natural_step(curve.x, curve.spread), curve.context.level

    def told(slopes: Matrix) -> Matrix:
        return own_units(slopes * step.size, curve.y) - curve.y.log

    grid, slopes = own_units(curve.grid, curve.x), curve.trend.slopes
    joint, single = curve.trend.margins, slopes.margins(level)
    inner, outer = _band_labels(curve)
    marks = (
        Band(grid, told(slopes.estimates - joint), told(slopes.estimates + joint), outer, "faint"),
        Band(grid, told(slopes.estimates - single), told(slopes.estimates + single), inner),
        Rule("y", 0),
        Line(grid, told(slopes.estimates)),
    )
    # The slope is least certain at the ends, where its band would flatten everything else.
    reach = np.minimum(joint, 2 * np.median(joint))
    low, high = told(np.array([min((slopes.estimates - reach).min(), 0), max((slopes.estimates + reach).max(), 0)]))
    axis = difference_axis(curve.y)
    # A step such as `+1 hour` is plain beside the axis, but `+1` and `+10%` need their subject.
    change = step_text(step) + ("" if is_counted(step.unit) else f" in {curve.x.phrase}")
    along_x = Panel(
        across(curve), replace(axis, limits=(low, high) if low < high else None), marks, f"Slope, for {change}"
    )
    gradients, weights = curve.gradients
    counted = "Gaps" if curve.model.gradients.gaps else "Rows"
    bars = _histogram(told(gradients), weights, curve.context.min_group or 0)
    often = Panel(axis, Axis(Variable("", counted)), (bars,), "How common each slope is")
    width = curve.trend.width or curve.model.gradients.step
    measured = f", measured across {width_text(curve, width)}" if width else ""
    reading = (
        f"The slope is the difference in {curve.y.phrase} that goes with {change}{measured}. "
        "The curve rises where the light band is above zero, and falls where it is below. Elsewhere, the data cannot "
        "tell."
    )
    return Chart(f"Where the curve of {curve.y.phrase} is steep, and where it is flat", reading, (along_x, often))


def _band_labels(curve: FittedCurve) -> tuple[str, str]:
    level = level_text(curve.context.level)
    return f"{level} range at each point", f"{level} range for the whole curve"


def _histogram(values: Vector, weights: Vector, fewest: int) -> Bars:
    low, high = np.quantile(values[:: max(len(values) // 20_000, 1)], [0.005, 0.995] if len(values) > 200 else [0, 1])
    if high - low <= 1e-6 * max(abs(low), abs(high)):
        low, high = low - 0.1 * (abs(low) or 1), high + 0.1 * (abs(high) or 1)
    heights, edges = np.histogram(np.clip(values, low, high), 20, (low, high), weights=weights)
    if fewest:
        heights[np.histogram(np.clip(values, low, high), edges)[0] < fewest] = 0
    return Bars(edges, heights.astype(float))


def _fit_panel(curve: FittedCurve, title: str | None, *, small: bool = False) -> Panel:
    level, values = curve.context.level, curve.values
    joint = values.joint_margins(level)
    dots = _bin_averages(curve, MOST_DOTS // 2 if small else MOST_DOTS)
    each_point, whole_curve = _band_labels(curve)
    inner, outer = band(curve, values.margins(level), each_point), band(curve, joint, whole_curve, "faint")
    marks = (inner, line(curve), dots) if small else (*points(curve), outer, inner, line(curve), dots)
    reach = np.minimum(joint, min(3 * np.median(joint), np.ptp(curve.shown.y) / 2))
    averages = np.log(dots.y) if curve.y.log else dots.y
    drawn = np.concatenate([values.estimates - reach, values.estimates + reach, averages])
    low, high = drawn.min(), drawn.max()
    if not (small or curve.context.min_group):
        # Make room for the rows, but never so much that the curve looks flat. A crowd would take all there is.
        room = (0.6 if len(curve.shown) < CROWD else 0.3) * (high - low)
        low, high = np.clip(curve.shown.y.min(), low - room, low), np.clip(curve.shown.y.max(), high, high + room)
    limits = own_units(np.array([low, high]), curve.y).tolist()
    return Panel(across(curve), Axis(curve.y, (limits[0], limits[1]) if low < high else None), marks, title)


def _on_one_scale(panels: tuple[Panel, ...]) -> tuple[Panel, ...]:
    def widest(axes: list[Axis]) -> Axis:
        ends = [end for axis in axes for end in axis.limits or ()]
        return replace(axes[0], limits=(min(ends), max(ends)) if ends else None)

    x, y = widest([panel.x for panel in panels]), widest([panel.y for panel in panels])
    return tuple(replace(panel, x=x, y=y) for panel in panels)


def _bin_averages(curve: FittedCurve, most: int) -> Dots:
    scatter = curve.shown
    count = int(np.clip(len(scatter) // 15, 3, most))
    starts = scatter.axis.starts
    if len(starts) > most or len(scatter) < FEWEST_IN_DOT * len(starts):
        by_size = scatter.x[np.linspace(0, len(scatter), count, endpoint=False).astype(np.intp)]
        # Even steps keep a long tail of x from being summed up in one dot.
        even = np.linspace(curve.grid[0], curve.grid[-1], count + 1)[1:-1]
        edges = even if len(scatter) >= 1000 else by_size
        starts = np.unique(np.append(0, scatter.x.searchsorted(edges)))
    bins = scatter.binned(starts)
    sizes = effective_rows(bins.weight, bins.sums(scatter.weights**2))
    kept = sizes >= max(FEWEST_IN_DOT, curve.context.min_group or 0)
    kept &= (curve.grid[0] <= bins.x) & (bins.x <= curve.grid[-1])
    averages = (bins.total / bins.weight)[kept]
    return Dots(own_units(bins.x[kept], curve.x), own_units(averages, curve.y), label="Observed", emphasis="second")
