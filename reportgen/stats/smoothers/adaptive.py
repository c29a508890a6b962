"""LOESS as `span: auto` fits it. On evenly spread x without heavy ties it is plain LOESS."""

from collections.abc import Callable

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.resampling import Counts
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.sorted_sample import Sorted, SortedSample

_FEWEST_ROWS = 25
_WIDEST_CELL = 0.45  # In radii. Even spacing gives at most 0.4.
_MOST_PIECES = 8


class AdaptiveLoess(Loess):
    """Nearest-row windows go wrong in two places, which a chosen span cannot mend.

    In a long tail of x they reach far back into the bulk and bias the fit, so their width is capped and the tail gets
    more knots. Among heavy ties they leave the bend resting on a value that few rows hold, so they are widened.
    """

    def refitter(self, sample: SortedSample) -> Callable[[Counts], Matrix]:
        """Resamples keep the windows as well as the knots."""
        return Smoother.refitter(self, sample)

    def _knots(self, axis: Sorted, degree: int) -> Vector:
        knots = np.unique(np.clip(super()._knots(axis, degree), axis.x[0], axis.x[-1]))
        radii, widths = self._radii(axis, knots, degree)[0], np.diff(knots)
        pieces = np.minimum(np.ceil(widths / (_WIDEST_CELL * np.minimum(radii[1:], radii[:-1]))), _MOST_PIECES)
        steps = np.arange(1, _MOST_PIECES)[:, None]
        wanted = (knots[:-1] + widths * steps / pieces)[steps < pieces]
        return np.union1d(knots, axis.x.take(axis.x.searchsorted(wanted), mode="clip"))

    def _radii(self, axis: Sorted, knots: Vector, degree: int) -> tuple[Vector, Vector]:
        radii, least = super()._radii(axis, knots, degree)
        trim = len(axis) // 200
        widest = 1.1 * self.span * (axis.x[-1 - trim] - axis.x[trim])
        enough = min(self.nearest, max(_FEWEST_ROWS, self.nearest // 8))
        radii = np.minimum(radii, np.maximum(widest, axis.distance_to_nearest(knots, enough)))
        share = -(-self.nearest // (degree + 1))
        if axis.most_tied > share:
            # Each value counts for no more than one coefficient's share of the window's rows.
            thinned = Sorted(np.repeat(axis.distinct, np.minimum(axis.ties, share)))
            least = np.maximum(least, 1.25 * thinned.distance_to_nearest(knots, min(self.nearest, len(thinned))))
        return np.maximum(radii, least), least
