"""What a run is made from, as digests that are the same on every machine."""

import hashlib
import inspect
import os
import platform
import subprocess
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cache
from importlib import metadata, resources
from pathlib import Path

from reportgen.analyses.registry import GROUP, OURS, kinds
from reportgen.archive.record import Origin
from reportgen.data.dataset import Dataset
from reportgen.errors import SpecError
from reportgen.installation import own_version
from reportgen.results.account import Account
from reportgen.spec.files import SpecFile

# Those that can move a number or a byte of the output.
LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "duckdb", "matplotlib", "jinja2", "weasyprint")
SUPPORTING = ("holidays", "markdown-it-py", "pillow", "fonttools", "pydyf", "font-source-sans-pro")


def digest(*parts: object) -> str:
    """Of text, numbers, dates, and tuples and dataclasses of them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _digest_of_files(paths: Iterable[Path]) -> str:
    return digest(*sorted((path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in paths))


@cache
def versions() -> dict[str, str]:
    """`build` covers our own code and templates, which can change under one version number, and lesser libraries."""
    code = Path(__file__).parents[1].rglob("*.py")
    templates = Path(str(resources.files("reportgen.templates") / "index.html")).parent.rglob("[!._]*.*")
    added = (Path(inspect.getfile(kind.recipe)) for kind in kinds().values() if kind not in OURS)
    words = filter(None, (kind.text for kind in kinds().values()))
    files = _digest_of_files({*code, *added, *words, *(path for path in templates if path.suffix != ".pyc")})
    named = {"reportgen": own_version()} | {name: metadata.version(name) for name in LIBRARIES}
    named |= {entry.dist.name: entry.dist.version for entry in metadata.entry_points(group=GROUP) if entry.dist}
    build = digest(files, [metadata.version(name) for name in SUPPORTING])[:12]
    return named | {"python": platform.python_version(), "build": build}


def theme_digest(source: SpecFile) -> str | None:
    """Of the logo and templates that the spec names."""
    try:
        files = source.spec.theme.files(source.folder)
        return _digest_of_files(files) if files else None
    except OSError as error:
        raise SpecError(f"the theme's file '{Path(error.filename).name}' cannot be read ({error.strerror}).") from None


def spec_origin(source: SpecFile) -> Origin:
    """The part of the provenance that all reports of a spec share."""
    commit, dirty = (None, None) if source.path is None else git_state(source.path)
    return Origin(
        spec=source.name if source.path is None else source.path.name,
        spec_hash=source.digest,
        git_commit=commit,
        git_dirty=dirty,
        theme_hash=theme_digest(source),
        seed=source.spec.seed,
        versions=versions(),
    )


def report_origin(
    origin: Origin, as_of: date, value: str | None, account: Account | None, *earlier: Dataset | None
) -> Origin:
    """The provenance of one report."""
    fingerprint = digest(origin, as_of, value, account, [rows and rows.digest() for rows in earlier])
    return replace(origin, data_hash=account.digest if account else None, fingerprint=fingerprint)


def git_state(spec: Path) -> tuple[str | None, bool | None]:
    """The last commit that changed the spec, and whether it has been edited since. Other commits change no report."""
    spec = spec.resolve()
    if not any(os.path.lexists(folder / ".git") for folder in spec.parents):
        return None, None
    status = git(spec.parent, "status", "--porcelain", "--ignored", "--untracked-files=all", "--", spec.name)
    if status is None:
        return None, None
    commit = git(spec.parent, "rev-list", "-1", "HEAD", "--", spec.name)
    return (commit.decode().strip() if commit else None), bool(status)


def git(folder: Path, *arguments: str) -> bytes | None:
    """What git prints, or None if it fails or is not installed."""
    command = ["git", "--no-optional-locks", "--literal-pathspecs", *arguments]
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=30).stdout
    except (OSError, subprocess.SubprocessError):
        return None
