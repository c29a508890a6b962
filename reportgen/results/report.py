"""A whole report, ready to render."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from reportgen.results.account import Account
from reportgen.results.blocks import Section
from reportgen.results.estimates import Estimate
from reportgen.results.findings import Followed

ChangeVerdict = Literal["untested", "same", "higher", "lower"]


@dataclass(frozen=True)
class Alert:
    """An alert from the spec, and whether it fired. `unusual` has no threshold, and holds the latest value."""

    estimate: Estimate
    above: float | None
    below: float | None
    fired: bool
    text: str | None = None
    unusual: bool = False  # The period is exceptional, whether or not this is the first run to say so.

    @property
    def needs_attention(self) -> bool:
        return self.fired or self.estimate.estimate is None


@dataclass(frozen=True)
class Trend:
    """One headline over the runs. `past` ends with this run."""

    headline: Followed
    now: Estimate
    before: Estimate | None  # In the previous run.
    past: tuple[tuple[date, Estimate], ...]
    earlier: Estimate | None = None  # In the latest window that shares no rows with this one.
    difference: Estimate | None = None  # `now` less `earlier`, with its interval.
    widening: float = 1  # Of that interval's arms, to allow for a test of every headline on every night.

    @property
    def verdict(self) -> ChangeVerdict:
        gap = self.difference
        if gap is None or gap.estimate is None or gap.low is None or gap.high is None:
            return "untested"
        low, high = (gap.estimate + self.widening * (limit - gap.estimate) for limit in (gap.low, gap.high))
        return "higher" if low > 0 else "lower" if high < 0 else "same"


@dataclass(frozen=True)
class Changes:
    """What changed since the previous run."""

    previous: date | None  # None on a first run.
    trends: tuple[Trend, ...] = ()
    rows_added: int | None = None
    rows_expired: int | None = None
    rows_revised: int | None = None
    data_changed: bool = False
    spec_changed: bool = False
    software_changed: bool = False
    earlier_window: tuple[date, date] | None = None
    notes: tuple[str, ...] = ()  # Missed nights, renamed analyses, damaged old files.


@dataclass(frozen=True)
class Provenance:
    """What is needed to make the same report again."""

    spec: str  # The file's name.
    spec_hash: str
    git_commit: str | None
    git_dirty: bool | None
    data_hash: str | None
    seed: int
    versions: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Report:
    """Everything that the pages and `results.json` are made from."""

    title: str
    as_of: date
    level: float
    sections: tuple[Section, ...]
    account: Account | None  # None when no analysis needs data.
    changes: Changes
    provenance: Provenance
    alerts: tuple[Alert, ...] = ()
    text: str | None = None  # The author's own Markdown, for page 1.
    min_group: int | None = None
    is_overview: bool = False  # Then page 1 has its first table.
