"""Finding specs. The command line does this before it imports anything heavy."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 250_000
SUFFIXES = (".yaml", ".yml")


def find_specs(places: Iterable[Path]) -> list[Path]:
    """The files named and the specs in the folders named, each once. Reading a place with no spec says so."""
    found: dict[tuple[Path, str], Path] = {}
    for place in places:
        for path in sorted(_specs_in(place)) or [place]:
            found.setdefault((path.parent.resolve(), path.name), path)
    return list(found.values())


def _specs_in(folder: Path) -> Iterator[Path]:
    # Folders below hold data, themes and drafts. A leading dot marks an editor's or another tool's file.
    return (path for path in folder.glob("[!.]*") if path.suffix.lower() in SUFFIXES and not path.is_dir())


def look_like_one_report(paths: Sequence[Path]) -> bool:
    """A guess made without parsing, to choose which processes to start. A wrong guess costs only time."""
    if len(paths) > 1:
        return False
    with suppress(OSError):
        if paths[0].is_file():  # A pipe can be read only once.
            with paths[0].open("rb") as file:
                return b"for_each" not in re.sub(rb"#.*", b"", file.read(MOST_BYTES))
    return True
