"""Individual rows, however many: as dots, then as a picture of dots, then as a picture of their density."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from reportgen.render.charts.scales import Scale
from reportgen.results.charts import Points
from reportgen.stats.arrays import Vector

# Beyond the first, a picture is the quicker to print and shows where dots pile up. Beyond the second, they merge.
MOST_DRAWN, MOST_PAINTED = 600, 20_000
# Rows are placed this many at a time, so that ten million need no more memory than these.
BATCH = 1 << 16
GREY = "#6b7480"


def scatter(axes: Axes, points: Points, x: Scale, y: Scale) -> None:
    """Draw the points."""
    rows = len(points.x)
    if points.stems:
        _stems(axes, points, x, y)
    elif rows <= MOST_DRAWN:
        # Dots as the round ends of lines with no length are one SVG path, where markers would be an element each.
        places = np.column_stack([x.near(points.x), y.near(points.y)])
        path = Path(places.repeat(2, axis=0), np.tile([Path.MOVETO, Path.LINETO], rows))
        path.should_simplify = False  # That would remove them.
        size = 4.4 if rows <= 100 else 3.4
        axes.add_artist(PathPatch(path, fill=False, color=GREY, alpha=0.6, lw=size, capstyle="round"))
    elif rows <= MOST_PAINTED:
        alpha, size = float(np.clip(9 / np.sqrt(rows), 0.14, 0.4)), 3.2 if rows <= 3000 else 2.3
        axes.plot(points.x, points.y, "o", color="#7f8791", alpha=alpha, ms=size, mew=0, rasterized=True)
    else:
        _density(axes, points, x, y)


def _cells(points: Points, x: Scale, y: Scale, wide: int) -> Iterator[tuple[np.ndarray, Vector]]:
    """The column, out of `wide`, and the position on y of each point on the chart."""
    for start in range(0, len(points.x), BATCH):
        across, up = x.position(points.x[start : start + BATCH]), y.position(points.y[start : start + BATCH])
        inside = (across >= 0) & (across < 1) & (up >= 0) & (up < 1)
        yield (across[inside] * wide).astype(np.intp), up[inside]


def _density(axes: Axes, points: Points, x: Scale, y: Scale) -> None:
    wide, tall = round(axes.bbox.width / 2), round(axes.bbox.height / 2)  # A cell is about the size of a dot.
    counts = np.zeros(wide * tall)
    for columns, up in _cells(points, x, y, wide):
        np.add.at(counts, (up * tall).astype(np.intp) * wide + columns, 1.0)
    # A lone row stays visible, and the darkest cell stays light enough for a line to show over it.
    ink = np.where(counts > 0, 0.2 + 0.7 * np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 2)), 0)
    picture = np.dstack([np.full((tall, wide, 3), to_rgb(GREY)), ink.reshape(tall, wide)])
    axes.imshow(
        picture, aspect="auto", interpolation="none", origin="lower", extent=(0, 1, 0, 1), transform=axes.transAxes
    )


def _stems(axes: Axes, points: Points, x: Scale, y: Scale) -> None:
    """Only the longest spike each way in each column of pixels can be seen, so only those are drawn."""
    wide, zero = round(axes.bbox.width), float(np.clip(y.position(0.0), 0, 1))
    tops, bottoms = np.full(wide, zero), np.full(wide, zero)
    for columns, up in _cells(points, x, y, wide):
        np.maximum.at(tops, columns, up)
        np.minimum.at(bottoms, columns, up)
    ends = np.column_stack([bottoms, tops, np.full(wide, np.nan)])
    used = np.flatnonzero(tops > bottoms)
    across, weight = np.repeat((used + 0.5) / wide, 3), 2 if len(points.x) < wide / 4 else 1
    axes.plot(across, ends[used].ravel(), color=GREY, lw=weight, transform=axes.transAxes)
