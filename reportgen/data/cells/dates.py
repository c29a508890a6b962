"""Dates and times as people write them, as days since 1970. Nothing depends on the machine's locale or time zone."""

import math
import re
from contextlib import suppress
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import encode, to_mask, to_vector
from reportgen.data.cells.parsed import Parsed, without_missing
from reportgen.data.keys import Spelling
from reportgen.data.spans import day_number
from reportgen.stats.arrays import Vector

MICROSECONDS_A_DAY = 86_400e6
EXCEL_1970 = 25_569  # The serial number that spreadsheets give to 1970-01-01.
EXCEL_2100 = 73_051
MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:length]: number for number, name in enumerate(MONTH_NAMES.split(), 1) for length in (3, 4, len(name))}
DOUBLE_MEANING = (
    "can be day-first or month-first, and no other date settles it",
    "Set 'data.date_order' to one of those",
)

ISO_HOUR = r"^\d{4}-\d\d-\d\d[T ]\d\d$"
DAY_AND_CLOCK = r"(?s)^(?P<day>.*?)(?:(?:T|,? +(?:at +)?|:)(?P<clock>\d\d?:\d\d.*))?$"
CLOCK = re.compile(
    r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? *(?:([ap])\.?m\.?)? *(z|utc|gmt)? *(?:([+-])(\d\d):?(\d\d)?)?",
    re.IGNORECASE,
)
WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
EITHER_ORDER = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
ONE_ORDER = tuple(
    re.compile(form)
    for form in (
        r"(?P<year>\d{4})[-/. ](?P<month>\d\d?|[a-z]+)[-/. ](?P<day>\d\d?)",
        r"(?P<year>(?:1[6-9]|2[01])\d\d)(?:[-/](?P<month>\d\d|[a-z]+)|[- ]?q(?P<quarter>[1-4]))",
        r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?P<month>[a-z]+)[.,]?[-/ ]?(?P<year>\d{4}|\d\d)",
        r"(?P<month>[a-z]+)\.?[-/ ](?P<day>\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(?P<year>\d{4}|\d\d)",
        r"(?:(?P<month>[a-z]+|\d\d(?=/))\.?|q(?P<quarter>[1-4]))[-/ ](?P<year>\d{4})",
    )
)
COMPACT = re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)")


def read_dates(cells: pa.Array, spelling: Spelling, *, numbers: bool) -> Parsed:
    """With `numbers`, a column of years, `20240131` and a spreadsheet's serial numbers are dates too."""
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return _within_calendar(_plain_days(cells) if pa.types.is_date32(cells.type) else _days(cells))
    cells = cells.cast(pa.string())
    if not spelling.missing:
        for read_iso in (_plain_days, _days, _utc_days):
            with suppress(pa.ArrowInvalid):
                return _within_calendar(read_iso(cells))
    distinct, rows = encode(cells)
    texts = without_missing(distinct, spelling.missing)
    pieces = pc.extract_regex(pc.replace_substring_regex(texts, ISO_HOUR, r"\0:00"), DAY_AND_CLOCK)
    day_texts, day_of = encode(pc.struct_field(pieces, "day").fill_null(""))
    clock_texts, clock_of = encode(pc.struct_field(pieces, "clock").fill_null(""))
    day_first, month_first = _calendar_days(day_texts.to_pylist(), numbers)
    order = spelling.date_order or _proven(day_first, month_first)
    days = month_first if order == "month-first" else day_first
    values = _with_clock(days[day_of], clock_of, clock_texts.to_pylist())
    unread = to_mask(texts.is_valid()) & np.isnan(values)
    doubtful = (np.abs(day_first - month_first) > 0)[day_of] & (order is None)
    values[doubtful] = np.nan
    return Parsed(values, unread, doubtful, DOUBLE_MEANING).take(rows)


def _within_calendar(days: Vector) -> Parsed:
    first, last = day_number(date.min), day_number(date.max) + 1
    return Parsed(days, unread=(days < first) | (days > last))


def _days(moments: pa.Array) -> Vector:
    """From Arrow's own dates and times, or from ISO text. Other text raises ArrowInvalid."""
    if getattr(moments.type, "tz", None):
        moments = pc.local_timestamp(moments)
    return to_vector(moments.cast(pa.timestamp("us"), safe=False).cast(pa.int64())) / MICROSECONDS_A_DAY


def _plain_days(days: pa.Array) -> Vector:
    return to_vector(days.cast(pa.date32()).cast(pa.int32()))


def _utc_days(texts: pa.Array) -> Vector:
    return _days(pc.replace_substring_regex(texts, r"(?:Z|\+00(?::?00)?)$", ""))


def _proven(day_first: Vector, month_first: Vector) -> str | None:
    if (np.isnan(day_first) == np.isnan(month_first)).all():
        return None
    return "day-first" if np.isnan(day_first).sum() <= np.isnan(month_first).sum() else "month-first"


def _calendar_days(texts: list[str], numbers: bool) -> tuple[Vector, Vector]:
    """Each text read day-first, and read month-first. Most spellings give the same day both ways."""
    years = numbers and sum(bool(re.fullmatch(r"[12]\d{3}", text)) for text in texts) > sum(map(bool, texts)) / 2
    pairs = []
    for text in texts:
        text = WEEKDAY.sub("", text.lower()) if len(text) < 40 else ""
        if match := EITHER_ORDER.fullmatch(text):
            first, _, second, year = match.groups()
            pairs.append((_day(year, second, first), _day(year, first, second)))
        else:
            day = _day(text) if years and re.fullmatch(r"\d{4}", text) else _only_reading(text, numbers)
            pairs.append((day, day))
    both = np.array(pairs, np.float64).reshape(-1, 2)
    return both[:, 0], both[:, 1]


def _only_reading(text: str, numbers: bool) -> float:
    if numbers and re.fullmatch(r"\d{5}(\.\d+)?", text) and EXCEL_1970 <= float(text) < EXCEL_2100:
        return float(text) - EXCEL_1970
    for form in (*ONE_ORDER, COMPACT) if numbers else ONE_ORDER:
        if match := form.fullmatch(text):
            return _day(**{part: found for part, found in match.groupdict().items() if found})
    return math.nan


def _day(year: str, month: str = "1", day: str = "1", quarter: str | None = None) -> float:
    # Two-digit years turn at 1969, as in POSIX.
    full_year = int(year) if len(year) == 4 else 1969 + (int(year) - 69) % 100
    try:
        return day_number(
            date(full_year, 3 * int(quarter) - 2 if quarter else MONTHS.get(month) or int(month), int(day))
        )
    except ValueError:
        return math.nan


def _with_clock(days: Vector, clock_of: np.ndarray, clocks: list[str]) -> Vector:
    """Times from one place keep their own clock, so that a row stays on its day. Those from several become UTC."""
    seconds, offsets = np.array([_clock(text) for text in clocks], np.float64).reshape(-1, 2).T
    known = offsets[~np.isnan(offsets)]
    if known.size and np.ptp(known) > 3600:
        seconds = seconds - np.nan_to_num(offsets)
    moments: Vector = np.round(days * MICROSECONDS_A_DAY + seconds[clock_of] * 1e6) / MICROSECONDS_A_DAY
    return moments


def _clock(text: str) -> tuple[float, float]:
    """Seconds since midnight, and seconds ahead of UTC."""
    match = CLOCK.fullmatch(text)
    if match is None or int(match[1]) > (12 if match[4] else 23):
        return math.nan if text else 0, math.nan
    hours, minutes, seconds, half, utc, sign, zone_hours, zone_minutes = match.groups()
    hour = int(hours) % 12 + 12 * (half.lower() == "p") if half else int(hours)
    offset = 0 if utc else math.nan
    if sign:
        offset = int(f"{sign}1") * (int(zone_hours) * 3600 + int(zone_minutes or 0) * 60)
    return hour * 3600 + int(minutes) * 60 + float((seconds or "0").replace(",", ".")), offset
