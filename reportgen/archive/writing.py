"""Writes that survive a kill, a power cut and a second process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from reportgen.errors import OutputError

PATIENCE = 600  # Seconds. The lock is held only while files are written.


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Hold the output folder. The system frees the lock when its holder dies, so a kill blocks no later run."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / ".lock", timeout=PATIENCE):
            yield
    except Timeout:
        raise OutputError(f"another run has held the output folder for {PATIENCE} seconds. End that run.") from None
    except OSError as error:
        cause = error.strerror or error
        raise OutputError(f"the output cannot be written ({cause}). Check the folder's space and rights.") from None


def write(path: Path, content: bytes) -> None:
    """Write a file through to the disk."""
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def replace(path: Path, content: bytes) -> None:
    """Readers see the whole old file or the whole new one. The caller holds the lock."""
    draft = path.with_name(".draft")
    try:
        write(draft, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sync(folder: Path) -> None:
    """Put a folder's list of names on the disk, so that later steps cannot get there before it."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
