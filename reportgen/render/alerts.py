"""Alerts in words."""

from reportgen.render.effects import Reading
from reportgen.render.numbers import number_text
from reportgen.render.words import listed, opening
from reportgen.results.findings import Effect
from reportgen.results.report import Alert, Report

QUANTITIES = {
    "rows": "the number of rows used",
    "fit": "the fitted value",
    "gradient_mean": "the average slope",
    "gradient_median": "the median slope",
    "gradient_sd": "the standard deviation of the slopes",
    "gradient_iqr": "the interquartile range of the slopes",
    "gradient_at_mean": "the slope at the mean",
    "sigma": "the residual standard deviation",
    "r_squared": "the share of variation explained",
}


def alert_text(alert: Alert, report: Report) -> str:
    """An alert, in the units of its threshold."""
    estimate = alert.estimate
    section = next((section for section in report.sections if section.analysis == estimate.analysis), None)
    name = QUANTITIES.get(estimate.quantity, f"the {estimate.quantity.replace('_', ' ')}")
    for headline in section.headlines if section else ():
        if isinstance(headline, Effect) and headline.estimate.key == estimate.key and estimate.term is None:
            logs = " (on the log scale)" if headline.y.log or headline.x.log else ""
            name += f" of {headline.y.phrase} against {headline.x.phrase}{logs}"
    at = number_text(estimate.at, 6) if isinstance(estimate.at, float | int) else estimate.at
    name += "".join(
        f" {word} {what}" for word, what in (("of", estimate.term), ("at", at), ("for", estimate.group)) if what
    )
    subject = f"{(section and section.title) or opening(estimate.analysis.replace('_', ' '))}: {name}"
    value = estimate.estimate
    if value is None:
        return f"{subject} could not be estimated, so its alert could not be checked."
    bounds = {side: bound for side, bound in (("above", alert.above), ("below", alert.below)) if bound is not None}
    crossed = {side: bound for side, bound in bounds.items() if (value > bound if side == "above" else value < bound)}
    reading = Reading(estimate, None)
    written = reading.value()
    # Rounding must not put the estimate on its threshold.
    if any(reading.write(bound) == written for bound in bounds.values()):
        written = number_text(value, 6)
    if alert.fired:
        verdict = listed(
            [f"{side} the threshold of {number_text(bound, 6)}" for side, bound in (crossed or bounds).items()]
        )
    else:
        verdict = listed([f"not {side} {number_text(bound, 6)}" for side, bound in bounds.items()])
    return f"{subject} is {written}{reading.limits(report.level)}, {verdict}."
