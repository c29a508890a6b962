"""Individual rows, however many: as dots, then as a picture of dots, then as a picture of their density."""

import io
from collections.abc import Iterator

import numpy as np

from reportgen.render.charts.canvas import Canvas, Shape, discs, segments, stroke
from reportgen.render.fonts import data_url
from reportgen.results.charts import Points
from reportgen.stats.arrays import Matrix, Vector

# Beyond this, a picture is the quicker to print, and it shows where dots pile up.
MOST_DRAWN = 600
MOST_PAINTED = 20_000
# Rows are placed this many at a time, so that ten million need no more memory than these.
BATCH = 1 << 16
GREY = "#6b7480"
SHADES = 16


def scatter(points: Points, canvas: Canvas) -> tuple[Shape, int]:
    """The shape that shows the points, and how many of them lie off the chart."""
    rows = len(points.x)
    if points.stems:
        return _stems(points, canvas)
    if rows <= MOST_DRAWN:
        x, y = next(_visible(points, canvas))
        return discs(x, y, GREY, 4.4 if rows <= 100 else 3.4, opacity=0.6), rows - len(x)
    if rows <= MOST_PAINTED:
        counts = _counts(points, canvas, 2)
        strength = float(np.clip(9 / np.sqrt(rows), 0.14, 0.4))
        ink = 0.62 * (1 - (1 - strength) ** _spread(counts, 3.2 if rows <= 3000 else 2.3))
    else:
        counts = _counts(points, canvas, 0.5)
        # A lone row stays visible, and the darkest cell stays light enough for a line to show over it.
        ink = np.where(counts > 0, 0.14 + 0.42 * np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 2)), 0)
    return _picture(ink, canvas), rows - int(counts.sum())


def _visible(points: Points, canvas: Canvas) -> Iterator[tuple[Vector, Vector]]:
    for start in range(0, max(len(points.x), 1), BATCH):
        x, y = canvas.across(points.x[start : start + BATCH]), canvas.down(points.y[start : start + BATCH])
        inside = (x >= 0) & (x < canvas.width) & (y >= 0) & (y < canvas.height)
        yield x[inside], y[inside]


def _counts(points: Points, canvas: Canvas, cells_per_pixel: float) -> Matrix:
    wide, tall = round(canvas.width * cells_per_pixel), round(canvas.height * cells_per_pixel)
    counts = np.zeros(wide * tall, np.float32 if len(points.x) <= MOST_PAINTED else float)
    for x, y in _visible(points, canvas):
        cells = (y * (tall / canvas.height)).astype(np.intp) * wide + (x * (wide / canvas.width)).astype(np.intp)
        np.add.at(counts, np.minimum(cells, counts.size - 1), counts.dtype.type(1))
    return counts.reshape(tall, wide)


def _spread(counts: Matrix, radius: float) -> Matrix:
    """How many dots cover each cell, with soft edges."""
    reach = int(radius + 0.5)
    rows, columns = np.nonzero(counts)
    weights = counts[rows, columns]
    cover = np.zeros(np.add(counts.shape, 2 * reach), counts.dtype)
    for down, across in np.ndindex(2 * reach + 1, 2 * reach + 1):
        if (share := min(radius + 0.5 - float(np.hypot(down - reach, across - reach)), 1)) > 0:
            cover[rows + down, columns + across] += share * weights
    return cover[reach:-reach, reach:-reach]


def _picture(ink: Matrix, canvas: Canvas) -> Shape:
    from PIL import Image

    # Few shades of opaque grey compress well, and go into the PDF without a mask.
    shades = 255 - (ink * (2 * SHADES) + 0.5).astype(np.uint8) * np.uint8(128 // SHADES)
    file = io.BytesIO()
    Image.fromarray(shades).save(file, "png", compress_level=3)
    return {
        "href": data_url(file.getvalue(), "image/png"),
        "width": canvas.width,
        "height": canvas.height,
        "preserveAspectRatio": "none",
        "image-rendering": "pixelated",  # PDF/A forbids smoothing.
    }


def _stems(points: Points, canvas: Canvas) -> tuple[Shape, int]:
    """Only the longest spike each way in each column of pixels can be seen, so only those are drawn."""
    zero = float(np.clip(canvas.down(0.0), 0, canvas.height))
    tops, bottoms, shown = np.full(canvas.width, zero), np.full(canvas.width, zero), 0
    for x, y in _visible(points, canvas):
        np.minimum.at(tops, x.astype(np.intp), y)
        np.maximum.at(bottoms, x.astype(np.intp), y)
        shown += len(x)
    columns = np.flatnonzero(bottoms - tops > 0.3)
    path = segments(columns + 0.5, tops[columns], columns + 0.5, bottoms[columns])
    return stroke(path, GREY, 2 if len(points.x) < canvas.width / 4 else 1), len(points.x) - shown
