"""What changed since the previous run, in words, a table and a chart."""

from dataclasses import replace
from datetime import date

import numpy as np

from reportgen.render.effects import excludes_zero, headline_reading, step_words
from reportgen.render.numbers import EPOCH, date_text, period_text
from reportgen.render.words import listed, opening
from reportgen.results.blocks import Cell, Chart, Table
from reportgen.results.charts import Axis, Band, Dots, Line, Mark, Panel
from reportgen.results.estimates import Estimate, Variable
from reportgen.results.findings import Effect, Typical
from reportgen.results.report import Changes, Report, Trend
from reportgen.results.units import counted

# With more runs than this, a line and a band read better than dots.
FEW_RUNS = 8


def headline_name(headline: Effect | Typical, group: str | None = None) -> str:
    """What a headline measures: `Delay for each extra hour of departure time`."""
    if isinstance(headline, Typical):
        name = f"Typical {headline.y.phrase}"
    elif headline.level is not None:
        name = f"{opening(headline.y.label)}, {headline.x.phrase} {headline.level} against {headline.reference}"
    else:
        name = f"{opening(headline.y.label)} for each {step_words(headline.x, headline.spread)}"
    if isinstance(headline, Effect) and headline.controls:
        name += ", like for like"
    return name if group is None else f"{name} ({group})"


def against_earlier(estimate: Estimate | None, report: Report) -> str:
    """The clause that sets a finding beside the previous window that shares no rows with this one."""
    trend = next((trend for trend in report.changes.trends if estimate and trend.now.key == estimate.key), None)
    if trend is None or trend.earlier is None or (isinstance(trend.headline, Effect) and not trend.headline.clear):
        return ""
    earlier = headline_reading(trend.headline, trend.earlier)
    if (value := earlier.estimate.estimate) is None:
        return ""
    if isinstance(trend.headline, Typical):
        size = earlier.value()
    elif not earlier.excludes_zero:
        size = "no clear link"
    else:
        size = earlier.write(abs(value)) if value * (trend.now.estimate or 0) > 0 else earlier.directed(value)
    return f", against {size} {_earlier_period(report)}"


def change_sentences(report: Report) -> list[str]:
    """What differs from the previous run, and then what became of each headline."""
    changes = report.changes
    sentences = [_since(changes)]
    for trend in changes.trends:
        signed = isinstance(trend.headline, Effect)
        now = headline_reading(trend.headline, trend.now)
        clauses = []
        if trend.before is not None:
            before = headline_reading(trend.headline, trend.before).estimate.estimate
            was = now.write(before, signed=signed)
            clauses.append(
                "as in the previous run" if was == now.value(signed=signed) else f"was {was} in the previous run"
            )
        if trend.difference is not None and trend.difference.low is not None:
            period = _earlier_period(report)
            clear = excludes_zero(trend.difference)
            comparison = f"than {period}" if clear else f"from {period.removeprefix('in ')}"
            clauses.append(f"{_verdict(trend.difference).lower()} {comparison}")
        if clauses:
            name = headline_name(trend.headline, trend.now.group)
            sentences.append(f"{name}: now {now.value(signed=signed)}, {'; '.join(clauses)}.")
    return sentences


def changes_table(changes: Changes) -> Table | None:
    """Each headline now, in the previous run and in the earlier window."""
    trends = changes.trends
    columns: dict[str, list[Cell]] = {
        "Headline": [_name_with_unit(trend) for trend in trends],
        "Now": [_read(trend, trend.now) for trend in trends],
    }
    caption = None
    if changes.previous is not None and any(trend.before for trend in trends):
        previous = f"Run of {date_text(changes.previous, short=True)}"
        columns[previous] = [_read(trend, trend.before) for trend in trends]
    if any(trend.earlier for trend in trends):
        columns["Earlier window"] = [_read(trend, trend.earlier) for trend in trends]
        columns["Now against then"] = [_verdict(trend.difference) for trend in trends]
        period = f", {period_text(changes.earlier_window)}," if changes.earlier_window else ""
        caption = (
            f"The earlier window{period} shares no rows with this one, so the two can be tested against each other. "
            "Consecutive runs share most of their rows, and are not tested."
        )
    if len(columns) == 2:
        return None
    return Table("Headlines, now and before", tuple(columns), tuple(zip(*columns.values(), strict=True)), caption)


def history_chart(changes: Changes) -> Chart | None:
    """Each headline over the past runs."""
    panels = tuple(_history_panel(trend) for trend in changes.trends if len(trend.past) > 1)
    reading = (
        "Each run's estimate, with its range. Runs that share rows move together, so a slow drift can matter even "
        "when no single step looks large."
    )
    return Chart("Headlines over past runs", reading, panels) if panels else None


def _since(changes: Changes) -> str:
    if changes.previous is None:
        return "This is the first run of this report."
    causes = {
        "data": changes.data_changed,
        "report's settings": changes.spec_changed,
        "software": changes.software_changed,
    }
    changed = [f"the {cause}" for cause, happened in causes.items() if happened]
    text = f"Since the run of {date_text(changes.previous)}, "
    if not changed:
        return text + "the data, the report's settings and the software are all unchanged."
    rows = {"added": changes.rows_added, "expired": changes.rows_expired}
    counts = ", ".join(f"{counted(count, 'row')} {what}" for what, count in rows.items() if count is not None)
    turnover = f" ({counts})" if changes.rows_added or changes.rows_expired else ""
    return f"{text}{'only ' if len(changed) == 1 else ''}{listed(changed)} changed{turnover}."


def _earlier_period(report: Report) -> str:
    if report.changes.earlier_window is None:
        return "in the earlier window"
    first, last = report.changes.earlier_window
    days = counted((last - first).days + 1, "day")
    window = report.account.window if report.account else None
    if window and (window[0] - last).days == 1:
        return f"in the previous {days.removeprefix('1 ')}"
    return f"in the {days} to {date_text(last)}"


def _verdict(difference: Estimate | None) -> str:
    if difference is None or difference.low is None:
        return "Not tested"
    if not excludes_zero(difference):
        return "No clear change"
    return "Clearly higher" if difference.low > 0 else "Clearly lower"


def _read(trend: Trend, estimate: Estimate | None) -> Estimate | None:
    return estimate and headline_reading(trend.headline, estimate).estimate


def _name_with_unit(trend: Trend) -> str:
    name, unit = headline_name(trend.headline, trend.now.group), headline_reading(trend.headline, trend.now).unit
    return f"{name} ({unit})" if unit else name


def _history_panel(trend: Trend) -> Panel:
    days = np.array([_days(day) for day, _ in trend.past])
    readings = [headline_reading(trend.headline, estimate).estimate for _, estimate in trend.past]
    value, low, high = np.array([(past.estimate, past.low, past.high) for past in readings], float).T
    marks: tuple[Mark, ...] = (Line(days, value), Dots(days, value, low, high))
    if len(days) > FEW_RUNS:
        marks = (Band(days, low, high), Line(days, value), Dots(days[-1:], value[-1:]))
    y = Variable("estimate", "Estimate")
    # At least a few days wide, so that the ticks fall on dates and not on hours.
    x = Axis(Variable("run", "Date of run", type="date"), limits=(min(days[0], days[-1] - 4), days[-1]))
    return Panel(
        x,
        Axis(replace(y, unit=headline_reading(trend.headline, trend.now).unit)),
        marks,
        headline_name(trend.headline, trend.now.group),
    )


def _days(day: date) -> float:
    return float((day - EPOCH.date()).days)
