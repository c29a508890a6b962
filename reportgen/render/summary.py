"""Page 1, which must work when it is forwarded alone."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from markupsafe import Markup

from reportgen.render.charts.figures import ChartView, chart_view
from reportgen.render.numbers import period_text
from reportgen.render.outline import Outline, section_name
from reportgen.render.sentences import Wording
from reportgen.render.words import opening
from reportgen.results.account import Account
from reportgen.results.blocks import Chart, Note, Section, Verdict
from reportgen.results.findings import Effect, Finding, GroupGap, Shape, Statement, Typical
from reportgen.results.report import Report
from reportgen.results.units import counted, level_text

MOST_FINDINGS = MOST_FLAGS = 3
MOST_PANELS = 6
# Amounts of text, as `_length` counts them. An author's longer text goes on page 2.
LONGEST_TEXT = 1000
# With up to so much text, page 1 has a chart so many pixels tall, in usual or in compact type. With more, it has none.
# Each is tested at its limit on Letter, the shorter paper.
LAYOUTS = ((1400, 330, False), (1700, 280, False), (2000, 230, False), (2400, 190, True), (2800, 130, True))


@dataclass(frozen=True)
class Summary:
    """What `summary.html` draws. Whatever is left out here for lack of room stands in full on a later page."""

    title: str
    data: str | None
    checks: str | None
    unusual: tuple[str, ...]
    alerts: tuple[str, ...]
    text: Markup
    findings: tuple[Wording, ...]
    changes: tuple[str, ...]
    caveat: str
    footnote: str
    chart: ChartView | None = None
    compact: bool = False


def summary(report: Report, outline: Outline, accent: str) -> Summary:
    """Page 1. The more there is to say, the smaller its chart. What still does not fit flows on to page 2."""
    account = report.account
    chosen = _chosen_findings(report)
    caveat = _caveat(report, {report.sections[section].analysis for section, _ in chosen})
    page = Summary(
        title=report.title,
        data=_data(account) if account else None,
        checks=_checks(account) if account else None,
        unusual=_few([check.text for check in account.checks if check.unusual]) if account else (),
        alerts=_few([text for fired, text in outline.alerts if fired]),
        text=outline.text if _length(outline.text.splitlines()) <= LONGEST_TEXT else Markup(),
        findings=tuple(outline.sections[section].findings[position] for section, position in chosen),
        changes=outline.changes[: 1 + MOST_FINDINGS],
        caveat=caveat,
        footnote=_footnote(report, caveat),
    )
    findings = [text for finding in page.findings for text in (finding.heading, finding.text)]
    # Changes and the caveat stand side by side, in columns of half the width.
    closing = 2 * max(_length(page.changes), len(caveat))
    length = _length([page.title * 3, *page.alerts, *page.unusual, *page.text.splitlines(), *findings]) + closing
    for most, height, compact in LAYOUTS:
        if length <= most:
            return replace(page, chart=_first_chart(report, accent, height), compact=compact)
    return replace(page, compact=True)


def _chosen_findings(report: Report) -> list[tuple[int, int]]:
    """Each section's first finding before the clearest of the others, and no question answered twice."""
    ranked = sorted(
        (-_clarity(finding) if position else -math.inf, position, number)
        for number, section in enumerate(report.sections)
        for position, finding in enumerate(section.findings)
    )
    chosen: dict[object, tuple[int, int]] = {}
    for _, position, number in ranked:
        chosen.setdefault(_question(report.sections[number].findings[position]), (number, position))
    return sorted(list(chosen.values())[:MOST_FINDINGS])


def _clarity(finding: Finding) -> float:
    """How many standard errors an effect lies from zero. A clear gap between groups was asked for, so it leads."""
    if isinstance(finding, GroupGap):
        return math.inf if finding.clear else 0
    effect = finding.effect if isinstance(finding, Shape) else finding
    if not isinstance(effect, Effect) or not effect.estimate.se:
        return 0
    return abs(effect.estimate.estimate or 0) / effect.estimate.se


def _question(finding: Finding) -> object:
    """What a finding is about. Answers that disagree in direction count as different, so that neither is hidden."""
    effect = finding.effect if isinstance(finding, Shape) else finding
    if not isinstance(effect, Effect):
        return finding
    direction = effect.clear and math.copysign(1, effect.estimate.estimate or 0)
    return effect.y, effect.x, effect.level, effect.estimate.group, effect.controls, direction


def _data(account: Account) -> str:
    dates = f", {period_text(account.dates)}" if account.dates else ""
    return f"{counted(account.kept, 'row')}{dates}"


def _checks(account: Account) -> str:
    return "Passed, but see below" if any(check.unusual for check in account.checks) else "All passed"


def _caveat(report: Report, shown: set[str]) -> str:
    """The first caution about an analysis whose finding is shown."""
    cautions: dict[str, list[Section]] = {}
    for section in report.sections:
        notes = [block.text for block in section.blocks if isinstance(block, Note) and block.caution]
        failed = [_standing_alone(b) for b in section.blocks if isinstance(b, Verdict) and not b.passed]
        for text in dict.fromkeys(notes + failed):
            cautions.setdefault(text, []).append(section)
    main = next((text for text, about in cautions.items() if any(s.analysis in shown for s in about)), None)
    if main is None:
        text = _limits(report)
    else:
        about = cautions.pop(main)
        text = main if len(about) == len(report.sections) else f"{section_name(about[0])}: {main}"
    return f"{text} The full report has {counted(len(cautions), 'more caution')}." if cautions else text


def _standing_alone(verdict: Verdict) -> str:
    """A verdict's text, after its question only if it opens with the bare answer."""
    is_answer = verdict.text.startswith(("Yes.", "Yes,", "No.", "No,"))
    return f"{verdict.question} {verdict.text}" if is_answer else opening(verdict.text)


def _limits(report: Report) -> str:
    """What holds of any such report, and is its main caveat when there is no other."""
    findings = [finding for section in report.sections for finding in section.findings]
    if report.account is None:
        return "These results come from simulated data, and hold for the curve and noise that were assumed."
    if all(isinstance(finding, Typical | Statement) for finding in findings):
        return "These figures describe the rows that were supplied. They may not hold for other places or periods."
    return "These are associations, not causes: something that was not measured could lie behind any of them."


def _footnote(report: Report, caveat: str) -> str:
    level = level_text(report.level)
    text = f"A {level} range allows for chance: ranges made this way hold the true value about {level} of the time."
    return text if _limits(report) in caveat else f"{_limits(report)} {text}"


def _few(texts: list[str]) -> tuple[str, ...]:
    rest = len(texts) - MOST_FLAGS
    return (*texts[:MOST_FLAGS], f"And {rest} more: see “Can I trust this?”") if rest > 1 else tuple(texts)


def _length(paragraphs: Iterable[str]) -> int:
    """Letters, and half a line more for each paragraph, which leaves its last line part empty."""
    return sum(len(paragraph) + 60 for paragraph in paragraphs)


def _first_chart(report: Report, accent: str, height: int) -> ChartView | None:
    """The first of the main charts that can be drawn in this height."""
    for chart in (block for section in report.sections for block in section.blocks if isinstance(block, Chart)):
        if len(chart.panels) > MOST_PANELS:
            title = f"{chart.title} (the first {MOST_PANELS} of {len(chart.panels)} panels)"
            chart = replace(chart, title=title, panels=chart.panels[:MOST_PANELS])
        # Panels have titles of their own, which take about a fifth of their room.
        offered = height if len(chart.panels) == 1 else height * 4 // 5
        if chart.place == "body" and chart.panels and (view := chart_view(chart, accent, offered)).height <= height:
            return view
    return None
