"""How each kind of mark is drawn, and its entry in the key."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from reportgen.render.charts.scales import Scale
from reportgen.render.charts.scatter import scatter
from reportgen.render.charts.svg import ALARM, INK, MUTED, Drawing, blank_figure, saved
from reportgen.results.charts import Band, Bars, Boxes, Dots, Line, Mark, Points, Rule, Strips
from reportgen.stats.arrays import Vector

Style = dict[str, Any]  # The keywords of a matplotlib artist.
# After the accent come Okabe and Ito's colours for colour-blind readers. Each has its own dashes, for grey printing.
OTHERS = (("#d55e00", (6, 3)), ("#009e73", (2, 2.5)), ("#cc79a7", (9, 3, 2, 3)), (INK, (12, 4)), ("#56b4e9", (4, 4)))
MOST_LINES = 40  # Of a bundle of resampled fits. More only blacken it.


class Pens:
    """The styles of one chart. A series has the same colour and dashes in every panel."""

    def __init__(self, marks: Iterable[Mark], accent: str) -> None:
        self.accent = accent
        drawn = [mark for mark in marks if isinstance(mark, Line | Dots)]
        # Over a line, dots either belong to it by name or are what was observed.
        self._has_lines = any(isinstance(mark, Line) for mark in drawn)
        named = (m for m in drawn if isinstance(m, Line) == self._has_lines and m.emphasis in ("main", "second"))
        series = sorted(dict.fromkeys((mark.emphasis, mark.label) for mark in named), key=lambda s: s[0] != "main")
        others = cycle(OTHERS)
        self._series = {s: (accent, ()) if s == series[0] and s[0] == "main" else next(others) for s in series}

    def style(self, mark: Line | Dots | Band) -> Style:
        """A band takes the colour of the line with its label. Dots are hollow where a line would have dashes."""
        faint, main = mark.emphasis == "faint", mark.emphasis == "main"
        usual = (INK if isinstance(mark, Dots) else self.accent, ()) if main else (MUTED, ()) if faint else OTHERS[0]
        colour, dashes = self._series.get((mark.emphasis, mark.label), usual)
        if mark.emphasis == "alarm":
            return {"color": ALARM, "marker": "D", "ls": "", "mew": 1.4}
        if isinstance(mark, Band):
            return {"facecolor": self.accent if faint else colour, "alpha": 0.12 if faint else 0.2, "lw": 0}
        if isinstance(mark, Dots):
            return {"color": colour, "marker": "o", "ls": "", "mew": 1.4, "mfc": "white" if dashes else colour}
        if faint:
            return {"color": colour, "alpha": 0.7, "lw": 0.7 if mark.y.ndim > 1 else 1.2}
        return {"color": colour, "lw": 2.2 if main and mark.y.ndim == 1 else 1.6, "ls": (0, dashes) if dashes else "-"}


def draw_mark(axes: Axes, mark: Mark, x: Scale, y: Scale, pens: Pens) -> None:
    """Add one mark to the axes."""
    match mark:
        case Points():
            scatter(axes, mark, x, y)
        case Line():
            axes.plot(mark.x, np.atleast_2d(mark.y)[:MOST_LINES].T, **pens.style(mark))
        case Band():
            ends = x.near(mark.x), y.near(mark.low), y.near(mark.high)
            axes.fill_between(*ends, step="mid" if mark.steps else None, **pens.style(mark))
        case Strips():
            axes.barh(mark.y, mark.x, 0.62, color=pens.accent, alpha=0.8, lw=0)
        case Dots():
            style, sideways = pens.style(mark), bool(y.axis.categories)
            if mark.low is not None and mark.high is not None:
                limits = (x if sideways else y).near([mark.low, mark.high])
                across, up = (limits, [mark.y] * 2) if sideways else ([mark.x] * 2, limits)
                axes.plot(_apart(across), _apart(up), color=style["color"], lw=1.8 if sideways else 1.1)
            few = sideways or len(mark.x) * 20 <= axes.bbox.width > 320  # Large dots need room between them.
            axes.plot(mark.x, mark.y, ms=5.6 if few else 3.6, **style)
        case Bars() if not np.isnan(mark.edges).any():
            axes.stairs(y.near(mark.heights), x.near(mark.edges), fill=True, color=pens.accent, alpha=0.6, lw=0)
            sides = [np.zeros(len(mark.heights) - 1), np.maximum(mark.heights[:-1], mark.heights[1:])]
            gap = min(axes.bbox.width / len(mark.heights) / 5, 1)
            axes.plot(_apart([mark.edges[1:-1]] * 2), _apart(sides), color="white", lw=gap)
        case Boxes():
            low, first, median, third, high = x.near(mark.summaries).T
            rows, half = np.arange(len(low)), min(0.3, 11 * (y.high - y.low) / axes.bbox.height)
            whiskers = np.r_[_apart([low, first]), _apart([third, high])], np.tile(_apart([rows, rows]), 2)
            axes.plot(*whiskers, color=pens.accent, lw=1.2)
            sides_of_boxes = _apart([rows - half, rows + half]), _apart([first] * 2), _apart([third] * 2)
            axes.fill_betweenx(*sides_of_boxes, facecolor=pens.accent, alpha=0.3, lw=0)
            axes.plot(_apart([median] * 2), _apart([rows - half, rows + half]), color=pens.accent, lw=2.4)
        case Rule():
            rule = axes.axvline if mark.axis == "x" else axes.axhline
            rule(mark.at, color="#4d5661", lw=1, ls=(0, (3, 3)) if mark.at else "-")


@lru_cache(maxsize=256)
def swatch(*styles: tuple[tuple[str, Any], ...]) -> Drawing:
    """Marks in miniature, one over another, from the items of their styles."""
    with blank_figure(22, 10) as figure:
        for style in map(dict, styles):
            across = [0.5] if "marker" in style else [0, 1]
            is_band = "facecolor" in style
            figure.add_artist(
                Rectangle((0, 0), 1, 1, **style) if is_band else Line2D(across, [0.5] * len(across), ms=4.6, **style)
            )
        return saved(figure)


def _apart(ends: ArrayLike) -> Vector:
    """Starts and ends as one line with gaps, which prints far quicker than a line for each pair."""
    starts, stops = np.asarray(ends, float)
    return np.column_stack([starts, stops, np.full(len(starts), np.nan)]).ravel()
