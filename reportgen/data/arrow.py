"""Operations on Arrow columns that give numpy arrays."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.stats.arrays import Index, Mask, Vector

RUNS = 20  # The runs of a systematic sample.


def from_strings(texts: Iterable[str]) -> pa.Array:
    """An Arrow array of this text. JSON and Python allow half a surrogate pair, which Arrow would refuse."""
    return pa.array([text.encode(errors="replace") for text in texts], pa.string())


def to_vector(array: pa.Array) -> Vector:
    """A writable copy as doubles, with NaN for null. Text that is not a plain number raises ArrowInvalid."""
    return np.asarray(array.cast(pa.float64(), safe=False)).copy()


def to_mask(array: pa.Array) -> Mask:
    """True where the array is true, and false where it is false or null."""
    return np.asarray(array.fill_null(False), np.bool_)


def encode(array: pa.Array) -> tuple[pa.Array, Index]:
    """The distinct values in order of appearance, null among them, and each row's position among those."""
    encoded = whole(array).dictionary_encode(null_encoding="encode")
    return encoded.dictionary, np.asarray(encoded.indices, np.intp)


def whole(array: pa.Array) -> pa.Array:
    """The column in one piece."""
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def sampled(array: pa.Array, rows: int) -> pa.Array:
    """At most this many cells, in runs from all through the column."""
    if len(array) <= rows:
        return whole(array)
    run = rows // RUNS
    return pa.concat_arrays([whole(array.slice(len(array) * part // RUNS, run)) for part in range(RUNS)])


def blanked(array: pa.Array, rows: Mask) -> pa.Array:
    """The array with null in these rows."""
    return pc.if_else(rows, pa.scalar(None, array.type), array) if rows.any() else array


def matches(texts: pa.Array, pattern: str, *, ignore_case: bool = True) -> Mask:
    """Where the regular expression is found."""
    return to_mask(pc.match_substring_regex(texts, pattern, ignore_case=ignore_case))


def among(texts: pa.Array, words: Iterable[str]) -> Mask:
    """Where the text is exactly one of the words."""
    return to_mask(pc.is_in(texts, value_set=from_strings(words)))
