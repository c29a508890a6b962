"""The checks over time on one report's rows: freshness, and each period of its window."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np

from reportgen.data.arrivals import Cadence, arrival_checks, staleness
from reportgen.data.copies import doubled_periods, frozen_periods, row_hashes
from reportgen.data.damage import multiplied_rows, other_unit
from reportgen.data.dataset import Column
from reportgen.data.keys import DataKeys
from reportgen.data.periods import FEWEST_PERIODS, Anomaly, Periods
from reportgen.data.spans import day_date, day_number, span_days
from reportgen.results.account import Check
from reportgen.results.text import Text
from reportgen.stats.arrays import Index, Mask, Vector

HISTORY_PERIODS = 120  # Before a window, for comparison.
STRIDE = 28  # Their start moves by so many days at a time, so that a period is judged alike from night to night.


@dataclass(frozen=True)
class Window:
    """The first and last day, as days since 1970."""

    first: int
    last: int

    @classmethod
    def ending(cls, span: str, end: date) -> "Window":
        """The window of this length whose last day is `end`."""
        return cls(day_number(end) - span_days(span, end) + 1, day_number(end))

    def before(self, span: str) -> "Window":
        """The window that ends the day before this one begins."""
        return Window.ending(span, max(day_date(self.first), date.min + timedelta(1)) - timedelta(1))

    def holds(self, moments: Vector) -> Mask:
        """Which moments fall inside."""
        return (moments >= self.first) & (moments < self.last + 1)

    def __str__(self) -> str:
        return f"{day_date(self.first)} to {day_date(self.last)}"


@dataclass(frozen=True)
class Feed:
    """One report's rows from all dates up to `as_of`: their positions in the columns, and their days."""

    source: str
    keys: DataKeys
    as_of: date
    columns: Mapping[str, Column]
    rows: Index
    day_of_row: Index
    has_metric: bool = False

    @cached_property
    def days(self) -> Index:
        """The days that have rows, in order."""
        first = self.day_of_row.min()
        days: Index = first + np.flatnonzero(np.bincount(self.day_of_row - first))
        return days

    @cached_property
    def cadence(self) -> Cadence:
        """How often rows arrive."""
        return Cadence.of(self.days)

    def stale(self) -> list[str]:
        """A message if the feed has stopped."""
        return list(staleness(self.source, int(self.days[-1]), self.as_of, self.keys.expect.max_age, self.cadence))

    def check(self, window: Window | None) -> tuple[list[str], list[Check]]:
        """The messages that withhold the report, and the checks for its account."""
        first = None if window is None else window.first
        checks = list(arrival_checks(self.days, first, self.as_of, self.keys.expect.max_age, self.cadence))
        if window is None:
            return self.stale(), checks
        periods, columns = self._periods(window)
        anomalies = self._damage(periods, columns)
        if not any(anomaly.remedy for anomaly in anomalies):
            checks += self._suspects(periods, columns, anomalies)
        return self.stale() + [anomaly.message(self.source) for anomaly in anomalies if anomaly.remedy], checks

    def covers(self, window: Window) -> bool:
        """Whether the feed runs through the whole of an earlier window, with no period that cannot be real."""
        inside = self.days[window.holds(self.days.astype(np.float64))]
        if not inside.size or np.diff([window.first - 1, *inside, window.last + 1]).max() > self.cadence.stopped:
            return False
        begun = self.days[0] < window.first + self.cadence.late
        return begun and not any(anomaly.remedy for anomaly in self._damage(*self._periods(window)))

    def _periods(self, window: Window) -> tuple[Periods, dict[str, Column]]:
        start, end = np.searchsorted(self.days, [window.first, window.last + 1])
        days = self.days[max(0, start - HISTORY_PERIODS) : end]
        if start > HISTORY_PERIODS:
            days = days[days >= days[0] + -days[0] % STRIDE]
        near = (self.day_of_row >= days[0]) & (self.day_of_row <= days[-1])
        period_of_day = np.zeros(days[-1] - days[0] + 1, np.intp)
        period_of_day[days - days[0]] = np.arange(len(days))
        of_row, rows = period_of_day[self.day_of_row[near] - days[0]], self.rows[near]
        columns = {name: replace(column, values=column.values[rows]) for name, column in self.columns.items()}
        return Periods(days, of_row, window.first, self.keys, self.has_metric), columns

    def _damage(self, periods: Periods, columns: Mapping[str, Column]) -> list[Anomaly]:
        if len(periods.days) < 2:
            return []
        hashes = row_hashes((column.values for column in columns.values()), len(periods.of_row))
        found = list(doubled_periods(periods, hashes, has_ids=self.keys.id is not None))
        if len(periods.days) < FEWEST_PERIODS:
            return found
        found = found or list(multiplied_rows(periods, hashes))
        undated = (column.values for column in columns.values() if column.variable.type != "date")
        found += frozen_periods(periods, row_hashes(undated, len(hashes)))
        for column in columns.values():
            if column.variable.type == "number":
                found += other_unit(periods, column.variable, column.values)
        return found

    def _suspects(self, periods: Periods, columns: Mapping[str, Column], named: list[Anomaly]) -> list[Check]:
        """What stands out, and which periods could be compared at all."""
        if len(periods.days) < FEWEST_PERIODS:
            summary = Text("check.periods", since=None, every=False, running=False, clean=not named)
            return [*(anomaly.check() for anomaly in named), Check(summary)]
        # These need SciPy, which reading a file does not.
        from reportgen.data.departures import Judge
        from reportgen.data.signals import suspects

        since, running = None, False
        if len(periods.days) > (judge := Judge(periods)).learning:
            timed = any((column.values % 1 > 0).any() for column in columns.values() if column.variable.type == "date")
            running = timed and self.keys.today == "partial" and day_date(periods.days[-1]) == self.as_of
            named = [*named, *suspects(judge, columns.values(), named, running=running)]
            since = day_date(periods.days[judge.learning])
        every = since is not None and not periods.inside[judge.learning - 1]
        summary = Text("check.periods", since=since, every=every, running=running, clean=not named)
        return [*(anomaly.check() for anomaly in named), Check(summary)]
