"""Where a curve rises and falls."""

from dataclasses import dataclass

import numpy as np

from reportgen.estimands.profile import Profile
from reportgen.results.estimates import Series
from reportgen.stats.estimates import Estimates, LinearMap

WIDTHS = (1 / 16, 1 / 8, 1 / 4)  # Of the drawn range.
WORTH_WIDENING = 0.05  # The further share of the range on which a wider difference must be clear.


@dataclass(frozen=True)
class Shape:
    """The slope along the grid, with a band that holds for all of it at once.

    With a `width`, the slope is the rise across that much of x, around each point.
    """

    profile: Profile
    width: float | None
    slopes: Estimates
    band: Series


def shape(profile: Profile, *, widen: bool) -> Shape:
    """A curve rough enough to be unbiased has a noisy local slope, but its rise across a stretch is well known.

    With `widen`, the narrowest stretch that tells about as much as any is chosen. The band holds for all of them at
    once, so the choice adds no false claim (Chaudhuri and Marron 1999).
    """
    grid, context = profile.grid, profile.context
    widths = [float(f"{share * (grid[-1] - grid[0]):.2g}") for share in (WIDTHS if widen else ())]
    chords = [profile.chord(*np.clip([grid - width / 2, grid + width / 2], grid[0], grid[-1])) for width in widths]
    together = profile.model.inference.estimate(LinearMap.stacked([profile.slope(grid), *chords]))
    p_values = together.p_values(joint=True).reshape(-1, len(grid))
    clear = (p_values < context.alpha).mean(axis=1)
    chosen = int(np.argmax(clear >= clear.max() - WORTH_WIDENING)) if clear.any() else len(widths)
    limits = together.interval(context.level, joint=True)
    own = slice(chosen * len(grid), (chosen + 1) * len(grid))
    banded = Estimates(together.value, together.se, together.df, together.rows, limits=limits)[own]
    band = profile.series("trend_band" if widen else "slope_band", banded)
    return Shape(profile, widths[chosen - 1] if chosen else profile.width, together[own], band)
