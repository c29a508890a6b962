"""Dates and times as people write them, as days since 1970. Nothing depends on the machine's locale or time zone."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import encode, matches, to_mask, to_vector
from reportgen.data.cells.parsed import Parsed, without_missing
from reportgen.data.keys import Spelling
from reportgen.data.spans import day_number
from reportgen.stats.arrays import Mask, Vector

MICROSECONDS_A_DAY = 86_400e6
EXCEL_1970 = 25_569  # The serial number that spreadsheets give to 1970-01-01.
EXCEL_2100 = 73_051
MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:length]: number for number, name in enumerate(MONTH_NAMES.split(), 1) for length in (3, 4, len(name))}
DOUBLE_MEANING = (
    "can be day-first or month-first, and no other date settles it",
    "Set 'data.date_order' to one of those",
)
FILES_DIFFER = (
    "can be day-first or month-first, and the files do not agree",
    "Write this file's dates like 2024-01-31",
)
NO_ZONE = (
    "has no time zone, though other files give theirs",
    "Write this file's times with their offset, as in +01:00",
)
MONTH_DAYS = 28

ISO_HOUR = r"^\d{4}-\d\d-\d\d[T ]\d\d$"
UTC = r"(?:Z|\+00(?::?00)?)"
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
ISO_WEEK = re.compile(r"(\d{4})[- ]?w(\d\d?)(?:-?([1-7]))?")
MONTH_AND_TWO_DIGITS = re.compile(r"([a-z]+)\.?(?:[-/]| ?'| )(\d\d)")
COMPACT = re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)")


def read_dates(cells: pa.Array, spelling: Spelling, *, numbers: bool, starts: Sequence[int] = (0,)) -> Parsed:
    """With `numbers`, years, `20240131` and a spreadsheet's serial numbers are dates too. Files begin at `starts`."""
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        parsed = _within_calendar(_plain_days(cells) if pa.types.is_date32(cells.type) else _days(cells))
        if getattr(cells.type, "tz", None):
            utc = _days(cells.cast(pa.timestamp(cells.type.unit)))
            return replace(parsed, offsets=np.round((parsed.values - utc) * 86_400))
        return parsed
    cells = cells.cast(pa.string())
    if not spelling.missing:
        for read_iso in (_plain_days, _days):
            with suppress(pa.ArrowInvalid):
                return _within_calendar(read_iso(cells))
        if matches(cells, f"{UTC}$").sum() == len(cells) - cells.null_count:
            with suppress(pa.ArrowInvalid):
                days = _days(pc.replace_substring_regex(cells, f"{UTC}$", ""))
                return replace(_within_calendar(days), offsets=np.zeros(len(days)))
    distinct, rows = encode(cells)
    texts = without_missing(distinct, spelling.missing)
    pieces = pc.extract_regex(pc.replace_substring_regex(texts, ISO_HOUR, r"\0:00"), DAY_AND_CLOCK)
    day_texts, day_of = encode(pc.struct_field(pieces, "day").fill_null(""))
    clock_texts, clock_of = encode(pc.struct_field(pieces, "clock").fill_null(""))
    day_of, clock_of = day_of[rows], clock_of[rows]
    day_first, month_first = (days[day_of] for days in _calendar_days(day_texts.to_pylist(), numbers))
    if spelling.date_order:
        days = month_first if spelling.date_order == "month-first" else day_first
        doubtful, doubt = np.zeros(len(days), np.bool_), DOUBLE_MEANING
    else:
        days, doubtful, doubt = _in_own_order(day_first, month_first, starts)
    clocks = np.array([_clock(text) for text in clock_texts.to_pylist()], np.float64).reshape(-1, 2)
    seconds, offsets = clocks[clock_of].T
    zoned = ~np.isnan(offsets)
    if zoned.any() and _several_zones(days + seconds / 86_400, offsets, len(starts) > 1):
        seconds, offsets = seconds - np.nan_to_num(offsets), offsets * 0
    values = np.round(days * MICROSECONDS_A_DAY + seconds * 1e6) / MICROSECONDS_A_DAY
    unread = to_mask(texts.is_valid())[rows] & np.isnan(values)
    if zoned.any() and not doubtful.any():
        files = np.searchsorted(starts, np.arange(len(days)), "right")
        doubtful, doubt = (seconds > 0) & ~np.isin(files, files[zoned]), NO_ZONE
    values[doubtful] = np.nan
    return Parsed(values, unread, doubtful, doubt, offsets if zoned.any() else None)


def _in_own_order(
    day_first: Vector, month_first: Vector, starts: Sequence[int]
) -> tuple[Vector, Mask, tuple[str, str]]:
    """Each file in the order that its own dates prove. One that proves none follows the others, if they agree."""
    files = list(zip(np.split(day_first, starts[1:]), np.split(month_first, starts[1:]), strict=True))
    orders = [_proven(*file) for file in files]
    proven = set(orders) - {None}
    shared = next(iter(proven)) if len(proven) == 1 else None
    gaps = [_gap(file[order == "month-first"]) for file, order in zip(files, orders, strict=True) if order]
    days, doubtful = [], []
    for file, own in zip(files, orders, strict=True):
        read, other = file[::-1] if (own or shared) == "month-first" else file
        # Among daily files, one whose days would each fall in another month was written the other way round.
        strays = any(gap < MONTH_DAYS for gap in gaps) and _gap(other) < MONTH_DAYS <= _gap(read)
        days.append(read)
        doubtful.append((np.abs(read - other) > 0) & (own is None and (shared is None or strays)))
    return np.concatenate(days), np.concatenate(doubtful), FILES_DIFFER if proven else DOUBLE_MEANING


def _gap(days: Vector) -> float:
    distinct = np.unique(days[~np.isnan(days)])
    return float(np.median(np.diff(distinct))) if len(distinct) > 2 else math.nan


def _several_zones(clocks: Vector, offsets: Vector, several_files: bool) -> bool:
    """Times from one place keep their own clock, so that a row stays on its day. Those from several become UTC."""
    known = ~np.isnan(offsets)
    if np.ptp(offsets[known]) > 3600:
        return True
    # One place changes its clocks by an hour, and months apart.
    instants = (clocks - offsets / 86_400)[known]
    order = np.argsort(instants, kind="stable")
    changes = instants[order][1:][np.diff(offsets[known][order]) != 0]
    return several_files and bool((np.diff(changes) < MONTH_DAYS).any())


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


def _proven(day_first: Vector, month_first: Vector) -> str | None:
    if (np.isnan(day_first) == np.isnan(month_first)).all():
        return None
    return "day-first" if np.isnan(day_first).sum() <= np.isnan(month_first).sum() else "month-first"


def _calendar_days(texts: list[str], numbers: bool) -> tuple[Vector, Vector]:
    """Each text read day-first, and read month-first. Most spellings give the same day both ways."""
    years = numbers and sum(bool(re.fullmatch(r"[12]\d{3}", text)) for text in texts) > sum(map(bool, texts)) / 2
    months = _are_months(texts)
    pairs: list[tuple[float, ...]] = []
    for text in texts:
        text = WEEKDAY.sub("", text.lower()) if len(text) < 40 else ""
        if match := EITHER_ORDER.fullmatch(text):
            first, _, second, year = match.groups()
            pairs.append((_day(year, second, first), _day(year, first, second)))
        elif months and (match := MONTH_AND_TWO_DIGITS.fullmatch(text)):
            pairs.append((_day(match[2], match[1]),) * 2)
        else:
            day = _day(text) if years and re.fullmatch(r"\d{4}", text) else _only_reading(text, numbers)
            pairs.append((day, day))
    both = np.array(pairs, np.float64).reshape(-1, 2)
    return both[:, 0], both[:, 1]


def _are_months(texts: list[str]) -> bool:
    """Whether `Jan-23` is January 2023, and not the 23rd. Among months it is the name that varies most."""
    found = [match.groups() for text in texts if (match := MONTH_AND_TWO_DIGITS.fullmatch(text.lower()))]
    if not found:
        return False
    names, digits = np.array(found).T
    if any(not 1 <= int(number) <= 31 for number in digits) or len(set(names)) >= len(set(digits)):
        return True
    return bool((names[1:] != names[:-1]).sum() > 2 * (digits[1:] != digits[:-1]).sum())


def _only_reading(text: str, numbers: bool) -> float:
    if match := ISO_WEEK.fullmatch(text):
        with suppress(ValueError):
            return day_number(date.fromisocalendar(int(match[1]), int(match[2]), int(match[3] or 1)))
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
