"""A tally, beside what each of its periods was expected to be."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from reportgen.data.holiday_names import holiday_names
from reportgen.data.spans import day_date, day_number
from reportgen.models.tally import Tally
from reportgen.results.context import Context
from reportgen.stats.arrays import Vector
from reportgen.stats.expected.calendar import Calendar
from reportgen.stats.expected.ranges import Expected, Scale, expected
from reportgen.stats.expected.shifts import Shift, lasting_shifts

State = Literal["unknown", "normal", "high", "low", "very_high", "very_low"]


@dataclass(frozen=True)
class MetricModel:
    """Only finished periods are judged, and none by a later one."""

    tally: Tally
    scale: Scale
    context: Context

    @cached_property
    def values(self) -> Vector:
        return self.tally.values[: self.tally.timeline.finished]

    @cached_property
    def holidays(self) -> dict[int, str]:
        first, last = (day_date(day).year for day in self.tally.timeline.starts[[0, -1]])
        return holiday_names(self.context.holidays, first, last + 1) if self.context.holidays else {}

    @cached_property
    def calendar(self) -> Calendar:
        line, events = self.tally.timeline, [day_number(day) for day in self.context.events]
        return Calendar.of(line.starts[: line.finished], line.period, self.holidays, events)

    @cached_property
    def expected(self) -> Expected:
        rows = None if self.tally.is_total else self.tally.rows[: len(self.values)]
        return expected(self.values, self.calendar, self.scale, self.context.level, rows)

    @cached_property
    def shifts(self) -> list[Shift]:
        return lasting_shifts(self.expected.adjusted, self.calendar.breaks)

    @cached_property
    def latest(self) -> int | None:
        """The last finished period that has a value."""
        return int(seen[-1]) if len(seen := np.flatnonzero(~np.isnan(self.values))) else None

    def state(self, place: int) -> State:
        value, found = self.values[place], self.expected
        if np.isnan(value + found.low[place]):
            return "unknown"
        if value > found.high[place]:
            return "very_high" if value > found.ceiling[place] else "high"
        if value < found.low[place]:
            return "very_low" if value < found.floor[place] else "low"
        return "normal"
