"""Where the rows came from, and what became of them."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Check:
    """A check on the data that did not withhold the report. An `unusual` one is named on page 1."""

    text: str
    unusual: bool = False


@dataclass(frozen=True)
class Account:
    """`read` = `filtered` + `outside_window` + `other_reports` + `kept`.

    Each analysis then leaves out the kept rows that lack a value it needs, and records its own `rows`.
    """

    source: str  # A name fit to print: no folder of the machine, no credentials.
    digest: str  # Of the kept rows, as typed.
    read: int
    kept: int
    filtered: int = 0
    outside_window: int = 0
    other_reports: int = 0  # Rows with another value of `for_each`.
    missing: tuple[tuple[str, int], ...] = ()  # Column label and count, among the kept rows.
    dates: tuple[date, date] | None = None  # The first and last date kept.
    window: tuple[date, date] | None = None
    checks: tuple[Check, ...] = ()
