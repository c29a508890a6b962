"""Page 1, which must work when it is forwarded alone and must fit its page."""

import math
from dataclasses import dataclass, replace

from markupsafe import Markup

from reportgen.render.charts.figures import PAGE_WIDTH, ChartView, chart_view, columns_for
from reportgen.render.charts.panels import LINE
from reportgen.render.flow import prose_height, text_height
from reportgen.render.numbers import period_text
from reportgen.render.outline import Outline, section_name
from reportgen.render.sentences import Wording
from reportgen.render.words import opening, shortened
from reportgen.results.account import Account
from reportgen.results.blocks import Chart, Note, Section, Verdict
from reportgen.results.findings import Effect, Finding, GroupGap, Shape, Statement, Typical
from reportgen.results.report import Report
from reportgen.results.units import counted, level_text

MOST_FINDINGS = 3
MOST_PANELS = 6
SHORTEST_PANEL, TALLEST_PANEL = 90, 330
# The pixels that a chart needs beside its panels: title, key, axis titles and margins.
CHART_TRIMMINGS = 90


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


def summary(report: Report, outline: Outline, accent: str, room: int) -> Summary:
    """The fullest page 1 that should fit in a height of `room` pixels, with a chart sized to fill it."""
    account = report.account
    chosen = _chosen_findings(report)
    caveat = _caveat(report, {report.sections[section].analysis for section, _ in chosen})
    full = Summary(
        title=report.title,
        data=_data(account) if account else None,
        checks=_checks(account) if account else None,
        unusual=tuple(check.text for check in account.checks if check.unusual) if account else (),
        alerts=tuple(text for fired, text in outline.alerts if fired),
        text=outline.text,
        findings=tuple(outline.sections[section].findings[position] for section, position in chosen),
        changes=outline.changes[: 1 + MOST_FINDINGS],
        caveat=caveat,
        footnote=_footnote(report, caveat),
    )
    compact = replace(full, compact=True, changes=full.changes[:2])
    plans = (full, compact, replace(compact, text=Markup()), _cut(compact, 3, 400), _cut(compact, 2, 200))
    charts = (block for section in report.sections for block in section.blocks if isinstance(block, Chart))
    for chart in (chart for chart in charts if chart.place == "body" and chart.panels):
        for plan in plans:
            if view := _fitted(chart, accent, room - _height(plan)):
                return replace(plan, chart=view)
    return next((plan for plan in plans if _height(plan) <= room), _cut(compact, 1, 140))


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


def _cut(plan: Summary, items: int, letters: int) -> Summary:
    def few(texts: tuple[str, ...]) -> tuple[str, ...]:
        rest = (f"And {len(texts) - items} more: see “Can I trust this?”",) if len(texts) > items else ()
        return (*(shortened(text, letters) for text in texts[:items]), *rest)

    return replace(
        plan,
        title=shortened(plan.title, letters),
        unusual=few(plan.unusual),
        alerts=few(plan.alerts),
        text=Markup(),
        findings=tuple(Wording(shortened(f.heading, letters), shortened(f.text, 2 * letters)) for f in plan.findings),
        changes=tuple(shortened(text, letters) for text in plan.changes),
        caveat=shortened(plan.caveat, 2 * letters),
    )


def _height(plan: Summary) -> float:
    """The height of all but the chart, from the sizes in style.css."""
    size = 12 if plan.compact else 14
    column = PAGE_WIDTH / 2 - 15
    closing = max(sum(text_height(text, 12, column) + 4 for text in plan.changes), text_height(plan.caveat, 12, column))
    return (
        140
        + text_height(plan.title, 22 if plan.compact else 29)
        + sum(text_height(f"Unusual {text}", 12, PAGE_WIDTH - 25) + 15 for text in (*plan.alerts, *plan.unusual))
        + prose_height(plan.text, size)
        + sum(text_height(f.heading, size + 3, 600) + text_height(f.text, size, 612) + 10 for f in plan.findings)
        + closing
        + text_height(plan.footnote, 10.5)
    )


def _fitted(chart: Chart, accent: str, room: float) -> ChartView | None:
    """The chart with panels as tall as the room allows, if that is tall enough to read."""
    if len(chart.panels) > MOST_PANELS:
        title = f"{chart.title} (the first {MOST_PANELS} of {len(chart.panels)} panels)"
        chart = replace(chart, title=title, panels=chart.panels[:MOST_PANELS])
    room -= CHART_TRIMMINGS + text_height(f"{chart.reading} 1,000 points lie off the chart.", 11.5)
    columns = columns_for(chart)
    rows = math.ceil(len(chart.panels) / columns)
    height = min(int(room / rows) - (30 if len(chart.panels) == 1 else 65), TALLEST_PANEL - 70 * (columns - 1))
    if height < SHORTEST_PANEL * (1.5 if columns == 1 else 1):
        return None
    view = chart_view(chart, accent, height)
    return view if view.height <= room + 2 * LINE else None
