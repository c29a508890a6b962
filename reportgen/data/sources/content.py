"""A text file's bytes, unpacked and as UTF-8."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable
from functools import partial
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


def utf8(name: str, path: Path) -> memoryview:
    """The file's text, without a byte-order mark."""
    decoded = UnicodeDammit(_unpacked(name, path), user_encodings=["utf-8", "cp1252", ANY_BYTES])
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.original_encoding == ANY_BYTES:
        raise DataError(
            f"{name}: this is not text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as UTF-8, or give it the ending of its format, such as .xlsx."
        )
    return memoryview(decoded.markup if decoded.original_encoding == "utf-8" else text.encode())


def _unpacked(name: str, path: Path) -> bytes:
    with PACKINGS.get(path.suffix.lower(), partial(Path.open, mode="rb"))(path) as file:
        chunks, size = [], 0
        while size <= MOST_FILE_BYTES and (chunk := file.read(2**24)):
            chunks.append(chunk)
            size += len(chunk)
    if size > MOST_FILE_BYTES:
        raise DataError(
            f"{name}: it is over the limit of {MOST_FILE_BYTES / 2**30:g} GB of text. Split it, or use Parquet."
        )
    if not NOT_BLANK.search(content := b"".join(chunks)):
        raise DataError(f"{name}: there are no rows, because the file is empty. Check the feed.")
    return content


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.namelist() if not member.endswith("/") and "__MACOSX" not in member]
        if len(members) != 1:
            raise DataError(f"{path.name}: it holds {counted(len(members), 'file')}, not one. Unpack it, and name one.")
        return archive.open(members[0])
