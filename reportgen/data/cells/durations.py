"""Lengths of time, from Arrow's durations or from text such as `1:05:30`, `1h 5m` and `PT65M`."""

import math
import re

import numpy as np
import pyarrow as pa

from reportgen.data.arrow import encode, matches, sampled, to_mask, to_vector
from reportgen.data.cells.parsed import SAMPLE_ROWS, Parsed, without_missing
from reportgen.stats.arrays import Vector

SECONDS = {
    word: seconds
    for words, seconds in (
        ("ms millisecond milliseconds", 0.001),
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", 60),
        ("h hr hrs hour hours", 3600),
        ("d day days", 86_400),
        ("w wk wks week weeks", 604_800),
    )
    for word in words.split()
}
# A month has no fixed length, so it can be a column's unit but not a part of a cell.
UNITS = SECONDS | dict.fromkeys(("month", "months"), 2_629_800) | dict.fromkeys(("yr", "year", "years"), 31_557_600)
TICKS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
AMOUNT = r"\d+(?:\.\d+)?"
PART = rf"({AMOUNT}) ?({'|'.join(sorted(SECONDS, key=len, reverse=True))}),? ?"
CLOCK = r"(?:(-?\d+) days?,? )?([+-]?)(\d+):(\d+):([0-5]\d(?:[.,]\d+)?)"
SHORT_CLOCK = r"(\d+):([0-5]\d(\.\d+)?)"
ISO = rf"p(?:{AMOUNT}[wd])*(?:t(?:{AMOUNT}[hms])+)?"
FORMS = rf"^(?:{CLOCK}|{SHORT_CLOCK}|-?(?:{PART})+|{ISO})$"
ONE_LETTER = rf"^-?{AMOUNT} ?[a-z]$|^p$"  # As likely to be metres, millions or the 1990s.
DOUBLE_MEANING = (
    "can be hours and minutes, or minutes and seconds",
    "Write it as h:mm:ss, or complete it in 'data.derive': NAME || ':00' for hours, '0:' || NAME for minutes",
)
MOST_CHOICES = 48  # A form offers a few lengths or times of day, which are categories.


def are_durations(cells: pa.Array, missing: tuple[str, ...]) -> bool:
    """Whether the column holds lengths of time rather than plain numbers."""
    if not pa.types.is_string(cells.type):
        return bool(pa.types.is_duration(cells.type))
    sample = sampled(cells, SAMPLE_ROWS)
    texts = without_missing(sample, missing)
    if texts.null_count == len(texts):
        texts = without_missing(sampled(cells.unique(), SAMPLE_ROWS), missing)
    fits = matches(texts, FORMS)
    return bool((fits & ~matches(texts, ONE_LETTER)).any() and fits.sum() > matches(texts, "[1-9]").sum() / 2)


def are_measured(texts: pa.Array) -> bool:
    """Whether such text is surely a measurement, and not times of day or a few choices."""
    if matches(texts, r":\d\d:([1-5]\d|0[1-9])").any():
        return True
    return len(texts.unique()) > MOST_CHOICES and not matches(texts, r"^\s*\d\d?:\d\d(:00)?\s*$").any()


def read_durations(cells: pa.Array, missing: tuple[str, ...], unit: str | None) -> Parsed:
    """In seconds, unless `unit` names another length of time."""
    size = UNITS.get(re.split(r"[ /.]", (unit or "").lower())[0], 1)
    if pa.types.is_duration(cells.type):
        return Parsed(seconds_of(cells) / size)
    distinct, rows = encode(cells)
    texts = without_missing(distinct, missing)
    seconds = np.array([_seconds((text or "").lower()) for text in texts.to_pylist()], np.float64)
    short, full = matches(texts, f"^{SHORT_CLOCK}$"), matches(texts, f"^{CLOCK}$")
    # Race times drop the hour when it is 0, and only seconds have fractions.
    hourless = full.any() and (seconds[full] >= 3600).all() and (seconds[short] < 3600).all()
    doubtful = short & (not hourless and not (short & matches(texts, r"\.")).any())
    unread = to_mask(texts.is_valid()) & np.isnan(seconds)
    return Parsed(np.where(doubtful, np.nan, seconds / size), unread, doubtful, DOUBLE_MEANING).take(rows)


def seconds_of(durations: pa.Array) -> Vector:
    """Arrow's durations in seconds."""
    seconds: Vector = to_vector(durations.cast(pa.int64())) / TICKS[durations.type.unit]
    return seconds


def as_clock(seconds: float) -> str:
    """`1:05:30`, which reads back as the same length."""
    minutes, rest = divmod(round(abs(seconds), 6), 60)
    text = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:09.6f}".rstrip("0").rstrip(".")
    return f"-{text}" if seconds < 0 else text


def _seconds(text: str) -> float:
    if len(text) > 80:
        return math.nan
    if match := re.fullmatch(CLOCK, text):
        days, sign, hours, minutes, seconds = match.groups()
        clock = int(hours) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))
        return int(days or 0) * 86_400 + (-clock if sign == "-" else clock)
    if match := re.fullmatch(SHORT_CLOCK, text):
        return int(match[1]) * 60 + float(match[2])
    if re.fullmatch(rf"-?(?:{PART})+|(?=..){ISO}", text):
        total = sum(float(amount) * SECONDS[word] for amount, word in re.findall(PART, text))
        return -total if text.startswith("-") else total
    return 0 if text == "0" else math.nan
