"""What the command line and `reportgen.run` both take."""

import os
from collections.abc import Iterable

from reportgen.errors import SpecError

FORMATS = ("pdf", "html", "json")
# Imports and page layout make many objects and little garbage, so processes of our own look for it seldom.
GARBAGE_THRESHOLD = 100_000


def parse_formats(formats: str | Iterable[str]) -> frozenset[str]:
    """From `pdf,html` or a list. JSON is always written."""
    words = {word.strip().lower() for word in (formats.split(",") if isinstance(formats, str) else formats)}
    if unknown := sorted(words.difference(FORMATS)):
        raise SpecError(f"'{unknown[0]}' is not a format. Choose from {', '.join(FORMATS)}, with commas between.")
    return frozenset({"json", *words})


def cores() -> int:
    """Those that this process may use, which a cluster's scheduler or `taskset` can make fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
