"""The order of a category's levels: by meaning for months, weekdays, dates and bands, and otherwise natural."""

import re
from collections.abc import Sequence

import numpy as np

from reportgen.data.arrow import from_strings
from reportgen.data.cells.dates import MONTHS, read_dates
from reportgen.data.cells.durations import UNITS
from reportgen.data.cells.labels import natural_key
from reportgen.data.keys import Spelling

Ranks = dict[str, tuple[float, ...]]

DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
WEEKDAYS = {name[:length]: at for at, name in enumerate(DAY_NAMES.split()) for length in range(2, 10)} | {"weds": 2}
BELOW = r"<|≤|\b(?:under|below|less|fewer|up to|at most|younger|lower|within)\b"
ABOVE = r">|≥|\+|\b(?:over|above|more|greater|at least|older|higher|plus|up)\b"
MONEY = "[$£€¥₹]"
MINUS = r"(?<![\w%€])(?<![\w%€] )-|(?<=to |er |ow |an )-"  # Any other dash joins the ends of a range.
AMOUNT = re.compile(rf"({MINUS})?{MONEY}?([1-9]\d{{0,2}}(?:[,. ]\d{{3}})+\b|\d+)(?:[.,](\d+))? ?([a-z]*)")
RANGE = rf"\d[a-z%€ ]*(?:[-–—]|\bto\b)[a-z< ]*-?{MONEY}?\d"
SIZES = UNITS | {"k": 1e3, "thousand": 1e3, "million": 1e6, "bn": 1e9, "billion": 1e9, "km": 1e3, "kg": 1e3, "g": 1}


def in_order(labels: Sequence[str]) -> list[str]:
    """Labels that have no place in the scheme of the others, such as `Unknown`, come last."""
    ordered = sorted(labels, key=natural_key)
    for scheme in (_months, _weekdays, _dates, _bands):
        ranks = scheme(ordered)
        if len(ranks) >= max(2, len(ordered) / 2):
            return sorted(ordered, key=lambda label: ranks.get(label, (np.inf,)))
    return ordered


def _months(labels: list[str]) -> Ranks:
    return {label: (MONTHS[word],) for label in labels if (word := label.lower().rstrip(".")) in MONTHS}


def _weekdays(labels: list[str]) -> Ranks:
    return {label: (WEEKDAYS[word],) for label in labels if (word := label.lower().rstrip(".")) in WEEKDAYS}


def _dates(labels: list[str]) -> Ranks:
    worded = [label for label in labels if re.search("[a-zA-Z/]", label) and re.search(r"\d\d", label)]
    days = read_dates(from_strings(worded), Spelling(), numbers=False).values if worded else ()
    ranks: Ranks = {label: (day,) for label, day in zip(worded, days, strict=True) if not np.isnan(day)}
    return ranks if len(ranks) == len(worded) else {}


def _bands(labels: list[str]) -> Ranks:
    """By the first amount. `Under 25` comes before `25 to 50`, and that before `Over 25`."""
    texts = {label: label.lower().replace("−", "-") for label in labels if len(label) < 80}
    ranks: Ranks = {}
    prefixes, banded = set(), False
    for label, text in texts.items():
        if not (found := list(AMOUNT.finditer(text))):
            if text in ("none", "zero"):
                ranks[label] = (0, 0)
            continue
        prefixes.add(re.sub(rf"{BELOW}|{ABOVE}|than|from|aged?|[^a-z]", "", text[: found[0].start()]))
        sizes = [_size(match[4], text) for match in found]
        amounts = list(map(_amount, found))
        # In `$25-50k` and `1-2 years` the last unit serves both ends, but not in `$500-1k`.
        size = sizes[0] or (sizes[-1] if amounts[0] <= amounts[-1] else None) or 1
        side = 0 if len(found) > 1 else -1 if re.search(BELOW, text) else 1 if re.search(ABOVE, text) else 0
        banded = banded or bool(side or re.search(RANGE, text))
        ranks[label] = (amounts[0] * size, side)
    # Labels such as `A 1-5` and `B 1-3` are names first.
    return ranks if banded and len(prefixes) == 1 else {}


def _amount(match: re.Match[str]) -> float:
    whole = re.sub(r"\D", "", match[2])
    return float(f"{match[1] or ''}{whole}.{match[3] or 0}")


def _size(word: str, text: str) -> float | None:
    if word == "m":
        return 1e6 if re.search(MONEY, text) else None
    return SIZES.get(word)
