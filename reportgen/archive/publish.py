"""A run appears whole or not at all, and replaces nothing. Callers that write hold the lock."""

import filecmp
import os
import shutil
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path

from reportgen.archive.folders import (
    LATEST,
    OVERTAKEN,
    Run,
    entries,
    latest_run,
    precedence,
    run_named,
    runs,
    standing_runs,
)
from reportgen.archive.record import Results, read_results
from reportgen.archive.writing import replace, sync, write
from reportgen.errors import OutputError, SpecError

_STAGING = ".staging"
_OWNER = ".spec"
_RESULTS = "results.json"
_ENDINGS = {"pdf": b"%%EOF", "html": b"</html>"}


def already_published(
    folder: Path, as_of: date, fingerprint: str | None, formats: Collection[str]
) -> tuple[Run, Results] | None:
    """The last run of this date, if it was made from the same things and is still whole."""
    if same_date := [run for run in standing_runs(folder) if run.as_of == as_of]:
        path = folder / same_date[-1].name
        with suppress(OutputError, OSError):
            results = read_results(path)
            if (
                results.provenance.fingerprint == fingerprint
                and all((path / name).is_file() for name in results.exports)
                and all(_ENDINGS[kind] in (path / f"report.{kind}").read_bytes() for kind in _ENDINGS.keys() & formats)
            ):
                return same_date[-1], results
    return None


def note_reading(run: Path, read_at: float) -> None:
    """Keep when a run's data were last read, as the time of its results. In a file it would change their bytes."""
    with suppress(OSError):  # Only its owner may date a file.
        os.utime(run / _RESULTS, (read_at, read_at))


def read_later(folder: Path, as_of: date, read_at: float) -> Run | None:
    """The run of this date, if its data were read after `read_at`. A time still to come is a wrong clock's."""
    for run in [run for run in standing_runs(folder) if run.as_of == as_of][-1:]:
        with suppress(OSError):
            if read_at < (folder / run.name / _RESULTS).stat().st_mtime <= time.time():
                return run
    return None


def add_run(folder: Path, as_of: date, files: Mapping[str, bytes], read_at: float) -> Run:
    """Write the files out of sight, then give their folder its dated name in one step."""
    if read_later(folder, as_of, read_at):
        files = {**files, OVERTAKEN: b""}
    run = Run(as_of, 1 + max((run.serial for run in runs(folder) if run.as_of == as_of), default=0))
    staging = _cleared(folder / _STAGING)
    try:
        staging.mkdir(parents=True)
        for name, content in files.items():
            write(staging / name, content)
        note_reading(staging, read_at)
        sync(staging)
        staging.rename(folder / run.name)
    finally:
        _cleared(staging)
    sync(folder)
    return run


def point_latest(folder: Path, run: Run) -> None:
    """Switch `latest` in one step to the newest run. One dated in the future holds it only until the next is made."""
    found = standing_runs(folder)
    if run.as_of <= date.today():
        run = max(found, key=lambda each: (precedence(each.as_of), each.serial))
    else:
        run = max(each for each in found if each.as_of == run.as_of or each == latest_run(folder))
    if run != latest_run(folder):
        link = folder / ".latest"
        link.unlink(missing_ok=True)
        link.symlink_to(run.name, target_is_directory=True)
        _clear_copy(folder)
        link.replace(folder / LATEST)
        sync(folder)


def restore_links(out: Path) -> None:
    """Give each report its `latest` again, after a backup that dropped links or made files or folders of them."""
    for folder in (*out.glob("[!.]*/"), *out.glob("[!.]*/[!.]*/")):
        with suppress(OSError, OutputError):  # A folder that cannot be mended stops no other.
            if run_named(folder.name) or latest_run(folder):
                continue
            if (folder / LATEST / _RESULTS).is_file() and not runs(folder):
                (folder / LATEST).rename(folder / Run(read_results(folder / LATEST).as_of).name)
            if found := standing_runs(folder):
                run = max(found, key=lambda each: precedence(each.as_of))
                read_results(folder / run.name)  # Dated folders that are not ours are left alone.
                point_latest(folder, run)


def _clear_copy(folder: Path) -> None:
    """A tool that follows links makes `latest` a folder. It is deleted only if a run holds all that it does."""
    copy = folder / LATEST
    if copy.is_dir() and not copy.is_symlink():
        names = entries(copy)
        if any(filecmp.cmpfiles(copy, folder / run.name, names, shallow=False)[0] == names for run in runs(folder)):
            _cleared(copy.rename(_cleared(folder / _STAGING)))
        else:
            copy.rename(folder / f"{LATEST}~{time.time_ns()}")


def prune(folder: Path, keep: int, spare: Run) -> None:
    """Delete the runs before the newest `keep` dates, but for `spare` and the latest."""
    found = runs(folder)
    # A date in the future takes no real night's place.
    days = {run.as_of for run in found if run.as_of <= max(date.today(), spare.as_of)}
    oldest = sorted(days)[-keep:][0]
    spared = (spare, latest_run(folder))
    for run in found:
        if run.as_of < oldest and run not in spared:
            # Renamed first, so that a kill leaves no dated folder half empty.
            _cleared((folder / run.name).rename(_cleared(folder / _STAGING)))


def _cleared(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    return path


def require_own(folder: Path, spec: Path) -> None:
    """Refuse a folder that holds the reports of another spec of the same name. A spec that moved keeps its folder."""
    with suppress(OSError, ValueError):
        owner = folder.resolve() / os.fsdecode((folder / _OWNER).read_bytes())
        if owner.is_file() and owner.read_bytes() != spec.read_bytes():
            raise SpecError(
                f"{spec}: {folder} holds the reports of another spec, {os.path.relpath(owner)}. Rename one of them, "
                f"or use another --out. If this spec replaces that one, delete {folder / _OWNER}."
            )


def claim(folder: Path, spec: Path) -> None:
    """Note which spec a folder belongs to."""
    relative = os.fsencode(os.path.relpath(spec.parent.resolve() / spec.name, folder.resolve()))
    if not (folder / _OWNER).is_file() or (folder / _OWNER).read_bytes() != relative:
        replace(folder / _OWNER, relative)
