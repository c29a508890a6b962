"""How each kind of mark is drawn, and its entry in the key."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from reportgen.render.charts.canvas import Canvas, Shape, discs, fill, polyline, rectangles, segments, stroke
from reportgen.results.charts import Band, Bars, Boxes, Dots, Line, Mark, Rule
from reportgen.stats.arrays import Vector

INK, MUTED = "#1c232b", "#7a838e"
# After the accent come Okabe and Ito's colours for colour-blind readers. Each has its own dashes, for grey printing.
OTHERS = (("#d55e00", (6, 3)), ("#009e73", (2, 2.5)), ("#cc79a7", (9, 3, 2, 3)), (INK, (12, 4)), ("#56b4e9", (4, 4)))
BAND_OPACITY = 0.2
MOST_LINES = 40


@dataclass(frozen=True)
class Pen:
    """A series' colour, and the dashes that tell it apart without colour. Its dots are hollow when it has dashes."""

    colour: str
    dashes: tuple[float, ...] = ()


class Pens:
    """The pens of one chart. A series has the same one in every panel."""

    def __init__(self, marks: Iterable[Mark], accent: str) -> None:
        self.accent = accent
        marks = list(marks)
        self._has_lines = any(isinstance(mark, Line) for mark in marks)
        self._series: dict[tuple[type, str, str | None], Pen] = {}
        for kind in (Line, Dots):
            drawn = [mark for mark in marks if isinstance(mark, Line | Dots) and isinstance(mark, kind)]
            series = sorted(dict.fromkeys((mark.emphasis, mark.label) for mark in drawn), key=lambda s: s[0] != "main")
            pens = (Pen(*OTHERS[position % len(OTHERS)]) for position in range(len(series)))
            for position, (emphasis, label) in enumerate(s for s in series if s[0] != "faint"):
                leads = position == 0 and emphasis == "main"
                self._series[kind, emphasis, label] = Pen(accent) if leads else next(pens)

    def of(self, mark: Line | Dots | Band) -> Pen:
        """The pen for a mark. A band takes that of the line with its label, or else of its emphasis."""
        if mark.emphasis == "faint":
            return Pen(self.accent if isinstance(mark, Band) else MUTED)
        usual = Pen(self.accent) if mark.emphasis == "main" else Pen(*OTHERS[0])
        if isinstance(mark, Dots) and self._has_lines:
            # Over a line, dots either belong to it by name or are what was observed.
            return self._series.get((Line, mark.emphasis, mark.label), Pen(INK) if mark.emphasis == "main" else usual)
        return self._series.get((Dots if isinstance(mark, Dots) else Line, mark.emphasis, mark.label), usual)


def shapes_of(mark: Line | Band | Dots | Bars | Boxes | Rule, canvas: Canvas, pens: Pens) -> list[Shape]:
    """The shapes of one mark."""
    match mark:
        case Line():
            x = canvas.across(mark.x)
            return _line("".join(polyline(x, canvas.down(y)) for y in np.atleast_2d(mark.y)[:MOST_LINES]), mark, pens)
        case Band():
            return [_band(_outline(canvas.across(mark.x), canvas.down(mark.low), canvas.down(mark.high)), mark, pens)]
        case Dots():
            return _dots(mark, canvas, pens.of(mark))
        case Bars():
            edges = canvas.across(mark.edges)
            gap = np.minimum(np.diff(edges) / 10, 0.5)
            path = rectangles(edges[:-1] + gap, canvas.down(mark.heights), edges[1:] - gap, canvas.down(0.0))
            return [fill(path, pens.accent, 0.6)]
        case Boxes():
            return _boxes(mark, canvas, pens.accent)
        case Rule():
            if mark.axis == "x":
                return [_rule(segments(x := canvas.across(mark.at), 0, x, canvas.height), mark)]
            return [_rule(segments(0, y := canvas.down(mark.at), canvas.width, y), mark)]


def swatch(mark: Line | Band | Dots, pens: Pens, layers: int = 1) -> list[Shape]:
    """A mark in miniature, 22 by 10 pixels. A band under `layers` others is as dark as they make it."""
    if isinstance(mark, Line):
        return _line(segments(0, 5, 22, 5), mark, pens)
    if isinstance(mark, Band):
        return [_band(rectangles(0, 0, 22, 10), mark, pens)] * layers
    return _discs(np.array([11.0]), np.array([5.0]), pens.of(mark), 6)


def _line(path: str, line: Line, pens: Pens) -> list[Shape]:
    pen = pens.of(line)
    if line.emphasis == "faint":
        return [stroke(path, pen.colour, 0.7 if line.y.ndim > 1 else 1.2, opacity=0.7)]
    width = 2.2 if line.emphasis == "main" and line.y.ndim == 1 else 1.6
    return [stroke(path, pen.colour, width, dashes=pen.dashes) | {"stroke-linejoin": "round"}]


def _band(path: str, band: Band, pens: Pens) -> Shape:
    return fill(path, pens.of(band).colour, BAND_OPACITY * (0.6 if band.emphasis == "faint" else 1))


def _outline(x: Vector, low: Vector, high: Vector) -> str:
    """A closed path round each run of points at which both limits are defined."""
    defined = np.flatnonzero(np.isfinite(x + low + high))
    runs = np.split(defined, np.flatnonzero(np.diff(defined) > 1) + 1)
    return "".join(
        polyline(np.r_[x[run], x[run][::-1]], np.r_[low[run], high[run][::-1]]) + "Z" for run in runs if len(run) > 1
    )


def _rule(path: str, rule: Rule) -> Shape:
    return stroke(path, "#4d5661", 1, dashes=(3, 3) if rule.at else ())


def _discs(x: Vector, y: Vector, pen: Pen, size: float) -> list[Shape]:
    return [discs(x, y, pen.colour, size), *([discs(x, y, "#fff", size - 2.8)] if pen.dashes else [])]


def _dots(dots: Dots, canvas: Canvas, pen: Pen) -> list[Shape]:
    sideways = bool(canvas.y.axis.categories)
    x, y = canvas.across(dots.x), canvas.down(dots.y)
    shapes = _discs(x, y, pen, 7 if sideways or (len(x) <= 30 and canvas.width > 320) else 5)
    if dots.low is None or dots.high is None:
        return shapes
    if sideways:
        return [stroke(segments(canvas.across(dots.low), y, canvas.across(dots.high), y), pen.colour, 1.8), *shapes]
    return [stroke(segments(x, canvas.down(dots.low), x, canvas.down(dots.high)), pen.colour, 1.1), *shapes]


def _boxes(boxes: Boxes, canvas: Canvas, colour: str) -> list[Shape]:
    low, first, median, third, high = canvas.across(boxes.summaries).T
    middle = canvas.down(np.arange(len(boxes.summaries)))
    half = min(0.3 * canvas.height / (canvas.y.high - canvas.y.low), 11)
    return [
        stroke(segments(low, middle, first, middle) + segments(third, middle, high, middle), colour, 1.2),
        fill(rectangles(first, middle - half, third, middle + half), colour, 0.3),
        stroke(segments(median, middle - half, median, middle + half), colour, 2.4),
    ]
