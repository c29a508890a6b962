"""The histogram and the box plots."""

from collections.abc import Mapping

import numpy as np

from reportgen.analyses.distribution.summary import Summary
from reportgen.analyses.effects import category_axis
from reportgen.results.blocks import Chart
from reportgen.results.charts import Axis, Bars, Boxes, Panel, Rule
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Vector


def histogram(summary: Summary, y: Variable, min_group: int | None) -> Chart | None:
    """Scaled to the bulk of the rows, so that a few far ones cannot squeeze it into one bar."""
    quantiles, ordered = summary.quantiles, summary.quantiles.ordered
    near, far = quantiles.at(0.01), quantiles.at(0.99)
    margin = 0 if y.log else (far - near) / 4
    low, high = max(summary.limits[0], near - margin), min(summary.limits[1], far + margin)
    if y.log:
        low, high = max(summary.limits[0], near / 2), min(summary.limits[1], far * 2)
    if low >= high:
        return None
    bars = int(np.clip(np.sqrt(len(ordered) / (min_group or 1)) * 1.2, 5, 40))
    edges = np.geomspace(low, high, bars + 1) if y.log else _round_edges(low, high, bars, ordered)
    counts = np.diff(np.append(np.searchsorted(ordered, edges[:-1]), np.searchsorted(ordered, edges[-1], "right")))
    counts[counts < (min_group or 0)] = 0
    reading = (
        "The taller a bar, the more of the rows have values there. Half of the rows lie on each side of the median."
    )
    if min_group:
        reading += f" For privacy, the extremes and bars of fewer than {min_group} rows are left out."
    elif outside := len(ordered) - counts.sum():
        reading += f" Off the chart: {outside:,} of {len(ordered):,} rows."
    marks = (Bars(edges, counts / len(ordered)), Rule("x", quantiles.at(0.5), "Median"))
    panel = Panel(Axis(y), Axis(Variable("share", "Share of rows"), percent=True), marks)
    return Chart(f"How {y.phrase} is spread", reading, (panel,))


def _round_edges(low: float, high: float, bars: int, ordered: Vector) -> Vector:
    """Whole numbers get whole widths and edges between them, or some bars would hold more values than others."""
    rough = (high - low) / bars
    power = 10.0 ** np.floor(np.log10(rough))
    width = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough * 0.7)
    shift = 0.0
    if (ordered == np.round(ordered)).all():
        width, shift = max(width, 1), 0.5
    # Without the nudge, 0.3 would fall below an edge computed as 3 * 0.1.
    edges: Vector = width * (np.arange(np.floor(low / width), np.floor(high / width) + 2) - 1e-9) - shift
    return edges


def box_plots(boxes: Mapping[str, Vector], y: Variable, by: Variable, min_group: int | None) -> Chart:
    reading = (
        "Each box holds the middle half of a group's rows, and the mark inside it is the median. The whiskers hold 9 "
        "rows in 10"
    )
    reading += ", or fewer where privacy trims them." if min_group else "."
    panel = Panel(Axis(y), category_axis("", list(boxes)), (Boxes(np.array(list(boxes.values()))),))
    return Chart(f"{y.label} by {by.phrase}", reading, (panel,))
