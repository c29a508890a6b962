"""Formats that name and type their own columns: Parquet, JSON, Stata, SAS, and pandas frames."""

import io
import itertools
import json
import struct
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import json as arrow_json
from pyarrow.parquet import ParquetFile

from reportgen.data.arrow import to_vector, whole
from reportgen.data.cells.parsed import SAMPLE_ROWS
from reportgen.data.names import find, positions
from reportgen.data.sources.content import decoded
from reportgen.data.sources.spare import spare_cells, spare_positions
from reportgen.data.sources.stata import shown_labels
from reportgen.data.sources.table import RawTable
from reportgen.data.sources.values import from_objects, interval, simplified, typed_table
from reportgen.errors import DataError

Record = dict[str, object]
JSON_TYPES = {
    (str,): pa.string(),
    (bool,): pa.bool_(),
    (int,): pa.int64(),
    (float,): pa.float64(),
    (float, int): pa.float64(),
}
XPORT_CARD = 80  # A SAS transport file is made of cards of this many bytes.


def read_parquet(name: str, path: Path, wanted: Sequence[str] | None, partition: Mapping[str, str | None]) -> RawTable:
    """The wanted columns of a Parquet file, and of the folders that hold it."""
    with ParquetFile(path) as file:
        stored = file.schema_arrow.names
        header = [*stored, *(key for key in partition if not find(key, stored))]

        def read(at: int) -> pa.Array:
            if at < len(stored):
                return _parquet_column(file, header[at])
            return pa.repeat(pa.scalar(partition[header[at]], pa.string()), file.metadata.num_rows)

        columns = {column: read(at) for column, at in positions(name, header, wanted).items()}
        spare = spare_cells(spare_positions(header, wanted), lambda at: _as_id(name, read(at)))
    return typed_table(name, columns, spare)


def _parquet_column(file: ParquetFile, field: str) -> pa.Array:
    """Arrow gives pandas' periods as counts since 1970, and Parquet's intervals as bytes."""
    cells = whole(file.read([field])[field])
    described = (file.schema_arrow.pandas_metadata or {}).get("columns", ())
    kind = next((str(own.get("numpy_type")) for own in described if own.get("field_name") == field), "")
    if kind.startswith("period["):
        counts = getattr(cells, "storage", cells).fill_null(np.iinfo(np.int64).min)
        return _cells(pd.PeriodIndex.from_ordinals(np.asarray(counts), freq=kind[7:-1]).to_series())
    if any(own.path == field and str(own.logical_type) == "Interval" for own in file.schema):
        spans = (raw and struct.unpack("<3I", raw) for raw in cells.to_pylist())
        return from_objects([span and interval(span[0], span[1], span[2] / 1000) for span in spans])
    return cells


def _as_id(name: str, values: pa.ChunkedArray) -> pa.Array:
    """Databases store UUIDs as 16 bytes, which are not text."""
    stored = pa.types.is_binary(values.type) or pa.types.is_fixed_size_binary(values.type)
    return from_objects(values.to_pylist()) if stored else simplified(name, values)


def read_json(name: str, data: bytes, wanted: Sequence[str] | None) -> RawTable:
    """The wanted keys of JSON Lines, or of one array of objects."""
    if not data[:100].lstrip().startswith(b"["):
        # Arrow needs each key's type, and stops at the first value of another. Python reads those files.
        with suppress(DataError, KeyError, pa.ArrowException):
            return _uniform_json(name, data, wanted)
    records = list(_records(name, data))
    header = _header(records) if records else list(wanted or ())

    def read(at: int) -> pa.Array:
        return from_objects([row.get(header[at]) for row in records])

    columns = {column: read(at) for column, at in positions(name, header, wanted).items()}
    return typed_table(name, columns, spare_cells(spare_positions(header, wanted), read))


def _uniform_json(name: str, data: bytes, wanted: Sequence[str] | None) -> RawTable:
    sample = list(itertools.islice(_records(name, data), SAMPLE_ROWS))
    header = _header(sample)
    columns = {column: header[at] for column, at in positions(name, header, wanted).items()}
    others = spare_positions(header, wanted)
    keys = [*columns.values(), *(header[at] for at in others.values())]
    kinds = {key: {type(row.get(key)) for row in sample} - {type(None)} for key in keys}
    schema = pa.schema({key: JSON_TYPES[tuple(sorted(found, key=str))] for key, found in kinds.items()})
    options = arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
    cells = arrow_json.read_json(pa.BufferReader(data), parse_options=options)
    spare = spare_cells(others, lambda at: cells[header[at]])
    return typed_table(name, {column: cells[key] for column, key in columns.items()}, spare)


def _header(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(itertools.chain.from_iterable(records)))


def _records(name: str, data: bytes) -> Iterator[Record]:
    is_array = data[:100].lstrip().startswith(b"[")
    for line, text in enumerate([data] if is_array else io.BytesIO(data)):
        if not text.strip():
            continue
        try:
            value = json.loads(text)
        except json.JSONDecodeError as error:
            place = error.lineno if is_array else line + 1
            raise DataError(
                f"{name}, line {place}: this is not JSON ({error.msg}). Write one whole object a line."
            ) from None
        for record in value if is_array else [value]:
            if not isinstance(record, dict):
                raise DataError(f"{name}, line {line + 1}: a row must be a JSON object. Write one whole object a line.")
            yield record


def read_stata(name: str, path: Path, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of a Stata file, with value labels in place of their codes."""
    reader: Any
    with (
        warnings.catch_warnings(action="ignore"),
        pd.read_stata(path, iterator=True, convert_categoricals=False) as reader,
    ):
        header = list(reader.variable_labels())
        # pandas has no public way to ask which set of labels a column uses.
        sets = dict(zip(header, reader._lbllist, strict=True))
        places, others = positions(name, header, wanted), spare_positions(header, wanted)
        frame = reader.read(columns=list({header[at]: None for at in (*places.values(), *others.values())}))
        labels = reader.value_labels()

    def codes(at: int) -> pa.Array:
        return simplified(name, _cells(frame[header[at]]))

    def labelled(at: int) -> pa.Array:
        cells, own = codes(at), labels.get(sets[header[at]])
        if not own or not pd.api.types.is_numeric_dtype(frame[header[at]]):
            return cells
        shown = shown_labels(to_vector(cells), own)
        return from_objects([shown.get(code, code) for code in cells.to_pylist()])

    return typed_table(name, {column: labelled(at) for column, at in places.items()}, spare_cells(others, codes))


def read_sas(name: str, path: Path, wanted: Sequence[str] | None, encoding: str | None) -> RawTable:
    """The wanted columns of a SAS data set or transport file."""
    if path.suffix.lower() != ".xpt":
        return read_frame(pd.read_sas(path, format="sas7bdat", encoding=encoding or "infer"), wanted, name)
    import pyreadstat

    if path.stat().st_size % XPORT_CARD:
        raise EOFError
    # Latin-1 keeps every byte, and ReadStat does not know Python's names for encodings.
    frame, _ = pyreadstat.read_xport(path, dates_as_pandas_datetime=True, encoding="ISO-8859-1")
    for column, cells in frame.items():
        if pd.api.types.infer_dtype(cells) == "string":
            frame[column] = cells.map(
                {text: decoded(name, text.encode("latin-1"), encoding) for text in cells.dropna().unique()}
            )
    return read_frame(frame, wanted, name)


def read_frame(frame: pd.DataFrame, wanted: Sequence[str] | None, name: str = "data frame") -> RawTable:
    """The wanted columns of a pandas frame. A named index counts as a column."""
    indexes = [level for level in frame.index.names if level is not None and level not in frame.columns]
    header = [str(column) for column in (*frame.columns, *indexes)]
    columns = [series for _, series in frame.items()]
    columns += [frame.index.get_level_values(str(level)).to_series() for level in indexes]
    places = positions(name, header, wanted)
    spare = spare_cells(spare_positions(header, wanted), lambda at: simplified(name, _cells(columns[at])))
    return typed_table(name, {column: _cells(columns[at]) for column, at in places.items()}, spare)


def _cells(series: "pd.Series[Any]") -> pa.Array:
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    if series.dtype != object:
        with suppress(pa.ArrowException):
            cells = pa.array(series, from_pandas=True)
            if not isinstance(getattr(cells.type, "value_type", None), pa.BaseExtensionType):
                return cells
    return from_objects([None if gap else value for value, gap in zip(series.tolist(), series.isna(), strict=True)])
