"""Periods that cannot be real: rows that multiplied as copies, another unit, or a breach of the spec's own bounds."""

from collections.abc import Iterator

import numpy as np

from reportgen.data.copies import Hashes, repeated_throughout
from reportgen.data.periods import (
    ACCEPT,
    NEIGHBOURS,
    RUN,
    THIN,
    Anomaly,
    Periods,
    counts_the_calendar,
    recent_median,
    robust_sd,
    usual_levels,
    weekday_median,
)
from reportgen.results.estimates import Variable
from reportgen.results.text import Count
from reportgen.stats.arrays import Vector

ROWS_RATIO = 1.8
SCALE_RATIO = 20.0
SURE = 5.0  # Standard deviations.
RARELY = 0.1


def multiplied_rows(periods: Periods, hashes: Hashes) -> Iterator[Anomaly]:
    """Far more rows than before and after, if each is repeated or the spec forbids it. Other peaks are real."""
    logs, days = np.log(periods.counts), periods.days
    usual = _nearer(logs, usual_levels(logs, days), weekday_median(logs[::-1], -days[::-1])[::-1])
    excess, bound = logs - usual, periods.keys.expect.max_rows_ratio
    unreal = periods.judged & (excess > np.log(bound or ROWS_RATIO))
    if bound is None and unreal.any():
        repeated = repeated_throughout(periods, hashes)
        unreal &= repeated & (excess > SURE * robust_sd(excess))
        unreal &= periods.keys.id is None and np.count_nonzero(repeated & ~unreal) <= RARELY * len(days)
    if (found := np.flatnonzero(unreal)).size:
        text = periods.text("volume", found[-1], usual=Count(round(np.exp(usual[found[-1]]))))
        remedy = f"Was it loaded twice, with duplicate rows? {ACCEPT}, or raise 'expect.max_rows_ratio'"
        yield Anomaly(days[found], text, remedy)


def other_unit(periods: Periods, variable: Variable, values: Vector) -> Iterator[Anomaly]:
    """Values far larger or smaller than before. A lasting change stands out until it fills the window."""
    sizes, counts, within = periods.sizes(values)
    constant = within < 1e-9
    if np.count_nonzero(counts) <= RUN or (constant and counts_the_calendar(np.exp(sizes), periods.days)):
        return
    own = np.where(periods.inside, sizes, np.nan) if np.count_nonzero(counts[periods.inside]) > NEIGHBOURS else sizes
    usual = _nearer(sizes, recent_median(own), weekday_median(own, periods.days))
    excess = sizes - usual
    if (bound := periods.keys.expect.max_scale_ratio) is not None:
        far = unreal = np.abs(excess) > np.log(bound)
    else:
        noise = np.maximum(robust_sd(excess), within / np.sqrt(counts.clip(1)))
        # One value that happens to lie near zero is tiny in any unit.
        low, high = np.nanquantile(sizes, [0.1, 0.9])
        by_chance = (excess < 0) & (constant | (counts < THIN)) & (high - low > np.log(3) or np.nanmin(values) <= 0)
        far = unreal = (np.abs(excess) >= np.maximum(np.log(SCALE_RATIO), SURE * noise)) & ~by_chance
        if periods.values_are_news and np.convolve(far, np.ones(RUN)).max() < RUN:
            unreal = far & (excess > 0)
    if (found := np.flatnonzero(unreal & periods.judged)).size:
        at = found[-1]
        shown = {"size": float(np.exp(sizes[at])), "usual": float(np.exp(usual[at]))}
        text = periods.text("unit", at, name=variable.name, ratio=float(np.exp(excess[at])), **shown)
        yield Anomaly(periods.days[found], text, f"Is it in another unit? {ACCEPT}, or raise 'expect.max_scale_ratio'")
    elif (found := np.flatnonzero(far & periods.inside)).size:
        ratio = float(np.exp(excess[found[-1]]))
        yield Anomaly(
            periods.days[found], periods.text("size", found[-1], label=variable.label, ratio=ratio, lasting=False)
        )


def _nearer(levels: Vector, one: Vector, other: Vector) -> Vector:
    return np.where(np.isnan(one) | (np.abs(levels - other) < np.abs(levels - one)), other, one)
