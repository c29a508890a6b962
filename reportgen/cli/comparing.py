"""`reportgen diff`: finds or makes the results on each side."""

import hashlib
from dataclasses import replace
from datetime import date
from pathlib import Path

from reportgen.api import results_of
from reportgen.archive.diff import diff
from reportgen.archive.folders import LATEST
from reportgen.archive.provenance import git
from reportgen.archive.record import RESULTS, Results, read_results
from reportgen.batch.calls import cores
from reportgen.batch.planning import Options
from reportgen.errors import DataError, OutputError, SpecError
from reportgen.spec.files import SpecFile, parse_spec, read_bytes
from reportgen.spec.places import SUFFIXES
from reportgen.spec.theme import Theme


def compare(old: str, new: str, as_of: date, *, whole: bool) -> str:
    """The table of what moved between two runs or specs."""
    home = Path(new).parent if _is_spec(new) and Path(new).is_file() else None
    return diff(_results(old, as_of, home), _results(new, as_of, None), whole=whole)


def _is_spec(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def _results(name: str, as_of: date, home: Path | None) -> dict[str | None, Results]:
    if not _is_spec(name):
        return _published(Path(name))
    revision, colon, rest = name.partition(":")
    if Path(name).exists() or not colon:
        path, raw = Path(name), read_bytes(Path(name))
    elif found := git(Path(), "cat-file", "blob", "--end-of-options", f"{revision}:./{rest}"):
        path, raw = Path(rest), found
    else:
        raise SpecError(f"{name}: there is no such file, here or in git. Its path is relative to the working folder.")
    # Nothing is drawn, so an old version's logo and templates need not be there.
    spec = parse_spec(raw, name, None).model_copy(update={"theme": Theme()})
    source = SpecFile(spec, "report", path.parent, hashlib.sha256(raw).hexdigest())
    options = Options(as_of, jobs=cores())
    try:
        # Both versions read the same files, wherever the old one was put.
        return results_of(replace(source, folder=home or path.parent), options)
    except DataError:
        if home in (None, path.parent):
            raise
        return results_of(source, options)


def _published(path: Path) -> dict[str | None, Results]:
    """A results file, a run's folder, a report's folder, or the folder of a spec with `for_each`."""
    patterns = (RESULTS, f"{LATEST}/{RESULTS}", f"*/{LATEST}/{RESULTS}")
    files = next(filter(None, (sorted(path.glob(pattern)) for pattern in patterns)), [path])
    try:
        found = {results.value: results for results in map(read_results, files)}
    except OutputError as error:
        raise SpecError(str(error)) from None
    if len(found) < len(files):
        raise SpecError(f"{path}: this folder holds the reports of several specs. Name one of them.")
    return found
