"""A whole chart: its panels in rows, its key, and what it leaves out."""

import math
from dataclasses import dataclass, replace

import numpy as np

from reportgen.render.charts.canvas import Shape
from reportgen.render.charts.marks import Pens, swatch
from reportgen.render.charts.panels import LINE, TYPE, PanelView, panel_view
from reportgen.render.charts.scales import Scale, Side, scale_of
from reportgen.render.charts.scatter import MOST_PAINTED
from reportgen.render.words import opening, width
from reportgen.results.blocks import Chart
from reportgen.results.charts import Band, Dots, Line, Panel, Points
from reportgen.results.units import counted

# In pixels, as in style.css.
PAGE_WIDTH, GUTTER = 642, 18
HEIGHTS = {1: 200, 2: 150, 3: 115}  # Of a panel, by the number in a row. Several rows take the least.
# A longer list of categories goes on in another panel, which may be on the next page.
MOST_CATEGORIES = 14
MOST_KEPT_TOGETHER = 400


@dataclass(frozen=True)
class ChartView:
    """What `chart.html` draws. An axis title that all panels share is given once, here."""

    title: str
    reading: str
    remarks: str
    key: tuple[tuple[str, tuple[Shape, ...]], ...]
    x_title: str | None
    y_title: str | None
    columns: int
    rows: tuple[tuple[PanelView, ...], ...]
    source: Chart
    short: bool = True  # Whether it is kept on one page. If not, each row repeats the axis titles.
    template = "chart.html"

    @property
    def height(self) -> int:
        """About how tall the panels are when printed, with their labels."""
        return sum(map(self.row_height, self.rows))

    def row_height(self, row: tuple[PanelView, ...]) -> int:
        """The same for one row. The first of a short chart is counted with the titles that all rows share."""
        room = PAGE_WIDTH / self.columns - GUTTER

        def titles(panel: PanelView) -> int:
            own = (panel.title, not self.x_title and panel.x_title, not self.y_title and panel.y_title)
            return LINE * sum(math.ceil(TYPE * width(text) / room) for text in own if text) + 7 * bool(panel.title)

        first = row is self.rows[0]
        shared = LINE * (bool(self.x_title) + bool(self.y_title)) if first or not self.short else 0
        return max(panel.height + panel.below + titles(panel) for panel in row) + shared + (6 if first else 12)


def columns_for(chart: Chart) -> int:
    """How many panels stand side by side."""
    count = len(chart.panels)
    widest = max((TYPE * width(name) for panel in chart.panels for name in panel.y.categories), default=0)
    most = 1 if widest > 220 else 2 if widest > 70 or count == 4 else 3
    return min(count, most)


def chart_view(chart: Chart, accent: str, height: int | None = None, stretch: float = 1) -> ChartView:
    """Draw a chart. `height` is that on offer to each panel, and `stretch` multiplies what it takes."""
    columns = columns_for(chart)
    room = (PAGE_WIDTH - GUTTER * (columns - 1)) // columns
    pens = Pens((mark for panel in chart.panels for mark in panel.marks), accent)
    offered = height or HEIGHTS[columns if len(chart.panels) == columns else 3]
    views = [
        panel_view(panel, x, part, pens, room=room, height=offered, stretch=stretch)
        for panel, x, y in zip(chart.panels, _scales(chart, "x"), _scales(chart, "y"), strict=True)
        for part in _parts(y)
    ]
    x_titles, y_titles = {view.x_title for view in views}, {view.y_title for view in views}
    whole = ChartView(
        title=opening(chart.title),
        reading=chart.reading,
        remarks=_remarks(chart, [view.off_chart for view in views]),
        key=_key(chart, pens),
        x_title=x_titles.pop() if len(x_titles) == 1 else None,
        y_title=y_titles.pop() if len(y_titles) == 1 else None,
        columns=columns,
        rows=tuple(tuple(views[start : start + columns]) for start in range(0, len(views), columns)),
        source=chart,
    )
    sized_to_fit = height is not None or stretch != 1
    one_picture = whole.x_title is not None and whole.height < MOST_KEPT_TOGETHER
    return replace(whole, short=len(whole.rows) == 1 or sized_to_fit or one_picture)


def _scales(chart: Chart, side: Side) -> list[Scale]:
    alike = len({(axis.variable, axis.categories) for axis in (getattr(panel, side) for panel in chart.panels)}) == 1
    if chart.shared and alike:
        return [scale_of(chart.panels, side)] * len(chart.panels)
    return [scale_of([panel], side) for panel in chart.panels]


def _parts(scale: Scale) -> list[Scale]:
    count = len(scale.axis.categories)
    if count <= MOST_CATEGORIES:
        return [scale]
    size = math.ceil(count / math.ceil(count / MOST_CATEGORIES))
    return [replace(scale, low=start - 0.5, high=min(start + size, count) - 0.5) for start in range(0, count, size)]


def _key(chart: Chart, pens: Pens) -> tuple[tuple[str, tuple[Shape, ...]], ...]:
    """Each label once, beside a miniature of all the kinds of mark that bear it."""
    entries: dict[str, dict[type, list[Shape]]] = {}
    for panel in chart.panels:
        for mark in panel.marks:
            if isinstance(mark, Line | Band | Dots) and mark.label:
                layers = _layers(mark, panel) if isinstance(mark, Band) else 1
                entries.setdefault(mark.label, {}).setdefault(type(mark), swatch(mark, pens, layers))
    return tuple((label, tuple(s for shapes in kinds.values() for s in shapes)) for label, kinds in entries.items())


def _layers(band: Band, panel: Panel) -> int:
    """How many bands of the same colour lie at or around this one."""
    others = (mark for mark in panel.marks if isinstance(mark, Band) and mark.x.shape == band.x.shape)
    return sum(
        (other.emphasis == "second") == (band.emphasis == "second")
        and not np.any((other.low > band.low) | (other.high < band.high))
        for other in others
    )


def _remarks(chart: Chart, off_chart: list[int]) -> str:
    remarks = []
    points = [mark for panel in chart.panels for mark in panel.marks if isinstance(mark, Points)]
    if sizes := [len(mark.x) for mark in points if not mark.stems]:
        remarks.append("Darker grey means more rows." if max(sizes) > MOST_PAINTED else "Grey dots are single rows.")
    if total := sum(off_chart):
        where = "the chart" if len(off_chart) == 1 else "the panels, in all"
        remarks.append(f"{counted(total, 'point')} {'lies' if total == 1 else 'lie'} off {where}.")
    return " ".join(remarks)
