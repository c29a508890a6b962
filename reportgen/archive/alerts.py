"""The spec's alerts, held against a run's estimates and findings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from reportgen.analyses.base import Analysis, Threshold
from reportgen.archive.subjects import Subject, subject_of
from reportgen.results.blocks import Section
from reportgen.results.estimates import Estimate, Shown
from reportgen.results.report import Alert
from reportgen.results.text import Text
from reportgen.wording.catalog import say


def alerts_of(analysis: Analysis, section: Section, earlier: Sequence[Alert] = ()) -> Iterator[Alert]:
    """One for `unusual`, and one for each threshold. One that cannot be judged has an estimate of None."""
    if analysis.alerts_on_unusual:
        yield _unusual(analysis, section, earlier)
    for threshold in analysis.thresholds:
        estimate, above, below = _watched(threshold, analysis, section), threshold.above, threshold.below
        value = estimate.estimate
        fired = value is not None and ((above is not None and value > above) or (below is not None and value < below))
        alert = Alert(estimate, above, below, fired)
        yield replace(alert, text=_text(alert, section.title, subject_of(estimate, analysis, section)))


def alert_texts(alerts: Iterable[Alert]) -> tuple[str, ...]:
    """The alerts that need attention, in words. One that could not be judged needs it as much as one that fired."""
    return tuple(
        alert.text or say(_text(alert, None, Subject.bare(alert.estimate))) for alert in alerts if alert.needs_attention
    )


def _watched(threshold: Threshold, analysis: Analysis, section: Section) -> Estimate:
    at = threshold.at
    if at is None and threshold.quantity in analysis.by_period:
        at = _latest_period(threshold.quantity, section)
    key = (section.analysis, threshold.group, threshold.quantity, threshold.term, at)
    return next((each for each in section.estimates if each.key == key), Estimate(*key))


def _latest_period(quantity: str, section: Section) -> str | None:
    """The one that the first finding judges. The last record may be an older one, where privacy hid the latest."""
    if quantity == "so_far":
        return next((str(each.at) for each in section.estimates if each.quantity == quantity), None)
    days = (getattr(finding.heading, "values", {}).get("day") for finding in section.findings[:1])
    return next((day.isoformat() for day in days if day), None)


def _unusual(analysis: Analysis, section: Section, earlier: Sequence[Alert]) -> Alert:
    """A week stays the latest for seven nights, and fires on the first. The `earlier` alerts are the last run's."""
    value = _watched(Threshold(quantity="value", above=0), analysis, section)
    if urgent := next((finding for finding in section.findings if finding.urgent), None):
        told = any(each.unusual and each.estimate.key == value.key for each in earlier)
        text = Text("alert.repeated" if told else "alert.unusual", heading=urgent.heading, text=urgent.text)
        return Alert(value, None, None, not told, text, unusual=True)
    name = subject_of(value, analysis, section).name
    subject = Text("alert.subject", title=section.title, name=name, shown=Shown(value))
    code = "alert.unchecked" if value.estimate is None else "alert.usual"
    return Alert(value, None, None, False, Text(code, subject=subject))


def _text(alert: Alert, title: str | None, about: Subject) -> Text:
    state = "unchecked" if alert.estimate.estimate is None else "fired" if alert.fired else "quiet"
    shown = Shown(alert.estimate, about.form)
    above, below = (
        None if limit is None else Shown(Estimate(*alert.estimate.key, limit), about.form)
        for limit in (alert.above, alert.below)
    )
    subject = Text("alert.subject", title=title, name=about.name, shown=shown)
    return Text(f"alert.{state}", subject=subject, shown=shown, above=above, below=below)
