"""Lengths of time, as a spec writes them: `90 days`, `12 weeks`, `6 months`, `1 year`."""

import calendar
import re
from datetime import date

EPOCH = date(1970, 1, 1)
SPAN = re.compile(r"(\d{1,5}) *(d|days?|w|weeks?|months?|y|years?)", re.IGNORECASE)


def checked_span(text: str) -> str:
    """The text itself, when it is a length of time."""
    if not SPAN.fullmatch(text.strip()):
        raise ValueError(f"'{text}' is not a length of time. Write a whole number of days, weeks, months or years")
    return text.strip()


def span_days(span: str, end: date) -> int:
    """How many days the span covers when it ends on `end`. Months and years follow the calendar."""
    match = SPAN.fullmatch(span)
    assert match is not None
    count, unit = int(match[1]), match[2][0].lower()
    if unit in "dw":
        return min(count * (7 if unit == "w" else 1), end.toordinal())
    year, month = divmod(end.year * 12 + end.month - 1 - count * (12 if unit == "y" else 1), 12)
    if year < 1:
        return end.toordinal()
    last = calendar.monthrange(year, month + 1)[1]
    at_month_end = end.day == calendar.monthrange(end.year, end.month)[1]
    return (end - date(year, month + 1, last if at_month_end else min(end.day, last))).days


def day_number(day: date) -> int:
    """Days since 1970."""
    return (day - EPOCH).days


def day_date(number: float) -> date:
    """The calendar day on which a number of days since 1970 falls."""
    return date.fromordinal(max(1, EPOCH.toordinal() + int(number // 1)))
