"""What is watched in each period of a feed, and how large a change in it must be to matter."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from reportgen.data.arrivals import Cadence
from reportgen.data.dataset import Column
from reportgen.data.departures import CHANCE, Judge, Signal
from reportgen.data.periods import RUN, THIN, Anomaly, Periods, counts_the_calendar, usual_levels
from reportgen.results.text import Count
from reportgen.stats.arrays import Mask, Vector
from reportgen.stats.expected.shifts import LENGTHS

FEWER, MORE = 1.5, 1.7  # Times the usual rows. A busy day is more often real than a thin one.
SIZE_RATIO = 1.45
MOVE, MOVE_OF_LEVEL = 0.9, 1 / 3  # Of the standard deviation within a period, and of the usual value.
HOURS = 2.5
SHARE, MOSTLY = 0.25, 0.5
MAIN = 0.04  # The share of rows from which a level is watched, or a new one matters.
VANISHED = 0.1  # Of its usual share.
DENSE = 0.8  # The share of a weekday's dates with rows, from which one without is missing.
CODE_SHARE, CODE_HISTORY = 0.02, 100
NINES = [10.0**digits - 1 for digits in range(2, 10)]


def suspects(judge: Judge, columns: Iterable[Column], named: Iterable[Anomaly], *, running: bool) -> Iterator[Anomaly]:
    """`running` says that the last period is not over. A period is named once for a column's values."""
    periods, rows = judge.periods, _rows(judge)
    whole = periods.days < periods.days[-1] + (not running)
    if running and rows.values[-1] < usual_levels(rows.values, rows.days)[-1]:
        rows.values[-1] = np.nan
    yield from judge.departures(rows)
    already = {day for anomaly in named for day in anomaly.days}
    for column in columns:
        yield from list(_stopped(periods, column)) or judge.departures(_missing(periods, column))
        found = list(_new_codes(judge, column))
        for signal in _signals(periods, column):
            found += judge.departures(replace(signal, values=np.where(whole, signal.values, np.nan)))
        seen = set(already)
        for anomaly in found:
            if not seen.issuperset(anomaly.days):
                yield anomaly
            seen.update(
                anomaly.days[0] + np.arange(LENGTHS[-1]) if anomaly.text.values.get("lasting") else anomaly.days
            )


def _rows(judge: Judge) -> Signal:
    """A date without rows counts as none where its weekday nearly always has some, unless it is a holiday.

    A longer hole is named by the checks on arrivals.
    """
    days, counts = judge.periods.days, judge.periods.counts.copy()
    if judge.period == "day":
        every = np.arange(days[0], days[-1] + 1)
        counts = np.bincount(days - days[0], counts).astype(np.float64)
        dense = np.bincount(every % 7, counts > 0, 7) >= DENSE * np.bincount(every % 7, minlength=7)
        due = dense[every % 7] & ~np.isin(every, list(judge.holidays))
        due &= np.append(np.diff(days).repeat(np.diff(days)), 0) <= Cadence.of(days).late
        days, counts = every, np.where((counts > 0) | due, counts, np.nan)

    def material(value: Vector, usual: Vector, _: Vector) -> Mask:
        return _apart(value, usual, np.where(value > usual, MORE, FEWER)) & (np.abs(value - usual) >= THIN)

    def shown(value: float, usual: float, _: float) -> dict[str, object]:
        return {"rows": Count(round(value)), "usual": Count(max(0, round(usual)))}

    return Signal("volume", days, counts, counts, "count", material, shown)


def _signals(periods: Periods, column: Column) -> Iterator[Signal]:
    if column.variable.type == "date":
        yield from _time_of_day(periods, column)
    elif column.variable.type == "category":
        yield from _levels(periods, column)
    elif not periods.values_are_news:
        yield from _numbers(periods, column)


def _share(
    code: str, periods: Periods, hits: Vector, rows: Vector, material: Callable[..., Mask], **words: object
) -> Signal:
    def shown(value: float, usual: float, rows: float) -> dict[str, object]:
        return {"count": Count(round(value * rows)), "usual": Count(round(np.clip(usual, 0, 1) * rows)), **words}

    rows = np.where(rows > 0, rows, np.nan)
    return Signal(code, periods.days, hits / rows, rows, "share", material, shown)


def _risen(by: float) -> Callable[[Vector, Vector, Vector], Mask]:
    return lambda value, usual, rows: (value - usual >= by) & ((value - usual) * rows >= THIN - 0.5)


def _apart(value: Vector, usual: Vector, ratio: float | Vector) -> Mask:
    return np.maximum(value, usual) >= ratio * np.minimum(value, usual)


def _missing(periods: Periods, column: Column) -> Signal:
    missing = periods.sums(np.isnan(column.values))
    return _share("missing", periods, missing, periods.counts, _risen(SHARE), label=column.variable.label)


def _stopped(periods: Periods, column: Column) -> Iterator[Anomaly]:
    """A column that was nearly always there, and is empty in the last few periods, however few their rows."""
    shares = periods.sums(np.isnan(column.values)) / periods.counts
    if np.median(shares) < VANISHED and (shares[-RUN:] == 1).all():
        start = int(np.flatnonzero(shares < 1)[-1]) + 1
        yield Anomaly(periods.days[start : start + 1], periods.text("stopped", start, label=column.variable.label))


def _numbers(periods: Periods, column: Column) -> Iterator[Signal]:
    values, label = column.values, column.variable.label
    if np.isnan(values).all():
        return
    means, counts, spread = periods.means(np.clip(values, *np.nanquantile(values, [0.01, 0.99], method="nearest")))
    if spread < 1e-9 and counts_the_calendar(means, periods.days):
        return

    def zeroed(value: Vector, usual: Vector, rows: Vector) -> Mask:
        return np.asarray(_risen(MOSTLY)(value, usual, rows) & ((value == 1) | (value * rows >= 2 * THIN)))

    yield _share("zeros", periods, periods.sums(values == 0), counts, zeroed, label=label)
    sizes, sized, within = periods.sizes(values)

    def resized(value: Vector, usual: Vector, rows: Vector) -> Mask:
        least = np.maximum(SIZE_RATIO, np.exp(CHANCE * within / np.sqrt(rows.clip(1))))
        return _apart(value, usual, least) & (usual > 0)

    def ratio(value: float, usual: float, _: float) -> dict[str, object]:
        return {"label": label, "ratio": value / usual}

    def moved(value: Vector, usual: Vector, rows: Vector) -> Mask:
        least = spread * np.maximum(MOVE, CHANCE / np.sqrt(rows.clip(1)))
        return np.asarray(np.abs(value - usual) > np.maximum(least, MOVE_OF_LEVEL * np.abs(usual)))

    def side(value: float, usual: float, _: float) -> dict[str, object]:
        return {"label": label, "higher": value > usual}

    yield Signal("size", periods.days, np.exp(sizes), sized, "amount", resized, ratio)
    if spread > 1e-9:
        yield Signal("moved", periods.days, means, counts, "amount", moved, side)


def _levels(periods: Periods, column: Column) -> Iterator[Signal]:
    known, variable = ~np.isnan(column.values), column.variable
    codes, period, rows = column.values[known].astype(np.intp), periods.of_row[known], periods.sums(known)
    totals = np.bincount(codes)
    born = np.full(len(totals), len(rows))
    np.minimum.at(born, codes, period)
    new = np.bincount(period, born[codes] == period, len(rows)).astype(np.float64)
    new[: np.argmax(rows > 0) + 1] = np.nan
    yield _share("new_levels", periods, new, rows, _risen(MAIN), label=variable.label)

    def material(value: Vector, usual: Vector, rows: Vector) -> Mask:
        vanished = (usual >= MAIN) & (value <= VANISHED * usual)
        # A rate that moves is news, and is damage only when one of its two values has all but gone.
        return (vanished | ((np.abs(value - usual) >= SHARE) & (len(totals) > 2))) & (
            np.abs(value - usual) * rows >= 2 * THIN
        )

    # A level that stopped early in the window has a small share of all rows.
    for code in np.flatnonzero(totals[: len(column.levels)] >= MAIN / 2 * len(codes)):
        hits = np.bincount(period[codes == code], minlength=len(rows)).astype(np.float64)
        yield _share(
            "level", periods, hits, rows, material, label=variable.label, level=variable.named(column.levels[code])
        )


def _time_of_day(periods: Periods, column: Column) -> Iterator[Signal]:
    """The circular mean, in hours, on a clock whose noon is the mean of all periods."""
    if not np.nansum(turns := column.values % 1):
        return
    (across, rows, _), (up, _, _) = (periods.means(wave(2 * np.pi * turns)) for wave in (np.cos, np.sin))
    pulls = across + 1j * up
    strength = np.nanmedian(np.abs(pulls))
    hours = 12 + np.angle(pulls * np.conj(np.nansum(pulls))) * 12 / np.pi

    def material(value: Vector, usual: Vector, rows: Vector) -> Mask:
        gap = np.abs(value - usual)
        return np.asarray((gap >= HOURS) & (gap * np.pi / 12 * strength * np.sqrt(2 * rows) >= CHANCE))

    def shown(value: float, usual: float, _: float) -> dict[str, object]:
        return {"label": column.variable.label, "hours": round(abs(value - usual)), "later": value > usual}

    yield Signal("time", periods.days, hours, rows, "amount", material, shown)


def _new_codes(judge: Judge, column: Column) -> Iterator[Anomaly]:
    """A repeated value well outside all earlier ones, such as 9999 or -1. Its expected share is none."""
    periods = judge.periods
    if column.variable.type != "number":
        return
    values = column.values
    ends = np.full((2, len(periods.days)), np.nan)
    np.fmin.at(ends[0], periods.of_row, values)
    np.fmax.at(ends[1], periods.of_row, values)
    low, high = np.roll(np.fmin.accumulate(ends[0]), 1), np.roll(np.fmax.accumulate(ends[1]), 1)
    beyond = np.maximum(low - ends, ends - high)
    marked = np.isin(np.abs(ends), NINES) | ((ends < 0) & (low >= 0) & (ends == np.round(ends)))
    odd = (beyond > 0) & (marked | ((beyond > high - low) & (high > low)))
    odd &= np.cumsum(periods.counts) - periods.counts >= CODE_HISTORY
    for code in np.unique(ends[:, judge.learning :][odd[:, judge.learning :]]):
        hits = periods.sums(values == code)
        many = hits >= np.maximum(RUN, CODE_SHARE * periods.counts)
        if many.any() and (found := np.flatnonzero((hits > 0) & periods.inside)).size:
            words = {"label": column.variable.label, "value": float(code), "count": Count(int(hits[found[-1]]))}
            yield Anomaly(periods.days[found], periods.text("code", found[-1], **words))
