"""A whole chart: its panels in rows, its key, and what it leaves out."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np

from reportgen.render.charts.captions import axis_title, description, remarks
from reportgen.render.charts.marks import Pens, swatch
from reportgen.render.charts.panels import NAMES_SHARE, panel_drawing, row_pitch
from reportgen.render.charts.scales import Scale, Side, scale_of
from reportgen.render.charts.scatter import BATCH
from reportgen.render.charts.svg import TYPE, Drawing
from reportgen.render.fonts import text_width
from reportgen.results.blocks import Chart
from reportgen.results.charts import Band, Dots, Line, Panel, Points
from reportgen.wording.grammar import opening

# The widths that charts are drawn for, in pixels. CSS scales them to the room that there really is.
PAGE_WIDTH, PHONE_WIDTH, GUTTER = 642, 340, 18
HEIGHTS = {1: 200, 2: 165, 3: 135}  # Of a panel, by the number in a row. Several rows take the least.
# A longer list of categories goes on in another panel, so that a page can break between them.
TALLEST, MOST_COLUMNS = 340, 7


@dataclass(frozen=True)
class PanelView:
    """What `chart.html` draws for one panel. `for_phone` draws one again whose text would shrink too far."""

    title: str | None
    x_title: str
    y_title: str
    description: str
    drawing: Drawing
    for_phone: Callable[[], Drawing] | None


@dataclass(frozen=True)
class ChartView:
    """What `chart.html` draws. An axis title that all panels share is given once, here."""

    title: str
    reading: str
    remarks: str
    key: tuple[tuple[str, Drawing], ...]
    x_title: str | None
    y_title: str | None
    columns: int
    rows: tuple[tuple[PanelView, ...], ...]
    source: Chart = field(repr=False)
    template = "chart.html"

    @property
    def height(self) -> int:
        """That of the drawings, in pixels."""
        return sum(max(panel.drawing.height for panel in row) for row in self.rows)

    @property
    def short(self) -> bool:
        """Whether it is kept on one page, as one picture. If not, each row repeats the axis titles."""
        return len(self.rows) == 1 or (self.x_title is not None and self.height <= TALLEST)


def chart_view(chart: Chart, accent: str, height: int | None = None, across: int = PAGE_WIDTH) -> ChartView:
    """Draw a chart. Its rows of panels share `height`, though a list of categories takes what it needs."""
    columns = _columns(chart)
    rows = math.ceil(len(chart.panels) / columns)
    width, usual = (across - GUTTER * (columns - 1)) // columns, HEIGHTS[columns if rows == 1 else 3]
    each = min(max(height // rows, HEIGHTS[3] * 3 // 4), usual * 7 // 4) if height else usual
    pens = Pens((mark for panel in chart.panels for mark in panel.marks), accent)
    views, off_chart = [], 0
    for panel, whole_x, whole_y in zip(chart.panels, _scales(chart, "x"), _scales(chart, "y"), strict=True):
        off_chart += _off_chart(panel, whole_x, whole_y)
        most_rows = int(TALLEST // row_pitch(panel, whole_y, width)) if panel.y.categories else 1
        for x, y in [(x, y) for x in _parts(whole_x, MOST_COLUMNS) for y in _parts(whole_y, max(most_rows, 1))]:
            draw = partial(panel_drawing, panel, x, y, pens)
            for_phone = cache(partial(draw, PHONE_WIDTH, min(each, HEIGHTS[1]))) if width > PHONE_WIDTH else None
            titles = panel.title, axis_title(panel.x), axis_title(panel.y)
            views.append(PanelView(*titles, description(panel, x, y), draw(width, each), for_phone))
    x_titles, y_titles = {view.x_title for view in views}, {view.y_title for view in views}
    return ChartView(
        title=opening(chart.title),
        reading=chart.reading if across == PAGE_WIDTH or chart.partial else "",
        remarks=remarks(chart.panels, off_chart) if across == PAGE_WIDTH or off_chart else "",
        key=_key(chart, pens),
        x_title=x_titles.pop() if len(x_titles) == 1 else None,
        y_title=y_titles.pop() if len(y_titles) == 1 else None,
        columns=columns,
        source=chart,
        rows=tuple(tuple(views[start : start + columns]) for start in range(0, len(views), columns)),
    )


def _columns(chart: Chart) -> int:
    """As many panels side by side as leave the names of categories room, if they wrap once."""
    widest = max((TYPE * text_width(name) for panel in chart.panels for name in panel.y.categories), default=0)
    if widest > NAMES_SHARE * PAGE_WIDTH * 0.9 or any(len(panel.x.categories) > 4 for panel in chart.panels):
        return 1
    return min(len(chart.panels), 2 if widest > NAMES_SHARE * PAGE_WIDTH / 3.5 or len(chart.panels) == 4 else 3)


def _scales(chart: Chart, side: Side) -> list[Scale]:
    alike = len({(axis.variable, axis.categories) for axis in (getattr(panel, side) for panel in chart.panels)}) == 1
    if chart.shared and alike:
        return [scale_of(chart.panels, side)] * len(chart.panels)
    return [scale_of([panel], side) for panel in chart.panels]


def _parts(scale: Scale, most: int) -> list[Scale]:
    count = len(scale.axis.categories)
    if count <= most:
        return [scale]
    size = math.ceil(count / math.ceil(count / most))
    return [replace(scale, low=start - 0.5, high=min(start + size, count) - 0.5) for start in range(0, count, size)]


def _off_chart(panel: Panel, x: Scale, y: Scale) -> int:
    return sum(
        int(np.sum(x.misses(mark.x[start : start + BATCH]) | y.misses(mark.y[start : start + BATCH])))
        for mark in panel.marks
        if isinstance(mark, Points | Dots)
        for start in range(0, len(mark.x), BATCH)
    )


def _key(chart: Chart, pens: Pens) -> tuple[tuple[str, Drawing], ...]:
    """Each label once, beside a miniature of all the kinds of mark that bear it."""
    entries: dict[str, dict[type, list[tuple[tuple[str, object], ...]]]] = {}
    for panel in chart.panels:
        for mark in panel.marks:
            if isinstance(mark, Line | Band | Dots) and mark.label:
                layers = _layers(mark, panel) if isinstance(mark, Band) else 1
                entries.setdefault(mark.label, {}).setdefault(type(mark), [tuple(pens.style(mark).items())] * layers)
    return tuple((label, swatch(*(s for styles in kinds.values() for s in styles))) for label, kinds in entries.items())


def _layers(band: Band, panel: Panel) -> int:
    """How many bands of the same colour lie at or around this one, and so darken it."""
    others = (mark for mark in panel.marks if isinstance(mark, Band) and mark.x.shape == band.x.shape)
    return sum(
        (other.emphasis == "second") == (band.emphasis == "second")
        and not np.any((other.low > band.low) | (other.high < band.high))
        for other in others
    )
