"""Operations on Arrow columns that give numpy arrays, chunk by chunk on all cores where a column can be long."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from reportgen.stats.arrays import Index, Mask, Vector

Item = TypeVar("Item")
Done = TypeVar("Done")

RUNS = 20  # The runs of a systematic sample.


def from_strings(texts: Iterable[str]) -> pa.Array:
    """An Arrow array of this text. JSON and Python allow half a surrogate pair, which Arrow would refuse."""
    return pa.array([text.encode(errors="replace") for text in texts], pa.string())


def to_vector(array: pa.Array) -> Vector:
    """A writable copy as doubles, with NaN for null. Text that is not a plain number raises ArrowInvalid."""
    return by_chunk(array, _doubles)


def as_vector(array: pa.Array) -> Vector:
    """The same for reading only. Doubles that are in one piece are not copied."""
    chunks = _chunks(array)
    values = _doubles(chunks[0]) if len(chunks) == 1 else to_vector(array)
    values.flags.writeable = False
    return values


def to_mask(array: pa.Array) -> Mask:
    """True where the array is true, and false where it is false or null."""
    return np.asarray(array.fill_null(False), np.bool_)


def by_chunk(array: pa.Array, convert: Callable[[pa.Array], Vector]) -> Vector:
    """Convert a long column piece by piece on all cores, so that only the result takes new memory."""
    chunks = _chunks(array)
    return _filled(chunks, np.float64, lambda at, out: np.copyto(out, convert(chunks[at])))


def in_threads(work: Callable[[Item], Done], items: Sequence[Item]) -> list[Done]:
    """The work done on each item, on all cores."""
    if len(items) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, items))


def dictionary(array: pa.Array) -> tuple[pa.Array, Callable[[NDArray[Any]], NDArray[Any]]]:
    """The distinct values in order of appearance, null among them, and a way from one number for each to one a row."""
    chunks = in_threads(lambda chunk: chunk.dictionary_encode(null_encoding="encode"), _chunks(array))
    own = [chunk.dictionary for chunk in chunks]
    distinct = pa.concat_arrays(own) if own else pa.nulls(0, array.type)
    distinct, merged = encode(distinct) if len(own) > 1 else (distinct, np.arange(len(distinct)))
    places = np.split(merged, np.cumsum([len(values) for values in own], dtype=np.intp))

    def by_row(numbers: NDArray[Any]) -> NDArray[Any]:
        def fill(at: int, out: NDArray[Any]) -> None:
            numbers[places[at]].take(chunks[at].indices.to_numpy(), out=out, mode="clip")

        return _filled(chunks, numbers.dtype, fill)

    return distinct, by_row


def encode(array: pa.Array) -> tuple[pa.Array, Index]:
    """The `dictionary`, and each row's position in it."""
    distinct, by_row = dictionary(array)
    return distinct, by_row(np.arange(len(distinct)))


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


def _chunks(array: pa.Array) -> list[pa.Array]:
    return array.chunks if isinstance(array, pa.ChunkedArray) else [array]


def _filled(chunks: Sequence[pa.Array], dtype: DTypeLike, fill: Callable[[int, NDArray[Any]], None]) -> NDArray[Any]:
    starts = [0, *itertools.accumulate(map(len, chunks))]
    result = np.empty(starts[-1], dtype)
    in_threads(lambda at: fill(at, result[starts[at] : starts[at + 1]]), range(len(chunks)))
    return result


def _doubles(chunk: pa.Array) -> Vector:
    return np.asarray(chunk.cast(pa.float64(), safe=False))
