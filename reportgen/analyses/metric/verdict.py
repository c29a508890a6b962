"""Whether the latest period was as expected, and where the metric is heading."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.metric.measured import WHEN, Measured
from reportgen.data.dataset import Column, Dataset
from reportgen.data.spans import day_date
from reportgen.estimands.comparisons import compare
from reportgen.models.fitting import fit_model
from reportgen.models.formula import Formula
from reportgen.models.sample import select
from reportgen.models.terms import Term
from reportgen.results.estimates import Shown, Variable
from reportgen.results.findings import Direction, Finding
from reportgen.results.text import Count
from reportgen.stats.expected.calendar import next_start
from reportgen.stats.serial import FEWEST_DATES

RECORD_AFTER = {"day": 21, "week": 8, "month": 6}  # Periods without a higher one, before that is worth saying.
DIRECTIONS: dict[str, Direction] = {"high": "up", "very_high": "up", "low": "down", "very_low": "down"}


def latest_finding(metric: Measured) -> Finding:
    """A lasting shift is told on the night that it is found, and afterwards is the level."""
    model, line, now = metric.model, metric.timeline, metric.model.latest
    unfinished = len(line.starts) - 1 if len(line.starts) > line.finished else None
    values = metric.about | {"so_far": None if unfinished is None else metric.value(unfinished, "so_far")}
    # In a feed that lags, the unfinished period may be over by the calendar.
    is_over = metric.context.as_of and day_date(next_start(line.starts[-1:], line.period)[0]) <= metric.context.as_of
    values["lagging"] = metric.day(-1) if is_over else None
    if now is None:
        return Finding.of("metric.none", values)
    state, rows, (since, extreme) = model.state(now), model.tally.rows[now], _record(metric, now)
    events = metric.context.events
    values |= {
        "day": metric.day(now),
        "state": state,
        "value": metric.value(now),
        "range": metric.range(now),
        "previous": metric.change(now, line.lag, "previous"),
        "last_year": metric.change(now, line.year, "last_year"),
        "target": metric.keys.target,
        "good": metric.good,
        "extreme": extreme,
        "since": None if since is None else metric.day(since),
        "first": metric.day(0),
        "holiday": model.holidays.get(int(line.starts[now])) if line.period == "day" else None,
        "event": events[min(day for day in events if day >= metric.day(now))] if model.calendar.breaks[now] else None,
        "periods": Count(int(np.count_nonzero(~np.isnan(model.values)))),
    }
    if state != "unknown" and model.shifts and (shift := model.shifts[-1]).found == now:
        levels = (
            metric.context.estimate("shift", getattr(shift, term), term=term, rows=rows) for term in ("before", "after")
        )
        values |= {"levels": tuple(Shown(each, metric.form) for each in levels), "start": metric.day(shift.start)}
        return Finding.of(
            "metric.shift", values, clear=True, direction="up" if shift.after > shift.before else "down", urgent=True
        )
    code = "exceptional" if state.startswith("very") else state if state in ("unknown", "normal") else "outside"
    return Finding.of(
        f"metric.{code}",
        values,
        clear=state in DIRECTIONS,
        direction=DIRECTIONS.get(state),
        urgent=code == "exceptional",
    )


def trend_finding(metric: Measured) -> Finding | None:
    """A line through the window's values, free of the calendar and with wild ones pulled in."""
    y, context = metric.model.expected.adjusted[metric.window], metric.context
    places = metric.window[~np.isnan(y)]
    if len(places) < FEWEST_DATES or not np.ptp(metric.model.values[places]):
        return None
    y = y[~np.isnan(y)]
    low, high = np.quantile(y, [0.25, 0.75])
    reach, days = 2 * (high - low) or np.inf, metric.timeline.starts[places].astype(float)
    columns = {"y": Column(Variable("y", ""), np.clip(y, low - reach, high + reach)), WHEN.name: Column(WHEN, days)}
    sample = select(Dataset(columns, np.arange(len(y)), date=WHEN.name), list(columns))
    (found,) = compare(
        fit_model(sample, Formula("y", (Term.of(WHEN.name),), "robust"), context), WHEN.name, days[[0, -1]], context
    )
    record = replace(found.record, quantity="trend", term=None, rows=float(metric.model.tally.rows[places].sum()))
    clear, shown = found.p_value < context.claim_alpha, Shown(record, replace(metric.form, is_difference=True))
    direction: Direction | None = None if not clear else "up" if found.found.value[0] > 0 else "down"
    values = metric.about | {"trend": shown, "start": metric.day(places[0]), "direction": direction}
    values["dated"] = metric.day(places[0]).year != metric.day(places[-1]).year
    if record.low is None:
        return None
    return Finding.of(
        "metric.trend" if clear else "metric.no_trend", values, clear=clear, direction=direction, p_value=found.p_value
    )


def _record(metric: Measured, now: int) -> tuple[int | None, str | None]:
    """The last period as high, or as low, if that is long ago. None, with a word, is a record."""
    values = metric.model.values
    for word, beaten in (("highest", values[:now] >= values[now]), ("lowest", values[:now] <= values[now])):
        last = int(np.flatnonzero(beaten)[-1]) if beaten.any() else None
        if now - (last or 0) >= RECORD_AFTER[metric.timeline.period]:
            return last, word
    return None, None
