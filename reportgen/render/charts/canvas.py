"""The plotting area of one panel, and the SVG shapes that go on it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike

from reportgen.render.charts.scales import Scale
from reportgen.stats.arrays import Vector

# A shape is the attributes of an SVG `path`, or of an `image` when it has an `href`.
Shape = dict[str, str | float]
# How far outside the panel a coordinate may lie, in panels. PDF readers misdraw huge ones.
FARTHEST = 50


@dataclass(frozen=True)
class Canvas:
    """Two scales on an area of so many pixels, as it is printed."""

    x: Scale
    y: Scale
    width: int
    height: int

    def across(self, values: ArrayLike) -> Vector:
        """Pixels from the left."""
        return np.clip(self.x.position(values), -FARTHEST, FARTHEST) * self.width

    def down(self, values: ArrayLike) -> Vector:
        """Pixels from the top."""
        position = np.clip(self.y.position(values), -FARTHEST, FARTHEST)
        return (position if self.y.axis.categories else 1 - position) * self.height


def stroke(path: str, colour: str, width: float, *, dashes: tuple[float, ...] = (), opacity: float = 1) -> Shape:
    """A line along a path."""
    shape: Shape = {"d": path, "stroke": colour, "stroke-width": round(width, 1)}
    if dashes:
        shape["stroke-dasharray"] = " ".join(map(str, dashes))
    return shape if opacity == 1 else shape | {"stroke-opacity": opacity}


def fill(path: str, colour: str, opacity: float) -> Shape:
    """The area inside a path."""
    return {"d": path, "fill": colour, "fill-opacity": opacity}


def discs(x: Vector, y: Vector, colour: str, size: float, opacity: float = 1) -> Shape:
    """Dots, as the round ends of lines with no length: one shape however many there are."""
    path = "".join(f"M{across} {down}h0" for across, down in dict.fromkeys(map(tuple, _rounded(x, y))))
    return stroke(path, colour, size, opacity=opacity) | {"stroke-linecap": "round"}


def segments(x1: ArrayLike, y1: ArrayLike, x2: ArrayLike, y2: ArrayLike) -> str:
    """A path of separate straight lines."""
    return "".join("M{} {}L{} {}".format(*ends) for ends in _rounded(x1, y1, x2, y2))


def rectangles(left: ArrayLike, top: ArrayLike, right: ArrayLike, bottom: ArrayLike) -> str:
    """A path of rectangles."""
    return "".join("M{0} {1}H{2}V{3}H{0}Z".format(*sides) for sides in _rounded(left, top, right, bottom))


def polyline(x: Vector, y: Vector) -> str:
    """A path through points, broken at undefined ones, without the corners too slight to see."""
    path = Path(np.column_stack([x, y]))
    path.simplify_threshold = 0.15
    pieces = path.iter_segments(remove_nans=True, simplify=True, curves=False)
    return "".join(f"{'M' if code == Path.MOVETO else 'L'}{across:z.1f} {down:z.1f}" for (across, down), code in pieces)


def _rounded(*coordinates: ArrayLike) -> Iterable[list[float]]:
    """One row of coordinates for each item, leaving out items that are undefined."""
    rows = np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, coordinates)))
    rounded: list[list[float]] = rows[np.isfinite(rows).all(axis=1)].round(1).tolist()
    return rounded
