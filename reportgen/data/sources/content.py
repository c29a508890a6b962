"""A text file's bytes, unpacked and as UTF-8."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from bs4.dammit import UnicodeDammit

from reportgen.data.limits import MOST_FILE_BYTES
from reportgen.errors import DataError
from reportgen.wording.units import counted

PACKINGS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda path: pa.input_stream(str(path), compression="zstd"),
    ".zip": lambda path: _only_member(path),
}
NOT_BLANK = re.compile(rb"[^\s\xef\xbb\xbf\xfe\xff]")  # An empty export may still have its byte-order mark.
ANY_BYTES = "latin-1"  # Never fails, so it is the verdict on a file in none of the encodings that we read.


def utf8(name: str, path: Path, encoding: str | None) -> memoryview:
    """The file's text, without a byte-order mark."""
    return memoryview(decoded(name, _unpacked(name, path), encoding).encode())


def decoded(name: str, content: bytes, encoding: str | None) -> str:
    """The text in these bytes. A byte-order mark wins over the encoding that was named."""
    if not content:
        return ""
    found = UnicodeDammit(content, user_encodings=[*([encoding] if encoding else ["utf-8", "cp1252"]), ANY_BYTES])
    text = found.unicode_markup or ""
    if "\0" in text or found.original_encoding == ANY_BYTES:
        raise DataError(
            f"{name}: this is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Name its encoding in 'data.encoding', or give it the ending of its format, such as .xlsx."
        )
    if not encoding and found.original_encoding != "utf-8" and found.markup == content and _is_mostly_utf8(content):
        raise DataError(
            f"{name}: this is UTF-8 with a broken character, so it may be cut or mixed. Save or copy it again."
        )
    return text


def _is_mostly_utf8(content: bytes) -> bool:
    """Taken for Windows-1252, every accent in such a file would be garbled."""
    text = content.decode(errors="replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken > 2 * broken


def _unpacked(name: str, path: Path) -> bytes:
    unpack = PACKINGS.get(path.suffix.lower())
    if (_unpacked_size(unpack(path)) if unpack else path.stat().st_size) > MOST_FILE_BYTES:
        raise DataError(
            f"{name}: it is over the limit of {MOST_FILE_BYTES / 2**30:g} GB of text. Split it, or use Parquet."
        )
    with unpack(path) if unpack else path.open("rb") as file:
        content: bytes = file.read()
    if not NOT_BLANK.search(content):
        raise DataError(f"{name}: there are no rows, because the file is empty. Check the feed.")
    return content


def _unpacked_size(file: IO[bytes]) -> int:
    """Counted up to the limit, and nothing kept. The size that an archive states may be false, or wrap at 4 GB."""
    size = 0
    with file:
        while size <= MOST_FILE_BYTES and (chunk := file.read(2**20)):
            size += len(chunk)
    return size


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.namelist() if not member.endswith("/") and "__MACOSX" not in member]
        if len(members) != 1:
            raise DataError(f"{path.name}: it holds {counted(len(members), 'file')}, not one. Unpack it, and name one.")
        return archive.open(members[0])
