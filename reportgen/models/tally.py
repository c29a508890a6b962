"""One statistic of dated rows, for each day, week or month."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from reportgen.data.running import totals_period
from reportgen.errors import FitError
from reportgen.stats.arrays import Index, Mask, Matrix, Vector
from reportgen.stats.expected.calendar import Period, next_start, start_of

DENSE = 6  # Where a period has so many rows as a rule, chance leaves one in 400 empty.
MOST_PERIODS = 20_000
PERIODS: tuple[Period, ...] = ("day", "week", "month")


@dataclass(frozen=True)
class Timeline:
    """Consecutive periods. All but perhaps the last, of `starts`, are finished: `finished` counts them."""

    period: Period
    starts: Index
    finished: int

    @classmethod
    def of(cls, days: Index, asked: Period | None, last_day: int, *, live: bool) -> Self:
        """`last_day` is the last that is over. Only in a `live` feed do empty periods run on to it."""
        counts = np.bincount(days - days.min())
        distinct = days.min() + np.flatnonzero(counts)
        gap = np.median(np.diff(distinct)) if len(distinct) > 1 else 1
        own: Period = "month" if gap >= 28 else "week" if gap > 3 else "day"
        own = (totals := totals_period(distinct)) or own
        if totals and PERIODS.index(asked or own) < PERIODS.index(own):
            raise FitError(f"the rows come once a {own}, so they have no {asked}s. Write 'period: {own}'.")
        period = asked or own
        if totals:
            starts = start_of(distinct, own)
            first, last = starts[0], next_start(starts[-1:], own)[0] - 1
            # A total that is dated by its last day, such as a Friday, is whole once that day is over.
            last = min(last, last_day) if (starts == distinct).all() or distinct[-1] > last_day else last
            first = first if period == own else distinct[0] - 6
        else:
            # Days that should have had rows, at either end, leave their week or month unfinished.
            busy = np.bincount((distinct + 3) % 7, minlength=7) > len(counts) / 7 / 2
            first, last = distinct[0], min(distinct[-1], last_day)
            while not busy[(first + 2) % 7] and first > distinct[0] - 31:
                first -= 1
            while last < last_day and (live or last < distinct[-1] + 6) and not busy[(last + 4) % 7]:
                last += 1
            last = last_day if live and _could_be_empty(counts) else last
        if (span := max(last, distinct[-1]) - distinct[0]) > MOST_PERIODS * {"day": 1, "week": 7, "month": 30}[period]:
            raise FitError(f"the dates span {span:,} days, and a metric holds {MOST_PERIODS:,} {period}s. Check them.")
        starts = np.unique(start_of(np.arange(distinct[0], max(last, distinct[-1]) + 1), period))
        starts = starts[starts >= first] if starts[-1] >= first else starts
        return cls(period, starts, int(np.count_nonzero(next_start(starts, period) <= last + 1)))

    def place(self, days: Index) -> Index:
        """Each day's period, or -1 before the first."""
        table = self.starts.searchsorted(np.arange(days.min(), days.max() + 1), "right") - 1
        return np.asarray(table[days - days.min()])

    @property
    def lag(self) -> int:
        """Periods back to the one before, weekday for weekday."""
        return 7 if self.period == "day" else 1

    @property
    def year(self) -> int:
        return {"day": 364, "week": 52, "month": 12}[self.period]


@dataclass(frozen=True)
class Tally:
    """Rows with their period's place. `y` is None for a count, and `per` is a denominator."""

    timeline: Timeline
    statistic: str
    places: Index
    y: Vector | None = None
    per: Vector | None = None

    @property
    def is_total(self) -> bool:
        """Whether it grows with the rows."""
        return self.per is None and self.statistic in ("count", "sum", "distinct")

    @property
    def adds_up(self) -> bool:
        return self.statistic in ("count", "sum", "mean")

    def take(self, rows: Index) -> "Tally":
        y, per = (None if each is None else each[rows] for each in (self.y, self.per))
        return Tally(self.timeline, self.statistic, self.places[rows], y, per)

    @cached_property
    def rows(self) -> Vector:
        return np.bincount(self.places, minlength=len(self.timeline.starts)).astype(float)

    @cached_property
    def values(self) -> Vector:
        """NaN in a hole."""
        values = self.table(self.places, len(self.rows))[0]
        return np.where(self.rows > 0, values, np.where(self._zeros & self.is_total, 0, np.nan))

    def table(self, cells: Index, count: int) -> Matrix:
        """For each cell: the statistic, its numerator and its denominator."""
        sizes = np.bincount(cells, self.per, count).astype(float)
        sums = np.bincount(cells, self.y, count).astype(float)
        if self.adds_up:
            values = sums if self.is_total else sums / np.where(sizes == 0, np.nan, sizes)
        elif self.statistic == "distinct":
            values = np.bincount(pd.DataFrame({"cell": cells, "y": self.y}).drop_duplicates()["cell"], minlength=count)
        else:
            assert self.y is not None
            share, ordered = 0.5 if self.statistic == "median" else float(self.statistic[1:]) / 100, np.argsort(self.y)
            ordered = ordered[np.argsort(cells[ordered].astype(np.min_scalar_type(count)), kind="stable")]
            ranks = np.cumsum(sizes) - sizes + np.maximum(np.ceil(sizes * share * (1 - 1e-15)), 1) - 1
            values = np.where(sizes > 0, np.append(self.y[ordered], np.nan)[ranks.astype(np.intp)], np.nan)
        return np.array([values, sums, sizes], float)

    @cached_property
    def due(self) -> Mask:
        """Where rows have come before, unlike the weekends of a business."""
        return np.asarray(self._usual_rows > 0)

    @cached_property
    def _usual_rows(self) -> "pd.Series[float]":
        """In earlier periods: on that weekday, for a day."""
        alike = pd.Series(self.rows).groupby(np.arange(len(self.rows)) % self.timeline.lag)
        return alike.transform(lambda own: own.shift().rolling(26, min_periods=1).mean())

    @cached_property
    def _zeros(self) -> Mask:
        """Where no rows would be no surprise."""
        rows, alike = pd.Series(self.rows), self._usual_rows
        # Ready totals come as the same number of rows each time, and nearly every time.
        present = rows.where(rows > 0).shift().rolling(60, min_periods=1)
        usual = alike.fillna(rows.shift().expanding().mean())
        totals = (present.max() == present.min()) & (usual > 0.7 * present.max())
        closed = (alike == 0) & (rows.shift().rolling(60, min_periods=1).mean() > 0.5)
        return np.asarray((usual < DENSE) & ~totals & ~closed)


def _could_be_empty(counts: Index) -> bool:
    return bool(counts[-182:].mean() < DENSE and (np.ptp(counts[counts > 0]) > 0 or np.mean(counts > 0) < 0.5))
