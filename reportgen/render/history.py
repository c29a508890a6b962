"""What changed since the previous run, in words, a table and a chart."""

from dataclasses import replace

import numpy as np

from reportgen.results.blocks import Cell, Chart, Table
from reportgen.results.charts import Axis, Band, Dots, Line, Mark, Panel
from reportgen.results.estimates import EPOCH, Estimate, Shown, Variable
from reportgen.results.findings import Finding
from reportgen.results.report import Changes, Report, Trend
from reportgen.wording.catalog import say

# With more runs than this, a line and a band read better than dots.
FEW_RUNS = 8


def with_earlier(finding: Finding, report: Report) -> Finding:
    """Set beside the previous window that shares no rows with this one. Its figure is given only if it differs."""
    for trend in report.changes.trends:
        if finding.lead and trend.now.key == finding.lead.estimate.key and trend.verdict != "untested":
            code = "changes.beside_same" if trend.verdict == "same" else "changes.beside"
            text = say(code, text=finding.text, then=_shown(trend, trend.earlier), period=_earlier_period(report))
            return replace(finding, text=text)
    return finding


def change_sentences(report: Report) -> list[str]:
    """What differs from the previous run, and then what became of each headline."""
    sentences = [say("changes.since", changes=report.changes)]
    for trend in report.changes.trends:
        if trend.before is not None or trend.verdict != "untested":
            values = {
                "now": _shown(trend, trend.now),
                "before": _shown(trend, trend.before),
                "verdict": trend.verdict,
            }
            sentences.append(
                say("changes.headline", name=trend.headline.name, period=_earlier_period(report), **values)
            )
    return sentences


def news_sentences(report: Report) -> tuple[str, ...]:
    """Only what is not the same every night."""
    clear = tuple(trend for trend in report.changes.trends if trend.verdict in ("higher", "lower"))
    sentences = change_sentences(replace(report, changes=replace(report.changes, trends=clear)))
    is_news = report.changes.spec_changed or (report.changes.previous and not report.changes.data_changed)
    return (*sentences[1:], *sentences[: bool(is_news)], *report.changes.notes)


def changes_table(changes: Changes) -> Table | None:
    """Each headline now, in the previous run and in the earlier window."""
    trends, caption = changes.trends, None
    columns: dict[str, list[Cell]] = {
        "headline": [
            say("changes.name", name=each.headline.name, unit=each.headline.shown.form.unit) for each in trends
        ],
        "now": [_shown(trend, trend.now) for trend in trends],
    }
    if changes.previous is not None and any(trend.before for trend in trends):
        columns["before"] = [_shown(trend, trend.before) for trend in trends]
    if any(trend.earlier for trend in trends):
        columns["earlier"] = [_shown(trend, trend.earlier) for trend in trends]
        columns["verdict"] = [say(f"changes.verdicts.{trend.verdict}") for trend in trends]
        caption = say("changes.table.caption", window=changes.earlier_window)
    headings = tuple(say(f"changes.table.{name}", previous=changes.previous) for name in columns)
    rows = tuple(zip(*columns.values(), strict=True))
    return Table(say("changes.table.title"), headings, rows, caption) if len(columns) > 2 else None


def history_chart(changes: Changes) -> Chart | None:
    """Each headline over the past runs."""
    panels = tuple(_history_panel(trend) for trend in changes.trends if len(trend.past) > 1)
    return Chart(say("changes.chart.title"), say("changes.chart.reading"), panels) if panels else None


def _shown(trend: Trend, estimate: Estimate | None) -> Shown | None:
    return Shown(estimate, trend.headline.shown.form) if estimate else None


def _earlier_period(report: Report) -> str:
    window = report.account.window if report.account else None
    return say("changes.period", then=report.changes.earlier_window, now=window)


def _history_panel(trend: Trend) -> Panel:
    days, form = np.array([(day - EPOCH.date()).days for day, _ in trend.past], float), trend.headline.shown.form
    value, _, low, high = np.array([Shown(estimate, form).numbers for _, estimate in trend.past]).T
    marks: tuple[Mark, ...] = (Line(days, value), Dots(days, value, low, high))
    if len(days) > FEW_RUNS:
        marks = (Band(days, low, high), Line(days, value), Dots(days[-1:], value[-1:]))
    # At least a few days wide, so that the ticks fall on dates and not on hours.
    x = Axis(Variable("run", say("changes.chart.run"), type="date"), limits=(min(days[0], days[-1] - 4), days[-1]))
    return Panel(x, Axis.titled(say("table.estimate"), form), marks, trend.headline.name)
