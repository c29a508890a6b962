"""Raw cells, and where each row came from."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import matches, whole
from reportgen.data.cells.labels import as_text
from reportgen.data.cells.numbers import with_points
from reportgen.data.keys import DecimalMark
from reportgen.data.names import folded
from reportgen.stats.arrays import Index, Mask

TOTAL = r"(?:(?:grand|sub|overall)[ -]?)?totals?|sum|summe|gesamt(?:summe)?|insgesamt|total[ea]|totaal|somme|suma"
SURE_TOTAL = rf"^[\s*]*(?:{TOTAL})[\s:*]*(?:\(.*\))?$"
TOTAL_WORD = rf"\b(?:{TOTAL}|average|mean)\b"


def _none() -> Index:
    return np.empty(0, np.intp)


@dataclass(frozen=True)
class RawTable:
    """The wanted columns of one file, sheet, query or frame, or of several files end to end."""

    name: str
    cells: pa.Table
    decimal: DecimalMark | None = None  # What the source as a whole shows about its decimal mark.
    lines: Index | range | None = None  # Each row's line in its file, as a spreadsheet counts them.
    files: tuple[tuple[str, int], ...] = ()  # Under a glob, each file's name and first row.
    named_total: Index = field(default_factory=_none)  # Rows with a cell that says "Total" and no more.
    maybe_total: Index = field(default_factory=_none)  # Rows with such a word anywhere in a cell.
    notes: tuple[str, ...] = ()
    copies: Mapping[str, str] = field(default_factory=dict)  # Files, and the earlier ones with the same bytes.
    spare: Mapping[str, pa.Array] = field(default_factory=dict)  # Unasked for: see `sources.spare`.

    def __len__(self) -> int:
        return int(self.cells.num_rows)

    @property
    def starts(self) -> list[int]:
        """The first row of each file."""
        return [start for _, start in self.files] or [0]

    def file_of(self, row: int) -> tuple[str, int]:
        """The name and first row of the file that holds a row."""
        return self.files[np.searchsorted(self.starts, row, "right") - 1] if self.files else (self.name, 0)

    def place(self, row: int) -> str:
        """Where to look for a row: `wages.csv, row 412 (line 413)`."""
        name, start = self.file_of(row)
        return f"{name}, row {row - start + 1}" + ("" if self.lines is None else f" (line {self.lines[row]})")


def total_labels(columns: Iterable[pa.Array], rows: int) -> tuple[Mask, Mask]:
    """The rows that these columns call totals, and the rows in which they use such a word at all."""
    named, maybe = np.zeros(rows, np.bool_), np.zeros(rows, np.bool_)
    for column in columns:
        if pa.types.is_string(column.type) and (worded := matches(column, TOTAL_WORD)).any():
            maybe |= worded
            named |= matches(column, SURE_TOTAL)
    return named, maybe


def joined(name: str, tables: Sequence[RawTable]) -> RawTable:
    """Several files' rows, end to end."""
    starts = np.cumsum([0, *map(len, tables)]).tolist()
    filled = [table for table in tables if len(table)] or tables[:1]
    marks = {table.decimal for table in filled} - {None}

    def piece(table: RawTable, column: str) -> pa.Array:
        cells = table.cells[column].combine_chunks()
        return with_points(cells) if len(marks) > 1 and table.decimal == "comma" else cells

    columns = {column: _alike([piece(table, column) for table in filled]) for column in filled[0].cells.column_names}
    lines = [np.fromiter(table.lines, np.intp) for table in filled if table.lines is not None]
    placed = list(zip(tables, starts, strict=False))
    return RawTable(
        name,
        pa.table(columns),
        marks.pop() if len(marks) == 1 else None,
        np.concatenate(lines) if len(lines) == len(filled) else None,
        tuple((table.name, start) for table, start in placed),
        np.concatenate([table.named_total + start for table, start in placed]),
        np.concatenate([table.maybe_total + start for table, start in placed]),
        tuple(note for table in tables for note in table.notes),
        spare=_joined_spare(filled),
    )


def _joined_spare(tables: Sequence[RawTable]) -> dict[str, pa.Array]:
    """Files may spell such a column differently, or lack it."""
    names = {folded(name): name for table in reversed(tables) for name in table.spare}
    each = [({folded(name): whole(cells) for name, cells in table.spare.items()}, len(table)) for table in tables]
    return {name: _alike([own.get(key, pa.nulls(rows)) for own, rows in each]) for key, name in names.items()}


def _alike(pieces: list[pa.Array]) -> pa.ChunkedArray:
    """One column from files that may not agree on its type."""
    types = {piece.type for piece in pieces if piece.null_count < len(piece)} or {pa.string()}
    if len(types) == 1:
        common = types.pop()
    elif all(pa.types.is_integer(kind) or pa.types.is_floating(kind) for kind in types):
        common = pa.float64()
    elif all(getattr(kind, "tz", None) for kind in types):
        zones = {kind.tz for kind in types}
        common = pa.timestamp("us", zones.pop() if len(zones) == 1 else "UTC")
    else:
        return pa.chunked_array([markless(piece) for piece in pieces])
    return pa.chunked_array(
        [
            piece.cast(common, safe=False) if piece.null_count < len(piece) else pa.nulls(len(piece), common)
            for piece in pieces
        ]
    )


def clock_text(span: datetime.timedelta) -> str:
    """A duration that shares its column with text, as a spreadsheet writes it: `26:05:00`."""
    hours, rest = divmod(abs(span), datetime.timedelta(hours=1))
    return f"{'-' * (span.days < 0)}{hours}:{str(rest).removeprefix('0:')}"


def markless(cells: pa.Array) -> pa.Array:
    """Typed cells as text. A true 1.037 becomes `1037e-3`, which no decimal mark can turn into a thousand."""
    if pa.types.is_duration(cells.type):
        return pa.array([None if span is None else clock_text(span) for span in cells.to_pylist()], pa.string())
    texts = as_text(cells)
    if pa.types.is_floating(cells.type):
        # Only three decimals can be taken for a group of digits, but any point would clash with decimal commas.
        for places in range(1, 25):
            if not matches(texts, r"\.").any():
                break
            texts = pc.replace_substring_regex(texts, rf"^(-?\d+)\.(\d{{{places}}})$", rf"\1\2e-{places}")
    return texts
