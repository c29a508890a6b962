"""Findings in words. Each is worded as an association, and names a direction only when the analysis calls it clear."""

import math
from dataclasses import dataclass
from itertools import groupby

from reportgen.render.effects import Reading, difference_in, headline_reading, step_words
from reportgen.render.numbers import converted, decimals_for
from reportgen.render.words import agreeing, amount, listed, opening, value_text
from reportgen.results.estimates import Estimate, Shown, Variable
from reportgen.results.findings import Effect, Finding, GroupGap, Shape, Stretch, Typical
from reportgen.results.steps import natural_step

MOST_STRETCHES = 4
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


def _along(x: Variable) -> str:
    return "over time" if x.type == "date" else f"with {x.phrase}"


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
        heading = f"{y.phrase} {agreeing(y, 'rises' if value > 0 else 'falls')} {_along(x)}"
        if reading.unit:
            change = f"{reading.directed(value)} {_outcome(y)}"
        else:
            change = f"{'an increase' if value > 0 else 'a decrease'} of {reading.write(abs(value))} in {y.phrase}"
        average = ", on average," if effect.averaged else ""
        claim = f"each {step_words(x, effect.spread)} goes{average} with {change}{limits}"
    return _like_for_like(effect) + heading, f"{_allowing(effect)}{claim}{against}.{_raw(effect, level)}"


def _unclear(effect: Effect, reading: Reading, level: float, against: str) -> tuple[str, str]:
    y, x, low, high = effect.y.phrase, effect.x.phrase, reading.estimate.low, reading.estimate.high
    assert low is not None
    assert high is not None
    if effect.level is None:
        verdict, heading = "no clear relationship", f"no clear relationship between {y} and {x}"
        subject = f"for each {step_words(effect.x, effect.spread)}"
    else:
        subject = f"where {x} {agreeing(effect.x, 'is')} {effect.level} rather than {effect.reference}"
        verdict, heading = "no clear difference", f"no clear difference in {y} {subject}"
    if reading.excludes_zero:
        estimate = reading.value(signed=True) + reading.limits(level, signed=True)
        claim = f"the estimated difference in {y} is {estimate}, which could be chance among all the comparisons made"
    else:
        claim = f"anything from {reading.write(abs(low))} lower to {reading.write(high)} higher {y} fits the data"
    text = f"{_allowing(effect)}{verdict}: {subject}, {claim}{against}.{_raw(effect, level)}"
    return _like_for_like(effect) + heading, text


def _raw(effect: Effect, level: float) -> str:
    if effect.raw is None:
        return ""
    raw = headline_reading(effect, effect.raw)
    if raw.estimate.estimate is None:
        return ""
    if not raw.excludes_zero:
        return f" The raw comparison, with no such allowance, shows no clear difference{raw.directed_limits(level)}."
    size = raw.directed(raw.estimate.estimate) + raw.directed_limits(level)
    return f" The raw comparison, with no such allowance, gives {size}."


def _shape(shape: Shape, level: float, against: str) -> tuple[str, str]:
    effect, stretches = shape.effect, shape.stretches
    y, x = effect.y, effect.x
    clear = [stretch for stretch in stretches if stretch.direction != "unclear"]
    turns = [agreeing(y, direction) for direction, _ in groupby(stretch.direction for stretch in clear)]
    slope = effect.estimate.estimate or 0
    agrees = effect.clear and all((stretch.direction == "rises") == (slope > 0) for stretch in clear)
    if not clear or (agrees and len(stretches) == 1):
        return _effect(effect, level, against)

    if len(clear) > MOST_STRETCHES:
        course = f"{listed(list(dict.fromkeys(turns)))} {_along(x)} over several separate stretches"
    else:
        verbs = [agreeing(y, stretch.direction) for stretch in clear]
        verbs[0] += f" {_along(x)}"
        course = listed(
            [f"{verb} {_extent(stretch, stretches, x)}".strip() for verb, stretch in zip(verbs, clear, strict=True)]
        )
    gaps = [position for position, stretch in enumerate(stretches) if stretch.direction == "unclear"]
    if gaps:
        between = all(0 < position < len(stretches) - 1 for position in gaps)
        course += f"; {'in between' if between else 'elsewhere'}, the data cannot tell"
    if agrees:
        heading, text = _effect(effect, level, against)
        return heading, f"{text} {opening(y.phrase)} {course}."
    if len(turns) == 1:
        heading = f"{turns[0]} {_along(x)}" + (" over part of its range" if gaps and x.type != "date" else "")
        heading += " for part of the period" if gaps and x.type == "date" else ""
    else:
        heading = f"{', then '.join(turns)}, {_along(x)}" if len(turns) == 2 else f"{listed(turns[:2])} {_along(x)}"
    return f"{_like_for_like(effect)}{y.phrase} {heading}", f"{_allowing(effect)}{_outcome(y)} {course}."


def _extent(stretch: Stretch, stretches: tuple[Stretch, ...], x: Variable) -> str:
    """Where a stretch lies, with just enough digits to tell its ends apart."""
    first, last = stretch is stretches[0], stretch is stretches[-1]
    size = min((stretches[-1].end - stretches[0].start) / 10, stretch.end - stretch.start)

    def about(number: float, *, brief: bool = False) -> str:
        if x.type == "date":
            return value_text(number, x, 3 if size >= 1 else 6)
        decimals = decimals_for(min(size, number / 10) if x.log else size, 1)
        text = value_text(round(number, decimals), x, max(decimals + math.ceil(math.log10(abs(number) + 1)), 6))
        return amount(text, x.unit, brief=brief)

    if first:
        return "throughout" if last else f"up to about {about(stretch.end)}"
    if last:
        return f"after about {about(stretch.start)}"
    return f"from about {about(stretch.start, brief=True)} to {about(stretch.end)}"


def _typical(typical: Typical, level: float, against: str) -> tuple[str, str]:
    y = typical.y
    median, lower, upper = (
        Reading(estimate, y.unit) for estimate in (typical.median, typical.lower_quartile, typical.upper_quartile)
    )
    if typical.median.estimate is None:
        return f"no result for {y.phrase}", f"these data are not enough to describe {y.phrase}."
    heading = f"typical {y.phrase} {agreeing(y, 'is')} {median.value()}"
    middle = f"The middle half of all values lie between {lower.value()} and {upper.value()}."
    return heading, f"{heading}{median.limits(level)}{against}. {middle}"


def _gap(gap: GroupGap, level: float) -> tuple[str, str]:
    y, by = gap.y.phrase, gap.by.phrase
    subject = y if gap.x is None else f"the link between {y} and {gap.x.phrase}"
    if gap.p_value.estimate is None and not gap.clear:
        return f"no result for {subject} by {by}", f"these data are not enough to compare {subject} by {by}."
    if not gap.clear:
        reason = "the gaps between groups are no larger than chance could give, so do not rank them"
        return f"no clear difference by {by} in {subject}", f"no clear difference by {by} in {subject}: {reason}."
    step = None if gap.x is None else natural_step(gap.x, gap.spread)

    def group(estimate: Estimate) -> str:
        if step is None:
            reading = Reading(converted(Shown(estimate, "exp")) if gap.y.log else estimate, gap.y.unit)
        else:
            reading = difference_in(gap.y, estimate, step.size)
        signed = step is not None
        return f"{reading.value(signed=signed)} for {estimate.group}{reading.limits(level, signed=signed)}"

    heading = f"{subject} {agreeing(gap.y, 'differs') if step is None else 'differs'} by {by}"
    if gap.x is None:
        measure = f"{_outcome(gap.y)} {agreeing(gap.y, 'runs')}"
    else:
        measure = f"The difference in {_outcome(gap.y)} for each {step_words(gap.x, gap.spread)} runs"
    extremes = f"{opening(measure)} from {group(gap.lowest)} to {group(gap.highest)}"
    return heading, f"{heading} more than chance would explain. {extremes}."
