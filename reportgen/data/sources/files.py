"""Finding the files or database that a spec names, and choosing each one's reader."""

import glob
import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from reportgen.data.cells.labels import natural_key
from reportgen.data.keys import DataKeys
from reportgen.data.limits import MOST_FILES
from reportgen.data.names import suggestion
from reportgen.data.sources import records
from reportgen.data.sources.address import Address
from reportgen.data.sources.content import PACKINGS, utf8
from reportgen.data.sources.table import RawTable, joined
from reportgen.data.sources.text import read_text
from reportgen.errors import DataError, ReportgenError, SpecError
from reportgen.wording.units import counted

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DATABASES = (".db", ".sqlite", ".sqlite3")
JSON = (".jsonl", ".ndjson", ".json")
PARQUET = (".parquet", ".pq")
SAS = (".sas7bdat", ".xpt")
HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def read_source(keys: DataKeys, folder: Path, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of the spec's source. With None, all of them."""
    if keys.source is None:
        raise SpecError("data.source is missing. Name a file or a database there, or pass a frame from Python.")
    address = Address.of(keys.source)
    if address.is_url and not address.text.startswith(("sqlite", "postgres")):
        raise SpecError("data.source: a URL must begin with sqlite:// or postgresql://. Save other sources as a file.")
    if address.is_url or Path(address.text).suffix.lower() in DATABASES:
        if keys.query is None or keys.sheet is not None:
            raise SpecError("data: a database needs a 'query', such as SELECT * FROM sales, and has no 'sheet'.")
        from reportgen.data.sources.database import read_query

        return read_query(address, keys.query, folder, wanted)
    if keys.query is not None:
        raise SpecError("data.query is for a database, but the source is a file. Use 'where' and 'derive' instead.")
    path = folder / Path(address.text).expanduser()
    if path.is_file():
        return read_file(path.name, path, keys, wanted)
    files = _matching(address, folder)
    tables = [read_file(name, path, keys, wanted) for name, path in files.items() if not _is_blank(path)]
    if not tables:
        raise DataError(f"{address.shown}: there are no rows, because every file is empty. Check the feed.")
    return replace(joined(f"{address.shown} ({counted(len(files), 'file')})", tables), copies=_copies(files))


def _is_blank(path: Path) -> bool:
    """A day without rows is often written as nothing but a line end."""
    return path.stat().st_size <= len(b"\r\n") and not path.read_bytes().strip()


def _copies(files: Mapping[str, Path]) -> dict[str, str]:
    """Each file that has the same bytes as an earlier one, and that one. Only files of equal size are read."""
    sizes = {name: path.stat().st_size for name, path in files.items()}
    counts = Counter(sizes.values())
    firsts: dict[bytes, str] = {}
    originals = {
        name: firsts.setdefault(hashlib.sha256(files[name].read_bytes()).digest(), name)
        for name, size in sizes.items()
        if counts[size] > 1
    }
    return {name: original for name, original in originals.items() if name != original}


def _matching(address: Address, folder: Path) -> dict[str, Path]:
    """The files of a glob in natural order, each by the shortest name that tells it from the others."""
    pattern = Path(address.text).expanduser()
    if _is_dataset(folder / pattern):
        pattern = Path(glob.escape(str(pattern)), "**", "*.parquet")
    found = [Path(name) for name in glob.glob(str(pattern), root_dir=folder, recursive=True)]  # noqa: PTH207
    # Excel keeps a lock file beside an open workbook.
    paths = [path for path in found if (folder / path).is_file() and not path.name.startswith("~$")]
    if len(paths) > MOST_FILES:
        raise DataError(
            f"{address.shown}: {len(paths):,} files match, and the limit is {MOST_FILES:,}. Narrow the glob."
        )
    if not paths:
        if (folder / pattern).is_dir():
            raise DataError(f"{address.shown}: this is a folder. Name its files, as in '{address.shown}/*.csv'.")
        beside = [path.name for path in (folder / pattern).parent.glob("*.*")]
        hint = suggestion(pattern.name, beside) if not address.secrets else ""
        advice = hint if hint.endswith("?") else "Paths are relative to the spec."
        raise DataError(f"{address.shown}: there is no such file. {advice}")
    fixed = next((at for at, part in enumerate(pattern.parts) if set(part) & set("*?[")), -1)
    named = {"/".join(path.parts[fixed:]): folder / path for path in paths}
    return {name: named[name] for name in sorted(named, key=natural_key)}


def read_file(name: str, path: Path, keys: DataKeys, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of one file, in the format that its name gives."""
    suffix = path.suffix.lower()
    if keys.sheet is not None and suffix not in WORKBOOKS:
        raise SpecError(f"data.sheet is for a workbook, but {name} is not one. Remove it.")
    with _reading(name, suffix):
        if suffix in WORKBOOKS:
            from reportgen.data.sources.sheets import read_workbook

            return read_workbook(name, path, keys.sheet, wanted)
        if suffix in PARQUET:
            return records.read_parquet(name, path, wanted, _partition(path))
        if suffix in SAS:
            return records.read_sas(name, path, wanted, keys.encoding)
        if suffix == ".dta":
            return records.read_stata(name, path, wanted)
        inner = Path(path.stem).suffix.lower() if suffix in PACKINGS else suffix
        if inner in JSON:
            return records.read_json(name, bytes(utf8(name, path, keys.encoding)), wanted)
        return read_text(name, utf8(name, path, keys.encoding), wanted)


def _partition(path: Path) -> dict[str, str | None]:
    """The columns that folders such as `region=North` stand for."""
    pairs = (part.split("=", 1) for part in path.parent.parts if "=" in part)
    return {unquote(key): None if value == HIVE_NULL else unquote(value) for key, value in pairs}


def _is_dataset(path: Path) -> bool:
    """A table with a log, such as Delta's, keeps files that no longer count, so no other folder may be in it."""
    return (
        path.is_dir()
        and all("=" in inner.name for inner in path.iterdir() if inner.is_dir())
        and any(path.rglob("*.parquet"))
    )


@contextmanager
def _reading(name: str, suffix: str) -> Iterator[None]:
    try:
        yield
    except (ReportgenError, MemoryError):
        raise
    except PermissionError:
        raise DataError(f"{name}: there is no permission to read it. Check who owns it, or close it.") from None
    except Exception as error:
        # Each library meets a damaged file with errors of its own, some of which name the machine's folders.
        raise DataError(
            f"{name}: this is not a whole, readable {suffix or 'text'} file. Save or copy it again."
        ) from error
