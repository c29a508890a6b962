"""Cells as the names of categories or of rows."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import among, blanked, encode, from_strings, matches, to_mask, to_vector
from reportgen.data.cells.durations import as_clock, seconds_of
from reportgen.data.cells.parsed import MISSING_WORDS, SAMPLE_ROWS
from reportgen.stats.arrays import Vector

NUMBER = r"^[+-]?\d+(\.\d+)?$"
# How a reader writes a true number that shares its column with text: see `sources.table.markless`.
MARKLESS = r"^-?\d+e-\d+$"


def as_text(cells: pa.Array, missing: tuple[str, ...] = ()) -> pa.Array:
    """Trimmed text, null where the cell is empty or holds one of the `missing` words."""
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if pa.types.is_floating(cells.type):
        cells = blanked(cells, to_mask(pc.is_nan(cells)))
        values = to_vector(cells.drop_null())
        if (np.abs(values) < 2**53).all() and (values == np.round(values)).all():
            cells = cells.cast(pa.int64())
    elif pa.types.is_duration(cells.type):
        cells = from_strings("" if np.isnan(length) else as_clock(length) for length in seconds_of(cells))
    elif pa.types.is_timestamp(cells.type) and not _repeats_an_hour(cells):
        cells = pc.local_timestamp(cells) if cells.type.tz else cells
        if pc.floor_temporal(cells, unit="day").equals(cells):
            cells = cells.cast(pa.date32())
        elif pc.floor_temporal(cells, unit="second").equals(cells):
            cells = cells.cast(pa.timestamp("s"))
    texts = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    return blanked(texts, among(texts, ("", *missing)))


def _repeats_an_hour(times: pa.Array) -> bool:
    """Whether two instants share a clock time, so that only their offsets tell them apart."""
    return bool(times.type.tz) and len(pc.local_timestamp(times).unique()) < len(times.unique())


def read_labels(cells: pa.Array, missing: tuple[str, ...], *, declared: Sequence[str] = ()) -> tuple[pa.Array, Vector]:
    """The sorted labels, and each row's position among them. `declared` labels are kept as they are written."""
    distinct, rows = encode(cells)
    texts = pc.utf8_normalize(as_text(distinct, missing), "NFC")
    if len(texts) <= SAMPLE_ROWS and matches(texts, MARKLESS).any():
        tidy = (str(float(text)) if re.match(MARKLESS, text or "") else text or "" for text in texts.to_pylist())
        texts = as_text(from_strings(tidy), missing)
    present, numeric, free = (
        to_mask(texts.is_valid()),
        matches(texts, f"{NUMBER}|^(true|false)$"),
        ~among(texts, declared),
    )
    absent = among(pc.utf8_lower(texts), set(MISSING_WORDS) - {"none"}) & free
    if numeric.any() and ((numeric | absent) == present).all():
        # Among numeric codes or truth values NA is missing, and pandas writes 4 as 4.0 as soon as one is missing.
        texts = blanked(texts, absent)
        if free.all() or not matches(from_strings(declared), r"\.").any():
            whole = pc.replace_substring_regex(texts, r"\.0+$", "")
            texts = texts if matches(whole, r"\.").any() else whole
    labels = texts.drop_null().unique().sort()
    return labels, to_vector(pc.index_in(texts, value_set=labels))[rows]


def natural_key(label: str) -> tuple[float, list[str], str]:
    """Sorts labels as people do: 2 before 10, `week 2` before `week 10`, in either case."""
    pieces = re.split(r"(\d+)", label.casefold())
    pieces[1::2] = [digits.zfill(24) for digits in pieces[1::2]]
    return float(label) if re.match(NUMBER, label) else np.inf, pieces, label
