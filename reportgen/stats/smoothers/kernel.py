"""Local lines in windows of one width."""

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.arrays import Vector
from reportgen.stats.smoothers.local import KERNELS, LocalPolynomial, direct_knots, least_radii
from reportgen.stats.sorted_sample import Sorted

FEWEST_ROWS = 4


class KernelSmoother(LocalPolynomial):
    """`bandwidth` is the Gaussian kernel's standard deviation, or the half-width of the others.

    Without `anchors` it has only enough knots to be scored.
    """

    def __init__(self, axis: Sorted, bandwidth: float, kernel: str, anchors: Vector | None) -> None:
        half_width = bandwidth * half_widths_per_bandwidth(kernel)
        knots = _sparse_knots(axis, half_width / 3) if anchors is None else direct_knots(axis, anchors)
        sample = axis.x[:: max(len(axis) // 1000, 1)]
        held = np.median(axis.x.searchsorted(sample + half_width, "right") - axis.x.searchsorted(sample - half_width))
        if held < FEWEST_ROWS:
            raise FitError(
                f"a bandwidth of {bandwidth:g} leaves a typical window with {held:.0f} rows, so the curve would "
                "copy the data. Raise 'bandwidth', or use 'bandwidth: auto'."
            )
        least = least_radii(axis, knots, 1) / half_widths_per_bandwidth(kernel)
        # A window that ends between the second value and the third already holds enough.
        distinct = axis.distinct
        inside = distinct.searchsorted(knots + half_width * 0.999) - distinct.searchsorted(knots - half_width * 0.999)
        radii = np.where(inside < 2, np.maximum(least, bandwidth), bandwidth)
        super().__init__(knots, radii, KERNELS[kernel], 1, direct=True, widened=int((radii > bandwidth).sum()))
        self.bandwidth = bandwidth
        if kernel == "gaussian":
            # The weight has no corners, and over one bandwidth a polynomial matches it to rounding error.
            self.cuts = np.unique(np.floor(distinct / bandwidth)) * bandwidth


def half_widths_per_bandwidth(kernel: str) -> float:
    """How far a kernel gives real weight."""
    return 2.5 if kernel == "gaussian" else 1


def _sparse_knots(axis: Sorted, spacing: float) -> Vector:
    sample = axis.distinct[:: max(len(axis.distinct) // 5000, 1)]
    _, first = np.unique(np.floor((sample - sample[0]) / spacing), return_index=True)
    return np.unique(np.concatenate([sample[first], sample[first - 1], axis.x[-1:]]))
