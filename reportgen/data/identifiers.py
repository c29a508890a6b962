"""Columns that are named like ids, whose rows may share their noise although the spec names no cluster."""

import numpy as np
import pyarrow.compute as pc

from reportgen.data.arrow import whole
from reportgen.data.names import is_id
from reportgen.data.sources.table import RawTable
from reportgen.stats.arrays import Vector

LEAST_REPEATED = 0.1  # Of the rows. With fewer repeats, clusters would change no range.


def identifiers(table: RawTable) -> dict[str, Vector]:
    """A code for each row, in each such column whose values repeat. A blank is NaN."""
    found = {}
    for name in filter(is_id, table.cells.column_names):
        encoded = pc.dictionary_encode(whole(table.cells[name]))
        if len(encoded.dictionary) <= (1 - LEAST_REPEATED) * len(table):
            codes = encoded.indices.to_numpy(zero_copy_only=False).astype(float)
            found[name] = np.where(codes == pc.index(encoded.dictionary.cast("string"), "").as_py(), np.nan, codes)
    return found
