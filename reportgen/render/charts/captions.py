"""What is said about a chart in words."""

from collections.abc import Sequence

from reportgen.render.charts.scales import Scale
from reportgen.render.charts.scatter import MOST_PAINTED
from reportgen.render.words import axis_title
from reportgen.results.charts import Panel, Points
from reportgen.results.units import counted


def description(panel: Panel, x: Scale, y: Scale) -> str:
    """A panel's alternative text."""

    def extent(scale: Scale) -> str:
        ticks = scale.ticks(6)
        return axis_title(scale.axis.variable) + (f" from {ticks[0][1]} to {ticks[-1][1]}" if len(ticks) > 1 else "")

    return f"{f'{panel.title}: ' if panel.title else ''}{extent(y)}, against {extent(x)}."


def remarks(panels: Sequence[Panel], off_chart: int) -> str:
    """What the grey stands for, and how many points cannot be seen."""
    said = []
    if sizes := [len(m.x) for panel in panels for m in panel.marks if isinstance(m, Points) and not m.stems]:
        said.append("Darker grey means more rows." if max(sizes) > MOST_PAINTED else "Grey dots are single rows.")
    if off_chart:
        where = "the chart" if len(panels) == 1 else "the panels, in all"
        said.append(f"{counted(off_chart, 'point')} {'lies' if off_chart == 1 else 'lie'} off {where}.")
    return " ".join(said)
