"""Axes: the range that each shows, where a value falls on it, and its ticks."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC
from typing import Literal

import numpy as np
from matplotlib.dates import AutoDateLocator, date2num
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from reportgen.render.charts.labels import distinct_names
from reportgen.results.charts import Axis, Band, Bars, Boxes, Dots, Line, Mark, Panel, Points, Rule, Strips
from reportgen.stats.arrays import Vector
from reportgen.wording.catalog import say
from reportgen.wording.grammar import without_year_comma
from reportgen.wording.numbers import decimals_for, fixed, moment, number_text

Side = Literal["x", "y"]
Ticks = list[tuple[float, str]]  # Values, with their labels.
# Room at each end, as a share of the range, so that no dot is cut in half.
PADDING = 0.03
LARGEST_LOG = 600  # Leaves room for padding below the largest float, which is about exp(709).
# How far outside the panel a coordinate may lie, in panels. PDF readers misdraw huge ones.
FARTHEST = 50
# The days, from the years 1000 to 9000, among which the calendar can look for round dates.
CALENDAR = (-354_000, 2_567_000)


@dataclass(frozen=True)
class Scale:
    """An axis from `low` to `high`, which are logs on a log axis."""

    axis: Axis
    low: float
    high: float

    @property
    def log(self) -> bool:
        """Whether equal ratios take equal room."""
        return self.axis.variable.log and not self.axis.categories

    @property
    def limits(self) -> tuple[float, float]:
        """The ends, in the variable's own units."""
        return (math.exp(self.low), math.exp(self.high)) if self.log else (self.low, self.high)

    def near(self, values: ArrayLike) -> Vector:
        """Values, with those far off the axis brought nearer."""
        ends = np.array([self.low, self.high]) + FARTHEST * (self.high - self.low) * np.array([-1, 1])
        low, high = np.exp(np.clip(ends, -700, 700)) if self.log else ends
        return np.asarray(np.clip(values, low, high), float)

    def misses(self, values: ArrayLike) -> NDArray[np.bool_]:
        """Which values lie beyond the ends."""
        return np.abs(self.position(values) - 0.5) > 0.5 + 1e-9

    def position(self, values: ArrayLike) -> Vector:
        """Where values fall, from 0 to 1. Those that a log axis cannot show fall far below it."""
        numbers = np.asarray(values, float)
        if self.log:
            numbers = np.log(np.maximum(numbers, 1e-300))
        positions: Vector = (numbers - self.low) / (self.high - self.low)
        return positions

    def ticks(self, most: int) -> Ticks:
        """About this many round values, or every category."""
        if self.axis.categories:
            ticks = [(float(value), label) for value, label in enumerate(distinct_names(self.axis.categories))]
        elif self.axis.variable.type == "date":
            ticks = _date_ticks(self.low, self.high, most)
        else:
            ticks = self._number_ticks(most)
        return [(value, label) for value, label in ticks if not self.misses(value)]

    def _number_ticks(self, most: int) -> Ticks:
        factor, sign = (100, "%") if self.axis.percent else (1, "")
        low, high = self.limits
        if self.log and high > 8 * low:
            return [(value, number_text(value * factor) + sign) for value in _log_ticks(low, high, most)]
        # The locator treats a very small range as empty, so it is given one of ordinary size.
        unit = 10.0 ** math.floor(math.log10(high - low))
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], min_n_ticks=min(most, 3))
        values = [float(value) * unit for value in locator.tick_values(low / unit, high / unit)]
        decimals = decimals_for((values[1] - values[0]) * factor, 1)
        size = max(abs(low), abs(high)) * factor
        if -decimals >= 5 and 2e6 <= size < 1e12 and not sign:
            power, word = (9, say("chart.billions")) if -decimals >= 8 else (6, say("chart.millions"))
            return [(v, f"{fixed(v / 10**power, decimals + power)}{word}" if v else "0") for v in values]
        labels = (fixed(value * factor, decimals, scale=size) if value else "0" for value in values)
        return [
            (value, without_year_comma(label, self.axis.variable) + sign)
            for value, label in zip(values, labels, strict=True)
        ]


def scale_of(panels: Iterable[Panel], side: Side) -> Scale:
    """One scale that holds this side of all these panels."""
    panels = list(panels)
    axis: Axis = getattr(panels[0], side)
    if axis.categories:
        return Scale(axis, -0.5, len(axis.categories) - 0.5)
    ends = [end for panel in panels for end in _ends(panel, side, positive=axis.variable.log)] or [1.0]
    low, high = min(ends), max(ends)
    if axis.variable.log:
        low, high = np.clip(np.log([low, high]), -LARGEST_LOG, LARGEST_LOG).tolist()
    if high - low <= (5 / 86400 if axis.variable.type == "date" else 1e-12 * abs(high)):
        reach = 1 if axis.variable.type == "date" or not high else abs(high) / 10
        low, high = low - reach, high + reach
    padding = PADDING * (high - low)
    if side == "y" and low == 0 and any(isinstance(mark, Bars) for mark in panels[0].marks):
        return Scale(axis, low, high + 4 * padding)  # Bars stand on the axis, and a rule's label stands above them.
    return Scale(axis, low - padding, high + padding)


def _ends(panel: Panel, side: Side, *, positive: bool) -> Iterator[float]:
    limits = getattr(panel, side).limits
    arrays = [limits] if limits else [array for mark in panel.marks for array in _coordinates(mark, panel, side)]
    for array in arrays:
        values = np.asarray(array, float)
        usable = np.isfinite(values) & (values > 0) if positive else np.isfinite(values)
        if usable.any():
            yield float(values.min(where=usable, initial=np.inf))
            yield float(values.max(where=usable, initial=-np.inf))


def _coordinates(mark: Mark, panel: Panel, side: Side) -> list[ArrayLike]:
    """All of a mark's values along one side."""
    match mark:
        case Points():
            return [getattr(mark, side), *([0.0] if mark.stems and side == "y" else [])]
        case Line():
            return [getattr(mark, side)]
        case Band():
            return [mark.x] if side == "x" else [mark.low, mark.high]
        case Dots():
            along = "x" if panel.y.categories else "y"
            limits = [limit for limit in (mark.low, mark.high) if limit is not None and side == along]
            return [getattr(mark, side), *limits]
        case Bars():
            return [mark.edges] if side == "x" else [mark.heights, 0.0]
        case Strips():
            return [mark.x, 0.0] if side == "x" else [mark.y]
        case Boxes():
            return [mark.summaries] if side == "x" else [-0.5, len(mark.summaries) - 0.5]
        case Rule():
            return [mark.at] if mark.axis == side else []


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for multiples in ((1, 2, 5), (1, 3), (1,)):
        values = [value for power in powers for m in multiples if low <= (value := m * 10.0**power) <= high]
        if len(values) <= most + 2:
            break
    return values[:: math.ceil(len(values) / (most + 2))]


def _date_ticks(low: float, high: float, most: int) -> Ticks:
    first, last = (moment(end).replace(tzinfo=UTC) for end in np.clip((low, high), *CALENDAR).tolist())
    locator = AutoDateLocator(tz=UTC, minticks=3, maxticks=12)  # type: ignore[no-untyped-call]
    epoch = float(date2num(moment(0)))  # type: ignore[no-untyped-call]
    days = [float(tick) - epoch for tick in locator.tick_values(first, last)]  # type: ignore[no-untyped-call]
    days = [day for day in days if low <= day <= high] or [(low + high) / 2]
    days = days[:: math.ceil(len(days) / most)]
    times = [moment(day) for day in days]
    if any(day % 1 for day in days):
        clock = "%H:%M:%S" if any(time.second for time in times) else "%H:%M"
        labels = [f"{say('calendar.date', day=time, short=True, year=False)} {time:{clock}}" for time in times]
    elif any(time.day != 1 for time in times) or high - low < 45:
        labels = [
            say("calendar.date", day=time, short=True, year=time is times[0] or first.year != last.year)
            for time in times
        ]
    elif any(time.month != 1 for time in times) or high - low < 700:
        labels = [f"{say('calendar.month', day=time, short=True)} {time.year}" for time in times]
    else:
        labels = [str(time.year) for time in times]
    return list(zip(days, labels, strict=True))
