"""Whether a feed is still arriving, judged by the gaps between its own dates."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np

from reportgen.data.spans import day_date, day_number, span_days
from reportgen.results.account import Check
from reportgen.results.text import Text
from reportgen.stats.arrays import Index
from reportgen.wording.units import counted

RECENT_GAPS = 400
FALSE_ALARM = 1e-4  # A night, for a feed whose rows come at random.
LONE_DATE_PATIENCE = 7


@dataclass(frozen=True)
class Cadence:
    """In days: how old the newest row often is, and how old it can be before the feed has clearly stopped."""

    usual: int
    late: float
    stopped: float
    steady: bool = True  # Whether rows come by a schedule, and not at random.

    @classmethod
    def of(cls, days: Index) -> Self:
        """From the distinct days that have rows, in order."""
        gaps = np.sort(np.diff(days[-RECENT_GAPS:]))
        if not gaps.size:
            return cls(1, LONE_DATE_PATIENCE, LONE_DATE_PATIENCE)
        usual, long = (int(np.quantile(gaps, share, method="lower")) for share in (0.5, 0.9))
        # A period is often dated by its first day, and delivered some time after its last.
        stopped = long + 1.5 * usual + 2.5
        late: float = long + usual
        steady = bool(np.mean(np.abs(gaps - usual) <= 0.15 * usual) >= 0.75)
        # The longest gap may be an outage, which must not excuse the next one.
        if not steady and (mean := (gaps[:-1] if len(gaps) > 10 else gaps).mean()) > 1:
            stopped = max(stopped, np.log(FALSE_ALARM) / np.log1p(-1 / mean))
            late = max(late, 0.7 * stopped)
        # A gap that has happened three times is one of the feed's habits, such as school holidays.
        return cls(usual, late, max(stopped, gaps[-3] if len(gaps) > 2 else 0), steady)


def staleness(source: str, newest: int, as_of: date, max_age: str | None, cadence: Cadence) -> Iterator[str]:
    """A message if the newest row is too old."""
    age = day_number(as_of) - newest
    found = (
        f"{source}: the data is stale: its newest row is dated {day_date(newest)}, {counted(age, 'day')} before {as_of}"
    )
    if max_age is not None:
        if age > span_days(max_age, as_of):
            yield f"{found}, and 'expect.max_age' is {max_age}. Check the feed."
    elif age > cadence.stopped:
        pace = "every day" if cadence.usual == 1 else f"every {cadence.usual} days"
        yield f"{found}, though rows used to arrive about {pace}. Check the feed, or allow it with 'expect.max_age'."


def arrival_checks(
    days: Index, first: int | None, as_of: date, max_age: str | None, cadence: Cadence
) -> Iterator[Check]:
    """What the account says of a feed that is not stale. `first` is the window's first day."""
    age = day_number(as_of) - int(days[-1])
    late = max_age is None and age > cadence.late
    yield Check(Text("check.freshness", day=day_date(days[-1]), age=age, late=late), unusual=late)
    if first is None:
        return
    gaps = np.diff(days) * (days[1:] > first + cadence.late)
    for at in np.flatnonzero(gaps > cadence.late):
        if (np.diff(days) >= gaps[at]).sum() < 3:
            yield Check(Text("check.gap", first=day_date(days[at]), last=day_date(days[at + 1])), unusual=True)
    if days[0] > first + cadence.late:
        yield Check(Text("check.coverage", day=day_date(days[0])))
