"""`status.json` and `index.html`: every report in the output folder, with its headline, figures, date and state."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from importlib import resources
from pathlib import Path
from typing import Literal

import jinja2
from pydantic import TypeAdapter, ValidationError

from reportgen.archive import writing
from reportgen.archive.alerts import alert_texts
from reportgen.archive.attention import attention
from reportgen.archive.folders import LATEST, OVERVIEW, Run, latest_run, precedence
from reportgen.archive.front import Front
from reportgen.archive.navigation import PAGE, anchor, nights_before
from reportgen.archive.record import read_results
from reportgen.errors import OutputError
from reportgen.wording.catalog import say
from reportgen.wording.controls import without_controls

STATUS = "status.json"
FORGOTTEN_AFTER = 35  # Days, for a spec that never published and is no longer run. It outlasts a monthly schedule.

State = Literal["published", "alert", "withheld", "invalid", "absent"]


@dataclass(frozen=True)
class Entry:
    """One report. `state` is that of the last attempt, and `as_of` is the date of what `latest` holds."""

    name: str
    value: str | None
    title: str
    folder: str
    state: State
    attempted: date
    messages: tuple[str, ...] = ()
    as_of: date | None = None
    stale: bool = True
    attention: bool = False  # The last attempt gave a report with an alert or with suspect data.
    front: Front | None = None  # None if the last attempt gave no report, so that old figures cannot pass for new.


_Listed = tuple[Entry, dict[str, str], dict[date, str]]  # With the paths of its files, and of the nights before.


@dataclass(frozen=True)
class Status:
    """The content of `status.json`."""

    format: Literal[1]
    updated: datetime
    ok: bool
    reports: tuple[Entry, ...]
    advanced: datetime | None = None  # When the newest date was first run. A rerun or a backfill does not move it.


@dataclass(frozen=True)
class Attempt:
    """What became of one spec: its reports, and the entry for a fault that stopped them all or has no name."""

    name: str
    as_of: date
    reports: Sequence[Entry]
    fault: Entry | None = None


def read_status(out: Path) -> tuple[list[Entry], datetime | None]:
    """Every report that the folder knows of, and when the newest date last advanced."""
    try:
        before = TypeAdapter(Status).validate_json((out / STATUS).read_bytes())
    except (FileNotFoundError, ValidationError):
        return list(_found_on_disk(out)), None
    return list(before.reports), before.advanced


def update_status(out: Path, attempts: Iterable[Attempt]) -> None:
    """Merge these attempts into what other runs recorded. The caller holds the lock."""
    adapter, (known, advanced) = TypeAdapter(Status), read_status(out)
    newest = _newest(known)
    for attempt in attempts:
        own = [entry for entry in known if entry.name == attempt.name]
        known = [entry for entry in known if entry.name != attempt.name] + _merged(own, attempt)
    reports = tuple(_dated(out, sorted(known, key=lambda entry: (entry.name, entry.value or ""))))
    ok = not any(entry.stale for entry in reports)
    now = datetime.now(UTC).replace(microsecond=0)
    status = Status(1, now, ok, reports, advanced if advanced and _newest(reports) == newest else now)
    writing.replace(out / STATUS, adapter.dump_json(status, indent=1) + b"\n")
    writing.replace(out / "index.html", _index(out, status).encode())


def _merged(own: list[Entry], attempt: Attempt) -> list[Entry]:
    entries = {entry.folder: entry for entry in attempt.reports}
    for old in own:
        if _is_newer(old, attempt):
            entries[old.folder] = old
        elif old.folder not in entries and old.as_of is not None:
            absent = replace(old, state="absent", messages=(say("index.no_longer"),))
            cause = attempt.fault if attempt.fault and not attempt.reports else absent
            entries[old.folder] = replace(
                old, state=cause.state, messages=cause.messages, attempted=attempt.as_of, attention=False
            )
    is_past = any(_is_newer(old, attempt) for old in own)
    if attempt.fault and not is_past and (attempt.reports or not entries):
        entries[attempt.fault.folder] = attempt.fault
    return list(entries.values())


def _is_newer(old: Entry, attempt: Attempt) -> bool:
    """A date in the future is recorded, and gives way to the next that has come."""
    return old.attempted > attempt.as_of and precedence(old.attempted) > precedence(attempt.as_of)


def _newest(entries: Iterable[Entry]) -> date:
    return max((entry.attempted for entry in entries), key=precedence, default=date.min)


def _dated(out: Path, entries: Sequence[Entry]) -> Iterator[Entry]:
    """Dates come from the folders themselves. A report whose folder was removed has been retired."""
    newest = _newest(entries)
    for entry in entries:
        is_good = entry.state in ("published", "alert")
        if run := latest_run(out / entry.folder):
            yield replace(
                entry,
                attention=entry.attention or entry.state == "alert",
                as_of=run.as_of,
                stale=not is_good or run.as_of < newest,
                front=_front(out / entry.folder, run, entry.front) if is_good else None,
            )
        elif entry.state in ("withheld", "invalid") and (newest - entry.attempted).days <= FORGOTTEN_AFTER:
            yield replace(entry, as_of=None, stale=True)


def _front(folder: Path, run: Run, known: Front | None) -> Front | None:
    if known and known.run == run.name:
        return known
    with suppress(OutputError):
        return Front.of(run.name, read_results(folder / run.name))
    return None


def _found_on_disk(out: Path) -> Iterator[Entry]:
    for link in (*out.glob(f"*/{LATEST}"), *out.glob(f"*/*/{LATEST}")):
        with suppress(OutputError):
            results, folder = read_results(link), link.parent.relative_to(out)
            alerts = alert_texts(results.alerts)
            state: State = "alert" if alerts else "published"
            day, reasons = results.as_of, attention(results)
            yield Entry(
                folder.parts[0],
                results.value,
                results.title,
                folder.as_posix(),
                state,
                day,
                reasons,
                day,
                attention=bool(reasons),
            )


def _index(out: Path, status: Status) -> str:
    source = (resources.files("reportgen.templates") / "index.html").read_text("utf-8")
    template = jinja2.Template(
        source, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    ordered = sorted(status.reports, key=lambda entry: (not entry.stale, entry.state != "alert", not entry.attention))
    specs: dict[str, list[_Listed]] = {entry.name: [] for entry in ordered}
    for entry in sorted(ordered, key=lambda entry: entry.folder != f"{entry.name}/{OVERVIEW}"):
        specs[entry.name].append(_listed(out, entry))
    urgent = [entry for entry in ordered if entry.stale or entry.attention]
    day = _newest(status.reports)
    return without_controls(template.render(status=status, specs=specs, urgent=urgent, day=day, anchor=anchor, say=say))


def _listed(out: Path, entry: Entry) -> _Listed:
    names = {"HTML": PAGE, "PDF": "report.pdf", "JSON": "results.json"}
    paths = {label: f"{entry.folder}/{LATEST}/{name}" for label, name in names.items()}
    nights = nights_before(out / entry.folder, entry.as_of) if entry.as_of else []
    return (
        entry,
        {label: path for label, path in paths.items() if (out / path).is_file()},
        {run.as_of: f"{entry.folder}/{run.name}/{PAGE}" for run in nights},
    )
