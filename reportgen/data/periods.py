"""A feed's rows by period, and the record of periods that stand out.

A period is a day that has rows, so a weekly or monthly feed is judged week by week or month by month.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from reportgen.data.keys import DataKeys
from reportgen.data.spans import day_date, day_number
from reportgen.results.account import Check
from reportgen.results.text import Count, Text
from reportgen.stats.arrays import Index, Mask, Vector
from reportgen.wording.catalog import say

FEWEST_PERIODS = 4
COINCIDENCE = 1e-5
THIN = 5  # With fewer values, a period's size is mostly chance.
RUN = 3  # Periods in a row, after which a change has lasted.
NEIGHBOURS, WEEKS = 15, 5
ACCEPT = "If it is real, list the date under 'expect.accept'"


@dataclass(frozen=True)
class Anomaly:
    """The periods that stand out in one way. The text is about the latest of them."""

    days: Index
    text: Text
    remedy: str | None = None  # Given when the periods cannot be real.

    def message(self, source: str) -> str:
        """For a report that is withheld."""
        return f"{source}: {say(self._whole)}. {self.remedy}."

    def check(self) -> Check:
        """For page 1."""
        return Check(Text("anomaly.included", what=self._whole), unusual=True)

    @property
    def _whole(self) -> Text:
        return Text("anomaly.whole", what=self.text, earlier=tuple(day_date(day) for day in self.days[-2::-1]))


@dataclass(frozen=True)
class Periods:
    """Rows by day, up to the window's end. Days before `first` serve only for comparison."""

    days: Index
    of_row: Index
    first: int
    keys: DataKeys
    has_metric: bool = False

    @cached_property
    def counts(self) -> Vector:
        """The rows in each period."""
        return self.sums(None)

    @cached_property
    def inside(self) -> Mask:
        """The periods in the window."""
        return self.days >= self.first

    @cached_property
    def judged(self) -> Mask:
        """The periods in the window that the spec has not accepted."""
        return self.inside & ~np.isin(self.days, [day_number(day) for day in self.keys.expect.accept])

    @cached_property
    def values_are_news(self) -> bool:
        """Whether the rows are ready totals that a metric reports on, so that a bad day is its finding."""
        return self.has_metric and bool(np.median(self.counts) < THIN)

    def sums(self, values: Vector | Mask | None) -> Vector:
        """Of each period's rows."""
        return np.bincount(self.of_row, values, len(self.days)).astype(np.float64)

    def means(self, values: Vector) -> tuple[Vector, Vector, float]:
        """Each period's mean and number of known values, and the standard deviation within periods."""
        known = ~np.isnan(values)
        counts = self.sums(known)
        means = self.sums(np.where(known, values, 0)) / np.where(counts > 0, counts, np.nan)
        squares = np.nansum(np.square(values - means[self.of_row]))
        return means, counts, float(np.sqrt(squares / max(1, (counts - 1).clip(0).sum())))

    def sizes(self, values: Vector) -> tuple[Vector, Vector, float]:
        """The same of the logs of the values' sizes, which a change of unit moves all alike."""
        return self.means(np.log(np.abs(values), out=np.full(len(values), np.nan), where=np.abs(values) > 0))

    def text(self, code: str, period: int, **values: object) -> Text:
        """What is odd about one period."""
        return Text(f"anomaly.{code}", day=day_date(self.days[period]), rows=Count(int(self.counts[period])), **values)


def recent_median(levels: Vector) -> Vector:
    """Of the known periods just before each one. The first few borrow from those after them."""
    known, usual = ~np.isnan(levels), np.full(len(levels), np.nan)
    medians = pd.Series(levels[known]).rolling(NEIGHBOURS).median().shift()
    usual[known] = medians.fillna(pd.Series(levels[known][:NEIGHBOURS]).median())
    return usual


def weekday_median(levels: Vector, days: Index) -> Vector:
    """Of the same weekday in the weeks before. NaN where there are too few, as in a feed that is not daily."""
    week, weekday = np.divmod(days - days[0], 7)
    if len(days) <= week[-1] + 1:
        return np.full(len(levels), np.nan)
    table = np.full((week[-1] + 1, 7), np.nan)
    table[week, weekday] = levels
    return np.asarray(pd.DataFrame(table).rolling(WEEKS, min_periods=2).median().shift().to_numpy()[week, weekday])


def usual_levels(levels: Vector, days: Index) -> Vector:
    """A cheap guess at each period, from its weekday where there is one."""
    weekday = weekday_median(levels, days)
    return np.where(np.isnan(weekday), recent_median(levels), weekday)


def robust_sd(excess: Vector) -> float:
    """A standard deviation that a few damaged periods do not move."""
    known = np.abs(excess[~np.isnan(excess)])
    return float(np.quantile(known, 0.68, method="lower")) if known.size else np.inf


def counts_the_calendar(values: Vector, days: Index) -> bool:
    """The day of the week, month or year, or a week's number: these start again."""
    values, days = values[~np.isnan(values)], days[~np.isnan(values)]
    steps = np.round(np.diff(values), 6)
    whole = np.allclose(values, np.round(values)) and (steps > 0).any() and values.max() <= 366
    return bool(whole and np.mean((steps == 0) | (steps == 1) | (steps == np.diff(days))) >= 0.8)
