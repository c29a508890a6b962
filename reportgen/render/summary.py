"""Page 1, which must work when it is forwarded alone."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from markupsafe import Markup

from reportgen.render.charts.figures import ChartView, chart_view
from reportgen.render.outline import Outline, section_name
from reportgen.results.blocks import Chart, Note, Section, Verdict
from reportgen.results.findings import Finding
from reportgen.results.report import Report
from reportgen.wording.catalog import say

MOST_FLAGS = 3
MOST_PANELS = 6
# Amounts of text, as `_length` counts them. An author's longer text goes on page 2.
LONGEST_TEXT = 1000
LINE = 120
# With up to so much text, page 1 has a chart so many pixels tall, in usual or in compact type. With more, it has none.
# Each is tested at its limit on Letter, the shorter paper.
LAYOUTS = ((1400, 330, False), (1620, 280, False), (2000, 230, False), (2400, 190, True), (2800, 130, True))


@dataclass(frozen=True)
class Summary:
    """What `summary.html` draws. Whatever is left out here for lack of room stands in full on a later page."""

    title: str
    data: str | None
    checks: str | None
    unusual: tuple[str, ...]
    alerts: tuple[str, ...]
    text: Markup
    findings: tuple[Finding, ...]
    changes: tuple[str, ...]
    caveat: str
    footnote: str
    chart: ChartView | None = None
    compact: bool = False


def summary(report: Report, outline: Outline, accent: str) -> Summary:
    """Page 1. The more there is to say, the smaller its chart. What still does not fit flows on to page 2."""
    account = report.account
    caution, more = _main_caution(report)
    tested = any(finding.p_value is not None for section in report.sections for finding in section.findings)
    limits = say("summary.limits", simulated=account is None, tested=tested)
    caveat = say("summary.caveat", text=caution or limits, more=more)
    page = Summary(
        title=report.title,
        data=say("summary.data", account=account) if account else None,
        checks=say("summary.checks", unusual=any(check.unusual for check in account.checks)) if account else None,
        unusual=_few([check.text for check in account.checks if check.unusual]) if account else (),
        alerts=_few([text for fired, text in outline.alerts if fired]),
        text=outline.text if _length(outline.text.splitlines()) <= LONGEST_TEXT else Markup(),
        findings=tuple(finding for section in report.sections for finding in section.findings if finding.page_one),
        changes=outline.changes[: 1 + MOST_FLAGS],
        caveat=caveat,
        footnote=say("summary.footnote", limits=caution and limits),
    )
    # A finding often runs just over a line, so its lines are counted whole. Headings are in larger type.
    lines = sum(math.ceil(len(each.heading) / 80) + math.ceil(len(each.text) / 105) for each in page.findings)
    # Changes and the caveat stand side by side, in columns of half the width.
    closing = 2 * max(_length(page.changes), len(caveat))
    length = _length([page.title * 3, *page.alerts, *page.unusual, *page.text.splitlines()]) + closing + lines * LINE
    for most, height, compact in LAYOUTS:
        if length <= most:
            return replace(page, chart=_first_chart(report, accent, height), compact=compact)
    return replace(page, compact=True)


def _main_caution(report: Report) -> tuple[str | None, int]:
    """The first caution about an analysis whose finding is shown, and how many others there are."""
    cautions: dict[str, list[Section]] = {}
    for section in report.sections:
        notes = [block.text for block in section.blocks if isinstance(block, Note) and block.caution]
        failed = [block.text for block in section.blocks if isinstance(block, Verdict) and not block.passed]
        for text in dict.fromkeys(notes + failed):
            cautions.setdefault(text, []).append(section)
    for text, about in cautions.items():
        if any(finding.page_one for section in about for finding in section.findings):
            name = None if len(about) == len(report.sections) else section_name(about[0])
            return say("summary.caution", name=name, text=text), len(cautions) - 1
    return None, len(cautions)


def _few(texts: list[str]) -> tuple[str, ...]:
    rest = len(texts) - MOST_FLAGS
    return (*texts[:MOST_FLAGS], say("summary.more", count=rest)) if rest > 1 else tuple(texts)


def _length(paragraphs: Iterable[str]) -> int:
    """Letters, and half a line more for each paragraph, which leaves its last line part empty."""
    return sum(len(paragraph) + LINE // 2 for paragraph in paragraphs)


def _first_chart(report: Report, accent: str, height: int) -> ChartView | None:
    """The first of the main charts that can be drawn in this height."""
    for chart in (block for section in report.sections for block in section.blocks if isinstance(block, Chart)):
        if len(chart.panels) > MOST_PANELS:
            title = say("summary.first_panels", title=chart.title, shown=MOST_PANELS, count=len(chart.panels))
            chart = replace(chart, title=title, panels=chart.panels[:MOST_PANELS])
        # Panels have titles of their own, which take about a fifth of their room.
        offered = height if len(chart.panels) == 1 else height * 4 // 5
        if chart.place == "body" and chart.panels and (view := chart_view(chart, accent, offered)).height <= height:
            return view
    return None
