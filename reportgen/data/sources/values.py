"""Typed sources give Arrow arrays or Python objects. Both become the few kinds of cells that can be read."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import blanked, from_strings, matches, whole
from reportgen.data.cells.numbers import marks_shown
from reportgen.data.cells.parsed import SAMPLE_ROWS
from reportgen.data.sources.table import RawTable, clock_text, markless, total_labels
from reportgen.errors import DataError


def typed_table(
    name: str, columns: Mapping[str, pa.Array | pa.ChunkedArray], spare: Mapping[str, pa.Array]
) -> RawTable:
    """A table from a source that has types. Programs write those, with decimal points unless the text shows not."""
    cells = pa.table({column: simplified(f"{name}: '{column}'", values) for column, values in columns.items()})
    texts = [column for column in cells.columns if pa.types.is_string(column.type)]
    commas = "comma" in marks_shown(column[:SAMPLE_ROWS].combine_chunks() for column in texts)
    start = max(0, cells.num_rows - SAMPLE_ROWS)
    named, maybe = total_labels((column[start:].combine_chunks() for column in texts), cells.num_rows - start)
    if start:
        # A label that fills the last rows of a long table is a category. Only the very last can be a total.
        named[:-1] = maybe[:-1] = False
    rows = np.flatnonzero(named) + start, np.flatnonzero(maybe) + start
    return RawTable(name, cells, "comma" if commas else "point", named_total=rows[0], maybe_total=rows[1], spare=spare)


def simplified(place: str, values: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Text, numbers, truth values, dates, durations, or a dictionary of one of those."""
    cells = whole(values)
    kind, types = cells.type, pa.types
    if types.is_dictionary(kind):
        return pa.DictionaryArray.from_arrays(cells.indices, simplified(place, cells.dictionary))
    if types.is_decimal(kind):
        # Arrow's direct cast can miss the nearest double.
        texts = cells.cast(pa.string())
        digits = pc.replace_substring_regex(texts, r"\.0+$", "")
        is_id = matches(digits, r"^-?\d{16,}$").any() and not matches(digits, r"\.").any()
        return (
            pc.replace_substring_regex(digits, r"^0E-\d+$", "0")
            if kind.scale == 0 or is_id
            else texts.cast(pa.float64())
        )
    if types.is_floating(kind):
        # The shortest decimal that gives the stored value: 0.3, and not 0.30000001192.
        if types.is_float16(kind):
            return pa.array(np.asarray(cells).astype(str).astype(np.float64), from_pandas=True)
        return cells if types.is_float64(kind) else cells.cast(pa.string()).cast(pa.float64())
    if types.is_integer(kind) or types.is_boolean(kind) or types.is_timestamp(kind) or types.is_date(kind):
        return cells
    if types.is_duration(kind):
        return cells.cast(pa.duration("us"), safe=False)
    if types.is_interval(kind):
        return from_objects(
            [span and interval(span.months, span.days, span.nanoseconds / 1e9) for span in cells.to_pylist()]
        )
    if isinstance(kind, pa.BaseExtensionType):
        return from_objects(cells.to_pylist())
    try:
        return cells.cast(pa.string())
    except pa.ArrowException:
        raise DataError(f"{place} holds {kind}, not numbers, dates or text. Give it one plain value a row.") from None


def interval(months: int, days: int, seconds: float) -> datetime.timedelta:
    """A database's interval. A month is 30 days, as in PostgreSQL and DuckDB."""
    return datetime.timedelta(30 * months + days, seconds)


def from_objects(values: Sequence[object]) -> pa.Array:
    """Cells from Python objects, of which None is missing. A column of mixed kinds becomes text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int} and all(value is None or abs(value) < 2**63 for value in values):  # type: ignore[arg-type]
        return pa.array(values, pa.int64())
    if kinds and all(issubclass(kind, datetime.timedelta) for kind in kinds):
        return pa.array(values, pa.duration("us"))
    if kinds and kinds != {int} and kinds <= {int, float, Decimal}:
        numbers = np.array(values, np.float64)
        finite = np.isfinite(numbers)
        if (
            kinds == {float}
            or not (np.abs(numbers[finite]) >= 2**53).any()
            or np.isinf(numbers).any()
            or (numbers[finite] % 1).any()
        ):
            return pa.array(numbers)
        # Doubles would make one id of several long ones.
        return pa.array(
            [f"{Decimal(str(value)):.0f}" if kept else None for value, kept in zip(values, finite, strict=True)]
        )
    texts = blanked(from_strings(map(_text, values)), np.array([value is None for value in values], np.bool_))
    if not any(issubclass(kind, float | Decimal) for kind in kinds):
        return texts
    fractions = pa.array([float(value) if isinstance(value, float | Decimal) else None for value in values])
    return pc.if_else(fractions.is_valid(), markless(fractions), texts)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        return clock_text(value)
    return str(value)
