"""One panel, drawn at a given size."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from reportgen.render.charts.labels import draw_tags, wrapped, write
from reportgen.render.charts.marks import Pens, draw_mark
from reportgen.render.charts.scales import Scale, Ticks, scale_of
from reportgen.render.charts.svg import LINE, TYPE, Drawing, blank_figure, saved
from reportgen.render.fonts import text_width
from reportgen.results.charts import Dots, Panel

GAP = 6  # Between labels, and between a label and the axes.
NAMES_SHARE = 0.4  # Of the width, at most, goes to the names of categories.
TALLEST_ROW = 0.2  # Of the height on offer, so that two or three categories do not float far apart.


def panel_drawing(panel: Panel, x: Scale, y: Scale, pens: Pens, width: int, height: int) -> Drawing:
    """A panel as SVG."""
    with blank_figure(width, height) as figure:
        draw_panel(figure, panel, x, y, pens)
        return saved(figure)


def sparkline(panel: Panel, accent: str) -> Drawing:
    """A panel's marks alone, the size of a word or two."""
    x, y = scale_of([panel], "x"), scale_of([panel], "y")
    with blank_figure(150, 30) as figure:
        axes = figure.add_axes((0, 0.05, 0.99, 0.9), xlim=x.limits, ylim=y.limits)
        axes.set_axis_off()
        for mark in panel.marks:
            draw_mark(axes, mark, x, y, Pens(panel.marks, accent))
        for line in axes.lines:
            line.set(linewidth=1.1, markersize=3, clip_on=False)
        return saved(figure)


def draw_panel(figure: Figure, panel: Panel, x: Scale, y: Scale, pens: Pens) -> Axes:
    """Fill a figure with a panel. Categories on the y axis give the figure the height that they need."""
    width, height = figure.bbox.size
    y_ticks = y.ticks(max(3, min(int(height / (3.5 * LINE)), 6)))
    rows = [wrapped(text, NAMES_SHARE * width) for _, text in y_ticks]
    left = TYPE * max((text_width(line) for lines in rows for line in lines), default=0) + GAP + 1
    x_ticks = _x_ticks(x, left, room := width - left - GAP)
    columns = [wrapped(text, room / len(x_ticks) - GAP) for _, text in x_ticks if x.axis.categories]
    below = LINE * max(map(len, columns), default=1) + GAP
    if y.axis.categories:
        pitch = max(row_pitch(panel, y, width), min((height - below - GAP) / len(rows), TALLEST_ROW * height))
        height = round(pitch * len(rows)) + below + GAP
        figure.set_figheight(height / figure.dpi)

    axes = figure.add_axes((left / width, below / height, room / width, 1 - (below + GAP) / height), fc="none")
    axes.set(xscale="log" if x.log else "linear", yscale="log" if y.log else "linear")
    axes.set(xlim=x.limits, ylim=y.limits[::-1] if y.axis.categories else y.limits)
    for axis, scale, ticks in ((axes.xaxis, x, x_ticks), (axes.yaxis, y, y_ticks)):
        axis.set_minor_locator(NullLocator())
        axis.set_ticks([at for at, _ in ticks], ["" if scale.axis.categories else text for _, text in ticks])
    axes.grid(axis="both" if y.axis.categories else "y")
    for (at, _), lines in zip(y_ticks, rows if y.axis.categories else (), strict=False):
        write(axes, "\n".join(lines), left - GAP, axes.transData.transform((1, at))[1], "right")
    for (at, _), lines in zip(x_ticks, columns, strict=False):
        middle = below - GAP + 1 - LINE * len(lines) / 2
        write(axes, "\n".join(lines), axes.transData.transform((at, 1))[0], middle, "center")

    for order, mark in enumerate(panel.marks, 1):
        before = set(axes.get_children())
        draw_mark(axes, mark, x, y, pens)
        for artist in set(axes.get_children()) - before:
            artist.set_zorder(order)  # matplotlib would put all lines over all areas.
    draw_tags(axes, panel)
    return axes


def row_pitch(panel: Panel, y: Scale, width: float) -> float:
    """How far apart categories must stand. A name that wraps can use the room beside a short neighbour."""
    lines = [len(wrapped(name, NAMES_SHARE * width)) for _, name in y.ticks(0)]
    for_names = LINE * max(map(sum, pairwise([lines[0], *lines, lines[-1]]))) / 2 + GAP
    return max(for_names, 8 * (1 + sum(isinstance(mark, Dots) for mark in panel.marks)))  # A dot takes 8 pixels.


def _x_ticks(x: Scale, left: float, room: float) -> Ticks:
    """As many ticks as leave a gap between their labels, and none whose label the figure's edge would cut."""
    if x.axis.categories:
        return x.ticks(0)
    for most in range(7 if room > 300 else 5, 0, -1):
        spans = [(tick, float(x.position(tick[0])) * room, TYPE * text_width(tick[1]) / 2) for tick in x.ticks(most)]
        spans = [(tick, at, half) for tick, at, half in spans if half - left <= at <= room + GAP + 1 - half] or spans
        if np.all([b - a >= half_a + half_b + 2 * GAP for (_, a, half_a), (_, b, half_b) in pairwise(spans)]):
            break
    return [tick for tick, _, _ in spans]
