"""The spec's thresholds, held against a run's estimates."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from reportgen.analyses.base import Analysis
from reportgen.results.blocks import Section
from reportgen.results.estimates import Estimate, Shown
from reportgen.results.report import Alert
from reportgen.results.text import Text
from reportgen.wording.catalog import say

_ON_THE_SCALE = {"comparison", "coefficient", "fit", "slope", "gradient_mean", "gradient_median", "gradient_at_mean"}


def alerts_of(analysis: Analysis, section: Section) -> Iterator[Alert]:
    """One alert for each threshold. One whose estimate is absent or undefined has an estimate of None."""
    estimates = {estimate.key: estimate for estimate in section.estimates} if analysis.thresholds else {}
    logs = any(each.shown.form.transform == "percent" for each in section.headlines)
    for threshold in analysis.thresholds:
        key = (section.analysis, threshold.group, threshold.quantity, threshold.term, threshold.at)
        estimate, above, below = estimates.get(key, Estimate(*key)), threshold.above, threshold.below
        value = estimate.estimate
        fired = value is not None and ((above is not None and value > above) or (below is not None and value < below))
        alert = Alert(estimate, above, below, fired)
        yield replace(alert, text=_text(alert, section.title, logs=logs and threshold.quantity in _ON_THE_SCALE))


def alert_texts(alerts: Iterable[Alert]) -> tuple[str, ...]:
    """The alerts that need attention, in words. One that could not be judged needs it as much as one that fired."""
    return tuple(alert.text or say(_text(alert, None, logs=False)) for alert in alerts if alert.needs_attention)


def _text(alert: Alert, title: str | None, *, logs: bool) -> Text:
    state = "unchecked" if alert.estimate.estimate is None else "fired" if alert.fired else "quiet"
    subject = Text("alert.subject", title=title, shown=Shown(alert.estimate), logs=logs)
    return Text(f"alert.{state}", subject=subject, shown=Shown(alert.estimate), above=alert.above, below=alert.below)
