"""What the calendar says of each period, as regressors with prior variances."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from reportgen.stats.arrays import Index, Mask, Matrix, Vector

Period = Literal["day", "week", "month"]
PER_YEAR: dict[Period, float] = {"day": 365.2425, "week": 52.1775, "month": 12}
HARMONICS: dict[Period, int] = {"day": 4, "week": 8, "month": 6}
RESTFUL, BRIDGE = 0.6, 0.2  # How far a holiday, and a day between it and the weekend, start out like a weekend.
HOLIDAY, BESIDE = 7, 8  # Types of day, after the weekdays.


@dataclass(frozen=True)
class Calendar:
    """`priors` are in units of the noise's variance. Periods of one of the `types` share a scale of error."""

    period: Period
    columns: Matrix
    priors: Vector
    yearly: Mask  # Which columns are the yearly season.
    types: Index
    breaks: Mask  # The periods in which the level is known to be free to jump.

    @classmethod
    def of(cls, starts: Index, period: Period, holidays: Mapping[int, str], events: Sequence[int] = ()) -> Self:
        """`starts` are the first days of consecutive periods, in days since 1970."""
        ends = np.append(starts[1:], next_start(starts[-1:], period))
        days = np.array(sorted(holidays), np.intp)
        held = days.searchsorted(ends) - days.searchsorted(starts)
        types = np.zeros(len(starts), np.intp)
        if period == "day":
            terms, types = list(_daily(starts, holidays)), (starts + 3) % 7
            types[np.isin(starts, np.append(days - 1, days + 1)) | _year_end(starts)] = BESIDE
        else:
            terms = [(ends - starts - (30.4 if period == "month" else 7), 1.0), (held, 4.0)]
            if period == "week":
                terms += [
                    (_year_end(starts + 3), 9.0),
                    *((days_of(holidays, name, starts, ends), 2.0) for name in _names(holidays)),
                ]
                types[_year_end(starts + 3)] = BESIDE
        types[(held > 0) & (period != "month")] = HOLIDAY if period == "day" else BESIDE
        phase = (
            starts.astype("M8[D]").astype("M8[M]").astype(int) / 12 if period == "month" else starts / PER_YEAR["day"]
        )
        waves = [
            (wave(2 * np.pi * phase * order), 9 / order**2 + (period == "month"))
            for order in range(1, HARMONICS[period] + 1)
            for wave in (np.sin, np.cos)
        ]
        columns, priors = zip(*terms, *waves, strict=True)
        breaks = np.array([any(start <= day < end for day in events) for start, end in zip(starts, ends, strict=True)])
        return cls(
            period, np.array(columns, float).T, np.array(priors), np.arange(len(priors)) >= len(terms), types, breaks
        )


def start_of(days: Index, period: Period) -> Index:
    """The first day of the period that holds each day. Weeks start on Monday."""
    if period == "month":
        return days.astype("M8[D]").astype("M8[M]").astype("M8[D]").astype(np.intp)
    return days if period == "day" else days - (days + 3) % 7


def next_start(starts: Index, period: Period) -> Index:
    return start_of(starts + {"day": 1, "week": 7, "month": 31}[period], period)


def days_of(holidays: Mapping[int, str], name: str, starts: Index, ends: Index) -> Index:
    days = np.array(sorted(day for day, own in holidays.items() if own == name), np.intp)
    return days.searchsorted(ends) - days.searchsorted(starts)


def _names(holidays: Mapping[int, str]) -> list[str]:
    return sorted(set(holidays.values()))


def _year_end(days: Index) -> Mask:
    """From 23 December to 2 January."""
    later = (days + 9).astype("M8[D]")
    return np.asarray((later - later.astype("M8[Y]")).astype(int) <= 10)


def _daily(days: Index, holidays: Mapping[int, str]) -> Iterator[tuple[Vector | Mask | Index, float]]:
    """Each holiday has an effect of its own around one that all share, so a first one is judged by the others."""
    weekdays, months = (days + 3) % 7, start_of(days, "month")
    working, known = weekdays < 5, list(holidays)
    bridge = (np.isin(days - 1, known) & (weekdays == 4)) | (np.isin(days + 1, known) & (weekdays == 0))
    restful = np.where(np.isin(days, known), RESTFUL, BRIDGE * bridge) * working
    yield from (((weekdays == day) * (1 - restful) + (day >= 5) * restful / 2, 400.0) for day in range(7))
    yield from ((days == months, 0.5), (days + 1 == next_start(months, "month"), 0.5))
    into_year = ((days + 9).astype("M8[D]") - (days + 9).astype("M8[D]").astype("M8[Y]")).astype(int)
    yield from ((_year_end(days) & working, 4.0), (_year_end(days), 2.0), (into_year == 1, 8.0), (into_year == 8, 4.0))
    if not holidays:
        return
    yield from ((np.isin(days, known) & working, 9.0), (np.isin(days, known), 2.0))
    yield from ((np.isin(days + shift, known), 2.0) for shift in (-2, -1, 1))
    for name in _names(holidays):
        on, after, before = (days_of(holidays, name, days + shift, days + shift + 1) for shift in (0, -1, 1))
        yield from ((on * np.where(working, 1, 0.5), 16.0), (after * np.where(working, 1, 0.5), 6.0), (before, 3.0))
