"""The one place where numbers become text."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from reportgen.results.estimates import EPOCH, Estimate, Shown

MINUS = "−"
UNDEFINED = "–"

# An error this small beside its estimate is the rounding of an exact fit, and says nothing about precision.
NEGLIGIBLE = 1e-11
MOST_DECIMALS = 7
LARGEST_PLAIN = 1e12


def decimals_for(size: float, digits: int) -> int:
    """The decimal places that show this many significant digits. Negative for tens, hundreds and so on."""
    return digits - 1 - _exponent(size, digits) if size else 0


def fixed(number: float, decimals: int, *, scale: float | None = None) -> str:
    """A number rounded to these places. Numbers with the same `scale` share their power of ten, if they need one."""
    size = abs(number if scale is None else scale)
    if size >= LARGEST_PLAIN or (decimals > MOST_DECIMALS and 0 < size < 1e-3):
        power = _exponent(size, 15)
        mantissa = f"{number / 10.0**power:z.{max(decimals + power, 0)}f}"
        return f"{mantissa}e{power}".replace("-", MINUS)
    return f"{round(number, decimals):z,.{max(decimals, 0)}f}".replace("-", MINUS)


def number_text(number: float | None, digits: int = 3, *, trim: bool = True) -> str:
    """A number with no error beside it. Its whole part is never rounded."""
    if number is None or not math.isfinite(number):
        return UNDEFINED
    decimals = decimals_for(number, digits)
    if abs(number) < LARGEST_PLAIN:
        decimals = max(decimals, 0)
    mantissa, e, power = fixed(number, decimals).partition("e")
    if trim and "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return mantissa + e + power


def p_text(p: float | None) -> str:
    """A p-value, with no more zeros than a reader can use."""
    if p is None:
        return UNDEFINED
    return "<0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def percent_text(share: float) -> str:
    return f"{share:,.0%}"


def moment(days: float) -> datetime:
    """The time, to the second, that a date column's value stands for."""
    return EPOCH + timedelta(seconds=round(days * 86400))


def converted(shown: Shown) -> Estimate:
    """The estimate as it is written: a percentage is a number of hundredths."""
    return shown.estimate.with_numbers(shown.numbers * (100 if shown.form.is_percent else 1))


def uncertainty(estimate: Estimate) -> float | None:
    """The error that sets the rounding: the se, or else a quarter of the interval. None when there is none."""
    error = estimate.se
    if not error and estimate.low is not None and estimate.high is not None:
        error = (estimate.high - estimate.low) / 4
    return error if error and error > NEGLIGIBLE * abs(estimate.estimate or 0) else None


@dataclass(frozen=True)
class Parts:
    """`mean`, `(se)` and `[low, high]`, apart so that a table can align them. A missing one is empty."""

    mean: str
    se: str = ""
    interval: str = ""

    def __str__(self) -> str:
        return " ".join(part for part in (self.mean, self.se, self.interval) if part)


def estimate_parts(shown: Estimate | Shown) -> Parts:
    """An estimate, all rounded to the second significant digit of its error."""
    shown = shown if isinstance(shown, Shown) else Shown(shown)
    estimate = converted(shown)
    value, error = estimate.estimate, uncertainty(estimate)
    if shown.form.transform == "p" or value is None:
        return Parts(p_text(value))
    sign = "%" if shown.form.is_percent else ""

    def write(number: float | None) -> str:
        if number is None:
            return UNDEFINED
        if error is None:
            exact = estimate.se is not None or estimate.low is not None
            return number_text(number, 6 if exact else 3, trim=exact or number == round(number)) + sign
        return fixed(number, decimals_for(error, 2), scale=max(abs(value), error)) + sign

    se = "" if estimate.se is None else f"({write(estimate.se if error else 0)})"
    has_limits = estimate.low is not None or estimate.high is not None
    return Parts(write(value), se, f"[{write(estimate.low)}, {write(estimate.high)}]" if has_limits else "")


def estimate_text(estimate: Estimate | Shown) -> str:
    """`mean (se) [low, high]`."""
    return str(estimate_parts(estimate))


def _exponent(size: float, digits: int) -> int:
    """The power of ten after rounding, so that 0.0996 to two digits counts as 0.10."""
    return int(f"{size:.{digits - 1}e}".partition("e")[2])
