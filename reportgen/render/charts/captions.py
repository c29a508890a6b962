"""What is said about a chart in words."""

from collections.abc import Sequence

from reportgen.render.charts.scales import Scale
from reportgen.render.charts.scatter import MOST_PAINTED
from reportgen.results.charts import Axis, Panel, Points
from reportgen.wording.catalog import say


def axis_title(axis: Axis) -> str:
    return say("chart.axis", variable=axis.variable)


def description(panel: Panel, x: Scale, y: Scale) -> str:
    """A panel's alternative text."""
    sides = [(axis_title(scale.axis), [label for _, label in scale.ticks(6)]) for scale in (y, x)]
    return say("chart.description", title=panel.title, sides=sides)


def remarks(panels: Sequence[Panel], off_chart: int) -> str:
    """What the grey stands for, and how many points cannot be seen."""
    sizes = [len(m.x) for panel in panels for m in panel.marks if isinstance(m, Points) and not m.stems]
    crowded = max(sizes, default=0) > MOST_PAINTED
    return say("chart.remarks", rows=bool(sizes), crowded=crowded, off=off_chart, panels=len(panels))
