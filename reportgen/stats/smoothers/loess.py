"""LOESS: local polynomials on the nearest rows, with the knots and windows that R uses."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import FitError
from reportgen.stats.arrays import Index, Mask, Matrix, Vector
from reportgen.stats.resampling import Counts
from reportgen.stats.smoothers.local import EVERY_VALUE, KERNELS, LocalPolynomial, direct_knots, least_radii, tricube
from reportgen.stats.smoothers.panels import NodeSums, Panels
from reportgen.stats.smoothers.windows import Windows
from reportgen.stats.sorted_sample import Sorted, SortedSample

MOST_KNOTS = 2500
_RIM_CELLS = 1 << 17  # Resamples times rim rows handled at once, so that the work stays in cache.


class Loess(LocalPolynomial):
    """With `anchors`, the surface is exact at them and at the data. Otherwise it is interpolated between few knots."""

    def __init__(self, axis: Sorted, span: float, degree: int = 2, anchors: Vector | None = None) -> None:
        self.span = span
        self.stretch = math.sqrt(max(span, 1))
        degree = min(degree, len(axis.distinct) - 1)
        self.nearest = int(self.neighbours(np.array(len(axis))))
        if self.nearest < degree + 3:
            enough = math.ceil(100 * (degree + 3) / len(axis)) / 100
            remedy = f"Use a span of at least {enough:g}, or 'span: auto'" if enough <= 1 else "Use 'method: linear'"
            raise FitError(
                f"a span of {span:g} leaves {self.nearest} of the {len(axis):,} rows in each window, and degree "
                f"{degree} needs {degree + 3}. {remedy}."
            )
        knots = self._knots(axis, degree) if anchors is None else direct_knots(axis, anchors)
        radii, self.least = self._radii(axis, knots, degree)
        widened = int(np.count_nonzero(radii > axis.distance_to_nearest(knots, self.nearest) * self.stretch))
        super().__init__(knots, radii, KERNELS["tricube"], degree, direct=anchors is not None, widened=widened)
        # On tied x, a chord must reach the next value.
        self.chords = np.maximum(self.chords, self.least)

    def _knots(self, axis: Sorted, degree: int) -> Vector:
        return _cell_knots(axis.x, self.span)

    def _radii(self, axis: Sorted, knots: Vector, degree: int) -> tuple[Vector, Vector]:
        """Each knot's radius, and the least that any resample may give it."""
        radii = axis.distance_to_nearest(knots, self.nearest) * self.stretch
        least = least_radii(axis, knots, degree)
        if (tied := radii < least).any():
            # The next few values may lie so close that they say nothing about the slope, so take a tenth more rows.
            held = axis.x.searchsorted(knots + radii, "right") - axis.x.searchsorted(knots - radii)
            further = axis.distance_to_nearest(knots, np.minimum(held + self.nearest // 10, len(axis)))
            least = np.where(tied, np.maximum(least, further), least)
        return np.maximum(radii, least), least

    def neighbours(self, rows: Vector) -> Vector:
        """How many rows a window holds in samples of these sizes."""
        return np.minimum(np.floor(rows * self.span + 1e-5), rows)

    def refitter(self, sample: SortedSample) -> Callable[[Counts], Matrix]:
        """Each resample keeps the knots, and finds its own nearest rows.

        An exact surface on many rows has hundreds of windows, whose edges hardly move: its resamples keep those too.
        """
        if self.direct and len(sample) > EVERY_VALUE:
            return super().refitter(sample)
        panels = Panels(sample, self.knots, self.nodes)
        return lambda counts: _Batch(self, panels, counts).coefficients()


class _Batch:
    """Panels that lie inside a window in every resample enter through their nodes, and only its rim through rows."""

    def __init__(self, loess: Loess, panels: Panels, counts: Counts) -> None:
        self.loess, self.panels, self.counts = loess, panels, counts
        self.tally: NodeSums = panels.tally(counts)
        per_panel = np.rint(np.add.reduceat(self.tally.count, panels.first_node, axis=1)).astype(np.int32)
        self.before = np.zeros((len(panels.edges), len(counts)), np.int32)  # Rows drawn before each panel.
        np.cumsum(per_panel.T, axis=0, out=self.before[1:])
        self.needed = np.maximum(loess.neighbours(self.before[-1].astype(float)), 1).astype(np.int32)

    def coefficients(self) -> Matrix:
        found = np.empty((len(self.counts), len(self.loess.knots), 2))
        for index, (knot, least) in enumerate(zip(self.loess.knots, self.loess.least, strict=True)):
            low, high = self.panels.low - knot, self.panels.high - knot
            near, far = np.sort(np.abs([low, high]), axis=0)
            # A resample's radius lies between the reach at which it touches enough rows and that which holds them.
            shortest = self._reach(np.sort(near), high, low)
            longest = np.maximum(self._reach(np.sort(far), low, high) * self.loess.stretch, least)
            # Resamples with like radii share a narrow rim, however much whole clusters move the radius.
            waiting = [np.argsort(shortest, kind="stable")]
            while waiting:
                some = waiting.pop()
                core = far < shortest[some].min()
                rim = ~core & (near <= longest[some].max())
                rim_rows = np.diff(self.panels.edges)[rim & ~self.panels.literal].sum()
                if len(some) > 1 and len(some) * rim_rows > _RIM_CELLS:
                    waiting += np.array_split(some, 2)
                else:
                    found[some, index] = self._fit(some, knot, least, core, rim)
        return found.reshape(len(found), -1)

    def _reach(self, distances: Vector, left: Vector, right: Vector) -> Vector:
        """The least distance at which each resample has enough rows in the panels whose ends lie within it."""
        rows = self.before[right.searchsorted(distances, "right")] - self.before[left.searchsorted(-distances)]
        return np.asarray(distances[(rows < self.needed).sum(axis=0)])

    def _fit(self, some: Index, knot: float, least: float, core: Mask, rim: Mask) -> Matrix:
        panels, sample, tally = self.panels, self.panels.sample, self.tally
        runs = [slice(*panels.edges[panel : panel + 2]) for panel in np.flatnonzero(rim & ~panels.literal)]
        rim_nodes = np.flatnonzero((rim & panels.literal)[panels.panel])
        nodes = np.concatenate([np.flatnonzero(core[panels.panel]), rim_nodes])
        offsets = np.concatenate([panels.x[nodes], *(sample.x[run] for run in runs)]) - knot
        distances = np.abs(offsets)
        counts = [self.counts[some, run] for run in runs]
        on_rim = np.hstack([tally.count[some[:, None], rim_nodes].astype(np.int32), *counts])
        inner = np.flatnonzero(core)
        outstanding = self.needed - (self.before[inner[-1] + 1] - self.before[inner[0]] if len(inner) else 0)
        radius = _reached(distances[len(nodes) - len(rim_nodes) :], on_rim, outstanding[some]) * self.loess.stretch
        weight = tricube(np.multiply.outer(np.maximum(radius, least) ** -3.0, distances * distances * distances))
        total = np.empty_like(weight)
        np.multiply(weight[:, : len(nodes)], tally.total[some].take(nodes, axis=1), out=total[:, : len(nodes)])
        weight[:, : len(nodes)] *= tally.weight[some].take(nodes, axis=1)
        if runs:
            of_rows = weight[:, len(nodes) :]
            of_rows *= on_rim[:, len(rim_nodes) :]
            if sample.weighted:
                of_rows *= np.concatenate([sample.weights[run] for run in runs])
            np.multiply(of_rows, np.concatenate([sample.y[run] for run in runs]), out=total[:, len(nodes) :])
        flat = np.ones((1, len(offsets)))
        return Windows.local(slice(None), offsets[None], flat, weight.sum(axis=0), self.loess.degree).solve(
            weight, total
        )


def _reached(distances: Vector, counts: NDArray[np.int32], needed: NDArray[np.int32]) -> Vector:
    """For each resample, the distance at which its counts, taken from the nearest, add up to what it needs."""
    order = np.argsort(distances, kind="stable")
    running = np.cumsum(counts.take(order, axis=1), axis=1, dtype=np.int32)
    return np.asarray(distances[order[(running >= needed[:, None]).argmax(axis=1)]])


def _cell_knots(x: Vector, span: float) -> Vector:
    """Halve the rows until no cell holds more than a fifth of a window."""
    capacity = math.floor(len(x) * (span * 0.2))
    margin = 0.005 * max(x[-1] - x[0], max(abs(x[0]), abs(x[-1])) * 1e-10 + 1e-30)
    knots = [x[0] - margin, x[-1] + margin]
    cells = [(0, len(x) - 1, *knots)]
    while cells:
        first, last, left, right = cells.pop()
        if last - first < capacity:
            continue
        cut = _cut(x, first, last)
        if x[cut] not in (left, right):
            knots.append(x[cut])
            cells += [(first, cut, left, x[cut]), (cut + 1, last, x[cut], right)]
        if len(knots) > MOST_KNOTS:
            raise FitError(f"a span of {span:g} needs more than {MOST_KNOTS:,} knots. Use a span of 0.005 or more.")
    return np.sort(knots)


def _cut(x: Vector, first: int, last: int) -> int:
    """The middle row, or the nearest one after which x changes, when the search finds it before leaving the cell."""
    middle = (first + last) // 2
    if middle == last or x[middle] != x[middle + 1]:
        return middle
    up = int(x.searchsorted(x[middle], "right")) - 1 - middle
    down = middle + 1 - int(x.searchsorted(x[middle]))
    if up <= down:
        return middle + up if middle + up < last else middle
    return middle - down if middle - down >= first and middle + down < last else middle
