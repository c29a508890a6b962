"""One panel: its shapes, and the labels that stand around and over them."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from reportgen.render.charts.canvas import Canvas, Shape, discs, segments, stroke
from reportgen.render.charts.marks import INK, MUTED, Pens, shapes_of
from reportgen.render.charts.scales import Scale
from reportgen.render.charts.scatter import scatter
from reportgen.render.words import axis_title, shortened, width
from reportgen.results.charts import Dots, Panel, Points, Rule

# The size of labels and the height of their lines, in pixels, as in style.css.
TYPE, LINE = 11, 13
TALLEST_ROW = 0.17  # Of the height on offer.
PHONE_WIDTH, OVERHANG = 340, 12
LONGEST_CATEGORY = 66
LONGEST_POINT_LABEL = 24


@dataclass(frozen=True)
class Label:
    """Text at a place in the panel. `kind` is its class in the style sheet."""

    kind: str
    style: str
    text: str


@dataclass(frozen=True)
class PanelView:
    """What `chart.html` draws for one panel. Lengths are in pixels."""

    title: str | None
    x_title: str
    y_title: str
    description: str
    height: int
    left: int
    below: int
    view_box: str
    shapes: tuple[Shape, ...]
    labels: tuple[Label, ...]
    off_chart: int


def panel_view(panel: Panel, x: Scale, y: Scale, pens: Pens, *, room: int, height: int, stretch: float) -> PanelView:
    """Draw a panel that is `room` wide with its labels. Categories on the y axis may need more height, or less."""
    y_ticks = [
        (at, shortened(text, LONGEST_CATEGORY)) for at, text in y.ticks(max(3, min(int(height * stretch) // 42, 6)))
    ]
    widest = TYPE * max((width(text) for _, text in y_ticks), default=0)
    left = round(min(widest, 0.42 * room, 190)) + 8
    series = [mark for mark in panel.marks if isinstance(mark, Dots)]
    if y.axis.categories:
        row = max(_label_pitch([text for _, text in y_ticks], left), 8 * len(series) + 8)
        height = len(y_ticks) * max(row, min(height // len(y_ticks), round(height * TALLEST_ROW)))
    height = round(height * stretch)
    canvas = Canvas(x, y, room - left, height)
    x_ticks = _x_ticks(canvas, left)

    shapes = [_grid(canvas, [at for at, _ in x_ticks], [at for at, _ in y_ticks])]
    off_chart = 0
    for mark in panel.marks:
        if isinstance(mark, Points):
            shape, hidden = scatter(mark, canvas)
            shapes.insert(0 if "href" in shape else len(shapes), shape)  # A picture is opaque, so it goes underneath.
            off_chart += hidden
        else:
            shapes += shapes_of(mark, canvas, pens)
            off_chart += _dots_off_chart(mark, canvas) if isinstance(mark, Dots) else 0
    across = np.array([at for at, _ in x_ticks]) * canvas.width
    baseline = segments(0, height - 0.5, canvas.width, height - 0.5) + segments(across, height - 4, across, height)
    shapes.append(stroke(baseline, MUTED, 1))
    notes, named_points = _annotations(panel, canvas)
    shapes.append(named_points)

    x_labels, below = _x_labels(x_ticks, canvas)
    return PanelView(
        title=panel.title,
        x_title=axis_title(panel.x.variable),
        y_title=axis_title(panel.y.variable),
        description=_description(panel, x_ticks, y_ticks),
        height=height,
        left=left,
        below=below,
        view_box=f"0 0 {canvas.width} {height}",
        shapes=tuple(shape for shape in shapes if shape.get("d") != ""),
        labels=(*_y_labels(y_ticks, canvas, left), *x_labels, *notes),
        off_chart=off_chart,
    )


def _x_ticks(canvas: Canvas, left: int) -> list[tuple[float, str]]:
    """As many ticks as leave room between their labels, even when a phone narrows the panel."""
    if canvas.x.axis.categories:
        return canvas.x.ticks(0)
    room = min(canvas.width, PHONE_WIDTH - left)
    for most in range(7 if canvas.width > 300 else 5, 1, -1):
        ticks = canvas.x.ticks(most)
        # The last label may not hang far over the edge, where a phone would cut it.
        if len(ticks) > 2 and TYPE * width(ticks[-1][1]) / 2 > (1 - ticks[-1][0]) * room + OVERHANG:
            ticks.pop()
        gap = min(np.diff([at for at, _ in ticks]), default=1) * room
        if all(TYPE * width(text) + 6 <= gap for _, text in ticks):
            return ticks
    return ticks[:: max(len(ticks) - 1, 1)]


def _label_pitch(labels: list[str], left: int) -> int:
    """How far apart categories must stand. A label that wraps can use the room beside a short neighbour."""
    widths = (TYPE * width(label) for label in labels)
    lines = [1 if wide <= left - 7 else math.ceil(1.2 * wide / (left - 8)) for wide in widths]
    return math.ceil(LINE * max(above + below for above, below in pairwise([lines[0], *lines, lines[-1]])) / 2) + 6


def _grid(canvas: Canvas, x_ticks: list[float], y_ticks: list[float]) -> Shape:
    """Faint lines that lead the eye from each label. They are translucent, as a picture of points may lie below."""
    across = np.array(x_ticks if canvas.y.axis.categories else []) * canvas.width
    down = np.array(y_ticks if canvas.y.axis.categories else [1 - at for at in y_ticks]) * canvas.height
    path = segments(across, 0, across, canvas.height) + segments(0, down, canvas.width, down)
    return stroke(path, INK, 0.7, opacity=0.14)


def _y_labels(ticks: list[tuple[float, str]], canvas: Canvas, left: int) -> list[Label]:
    if canvas.y.axis.categories:
        return [Label("row", f"top:{at:.1%};width:{left - 6}px", text) for at, text in ticks]
    return [Label("y", f"top:{1 - at:.1%}", text) for at, text in ticks]


def _x_labels(ticks: list[tuple[float, str]], canvas: Canvas) -> tuple[list[Label], int]:
    """The labels under the panel, and the height that they take."""
    if not canvas.x.axis.categories:
        return [Label("x", f"left:{at:.1%}", text) for at, text in ticks], LINE + 4
    ticks = [(at, shortened(text, LONGEST_POINT_LABEL)) for at, text in ticks[:: math.ceil(len(ticks) / 12)]]
    share = 1 / len(ticks)
    lines = math.ceil(1.2 * TYPE * max(width(text) for _, text in ticks) / (share * canvas.width))
    labels = [Label("column", f"left:{at - share / 2:.1%};width:{share:.1%}", text) for at, text in ticks]
    return labels, LINE * max(lines, 1) + 4


def _dots_off_chart(dots: Dots, canvas: Canvas) -> int:
    sides = ((canvas.x, dots.x), (canvas.y, dots.y))
    outside = [abs(scale.position(values) - 0.5) > 0.5 for scale, values in sides if not scale.axis.categories]
    return int(np.any(outside, axis=0).sum())


def _annotations(panel: Panel, canvas: Canvas) -> tuple[list[Label], Shape]:
    """Labels for rules and named points, and the dots that pick those points out."""
    rules = [
        (float(canvas.across(mark.at)), LINE / 2, mark.label)
        if mark.axis == "x"
        else (canvas.width, max(float(canvas.down(mark.at)) - LINE / 2, LINE / 2), mark.label)
        for mark in panel.marks
        if isinstance(mark, Rule) and mark.label
    ]
    points = [
        (float(canvas.across(mark.x[row])), float(canvas.down(mark.y[row])), shortened(text, LONGEST_POINT_LABEL))
        for mark in panel.marks
        if isinstance(mark, Points)
        for row, text in mark.labels
    ]
    places = np.array([(x, y) for x, y, _ in points]).reshape(-1, 2)
    return _tags([*rules, *points], canvas), discs(places[:, 0], places[:, 1], INK, 4.5)


def _tags(wanted: list[tuple[float, float, str]], canvas: Canvas) -> list[Label]:
    """Each text beside its place, on a side where it covers no other. One that has no such side is left out."""
    labels: list[Label] = []
    taken: list[tuple[float, float, float]] = []
    for x, y, text in wanted:
        length = TYPE * width(text) + 5
        for start, down in [(start, y + shift) for shift in (0, LINE, -LINE) for start in (x, x - length)]:
            inside = start >= 0 and start + length <= canvas.width and 0 <= down <= canvas.height - LINE / 3
            if inside and not any(abs(down - at) < LINE - 2 and start < b and a < start + length for a, b, at in taken):
                taken.append((start, start + length, down))
                side = f"left:{x / canvas.width:.1%}" if start == x else f"right:{1 - x / canvas.width:.1%}"
                labels.append(Label("tag", f"top:{down / canvas.height:.1%};{side}", text))
                break
    return labels


def _description(panel: Panel, x_ticks: list[tuple[float, str]], y_ticks: list[tuple[float, str]]) -> str:
    def extent(ticks: list[tuple[float, str]]) -> str:
        return f" from {ticks[0][1]} to {ticks[-1][1]}" if len(ticks) > 1 else ""

    axes = f"{axis_title(panel.y.variable)}{extent(y_ticks)}, against {axis_title(panel.x.variable)}{extent(x_ticks)}."
    return f"{panel.title}: {axes}" if panel.title else axes
