"""Formats that name and type their own columns: Parquet, JSON, Stata, SAS, and pandas frames."""

import io
import itertools
import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import json as arrow_json
from pyarrow.parquet import ParquetFile

from reportgen.data.cells.parsed import SAMPLE_ROWS
from reportgen.data.names import positions
from reportgen.data.sources.spare import spare_cells, spare_positions
from reportgen.data.sources.table import RawTable
from reportgen.data.sources.values import from_objects, simplified, typed_table
from reportgen.errors import DataError

Record = dict[str, object]
JSON_TYPES = {
    (str,): pa.string(),
    (bool,): pa.bool_(),
    (int,): pa.int64(),
    (float,): pa.float64(),
    (float, int): pa.float64(),
}
SAS_DATE_FORMATS = ("DATE", "YYMMDD", "MMDDYY", "DDMMYY", "E8601DA", "IS8601DA")
SAS_TIME_FORMATS = ("DATETIME", "E8601DT", "IS8601DT")
XPORT_ZERO = 16.0**-65  # What pandas makes of a zero in a SAS transport file.


def read_parquet(name: str, path: Path, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of a Parquet file."""
    with ParquetFile(path) as file:
        header = file.schema_arrow.names
        stored = {column: header[place] for column, place in positions(name, header, wanted).items()}
        cells = file.read(list(dict.fromkeys(stored.values())))
        spare = spare_cells(spare_positions(header, wanted), lambda at: _as_id(name, file.read([header[at]])[0]))
    return typed_table(name, {column: cells[field] for column, field in stored.items()}, spare)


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
    whole = data[:100].lstrip().startswith(b"[")
    for line, text in enumerate([data] if whole else io.BytesIO(data)):
        if not text.strip():
            continue
        try:
            value = json.loads(text)
        except json.JSONDecodeError as error:
            place = error.lineno if whole else line + 1
            raise DataError(
                f"{name}, line {place}: this is not JSON ({error.msg}). Write one whole object a line."
            ) from None
        for record in value if whole else [value]:
            if not isinstance(record, dict):
                raise DataError(f"{name}, line {line + 1}: a row must be a JSON object. Write one whole object a line.")
            yield record


def read_stata(name: str, path: Path, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of a Stata file, with value labels in place of their codes."""
    reader: Any
    with warnings.catch_warnings(action="ignore"), pd.read_stata(path, iterator=True) as reader:
        header = list(reader.variable_labels())
        frame = reader.read(columns=list({header[place]: None for place in positions(name, header, wanted).values()}))
    # Labels on a few codes, such as 99 for "refused", do not make a column a category.
    table = read_frame(frame.astype(dict.fromkeys(frame.select_dtypes("category"), object)), wanted, name)

    def codes(at: int) -> pa.Array:
        # An id needs no labels, and pandas refuses labels that repeat.
        with warnings.catch_warnings(action="ignore"):
            return simplified(
                name, _cells(pd.read_stata(path, columns=[header[at]], convert_categoricals=False).iloc[:, 0])
            )

    return replace(table, spare=spare_cells(spare_positions(header, wanted), codes))


def read_sas(name: str, path: Path, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of a SAS data set or transport file."""
    if path.suffix.lower() != ".xpt":
        return read_frame(pd.read_sas(path, format="sas7bdat", encoding="infer"), wanted, name)
    reader: Any
    with pd.read_sas(path, format="xport", encoding="utf-8", iterator=True) as reader:
        frame = reader.read().replace(XPORT_ZERO, 0.0)
        formats = [field["nform"].decode().upper() for field in reader.fields]
    for column, form in zip(frame.columns, formats, strict=True):
        if form in SAS_DATE_FORMATS + SAS_TIME_FORMATS:
            frame[column] = pd.to_datetime(
                frame[column], unit="D" if form in SAS_DATE_FORMATS else "s", origin="1960-01-01"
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
