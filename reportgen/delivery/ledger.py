"""What has been sent to whom. It holds digests, and no address or URL."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from reportgen.archive.provenance import digest
from reportgen.archive.writing import PATIENCE
from reportgen.errors import OutputError


class Ledger:
    """A line is added as each message is taken, so a kill can repeat at most the one under way."""

    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_text("ascii", "ignore").splitlines() if path.is_file() else []
        self._sent = {line[:32]: line[33:] for line in lines if len(line) == 49}

    def last(self, *key: object) -> str | None:
        """The mark of what was last sent under this key."""
        return self._sent.get(digest(*key)[:32])

    def add(self, mark: str, *key: object) -> None:
        self._sent[name := digest(*key)[:32]] = mark
        with self._path.open("a", encoding="ascii") as file:
            file.write(f"\n{name} {mark}")  # The line break comes first, to close a line that a kill cut short.
            file.flush()
            os.fsync(file.fileno())


def mark_of(content: str) -> str:
    return digest(content)[:16]


@contextmanager
def opened(folder: Path) -> Iterator[Ledger]:
    """Two calls at once take turns, and the second finds the first one's messages sent."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".sending", timeout=PATIENCE):
            yield Ledger(folder / ".sent")
    except Timeout:
        raise OutputError(f"another call has been delivering for {PATIENCE} seconds. End that call.") from None
