"""Between Arrow and numpy by their buffers. `pa.array`, `pa.scalar` and `to_numpy` would all import pandas."""

import itertools
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from reportgen.stats.arrays import Index, Mask, Vector

RUNS = 20


def from_numpy(values: NDArray[Any], missing: Mask | None = None) -> pa.Array:
    """An Arrow array of these numbers or truth values, null where `missing`."""
    data = _bits(values) if values.dtype == np.bool_ else pa.py_buffer(np.ascontiguousarray(values))
    valid = None if missing is None else _bits(~missing)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, data])


def from_strings(texts: Iterable[str]) -> pa.Array:
    """An Arrow array of this text."""
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.Array.from_buffers(
        pa.string(), len(encoded), [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    )


def to_vector(array: pa.Array) -> Vector:
    """A writable copy as doubles, with NaN for null. Text that is not a plain number raises ArrowInvalid."""
    return by_chunk(array, np.float64, _doubles)


def to_mask(array: pa.Array) -> Mask:
    """True where the array is true, and false where it is false or null."""
    if array.null_count:
        array = pc.and_kleene(array, array.is_valid())
    return by_chunk(array, np.bool_, lambda chunk: _values(chunk.cast(pa.uint8()), np.bool_))


def by_chunk(array: pa.Array, dtype: type[np.generic], convert: Callable[[pa.Array], NDArray[Any]]) -> NDArray[Any]:
    """Convert a long column piece by piece on all cores, so that only the result takes new memory."""
    chunks = _chunks(array)
    if len(chunks) == 1:
        return np.array(convert(chunks[0]), dtype)
    result = np.empty(len(array), dtype)

    def fill(chunk: pa.Array, end: int) -> None:
        result[end - len(chunk) : end] = convert(chunk)

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        list(pool.map(fill, chunks, itertools.accumulate(map(len, chunks))))
    return result


def dictionary(array: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The distinct values in order of appearance, null among them, and the array with `indices` into them."""
    encoded = array.dictionary_encode(null_encoding="encode")
    return _chunks(encoded)[-1].dictionary if len(array) else pa.nulls(0, array.type), encoded


def encode(array: pa.Array) -> tuple[pa.Array, Index]:
    """The `dictionary`, and each row's position in it."""
    distinct, encoded = dictionary(array)
    return distinct, by_chunk(encoded, np.intp, lambda chunk: _values(chunk.indices, np.int32))


def whole(array: pa.Array) -> pa.Array:
    """The column in one piece."""
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def spread(array: pa.Array, rows: int) -> pa.Array:
    """At most this many cells, in runs from all through the column."""
    if len(array) <= rows:
        return whole(array)
    run = rows // RUNS
    return pa.concat_arrays([whole(array.slice(len(array) * part // RUNS, run)) for part in range(RUNS)])


def blanked(array: pa.Array, rows: Mask) -> pa.Array:
    """The array with null in these rows."""
    return pc.if_else(from_numpy(rows), pa.nulls(1, array.type)[0], array) if rows.any() else array


def matches(texts: pa.Array, pattern: str) -> Mask:
    """Where the regular expression is found, in either case."""
    return to_mask(pc.match_substring_regex(texts, pattern, ignore_case=True))


def among(texts: pa.Array, words: Iterable[str]) -> Mask:
    """Where the text is exactly one of the words."""
    return to_mask(pc.is_in(texts, value_set=from_strings(words)))


def _chunks(array: pa.Array) -> list[pa.Array]:
    return array.chunks if isinstance(array, pa.ChunkedArray) else [array]


def _doubles(chunk: pa.Array) -> Vector:
    doubles = chunk.cast(pa.float64(), safe=False)
    return _values(pc.coalesce(doubles, from_numpy(np.array([np.nan]))[0]) if chunk.null_count else doubles, np.float64)


def _bits(mask: Mask) -> pa.Buffer:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))


def _values(array: pa.Array, dtype: type[np.generic]) -> NDArray[Any]:
    if not len(array):
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]
