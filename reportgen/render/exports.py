"""The CSV files beside a report, and those inside its HTML."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.csv

from reportgen.data.arrow import from_strings
from reportgen.results.blocks import Export
from reportgen.stats.arrays import Vector
from reportgen.wording.controls import without_controls
from reportgen.wording.grammar import abridged

Field = str | float | None
LONGEST_FIELD = 280  # Letters. A chart repeats its labels on every line.

# What a spreadsheet would run as a formula. A plain signed number is left alone.
_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def csv_file(export: Export) -> bytes:
    """UTF-8 CSV at full precision, in which no text can run as a formula."""
    table = pa.Table.from_arrays(list(map(_column, export.columns.values())), names=list(map(_inert, export.columns)))
    file = io.BytesIO()
    pyarrow.csv.write_csv(table, file)
    return file.getvalue()


def csv_rows(rows: Iterable[Sequence[Field]]) -> bytes:
    """The same for a reader: columns may mix words and numbers, and a byte order mark tells Excel the encoding."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_field, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _field(field: Field) -> str:
    """Twelve digits spare the noise that a change of units leaves."""
    if isinstance(field, str):
        return _inert(abridged(without_controls(field), LONGEST_FIELD))
    return f"{field:.12g}" if field is not None and math.isfinite(field) else ""


def _column(values: Vector | Sequence[str]) -> pa.Array:
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiub":
        return pa.array(values, mask=~np.isfinite(values))
    return from_strings(_inert(str(text)) for text in values)


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
