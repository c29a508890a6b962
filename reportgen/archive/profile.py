"""A small summary of each period and column, for a later night to compare its own past with."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from reportgen.archive.provenance import digest
from reportgen.archive.record import Slice, Summary
from reportgen.data.dataset import Dataset
from reportgen.data.spans import day_date, day_number
from reportgen.data.twins import all_twinned, row_codes
from reportgen.privacy.rounding import ROW_MOVES, round_step, rounded_count
from reportgen.spec.model import Spec
from reportgen.stats.arrays import Index, Vector

DAYS, MONTHS = 92, 24  # The newest dates are kept one by one, those before them by month, and the rest by year.
FEWEST_VALUES = 10
_DECIDES_ROWS = {"source", "query", "sheet", "totals", "where", "derive", "date", "missing", "decimal", "date_order"}


def basis(spec: Spec) -> str:
    """Of the keys that decide which rows a report has. Profiles on different bases cannot be compared."""
    keys = spec.data and spec.data.model_dump_json(include=_DECIDES_ROWS, exclude_defaults=True)
    return digest(keys, spec.for_each)[:12]


def tag(name: str) -> str:
    """Stands for a name that need not be stored."""
    return digest(name)[:8]


@dataclass(frozen=True)
class Slicer:
    """Summarises a report's rows between any two dates."""

    dataset: Dataset

    @cached_property
    def _by_day(self) -> tuple[Index, Vector]:
        days = np.floor(self.dataset.columns[self.dataset.date].values) if self.dataset.date else np.empty(0)
        order = np.argsort(days)[: np.count_nonzero(~np.isnan(days))]
        return order, days[order]

    @cached_property
    def days(self) -> Index:
        """The days that have rows, in order."""
        return np.unique(self._by_day[1]).astype(np.intp)

    @cached_property
    def _codes(self) -> Index:
        return row_codes(self.dataset)

    def periods(self) -> Iterator[Slice]:
        """Oldest first. Rows with no dates are one period."""
        if not self.days.size:
            yield self.between(None, None)
            return
        months = self.days.astype("datetime64[D]").astype("datetime64[M]").astype(np.intp)
        keys = np.where(months > months[-DAYS:][0] - MONTHS, months, months // 12 * 12)
        starts = (np.diff(keys, prepend=keys[0]) != 0) | (self.days >= self.days[-DAYS:][0])
        for days in np.split(self.days, np.flatnonzero(starts[1:]) + 1):
            yield self.between(day_date(days[0]), day_date(days[-1]))

    def between(self, first: date | None, last: date | None) -> Slice:
        """Exact, and so not yet fit to be kept."""
        if first is None or last is None:
            rows = np.arange(len(self.dataset))
        else:
            order, days = self._by_day
            rows = order[days.searchsorted(day_number(first)) : days.searchsorted(day_number(last), "right")]
        columns = {
            name: _summary(column.values[rows], column.variable.type == "number")
            for name, column in self.dataset.columns.items()
            if name != self.dataset.date
        }
        counts = np.unique(self._codes[rows], return_counts=True)[1]
        return Slice(first, last, len(rows), len(rows) - len(counts), all_twinned(counts), columns)


def _summary(values: Vector, is_number: bool) -> Summary:
    present = values[~np.isnan(values)]
    if not is_number or len(present) < FEWEST_VALUES:
        return len(present), None, None
    return len(present), float(present.mean()), float(present.std())


def fit_to_keep(period: Slice, min_group: int | None) -> Slice | None:
    """Under privacy, too coarse for one row to follow from it, or from two nights' profiles."""
    if min_group and period.rows < min_group:
        return None
    base = min_group or 1
    columns = {name: _rounded(each, min_group) for name, each in period.columns.items()}
    repeats = period.repeats and rounded_count(period.repeats, base)
    return replace(period, rows=rounded_count(period.rows, base), repeats=repeats, columns=columns)


def _rounded(summary: Summary, min_group: int | None) -> Summary:
    present, mean, sd = summary
    count = rounded_count(present, min_group or 1)
    if mean is None or sd is None or not np.isfinite(sd) or (min_group and (present < min_group or not sd)):
        return count, None, None
    if min_group:
        # One far value can make up the whole spread, and would then follow from it.
        step = float(round_step(sd * max(0.5, ROW_MOVES / np.sqrt(present))))
        mean, sd = round(mean / step) * step, step
    return count, float(f"{mean:.6g}"), float(f"{sd:.3g}")
