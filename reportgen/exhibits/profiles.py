"""The standard figures of a profile: the fit over the data, and its slope."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from reportgen.estimands.gradients import Gradients
from reportgen.estimands.profile import Profile
from reportgen.estimands.shape import Shape
from reportgen.results.blocks import Chart
from reportgen.results.charts import Axis, Emphasis, Mark, Panel, Points, Rule
from reportgen.results.estimates import Form, Series
from reportgen.results.marks import Histogram, Trace
from reportgen.results.text import Text
from reportgen.stats.arrays import Vector

MOST_DOTS = 24
CROWD = 2000


def band(profile: Profile, series: Series, label: str | None, emphasis: Emphasis = "main") -> Mark:
    return Trace(series, "band", Form.level(profile.y), label, emphasis).mark()


def line(profile: Profile) -> Mark:
    return Trace(profile.fit, "line", Form.level(profile.y), Text("profile.line", y=profile.y)).mark()


def points(profile: Profile) -> Points:
    return Points(profile.x.own_units(profile.rows.x), profile.y.own_units(profile.rows.y))


def across(profile: Profile) -> Axis:
    low, high = profile.x.own_units(profile.grid[[0, -1]]).tolist()
    return Axis(profile.x, (low, high))


def fit_panel(profile: Profile, title: str | None = None, *, small: bool = False) -> Panel:
    """A `small` one has no rows and no band for the whole curve."""
    means = profile.bin_means(MOST_DOTS // 2 if small else MOST_DOTS)
    dots = Trace(means, "dots", Form.level(profile.y), Text("profile.observed"), "second").mark()
    marks: tuple[Mark, ...] = (band(profile, profile.fit, Text("profile.pointwise")), line(profile), dots)
    value, _, _, upper = profile.band.numbers
    margins, y = np.nan_to_num(upper - value), profile.rows.y
    reach = np.minimum(margins, min(3 * np.median(margins), np.ptp(y) / 2))
    drawn = np.concatenate([value - reach, value + reach, means.numbers[0]])
    low, high = drawn.min(), drawn.max()
    if not small:
        marks = (points(profile), band(profile, profile.band, Text("profile.joint"), "faint"), *marks)
        # Make room for the rows, but never so much that the curve looks flat. A crowd would take all there is.
        room = (0.6 if len(y) < CROWD else 0.3) * (high - low)
        low, high = np.clip(y.min(), low - room, low), np.clip(y.max(), high, high + room)
    if not profile.y.log:
        pad = 0.02 * (high - low)
        low, high = max(low, profile.y.bounds[0] - pad), min(high, profile.y.bounds[1] + pad)
    return Panel(across(profile), Axis.of(profile.y, _limits(profile.y.own_units(np.array([low, high])))), marks, title)


def on_one_scale(title: str, reading: str, profiles: Mapping[str, Profile], *, small: bool) -> Chart:
    """A panel for each profile, under its name."""

    def widest(axes: list[Axis]) -> Axis:
        return replace(axes[0], limits=_limits(np.array([end for axis in axes for end in axis.limits or ()] or [0])))

    panels = [fit_panel(profile, name, small=small) for name, profile in profiles.items()]
    x, y = widest([panel.x for panel in panels]), widest([panel.y for panel in panels])
    return Chart(title, reading, tuple(replace(panel, x=x, y=y) for panel in panels), shared=True)


def slope_chart(shape: Shape, gradients: Gradients) -> Chart:
    """The slope along x, and how often each slope occurs."""
    profile = shape.profile
    form = Form.difference(profile.y, profile.step.size)
    slopes = profile.series("slope" if shape.width == profile.width else "trend_slope", shape.slopes)
    marks = (
        Trace(shape.band, "band", form, Text("profile.joint"), "faint").mark(),
        Trace(slopes, "band", form, Text("profile.pointwise")).mark(),
        Rule("y", 0),
        Trace(slopes, "line", form).mark(),
    )
    # The slope is least certain at the ends, where its band would flatten everything else.
    value, _, _, upper = shape.band.numbers
    reach = np.minimum(upper - value, 2 * np.median(upper - value))
    limits = _limits(form.apply(np.concatenate([value - reach, value + reach, [0]])))
    about = {"y": profile.y, "x": profile.x, "step": profile.step, "width": shape.width, "gaps": gradients.gaps}
    axis = Axis.titled(Text("effect.difference", y=profile.y), form)
    along = Panel(across(profile), replace(axis, limits=limits), marks, Text("slopes.along", **about))
    bars = _histogram(form.apply(gradients.each[0]), gradients.each[1])
    often = Panel(axis, Axis.titled(Text("slopes.counted", **about)), (bars.mark(),), Text("slopes.common"))
    return Chart(Text("slopes.title", **about), Text("slopes.reading", **about), (along, often), place="appendix")


def _limits(values: Vector) -> tuple[float, float] | None:
    return (float(values.min()), float(values.max())) if values.min() < values.max() else None


def _histogram(values: Vector, weights: Vector) -> Histogram:
    low, high = np.quantile(values[:: max(len(values) // 20_000, 1)], [0.005, 0.995] if len(values) > 200 else [0, 1])
    if high - low <= 1e-6 * max(abs(low), abs(high)):
        low, high = low - 0.1 * (abs(low) or 1), high + 0.1 * (abs(high) or 1)
    heights, edges = np.histogram(np.clip(values, low, high), 20, (low, high), weights=weights)
    return Histogram(edges, heights.astype(float))
