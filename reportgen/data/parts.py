"""One report's share of the source: its rows, checked, with their account."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import compress

import numpy as np

from reportgen.data import checks
from reportgen.data.columns import rows_of
from reportgen.data.dataset import Dataset
from reportgen.data.feed import Feed, Window
from reportgen.data.fields import Fault, Field
from reportgen.data.keys import ColumnKeys, DataKeys
from reportgen.data.names import quoted
from reportgen.data.running import running_total
from reportgen.data.spans import day_date, day_number
from reportgen.data.twins import twinned_table
from reportgen.errors import DataError
from reportgen.results.account import Account, Check
from reportgen.results.text import Count, RowLabel, Text
from reportgen.stats.arrays import Index, Mask, Vector


@dataclass(frozen=True)
class Part:
    """The data of one report, or the `error` that withholds it. `earlier` is the window before, if it is sound."""

    value: str | None
    dataset: Dataset | None = None
    account: Account | None = None
    error: DataError | None = None
    earlier: Dataset | None = None
    all_dates: Dataset | None = None  # The rows of the window and all before it, for analyses that look back.
    files: tuple[str, ...] = ()  # Those of a glob that gave it rows.
    empty_files: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Source:
    """All rows, typed, and what is known of them before they are split into reports."""

    keys: DataKeys
    columns: Mapping[str, ColumnKeys]
    as_of: date
    window: Window | None
    places: checks.Places
    whole: Dataset
    in_use: Mapping[str, int]  # How many levels of each category the reports have between them.
    shared: frozenset[str]  # The columns that analyses use.
    unique: Mapping[str, Field]
    faults: tuple[Fault, ...]
    in_window: Mask
    read: int
    filtered: int
    outside_window: int
    notes: tuple[Check, ...]
    look_back: bool

    @cached_property
    def moments(self) -> Vector:
        """Every row's date."""
        assert self.whole.date is not None
        return self.whole.columns[self.whole.date].values

    def part(
        self, value: str | None, history: Index, for_each: str | None = None, notes: tuple[Check, ...] = ()
    ) -> Part:
        """The part made of these rows, which meet `where` and may be of any date."""
        name = self.places.table.name + ("" if value is None else f", {for_each} {quoted(value)}")
        rows = history if self.window is None else history[self.in_window[history]]
        feed = self._feed(name, history)
        every, (rows, unfinished) = rows, self._finished(rows, history)
        if not rows.size:
            return Part(value, error=DataError(self._no_rows(name, history, feed, value is not None)))
        dataset = rows_of(self.whole, rows, self.in_use, self.shared)
        if errors := self._row_errors(rows, dataset):
            return Part(value, error=DataError("\n".join(errors)))
        missing = {key: int(np.count_nonzero(np.isnan(column.values))) for key, column in dataset.columns.items()}
        errors, over_time = feed.check(self.window) if feed is not None else ([], [])
        if feed is None and self.keys.expect.max_age:
            errors.append(
                f"{name}: no row is dated on or before {self.as_of}, against 'expect.max_age'. Check the dates."
            )
        if errors := errors + list(checks.unmet(name, self.keys.expect, len(rows), missing)):
            return Part(value, error=DataError("\n".join(errors)))
        passed = checks.passed(dataset, self.keys.expect, self.columns)
        all_dates, unsound = self._looking_back(feed, every if unfinished else None)
        found = (
            *passed,
            *twinned_table(dataset),
            *over_time,
            *self._undated(history, len(rows)),
            *self.notes,
            *notes,
            *unfinished,
            *unsound,
        )
        account = self._account(dataset, missing, found, len(every) - len(rows))
        return Part(value, dataset, account, None, self._earlier(history, feed), all_dates, *self._files(rows))

    def _files(self, rows: Index) -> tuple[tuple[str, ...], tuple[str, ...]]:
        table = self.places.table
        names, edges = [name for name, _ in table.files], [*table.starts, len(table)]
        used = np.bincount(np.searchsorted(edges, rows, "right") - 1)
        return tuple(compress(names, used)), tuple(compress(names, np.diff(edges) == 0))

    def _looking_back(self, feed: Feed | None, rows: Index | None) -> tuple[Dataset | None, list[Check]]:
        """An old fault would withhold every report from now on, so its row is left out, and that is said."""
        rows = feed.rows if self.window is not None and feed is not None else rows
        if not self.look_back or rows is None:
            return None, []
        faulty = np.logical_or.reduce([np.zeros(len(rows), bool), *(fault.rows[rows] for fault in self.faults)])
        dataset = rows_of(self.whole, rows[~faulty], self.in_use, self.shared)
        if not faulty.any():
            return dataset, []
        first = RowLabel(self.places.table.place(int(rows[faulty.argmax()])))
        return dataset, [Check(Text("check.unsound_history", rows=Count(int(faulty.sum())), first=first))]

    def _finished(self, rows: Index, history: Index) -> tuple[Index, list[Check]]:
        """In a feed of weekly or monthly totals, the running period's would pass for a sudden fall."""
        if self.whole.date is None or not (first := running_total(self.moments[history], self.as_of, self.keys.today)):
            return rows, []
        running = (self.moments[rows] >= first) & (self.moments[rows] <= day_number(self.as_of))
        if running.all() or not running.any():
            return rows, []
        return rows[~running], [Check(Text("check.unfinished", day=day_date(first)))]

    def _feed(self, name: str, history: Index) -> Feed | None:
        if self.window is None and self.keys.expect.max_age is None:
            return None
        rows = history[self.moments[history] < day_number(self.as_of) + 1]
        days = np.floor(self.moments[rows]).astype(np.intp)
        return Feed(name, self.keys, self.as_of, self.whole.columns, rows, days, self.look_back) if rows.size else None

    def _row_errors(self, rows: Index, dataset: Dataset) -> list[str]:
        errors = self.places.messages(self.faults, rows)
        if self.keys.id is not None:
            errors += checks.repeated_ids(self.places, self.keys.id, rows, dataset.ids)
        return errors or list(checks.repeated_keys(self.places, self.unique, rows))

    def _no_rows(self, name: str, history: Index, feed: Feed | None, is_value: bool) -> str:
        ended = " If it has ended for good, leave it out with 'data.where'." if is_value else ""
        if feed is not None:
            newest = f"the data is stale, and its newest row is dated {day_date(feed.days[-1])}"
            return (
                f"{name}: there are no rows in the window, {self.window}: {newest}. Check the feed, or --as-of.{ended}"
            )
        if self.window is not None and (dated := history[~np.isnan(self.moments[history])]).size:
            first = day_date(self.moments[dated].min())
            return f"{name}: there are no rows in the window, {self.window}: the first is dated {first}. Check --as-of."
        return f"{name}: there are no rows{' with a date' if history.size else ''}. Check the feed."

    def _undated(self, history: Index, kept: int) -> list[Check]:
        if self.window is None or not (count := int(np.isnan(self.moments[history]).sum())):
            return []
        return [Check(Text("check.undated", rows=Count(count)), unusual=count > kept / 20)]

    def _earlier(self, history: Index, feed: Feed | None) -> Dataset | None:
        if self.window is None or self.keys.window is None or feed is None:
            return None
        window = self.window.before(self.keys.window)
        if not feed.covers(window):
            return None
        rows = history[window.holds(self.moments[history])]
        dataset = rows_of(self.whole, rows, self.in_use, self.shared)
        return None if self._row_errors(rows, dataset) else dataset

    def _account(self, dataset: Dataset, missing: Mapping[str, int], found: tuple[Check, ...], running: int) -> Account:
        dates = None
        if dataset.date is not None and missing[dataset.date] < len(dataset):
            moments = dataset.columns[dataset.date].values
            dates = (day_date(np.nanmin(moments)), day_date(np.nanmax(moments)))
        by_label = {dataset.columns[name].variable.label: count for name, count in missing.items() if count}
        return Account(
            source=self.places.table.name,
            digest=dataset.digest(),
            read=self.read,
            kept=len(dataset),
            filtered=self.filtered,
            outside_window=self.outside_window + running,
            other_reports=self.read - self.filtered - self.outside_window - running - len(dataset),
            missing=tuple(by_label.items()),
            dates=dates,
            window=None if self.window is None else (day_date(self.window.first), self.as_of),
            checks=found,
        )
