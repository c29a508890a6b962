"""Where a curve rises and falls."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.arrays import Vector
from reportgen.stats.curves.bands import Summaries
from reportgen.stats.curves.model import Model

_WIDTHS = (1 / 16, 1 / 8, 1 / 4)  # Of the drawn range.
_WORTH_WIDENING = 0.05  # The further share of the range on which a wider difference must be clear.


@dataclass(frozen=True)
class Trend:
    """The slope along a grid, with its simultaneous `margins`, and its `signs`: zero where the band holds zero.

    With a `width`, the slope is the rise across that much of x, around each point.
    """

    width: float | None
    slopes: Summaries
    margins: Vector
    signs: Vector


def trend(model: Model, grid: Vector, slopes: Summaries, level: float, rounding: float, *, widen: bool) -> Trend:
    """A curve rough enough to be unbiased has a noisy local slope, but its rise across a stretch is well known.

    With `widen`, the narrowest stretch that tells about as much as any is chosen. The band holds for all of them at
    once, so the choice adds no false claim.
    """
    widths: list[float | None] = [None]
    candidates = [slopes]
    for share in _WIDTHS if widen else ():
        width = float(f"{share * (grid[-1] - grid[0]):.2g}")
        ends = np.clip([grid - width / 2, grid + width / 2], grid[0], grid[-1])
        widths.append(width)
        candidates.append(model.read(model.fit.smoother.difference(*ends)))
    together = Summaries.joined(candidates)
    margins = together.joint_margins(level).reshape(len(widths), -1)
    signs = together.signs(level, rounding).reshape(len(widths), -1)
    clear = np.abs(signs).mean(axis=1)
    chosen = int(np.argmax(clear >= clear.max() - _WORTH_WIDENING)) if clear.any() else len(widths) - 1
    return Trend(widths[chosen], candidates[chosen], margins[chosen], signs[chosen])
