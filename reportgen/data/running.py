"""Feeds of ready totals, with one date to a week or a month, and the period of theirs that is still running."""

from datetime import date

import numpy as np

from reportgen.data.spans import day_number
from reportgen.stats.arrays import Index, Vector
from reportgen.stats.expected.calendar import Period, next_start, start_of


def totals_period(days: Index) -> Period | None:
    """Of distinct days in order: the period of which nearly each has one, and none has two."""
    period: Period
    for period in ("month", "week"):
        starts = start_of(days, period)
        if len(days) > 2 and np.diff(starts).min() > 0 and np.mean(next_start(starts[:-1], period) == starts[1:]) > 0.8:
            return period
    return None


def running_total(moments: Vector, as_of: date, today: str) -> int | None:
    """The date of a total whose period is not over. Totals that are dated by their last day are whole by then."""
    days = np.floor(moments[moments < day_number(as_of) + 1]).astype(np.intp)
    if not len(days):
        return None
    days = days.min() + np.flatnonzero(np.bincount(days - days.min()))
    if (period := totals_period(days)) is None or (
        days - start_of(days, period) if period == "month" else (days + 3) % 7
    ).max() > 0:
        return None
    end = next_start(days[-1:], period)[0] if period == "month" else days[-1] + 7
    return int(days[-1]) if end > day_number(as_of) + (today == "complete") else None
