"""Where a series of a feed's periods leaves its expected range by enough to matter, for a period or for good."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.data.holiday_names import holiday_names
from reportgen.data.periods import NEIGHBOURS, Anomaly, Periods, robust_sd, usual_levels
from reportgen.data.spans import day_date, day_number
from reportgen.results.text import Count, Text
from reportgen.stats.arrays import Index, Mask, Vector
from reportgen.stats.expected.calendar import Calendar, Period, start_of
from reportgen.stats.expected.ranges import FEWEST_ERRORS, Scale, expected
from reportgen.stats.expected.shifts import LENGTHS, lasting_shifts

LEVEL = 0.95
SCREEN, SCREEN_RUN = 2.5, 1.2  # Robust SDs from a cheap guess, for one period and for the mean of a run.
MARGIN = 1.25  # Beyond the limits of the exceptional, since each column has several signals.
BURSTS = 1.5  # SDs of its earlier periods, by which a share must shift.
CHANCE = 3.5  # Standard errors of a period's own rows.


@dataclass(frozen=True)
class Signal:
    """One figure for each of `days`, from so many `rows`. `material` and `shown` take a value, the usual and rows."""

    code: str
    days: Index
    values: Vector
    rows: Vector
    scale: Scale
    material: Callable[[Vector, Vector, Vector], Mask]
    shown: Callable[[float, float, float], dict[str, object]]


@dataclass(frozen=True)
class Judge:
    """Holds signals against the calendar of these periods."""

    periods: Periods

    @cached_property
    def period(self) -> Period:
        """The step of the calendar."""
        gap = np.median(np.diff(self.periods.days))
        return "month" if gap >= 28 else "week" if gap >= 6 else "day"

    @property
    def learning(self) -> int:
        """How many of the first periods have too little before them to be judged."""
        return FEWEST_ERRORS[self.period] + 1

    @cached_property
    def holidays(self) -> dict[int, str]:
        """The spec's, by day."""
        first, last = (day_date(day).year for day in self.periods.days[[0, -1]])
        return holiday_names(self.periods.keys.holidays, first, last + 1) if self.periods.keys.holidays else {}

    def departures(self, signal: Signal) -> Iterator[Anomaly]:
        """The material shifts in the window, and the exceptional periods that no shift accounts for."""
        if np.count_nonzero(~np.isnan(signal.values)) <= self.learning:
            return
        if not (candidates := self._candidates(signal)).any():
            return
        places = np.searchsorted(self._starts, signal.days, "right") - 1
        values, rows = np.full((2, len(self._starts)), np.nan)
        days = self._starts.copy()
        values[places], rows[places], days[places] = signal.values, signal.rows, signal.days
        found = expected(values, self._calendar, signal.scale, LEVEL, None if signal.scale == "count" else rows)
        nearer = values if signal.scale == "count" else found.centre + (values - found.centre) / MARGIN
        odd = ((nearer < found.floor) | (nearer > found.ceiling)) & signal.material(values, found.centre, rows)

        # Otherwise an old period could be named only because a later one set off the screen.
        odd[places] &= candidates

        def text(at: int, value: float, usual: float, *, lasting: bool, rows: float) -> Text:
            own = {"day": day_date(days[at]), "rows": Count(round(rows)), "lasting": lasting}
            return Text(f"anomaly.{signal.code}", **own | signal.shown(float(value), float(usual), rows))

        for shift in lasting_shifts(found.adjusted, self._calendar.breaks):
            span = slice(shift.start, shift.found + 1)
            # A slow drift ends far from the level before it, but not from the periods just before.
            before, after = _lately(found.adjusted[: shift.start]), np.nanmedian(found.adjusted[span], keepdims=True)
            total, usual = np.nansum(rows[span], keepdims=True), _lately(values[: shift.start])
            moved = signal.material(values, usual, total) & (np.sign(values - usual) == np.sign(after - before))
            if not (signal.material(after, before, total)[0] and moved[span].any()):
                continue
            # A level that comes in bursts, such as group bookings, is often absent for a while.
            if signal.scale == "share" and abs(after - before)[0] < BURSTS * np.nanstd(values[: shift.start]):
                continue
            own = shift.start + np.flatnonzero(moved[shift.start : shift.start + NEIGHBOURS])
            if days[own[0]] >= self.periods.first:
                odd[own[0] : shift.found + 1] = False
                said = text(own[0], np.median(values[own]), usual[0], lasting=True, rows=np.median(rows[own]))
                yield Anomaly(days[own[:1]], said)
        if (named := np.flatnonzero(odd & (days >= self.periods.first))).size:
            at = named[-1]
            yield Anomaly(days[named], text(at, values[at], found.centre[at], lasting=False, rows=rows[at]))

    def _candidates(self, signal: Signal) -> Mask:
        """A screen, since an expected range costs far more than a median."""
        usual = usual_levels(signal.values, signal.days)
        excess = signal.values - usual
        if np.nanmin(signal.values) > 0:
            excess = np.log(signal.values / usual)
        noise, length = robust_sd(excess), int(LENGTHS[0])
        run = np.convolve(np.nan_to_num(excess), np.ones(length) / length)[: len(excess)]
        alone = (np.abs(excess) > SCREEN * noise) & signal.material(signal.values, usual, signal.rows)
        lasting = (np.abs(run) > SCREEN_RUN * noise) & signal.material(signal.values, usual, length * signal.rows)
        return np.asarray((alone | lasting) & (signal.days >= self.periods.first))

    @cached_property
    def _starts(self) -> Index:
        return np.unique(start_of(np.arange(self.periods.days[0], self.periods.days[-1] + 1), self.period))

    @cached_property
    def _calendar(self) -> Calendar:
        events = [day_number(day) for day in self.periods.keys.events]
        return Calendar.of(self._starts, self.period, self.holidays, events)


def _lately(values: Vector) -> Vector:
    return np.asarray(np.median(values[~np.isnan(values)][-NEIGHBOURS:], keepdims=True))
