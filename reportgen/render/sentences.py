"""Findings in words. Each is worded as an association, and names a direction only when the analysis calls it clear."""

from dataclasses import dataclass, replace

from reportgen.render.courses import along, course, extent, legs_of
from reportgen.render.effects import Reading, difference_in, headline_reading, step_words
from reportgen.render.numbers import converted
from reportgen.render.words import agreeing, listed, opening
from reportgen.results.estimates import Estimate, Shown, Variable
from reportgen.results.findings import Effect, Finding, GroupGap, Shape, Typical
from reportgen.results.steps import natural_step

MOST_CONTROLS = 5


@dataclass(frozen=True)
class Wording:
    """A finding as a headline, and in full."""

    heading: str
    text: str


def wording(finding: Finding, level: float, against: str = "") -> Wording:
    """`against` is a clause about an earlier window, such as `, against 1.9 in the previous 90 days`."""
    match finding:
        case Effect():
            heading, text = _effect(finding, level, against)
        case Shape():
            heading, text = _shape(finding, level, against)
        case Typical():
            heading, text = _typical(finding, level, against)
        case GroupGap():
            heading, text = _gap(finding, level)
        case _:
            return Wording(finding.heading, finding.text)
    lead = lead_estimate(finding)
    if lead is not None and lead.group is not None:
        return Wording(f"{lead.group}: {heading}", f"{lead.group}: {text}")
    return Wording(opening(heading), opening(text))


def lead_estimate(finding: Finding) -> Estimate | None:
    """The one estimate that a finding turns on, if it has one."""
    if isinstance(finding, Shape):
        return finding.effect.estimate
    if isinstance(finding, Effect):
        return finding.estimate
    return finding.median if isinstance(finding, Typical) else None


def _outcome(y: Variable) -> str:
    # A fit of logs, transformed back, is nearer the median than the mean.
    return f"typical {y.phrase}" if y.log else y.phrase


def _like_for_like(effect: Effect) -> str:
    return "like for like, " if effect.controls else ""


def _allowing(effect: Effect) -> str:
    controls = listed([control.phrase for control in effect.controls], MOST_CONTROLS)
    return f"allowing for {controls}, " if controls else ""


def _effect(effect: Effect, level: float, against: str) -> tuple[str, str]:
    reading = headline_reading(effect, effect.estimate)
    y, x, value = effect.y, effect.x, reading.estimate.estimate
    is_level = effect.level is not None
    where = f"where {x.phrase} {agreeing(x, 'is')} {effect.level}"
    if value is None or not (effect.clear or reading.has_range):
        link = f"the link between {y.phrase} and {x.phrase}"
        return f"no result for {y.phrase} and {x.phrase}", f"these data are not enough to measure {link}."
    if not effect.clear:
        return _unclear(effect, reading, level, against)
    limits = reading.directed_limits(level)
    if is_level:
        comparison = f"{where} rather than {effect.reference}"
        heading = f"{y.phrase} {agreeing(y, 'is')} {'higher' if value > 0 else 'lower'} {comparison}"
        claim = f"{_outcome(y)} {agreeing(y, 'is')} {reading.directed(value)}{limits} {comparison}"
    else:
        heading = f"{y.phrase} {agreeing(y, 'rises' if value > 0 else 'falls')} {along(x)}"
        if reading.unit and not reading.unit.startswith("per "):
            change = f"{reading.directed(value)} {_outcome(y)}"
        else:
            change = f"{'an increase' if value > 0 else 'a decrease'} of {reading.write(abs(value))} in {y.phrase}"
        average = " on average" if effect.averaged else ""
        claim = f"each {step_words(x, effect.spread)} goes with {change}{average}{limits}"
    return _like_for_like(effect) + heading, f"{_allowing(effect)}{claim}{against}.{_raw(effect, level)}"


def _unclear(effect: Effect, reading: Reading, level: float, against: str) -> tuple[str, str]:
    y, x, low, high = effect.y.phrase, effect.x.phrase, reading.estimate.low, reading.estimate.high
    assert low is not None
    assert high is not None
    if effect.level is None:
        heading = f"no clear relationship between {y} and {x}"
        subject = f"for each {step_words(effect.x, effect.spread)}"
    else:
        subject = f"where {x} {agreeing(effect.x, 'is')} {effect.level} rather than {effect.reference}"
        heading = f"no clear difference in {y} {subject}"
    if reading.excludes_zero:
        estimate = reading.value(signed=True) + reading.limits(level, signed=True)
        claim = f"the estimated difference in {y} is {estimate}, which could be chance among all the comparisons made"
    else:
        claim = f"anything from {reading.write(abs(low))} lower to {reading.write(high)} higher {y} fits the data"
    text = f"{_allowing(effect)}{subject}, {claim}{against}.{_raw(effect, level)}"
    return _like_for_like(effect) + heading, text


def _raw(effect: Effect, level: float) -> str:
    if effect.raw is None:
        return ""
    raw = headline_reading(effect, effect.raw)
    if raw.estimate.estimate is None:
        return ""
    if not raw.excludes_zero:
        return f" Raw, without that allowance, there is no clear difference{raw.directed_limits(level)}."
    size = raw.directed(raw.estimate.estimate) + raw.directed_limits(level)
    return f" Raw, without that allowance, it is {size}."


def _shape(shape: Shape, level: float, against: str) -> tuple[str, str]:
    effect, legs = shape.effect, legs_of(shape.stretches)
    y, x = effect.y, effect.x
    agrees = effect.clear and all((leg.direction == "rises") == ((effect.estimate.estimate or 0) > 0) for leg in legs)
    # Beside a clear average, a few scattered stretches that agree with it add nothing.
    if not legs or (agrees and (len(shape.stretches) == 1 or legs[0].share < 0.5)):
        return _effect(effect, level, against)
    if agrees:
        heading, text = _effect(effect, level, against)
        # An average that rests on a short leg must not be headed as if it held all along.
        if legs[0].end - legs[0].start < (shape.stretches[-1].end - shape.stretches[0].start) / 2:
            heading += f", most clearly {extent(replace(legs[0], pieces=1), shape.stretches, x)}"
        return heading, f"{text} The curve {course(shape, named=False)}."
    turns = [agreeing(y, leg.direction) for leg in legs]
    if len(turns) > 1:
        heading = f"{', then '.join(turns)}, {along(x)}" if len(turns) == 2 else f"{listed(turns[:2])} {along(x)}"
    else:
        part = " for part of the period" if x.type == "date" else " over part of the range"
        heading = f"{turns[0]} {along(x)}{part if len(shape.stretches) > 1 else ''}"
    return f"{_like_for_like(effect)}{y.phrase} {heading}", f"{_allowing(effect)}{_outcome(y)} {course(shape)}."


def _typical(typical: Typical, level: float, against: str) -> tuple[str, str]:
    y = typical.y
    median = Reading(typical.median, y.unit)
    quartiles = (typical.lower_quartile, typical.upper_quartile)
    # Each is rounded no finer than the median, as a tied value has an error of next to nothing.
    lower, upper = (Reading(replace(q, se=max(q.se or 0, typical.median.se or 0)), y.unit) for q in quartiles)
    if typical.median.estimate is None:
        return f"no result for {y.phrase}", f"these data are not enough to describe {y.phrase}."
    heading = f"typical {y.phrase} {agreeing(y, 'is')} {median.value()}"
    start = lower.write(lower.estimate.estimate, brief=True)
    middle = f"The middle half of the values lie between {start} and {upper.value()}."
    claim = f"the median, or middle value, of {y.phrase} is {median.value()}{median.limits(level)}{against}"
    return heading, f"{claim}. {middle}"


def _gap(gap: GroupGap, level: float) -> tuple[str, str]:
    y, by = gap.y.phrase, gap.by.phrase
    if gap.x is None:
        subject, measure = y, f"typical {y} {agreeing(gap.y, 'runs')}"
    elif gap.x.type == "category":  # Its label is then the whole comparison.
        subject = f"the gap in {y} ({gap.x.label})"
        measure = f"the gap in {_outcome(gap.y)} ({gap.x.label}) runs"
    else:
        subject = f"the link between {y} and {gap.x.phrase}"
        measure = f"the difference in {_outcome(gap.y)} for each {step_words(gap.x, gap.spread)} runs"
    if gap.p_value.estimate is None and not gap.clear:
        return f"no result for {subject} by {by}", f"these data are not enough to compare {subject} by {by}."
    if not gap.clear:
        text = f"any difference by {by} in {subject} could be chance, so do not rank the groups."
        return f"no clear difference by {by} in {subject}", text
    step = None if gap.x is None else natural_step(gap.x, gap.spread)

    def group(estimate: Estimate) -> str:
        if step is None:
            reading = Reading(converted(Shown(estimate, "exp")) if gap.y.log else estimate, gap.y.unit)
        else:
            reading = difference_in(gap.y, estimate, step.size)
        signed = step is not None
        return f"{reading.value(signed=signed)} for {estimate.group}{reading.limits(level, signed=signed)}"

    heading = f"{subject} {agreeing(gap.y, 'differs') if step is None else 'differs'} by {by}"
    extremes = f"{measure} from {group(gap.lowest)} to {group(gap.highest)}"
    return heading, f"{extremes}. The groups differ by more than chance would explain."
