"""One metric of one set of rows, as records."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri

from reportgen.analyses.metric.keys import Metric, MetricThreshold
from reportgen.data.dataset import Column, Dataset
from reportgen.data.outcomes import as_rate
from reportgen.data.spans import day_date, day_number
from reportgen.errors import FitError
from reportgen.models.metric import MetricModel
from reportgen.models.tally import Tally, Timeline
from reportgen.results.context import Context
from reportgen.results.estimates import Form, Series, Shown, Variable
from reportgen.results.text import Text
from reportgen.stats.arrays import Index, Matrix
from reportgen.stats.expected.ranges import Scale

WHEN = Variable("period", "", type="date")


@dataclass(frozen=True)
class Measured:
    """`data` has the rows of the model's tally."""

    keys: Metric
    data: Dataset
    model: MetricModel
    y: Variable | None

    @property
    def context(self) -> Context:
        return self.model.context

    @property
    def timeline(self) -> Timeline:
        return self.model.tally.timeline

    @cached_property
    def form(self) -> Form:
        unit = self.y.unit if self.y and self.keys.measure not in ("count", "distinct") else None
        is_total = self.keys.measure in ("count", "distinct", "sum") and self.keys.per is None
        is_whole = is_total and not np.any(np.nan_to_num(self.model.values) % 1)
        return Form("share" if self.model.scale == "share" else "plain", unit, is_whole=is_whole)

    @property
    def good(self) -> str | None:
        return self.keys.good or (self.y.good if self.y else None)

    @cached_property
    def about(self) -> dict[str, Any]:
        """What sentences know of it."""
        per = self.data.columns[self.keys.per].variable if self.keys.per else None
        own = {"y": self.y, "statistic": self.keys.measure, "per": per, "is_rate": self.model.scale == "share"}
        return own | {"name": Text("metric.name", **own), "period": self.timeline.period}

    @cached_property
    def window(self) -> Index:
        """The finished periods that begin in the report's window, and always the latest."""
        first = day_number(self.context.window[0]) if self.context.window else -np.inf
        places = np.arange(self.timeline.finished)
        return np.flatnonzero((self.timeline.starts[places] >= first) | (places == self.model.latest))

    def day(self, place: int) -> date:
        return day_date(self.timeline.starts[place])

    def values(self, places: Index, quantity: str = "value") -> Series:
        return self._series(
            quantity, places, np.array([self.model.tally.values[places], *np.full((3, len(places)), np.nan)])
        )

    def ranges(self, places: Index) -> Series:
        found = self.model.expected
        error = (found.high - found.low) / (2 * ndtri((1 + self.context.level) / 2))
        return self._series("expected", places, np.array([found.centre, error, found.low, found.high])[:, places])

    def value(self, place: int, quantity: str = "value") -> Shown | None:
        return self._one(self.values(np.array([place]), quantity))

    def range(self, place: int) -> Shown | None:
        return self._one(self.ranges(np.array([place])))

    def change(self, place: int, lag: int, term: str) -> Shown | None:
        values, rows = self.model.values, self.model.tally.rows
        if place < lag or np.isnan(gap := values[place] - values[place - lag]):
            return None
        return self.difference("change", gap, term, min(rows[place], rows[place - lag]))

    def difference(self, quantity: str, value: float, term: str | None, rows: float) -> Shown:
        return Shown(
            self.context.estimate(quantity, value, term=term, rows=rows), replace(self.form, is_difference=True)
        )

    def of_group(self, name: str, rows: Index) -> "Measured":
        model = MetricModel(self.model.tally.take(rows), self.model.scale, replace(self.context, group=name))
        return Measured(self.keys, self.data.take(rows), model, self.y)

    def _series(self, quantity: str, places: Index, numbers: Matrix) -> Series:
        at = self.timeline.starts[places].astype(float)
        return Series(self.context.estimate(quantity), WHEN, at, numbers, self.model.tally.rows[places], smooth=False)

    def _one(self, series: Series) -> Shown | None:
        return next((Shown(record, self.form) for record in series.records()), None)


def measure(keys: Metric, dataset: Dataset, context: Context) -> Measured:
    """Periods are laid out by all the dated rows, and then filled by those that have the columns."""
    if dataset.date is None or context.as_of is None:
        raise FitError("a metric needs to know each row's date. Add 'data.date' with the name of that column.")
    moments, today = dataset.columns[dataset.date].values, day_number(context.as_of)
    keep = moments < today + 1
    if not keep.any():
        raise FitError(f"no row is dated on or before {context.as_of}. Check the dates, or --as-of.")
    days = np.floor(np.where(keep, moments, moments[keep.argmax()])).astype(np.intp)
    timeline = Timeline.of(days[keep], keys.period, today - context.today_is_partial, live=context.window is not None)
    column, places = _outcome(keys, dataset) if keys.y else None, timeline.place(days)
    parts = [column.values if column else None, dataset.columns[keys.per].values if keys.per else None]
    keep &= np.logical_and.reduce([places >= 0, *(~np.isnan(part) for part in parts if part is not None)])
    tally, rows = (
        Tally(timeline, keys.measure, places, None if keys.measure == "count" else parts[0], parts[1]),
        np.flatnonzero(keep),
    )
    scale: Scale = "count" if keys.measure in ("count", "distinct") else "amount"
    if column and column.variable.event is not None and keys.per is None and keys.measure in ("mean", "sum"):
        scale = "share" if keys.measure == "mean" else "count"
    if scale == "share" and keys.target is not None and not 0 <= keys.target <= 1:
        raise FitError(f"the target of a share runs from 0 to 1, but is {keys.target:g}. Write {keys.target:g}%.")
    for each in keys.thresholds:
        if isinstance(each, MetricThreshold) and (
            fault := each.fault(is_share=scale == "share", is_ratio=keys.per is not None)
        ):
            raise FitError(fault)
    if not keep.all():
        tally, dataset = tally.take(rows), dataset.take(rows)
    return Measured(
        keys, dataset, MetricModel(tally, scale, context), replace(column.variable, log=False) if column else None
    )


def _outcome(keys: Metric, dataset: Dataset) -> Column:
    """Numbers stay numbers, such as two prices or nothing but zeros, unless the column has an event."""
    column = dataset.columns[str(keys.y)]
    two = column.levels or column.event is not None
    return (as_rate(column) if two and keys.measure in ("mean", "sum") else None) or column
