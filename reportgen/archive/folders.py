"""The names of folders in the output."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from reportgen.spec.names import folded

LATEST = "latest"
OVERVIEW = "_overview"
OVERTAKEN = ".overtaken"  # In a run that ended after another of its date which had read the data later.

_RUN = re.compile(r"(\d{4}-\d\d-\d\d)(?:\.([1-9]\d*))?", re.ASCII)
_RESERVED = re.compile(rf"{LATEST}|{OVERVIEW}|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_UNSAFE = re.compile(r"[^\w .,&+()'-]|^[ .-]|[ .]$")
_LONGEST = 150  # In bytes.


@dataclass(frozen=True, order=True)
class Run:
    """A dated folder. A different result for the same date takes the next serial number."""

    as_of: date
    serial: int = 1

    @property
    def name(self) -> str:
        """The folder's name."""
        return str(self.as_of) if self.serial == 1 else f"{self.as_of}.{self.serial}"


def run_named(name: str) -> Run | None:
    """The run that a folder's name stands for."""
    if match := _RUN.fullmatch(name):
        with suppress(ValueError):
            run = Run(date.fromisoformat(match[1]), int(match[2] or 1))
            return run if run.name == name else None
    return None


def entries(folder: Path) -> list[str]:
    """The names in a folder that need not exist."""
    return [path.name for path in folder.iterdir()] if folder.is_dir() else []


def runs(folder: Path) -> list[Run]:
    """A report's runs, oldest first."""
    return sorted(filter(None, map(run_named, entries(folder))))


def standing_runs(folder: Path) -> list[Run]:
    """The runs that `latest` and the history may use, oldest first."""
    return [run for run in runs(folder) if run.serial == 1 or not (folder / run.name / OVERTAKEN).exists()]


def precedence(day: date) -> tuple[bool, date]:
    """A later date goes before an earlier one, but a date that has come goes before any that has not."""
    return day <= date.today(), day


def latest_run(folder: Path) -> Run | None:
    """The run that `latest` points to."""
    link = folder / LATEST
    return run_named(link.readlink().name) if link.is_symlink() and link.is_dir() else None


def _is_plain(name: str) -> bool:
    """Whether a folder can bear this name on any system, without hiding or standing in for one of ours."""
    return 0 < len(name.encode()) <= _LONGEST and not (_UNSAFE.search(name) or _RESERVED.fullmatch(name))


def value_folders(values: Iterable[str], parent: Path) -> dict[str, str]:
    """A folder for each value of `for_each`. A value keeps its folder, whichever others come and go."""
    existing = set(entries(parent))
    taken = set(map(folded, existing))
    names = {}
    for value in sorted(values):
        # No plain name holds a '~', so a marked name cannot collide with one.
        digest = hashlib.sha256(value.encode()).hexdigest()[:12]
        marked = f"{_UNSAFE.sub('_', value[:30]).replace('.', '_')}~{digest}"
        is_free = value in existing or folded(value) not in taken
        is_fit = _is_plain(value) and run_named(value) is None
        names[value] = value if is_fit and is_free and marked not in existing else marked
        taken.add(folded(names[value]))
    return names
