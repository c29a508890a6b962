"""The runs before a date. Each run carries the headlines of those before it, so few files are read."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from reportgen.archive.folders import standing_runs
from reportgen.archive.record import PastRun, Period, Profile, Results, read_results
from reportgen.errors import OutputError

REMEMBERED = 120  # Dates.


@dataclass(frozen=True)
class History:
    """What a report knows of its past. Runs of its own date, and later ones, are no part of it."""

    previous: Results | None = None
    past: tuple[PastRun, ...] = ()  # Oldest first.
    apart: PastRun | None = None  # The latest run whose window ends before this one's starts.
    damaged: tuple[date, ...] = ()
    profile: Profile | None = None  # What this run hands on to the next.


def read_history(folder: Path, as_of: date, window: Period | None) -> History:
    """A damaged file is passed over, and named."""
    last_of = {run.as_of: run for run in standing_runs(folder) if run.as_of < as_of}
    damaged: set[date] = set()

    def read(day: date) -> Results | None:
        with suppress(OutputError):
            return read_results(folder / last_of[day].name)
        damaged.add(day)
        return None

    previous = next(filter(None, map(read, reversed(last_of))), None)
    if previous is None:
        return History(damaged=tuple(sorted(damaged)))
    # What `keep` deleted is remembered. A run taken from among the others was withdrawn, and is forgotten.
    known = {run.as_of: run for run in previous.history if run.as_of in last_of or run.as_of < next(iter(last_of))}
    known[previous.as_of] = previous.past_run()

    def recall(day: date) -> None:
        # A backfill may have added or revised a date since the previous run was made.
        if (day not in known or (last_of[day].serial > 1 and day != previous.as_of)) and (results := read(day)):
            known[day] = results.past_run()

    for day in list(last_of)[-REMEMBERED:]:
        recall(day)
    past = tuple(known[day] for day in sorted(known)[-REMEMBERED:])
    apart = None
    if window is not None:
        for day in [day for day in last_of if day < window[0]][-1:]:
            recall(day)
        before = (known[day] for day in sorted(known, reverse=True) if day < window[0])
        apart = next((run for run in before if run.window), None)
    return History(previous, past, apart, tuple(sorted(damaged)))
