"""A run appears whole or not at all, and replaces nothing. Callers that write hold the lock."""

import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from reportgen.archive.folders import LATEST, Run, latest_run, runs
from reportgen.archive.record import Results, read_results
from reportgen.archive.writing import replace, sync, write
from reportgen.errors import OutputError, SpecError

_STAGING = ".staging"
_OWNER = ".spec"
_FAR_AHEAD = timedelta(days=300)
_ENDINGS = {"pdf": b"%%EOF", "html": b"</html>"}


def already_published(
    folder: Path, as_of: date, fingerprint: str | None, formats: Collection[str]
) -> tuple[Run, Results] | None:
    """The last run of this date, if it was made from the same things and is still whole."""
    if same_date := [run for run in runs(folder) if run.as_of == as_of]:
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


def add_run(folder: Path, as_of: date, files: Mapping[str, bytes]) -> Run:
    """Write the files out of sight, then give their folder its dated name in one step."""
    run = Run(as_of, 1 + max((run.serial for run in runs(folder) if run.as_of == as_of), default=0))
    staging = _cleared(folder / _STAGING)
    try:
        staging.mkdir(parents=True)
        for name, content in files.items():
            write(staging / name, content)
        sync(staging)
        staging.rename(folder / run.name)
    finally:
        _cleared(staging)
    sync(folder)
    return run


def point_latest(folder: Path, run: Run, *, backfill: bool) -> None:
    """Switch `latest` in one step. Tonight's run always takes it, and a backfill does only from a mistyped year."""
    current = latest_run(folder)
    mistyped = current is not None and run.as_of <= date.today() < current.as_of - _FAR_AHEAD
    if backfill and not mistyped:
        # A kill may have left a newer run that `latest` never reached.
        run = max(run, current) if current else runs(folder)[-1]
    if run != current:
        link, latest = folder / ".latest", folder / LATEST
        link.unlink(missing_ok=True)
        link.symlink_to(run.name, target_is_directory=True)
        if latest.is_dir() and not latest.is_symlink():
            latest.rename(folder / f"{LATEST}~{run.name}")  # A restored copy, made by a tool that follows links.
        link.replace(latest)
        sync(folder)


def prune(folder: Path, keep: int, spare: Run) -> None:
    """Delete the runs before the newest `keep` dates, but for `spare` and the latest."""
    found = runs(folder)
    oldest = sorted({run.as_of for run in found})[-keep:][0]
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
