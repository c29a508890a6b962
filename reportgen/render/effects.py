"""Estimates in the reader's terms: a natural step of x, exact percentages, and no more digits than a sentence needs."""

import re
from dataclasses import dataclass

from reportgen.render.numbers import UNDEFINED, converted, decimals_for, fixed, number_text, scaled, uncertainty
from reportgen.results.estimates import Estimate, Shown, Variable
from reportgen.results.findings import Effect, Typical
from reportgen.results.steps import natural_step
from reportgen.results.units import amount, is_counted, is_currency, level_text


def step_words(x: Variable, spread: float | None) -> str:
    """The natural step of x, to follow `each`: `extra year of education`, `10% increase in weight`."""
    step = natural_step(x, spread)
    if x.log:
        return f"{step.count:g}% increase in {x.phrase}"
    if x.type == "date":
        return f"passing {step.unit}"
    text = amount(number_text(step.count), x.unit, difference=True)
    if not is_counted(x.unit):
        return f"increase of {text} in {x.phrase}"
    noun = amount("1", x.unit).removeprefix("1 ")
    subject = re.sub(rf"(?i)^{noun}s?( of |$)", "", x.phrase)
    if re.search(rf"(?i)\b{noun}s?\b", subject):  # Not `extra case of open cases`.
        return f"increase of {number_text(step.count)} in {x.phrase}"
    return f"extra {text.removeprefix('1 ')}" + (f" of {subject}" if subject else "")


@dataclass(frozen=True)
class Reading:
    """An estimate as a sentence gives it. `unit` is `%` and `difference` is false for a relative difference."""

    estimate: Estimate
    unit: str | None
    difference: bool = False

    @property
    def has_range(self) -> bool:
        """Whether both limits are known."""
        return self.estimate.low is not None and self.estimate.high is not None

    @property
    def excludes_zero(self) -> bool:
        """Whether the whole interval lies on one side of zero."""
        return excludes_zero(self.estimate)

    def write(self, number: float | None, *, signed: bool = False, brief: bool = False) -> str:
        """One of the estimate's numbers, with its unit."""
        if number is None:
            return UNDEFINED
        error = uncertainty(self.estimate)
        if error is None:
            text = number_text(number, 4)
        else:
            text = fixed(number, self._decimals(number, error), scale=max(abs(self.estimate.estimate or 0), error))
        sign = "+" if signed and number > 0 else ""
        return amount(sign + text, self.unit, difference=self.difference, brief=brief)

    def value(self, *, signed: bool = False) -> str:
        """`2.9 min`."""
        return self.write(self.estimate.estimate, signed=signed)

    def limits(self, level: float, *, signed: bool = False) -> str:
        """` (95% range 2.4 to 3.4)`, or nothing when there is no interval."""
        return self._range(level, self.estimate.low, self.estimate.high, signed=signed)

    def directed(self, number: float, *, brief: bool = False) -> str:
        """`2.9 min higher`."""
        return f"{self.write(abs(number), brief=brief)} {'lower' if number < 0 else 'higher'}"

    def directed_limits(self, level: float) -> str:
        """The range that follows `directed`, in which the words have already given the sign."""
        low, high = self.estimate.low, self.estimate.high
        if low is None or high is None:
            return ""
        if not self.excludes_zero:
            return f" ({level_text(level)} range {self.directed(low, brief=True)} to {self.directed(high, brief=True)})"
        return self._range(level, *sorted((abs(low), abs(high))))

    def _decimals(self, number: float, error: float) -> int:
        value, low, high = (n or 0 for n in (self.estimate.estimate, self.estimate.low, self.estimate.high))
        # One digit of the error, but two of an estimate that is larger than its error.
        decimals = decimals_for(error, 1)
        if abs(value) > error:
            decimals = max(decimals, decimals_for(value, 2))
        # A fourth digit is spared when the limits differ without it.
        if decimals > max(decimals_for(value, 3), 1) and round(low, decimals - 1) != round(high, decimals - 1):
            decimals -= 1
        # Whole numbers, as quantiles often are, need no ".0", and money has two decimals or none.
        if all(n == round(n) for n in (value, low, high, number)):
            decimals = min(decimals, 0)
        if decimals == 1 and is_currency(self.unit):
            decimals = 2
        # A limit close to zero must not be written as zero, which would hide the side that it lies on.
        return decimals_for(number, 1) if number and not round(number, decimals) and self.excludes_zero else decimals

    def _range(self, level: float, low: float | None, high: float | None, *, signed: bool = False) -> str:
        if low is None or high is None:
            return ""
        first, last = (self.write(limit, signed=signed, brief=True) for limit in (low, high))
        return f" ({level_text(level)} range {first} to {last})"


def excludes_zero(estimate: Estimate) -> bool:
    """Whether the whole interval lies on one side of zero."""
    return estimate.low is not None and estimate.high is not None and (estimate.low > 0 or estimate.high < 0)


def difference_in(y: Variable, estimate: Estimate, step: float = 1) -> Reading:
    """A slope or a contrast as the difference in y over a step: an exact percentage when y is on a log scale."""
    estimate = scaled(estimate, step)
    return Reading(converted(Shown(estimate, "percent")), "%") if y.log else Reading(estimate, y.unit, difference=True)


def headline_reading(headline: Effect | Typical, estimate: Estimate) -> Reading:
    """An estimate of this headline, from this run or another."""
    if isinstance(headline, Typical):
        return Reading(estimate, headline.y.unit)
    step = 1 if headline.level is not None else natural_step(headline.x, headline.spread).size
    return difference_in(headline.y, estimate, step)
