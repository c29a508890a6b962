"""The spec's thresholds, held against a run's estimates."""

from collections.abc import Iterable, Iterator

from reportgen.analyses.base import Analysis
from reportgen.results.blocks import Section
from reportgen.results.estimates import Estimate
from reportgen.results.report import Alert


def judge(analysis: Analysis, section: Section) -> Iterator[Alert]:
    """One alert for each threshold. One whose estimate is absent or undefined has an estimate of None."""
    estimates = {estimate.key: estimate for estimate in section.estimates} if analysis.thresholds else {}
    for threshold in analysis.thresholds:
        key = (section.analysis, threshold.group, threshold.quantity, threshold.term, threshold.at)
        estimate, above, below = estimates.get(key, Estimate(*key)), threshold.above, threshold.below
        value = estimate.estimate
        fired = value is not None and ((above is not None and value > above) or (below is not None and value < below))
        yield Alert(estimate, above, below, fired)


def estimate_name(estimate: Estimate) -> str:
    """An estimate's quantity, with whatever else picks it out."""
    at = f"{estimate.at:.10g}" if isinstance(estimate.at, float) else estimate.at
    parts = {"": estimate.quantity, "of ": estimate.term, "at ": at, "in ": estimate.group}
    return " ".join(f"{word}{part}" for word, part in parts.items() if part is not None)


def alert_text(alert: Alert) -> str | None:
    """What to tell whoever watches the runs. An alert that could not be judged needs them as much as one that fired."""
    value, name = alert.estimate.estimate, f"{alert.estimate.analysis}: {estimate_name(alert.estimate)}"
    if value is None:
        return f"The alert on {name} could not be checked, because this run has no such estimate."
    if not alert.fired:
        return None
    bound = f"above {alert.above:g}" if alert.above is not None and value > alert.above else f"below {alert.below:g}"
    return f"Alert on {name} is {value:.6g}, which is {bound}."


def alert_texts(alerts: Iterable[Alert]) -> tuple[str, ...]:
    """The alerts that need attention, in words."""
    return tuple(filter(None, map(alert_text, alerts)))
