"""Estimates with no more digits than a sentence needs."""

import math
from dataclasses import dataclass, replace
from typing import Self

from reportgen.results.estimates import Estimate, Shown
from reportgen.wording.numbers import UNDEFINED, converted, decimals_for, fixed, number_text, uncertainty
from reportgen.wording.units import amount, is_currency


@dataclass(frozen=True)
class Reading:
    """An estimate as a sentence gives it. `unit` is `%` and `difference` is false for a relative difference."""

    estimate: Estimate
    unit: str | None
    difference: bool = False
    is_year: bool = False
    is_whole: bool = False

    @classmethod
    def of(cls, shown: Shown, like: Shown | None = None, beside: Shown | None = None) -> Self:
        """With `like`, it is rounded no finer than that one, as a tied value has an error of next to nothing.

        With `beside`, it is rounded finely enough to be told from that one.
        """
        estimate, form = converted(shown), shown.form
        if like is not None:
            estimate = replace(estimate, se=max(estimate.se or 0, converted(like).se or 0))
        if beside is not None and (gap := abs((converted(beside).estimate or 0) - (estimate.estimate or 0))):
            estimate = replace(estimate, se=min(estimate.se or gap, gap / 4))
        return (
            cls(estimate, "%", form.is_difference and form.transform == "share")
            if form.is_percent
            else cls(estimate, form.unit, form.is_difference, form.is_year, form.is_whole)
        )

    @property
    def number(self) -> float | None:
        return self.estimate.estimate

    @property
    def limits(self) -> tuple[float, float] | None:
        low, high = self.estimate.low, self.estimate.high
        if low is None or high is None:
            return None
        # The whole numbers inside a range, so that no count outside it is written as one of its ends.
        if self.is_whole and not self.difference and math.ceil(low) <= math.floor(high):
            return math.ceil(low), math.floor(high)
        return low, high

    @property
    def excludes_zero(self) -> bool:
        """Whether the whole interval lies on one side of zero."""
        return self.limits is not None and (self.limits[0] > 0 or self.limits[1] < 0)

    def write(self, number: float | None, *, signed: bool = False, brief: bool = False) -> str:
        """One of the estimate's numbers, with its unit."""
        if number is None:
            return UNDEFINED
        if self.is_year:
            return str(round(number))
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

    @property
    def rough(self) -> "Reading":
        """To two digits, for a plain figure that has no error to be rounded by."""
        return replace(self, estimate=replace(self.estimate, se=abs(self.number or 0) / 2))

    @property
    def is_visible(self) -> bool:
        """Whether it is written as anything but zero."""
        error = uncertainty(self.estimate)
        return bool(self.number and (error is None or round(self.number, self._decimals(self.number, error))))

    def value_beside(self, other: "Reading | None") -> str:
        """With more digits if it would be written as one of the other's limits, which it lies beyond."""
        low, high = (other and other.limits) or (-math.inf, math.inf)
        if other and not low <= (self.number or 0) <= high and self.value() in (other.write(low), other.write(high)):
            return replace(self, estimate=replace(self.estimate, se=None)).value()
        return self.value()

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
        if all(n == round(n) for n in ((number,) if self.is_whole else (value, low, high, number))):
            decimals = min(decimals, 0)
        if decimals == 1 and is_currency(self.unit):
            decimals = 2
        # A limit close to zero must not be written as zero, which would hide the side that it lies on.
        return decimals_for(number, 1) if number and not round(number, decimals) and self.excludes_zero else decimals
