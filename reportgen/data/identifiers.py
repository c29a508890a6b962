"""Ids whose values repeat, so that rows may come in clusters that the spec does not name."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import encode, to_vector, whole
from reportgen.data.cells.labels import as_text
from reportgen.data.cells.parsed import without_missing
from reportgen.data.limits import MOST_IDENTIFIERS
from reportgen.data.names import folded
from reportgen.data.prepare import Preparation
from reportgen.data.sources.spare import is_id_name
from reportgen.stats.arrays import Vector

# A sample of this many times the root of the rows shows 12 pairs, on average, when 1 row in 100 has a twin.
SAMPLE_FACTOR = 50


def find_identifiers(prepared: Preparation) -> dict[str, Vector]:
    """Codes for every row of the source, for each id that may repeat."""
    table, keys = prepared.table, prepared.keys
    columns = {**dict(zip(table.cells.column_names, table.cells.columns, strict=True)), **table.spare}
    names = [name for name in columns if is_id_name(name) and folded(name) != folded(keys.id or "")]
    return {
        name: _codes(columns[name], prepared.keys_of(name).missing or keys.missing)
        for name in names[:MOST_IDENTIFIERS]
        if _may_repeat(columns[name])
    }


def repeating(identifiers: Mapping[str, Vector]) -> dict[str, Vector]:
    """Those that repeat in these rows, numbered afresh so that no other report's rows can move the digest."""
    found = {}
    for name, values in identifiers.items():
        codes, distinct = pd.factorize(values)
        if len(distinct) < np.count_nonzero(codes >= 0):
            found[name] = np.where(codes < 0, np.nan, codes)
    return found


def _may_repeat(cells: pa.Array) -> bool:
    """Hashing a million different ids is slow, and a sample shows any repeats that are common enough to matter."""
    size = int(SAMPLE_FACTOR * np.sqrt(len(cells)))
    if size < len(cells):
        cells = cells.take(np.sort(np.random.default_rng(0).choice(len(cells), size, replace=False)))
    present = whole(cells).drop_null()
    return len(present) > 1 and len(present.unique()) < len(present)


def _codes(cells: pa.Array, missing: tuple[str, ...]) -> Vector:
    cells = whole(cells)
    distinct, rows = encode(cells.cast(cells.type.value_type) if pa.types.is_dictionary(cells.type) else cells)
    texts = without_missing(as_text(distinct), missing)
    return to_vector(pc.dictionary_encode(texts).indices)[rows]
