"""Between Arrow and numpy by their buffers. `pa.array`, `pa.scalar` and `to_numpy` would all import pandas."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from reportgen.stats.arrays import Index, Mask, Vector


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
    """A writable copy as doubles, with NaN for null."""
    values: Vector = _values(array.cast(pa.float64(), safe=False), np.float64).copy()
    if array.null_count:
        values[to_mask(array.is_null())] = np.nan
    return values


def to_mask(array: pa.Array) -> Mask:
    """True where the array is true, and false where it is false or null."""
    if array.null_count:
        array = pc.and_kleene(array, array.is_valid())
    return _values(array.cast(pa.uint8()), np.bool_)


def encode(array: pa.Array) -> tuple[pa.Array, Index]:
    """The distinct values, null among them, and each row's position in them."""
    encoded = array.dictionary_encode(null_encoding="encode")
    return encoded.dictionary, _values(encoded.indices, np.int32).astype(np.intp)


def blanked(array: pa.Array, rows: Mask) -> pa.Array:
    """The array with null in these rows."""
    return pc.if_else(from_numpy(rows), pa.nulls(1, array.type)[0], array) if rows.any() else array


def matches(texts: pa.Array, pattern: str) -> Mask:
    """Where the regular expression is found, in either case."""
    return to_mask(pc.match_substring_regex(texts, pattern, ignore_case=True))


def among(texts: pa.Array, words: Iterable[str]) -> Mask:
    """Where the text is exactly one of the words."""
    return to_mask(pc.is_in(texts, value_set=from_strings(words)))


def _bits(mask: Mask) -> pa.Buffer:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))


def _values(array: pa.Array, dtype: type[np.generic]) -> NDArray[Any]:
    if not len(array):
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]
