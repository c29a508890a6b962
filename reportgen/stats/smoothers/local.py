"""Local polynomials fitted at knots: what LOESS and the kernel smoother share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.stencil import Stencil, locate
from reportgen.stats.smoothers.windows import Windows
from reportgen.stats.sorted_sample import Sorted

EVERY_VALUE = 600  # Up to this many distinct x, a direct fit is made at each.
_QUANTILE_KNOTS = 200


@dataclass(frozen=True)
class Kernel:
    """A weight for each distance in radii, which is zero or negligible beyond `reach`."""

    weight: Callable[[Matrix], Matrix]
    reach: float = 1


def tricube(cubed: Matrix) -> Matrix:
    """LOESS's weight, from the cube of the distance in radii. Overwrites its argument."""
    np.minimum(cubed, 1, out=cubed)
    np.subtract(1, cubed, out=cubed)
    cubed *= cubed * cubed
    return cubed


KERNELS = {
    "gaussian": Kernel(lambda u: np.exp(-0.5 * u * u), reach=7),
    "epanechnikov": Kernel(lambda u: np.maximum(1 - u * u, 0)),
    "tricube": Kernel(lambda u: tricube(u * u * u)),
    "triangular": Kernel(lambda u: np.maximum(1 - u, 0)),
    "uniform": Kernel(lambda u: (u <= 1 + 1e-12).astype(float)),
}


class LocalPolynomial(Smoother):
    """The coefficients are the value and slope at each knot, joined by cubics.

    A `direct` smoother has a knot wherever it is read, and its slope is that of the local fit. Otherwise the slope is
    that of the joined curve. `widened` counts the windows that held too few distinct x to be fitted as asked.
    """

    def __init__(self, knots: Vector, radii: Vector, kernel: Kernel, degree: int, *, direct: bool, widened: int):
        self.knots, self.radii, self.kernel, self.degree = knots, radii, kernel, degree
        self.direct, self.widened = direct, widened
        self.size, self.chords = 2 * len(knots), radii / 3
        self.cuts = np.concatenate([knots - radii, knots, knots + radii])

    def windows(self, x: Vector, mass: Vector) -> Iterator[Windows]:
        reach = self.radii * (self.kernel.reach + 1e-9)
        starts, ends = x.searchsorted(self.knots - reach), x.searchsorted(self.knots + reach, "right")
        step = int(np.clip((1 << 15) // max((ends - starts).max(), 1), 1, 24))
        for first in range(0, len(self.knots), step):
            some = slice(first, first + step)
            points = slice(starts[some].min(), ends[some].max())
            offsets = x[points] - self.knots[some, None]
            kernel = self.kernel.weight(np.abs(offsets) / self.radii[some, None])
            yield Windows.local(points, offsets, kernel, mass[points], self.degree)

    def values(self, at: Vector) -> Stencil:
        cell, width, u = locate(self.knots, at)
        rest, far = 1 - u, u * u * (3 - 2 * u)
        factor = np.array([1 - far, width * u * rest * rest, far, -width * u * u * rest])
        return Stencil(2 * cell + np.arange(4)[:, None], factor)

    def slopes(self, at: Vector) -> Stencil:
        if self.degree == 0:
            # A local constant has no slope of its own, so take a chord across part of its window.
            half = np.interp(at, self.knots, self.chords)
            return self.difference(np.maximum(at - half, self.knots[0]), np.minimum(at + half, self.knots[-1]))
        cell, width, u = locate(self.knots, at)
        rest = 1 - u
        if self.direct:
            return Stencil(2 * cell + np.array([[1], [3]]), np.array([rest, u]))
        climb = 6 * u * rest / width
        factor = np.array([-climb, rest * (1 - 3 * u), climb, u * (3 * u - 2)])
        return Stencil(2 * cell + np.arange(4)[:, None], factor)


def direct_knots(axis: Sorted, anchors: Vector) -> Vector:
    """The points at which the curve will be read, and the data's own values or a dense choice of them."""
    own = axis.distinct
    if len(own) > EVERY_VALUE:
        by_rank = np.linspace(0, len(axis) - 1, _QUANTILE_KNOTS).astype(np.intp)
        by_width = axis.x.searchsorted(np.linspace(own[0], own[-1], _QUANTILE_KNOTS // 4)[1:])
        own = axis.x[np.concatenate([by_rank, by_width - 1, by_width])]
    return np.unique(np.concatenate([own, anchors]))


def least_radii(axis: Sorted, knots: Vector, degree: int) -> Vector:
    """The smallest windows that end at a value of x and hold enough distinct values inside for this degree."""
    near = axis.distinct.searchsorted(knots)[:, None] + np.arange(-degree - 3, degree + 3)
    exists = (near >= 0) & (near < len(axis.distinct))
    distances = np.sort(np.where(exists, np.abs(axis.distinct.take(near, mode="clip") - knots[:, None]), np.inf))
    needed = distances[:, [degree]]
    beyond = np.where(distances > needed * (1 + 1e-6), distances, np.inf).min(axis=1)
    return np.asarray(np.where(np.isfinite(beyond), beyond, 1.5 * needed[:, 0]))
