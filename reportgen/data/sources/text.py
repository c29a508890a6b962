"""Delimited text. Cells are read as text, because every reader's own guesses at types misread something."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from reportgen.data.arrow import from_numpy, from_strings, matches, to_mask
from reportgen.data.cells.numbers import marks_shown
from reportgen.data.keys import DecimalMark
from reportgen.data.limits import MOST_TITLE_LINES
from reportgen.data.names import positions, quoted
from reportgen.data.sources.layout import filled, footer_notes, footer_rows, header_row
from reportgen.data.sources.table import TOTAL_WORD, Table, total_labels
from reportgen.errors import DataError
from reportgen.results.units import counted
from reportgen.stats.arrays import Index, Mask

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"
HEAD_BYTES = 2**20
BLOCK_BYTES = 2**20
TOTALS_BYTES = 2**21  # Tables with subtotals are small. A larger file is searched for totals at its end.


@dataclass(frozen=True)
class Layout:
    """How a file is cut into cells."""

    separator: str
    header: list[str]
    line: int  # The header's, from 1.
    start: int  # The first byte after the header.
    sample: list[list[str]]

    @property
    def width(self) -> int:
        """Cells in a row. Some programs end every row but the header with a separator."""
        trailing = all(len(row) == len(self.header) + 1 and not row[-1].strip() for row in self.sample)
        return len(self.header) + bool(self.sample and trailing)


def read_text(name: str, data: bytes, wanted: Sequence[str] | None) -> Table:
    """The wanted columns of UTF-8 text."""
    layout = _layout(data, wanted)
    places = positions(name, layout.header, wanted)
    end, notes = _end(name, data, layout)
    body = pa.py_buffer(data)[layout.start : end]
    quotes = data.find(b'"', layout.start, end) >= 0
    extra = range(len(layout.header), layout.width)
    cells = _parse(name, body, layout, [*places.values(), *extra], quotes)
    if quotes and data.count(b"\n", layout.start, end) + 1 != cells.num_rows:
        _check_quotes(name, body, layout)
    if extra and (stray := np.flatnonzero(~_empty([cells[str(extra[0])]]))).size:
        raise _ragged(name, layout, layout.line + 1 + int(stray[0]), layout.width)
    table = pa.table({column: cells[str(place)] for column, place in places.items()})
    lines: Index | range = range(layout.line + 1, layout.line + 1 + table.num_rows)
    named = maybe = np.zeros(0, np.bool_)
    if places and table.num_rows and _has_odd_rows(body, layout, table):
        whole = _parse(name, body, layout, range(layout.width), quotes)
        keep = ~_empty(whole.columns)
        named, maybe = (rows[keep] for rows in total_labels(whole.columns, whole.num_rows))
        table, lines = table.filter(from_numpy(keep)), layout.line + 1 + np.flatnonzero(keep)
    return Table(name, table, _decimal(layout), lines, (), np.flatnonzero(named), np.flatnonzero(maybe), notes)


def _layout(data: bytes, wanted: Sequence[str] | None) -> Layout:
    head = io.StringIO(data[:HEAD_BYTES].decode(errors="ignore"), newline="")
    lines = list(itertools.islice(head, MOST_TITLE_LINES))
    candidates = []
    for separator in SEPARATORS:
        if separator != "," and not any(separator in line for line in lines):
            continue
        rows, ends = _rows(lines, separator)
        fit, at = header_row(rows, wanted)
        header, sample = rows[at] if rows else [], [row for row in rows[at + 1 :] if filled(row)]
        agreeing = sum(len(row) == len(header) for row in sample)
        start = len("".join(lines[: ends[at]]).encode()) if rows else 0
        split = [row for row in sample if len(row) > 1]
        if len(header) == 1 and separator == "," and split and all(row[-1][:1].isdecimal() for row in split):
            # One column of numbers with decimal commas.
            separator, sample = NO_SEPARATOR, [[separator.join(row)] for row in sample]
        candidates.append(((fit, agreeing, len(header)), Layout(separator, header, at + 1, start, sample)))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _rows(lines: Sequence[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The rows in these lines, and how many lines have been used after each."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, ends = [], []
    try:
        for row in reader:
            rows.append(row)
            ends.append(reader.line_num)
    except csv.Error:
        pass  # An overlong cell ends the sample. The parser proper judges it.
    return rows, ends


def _end(name: str, data: bytes, layout: Layout) -> tuple[int, tuple[str, ...]]:
    """The byte at which the rows end, before any empty lines and notes."""
    tail = data[max(layout.start, len(data) - 4096) :].splitlines(keepends=True)
    rows = [(_rows([line.decode(errors="ignore")], layout.separator)[0] or [[]])[0] for line in tail]
    keep = len(rows) - (footer_rows(rows) if filled(layout.header) > 1 else 0)
    if sum(line.count(b'"') for line in tail[keep:]) % 2:
        keep = len(rows)  # The empty line is inside a quoted cell.
    end = len(data) - sum(map(len, tail[keep:]))
    while end > layout.start and data[end - 1] in b"\r\n\x1a":
        end -= 1
    return end, footer_notes(name, rows[keep:])


def _parse(name: str, body: pa.Buffer, layout: Layout, places: Sequence[int], quotes: bool) -> pa.Table:
    """The columns at these places, named by number, with one row for each line, empty or not."""
    include = list(dict.fromkeys(map(str, places)))
    if not body.size:
        return pa.table({place: from_strings([]) for place in include})

    # Each column comes in one piece for each block, and a wide file's pieces would be too short to be worth a call.
    block = BLOCK_BYTES * min(1 + layout.width // 8, 32)

    def read(source: pa.Buffer) -> pa.Table:
        return arrow_csv.read_csv(
            pa.BufferReader(source),
            arrow_csv.ReadOptions(column_names=list(map(str, range(layout.width))), block_size=block),
            arrow_csv.ParseOptions(delimiter=layout.separator, newlines_in_values=quotes, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(include, pa.string()),
                include_columns=include,
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )

    # Arrow opens a quote only straight after a separator, but people type a space there.
    if not (quotes and _found(body, f'[{layout.separator}] +"')):
        try:
            return read(body)
        except pa.ArrowInvalid:
            pass
    try:
        return read(_tidied(name, body, layout))
    except pa.ArrowInvalid:
        raise DataError(f"{name}: a row is longer than {block // 2**20} MB. Look for an unclosed quote.") from None


def _tidied(name: str, body: pa.Buffer, layout: Layout) -> pa.Buffer:
    """The slow way: names the first ragged row, or writes the rows again in the strict form."""
    tidy = io.StringIO()
    writer = csv.writer(tidy, delimiter=layout.separator)
    ragged = []
    for line, row in enumerate(_strict_rows(name, body, layout), layout.line + 1):
        if len(row) not in (layout.width, len(layout.header)) and filled(row):
            ragged.append((line, row))
        writer.writerow((row + [""] * layout.width)[: layout.width])
    if ragged:
        line, row = ragged[0]
        shown = f" ({counted(len(ragged), 'such row')}): {quoted(layout.separator.join(row))}"
        raise _ragged(name, layout, line, len(row), shown)
    return pa.py_buffer(tidy.getvalue().encode())


def _strict_rows(name: str, body: pa.Buffer, layout: Layout) -> Iterator[list[str]]:
    csv.field_size_limit(max(BLOCK_BYTES, csv.field_size_limit()))
    stream = io.TextIOWrapper(io.BytesIO(body), encoding="utf-8", newline="")
    reader = csv.reader(stream, delimiter=layout.separator, skipinitialspace=True, strict=True)
    line = 0
    try:
        for row in reader:
            yield row
            line = reader.line_num
    except csv.Error:
        raise DataError(
            f"{name}, line {layout.line + line + 1}: a cell opens a quote that does not close at its end, and would "
            "swallow the rows after it. Close the quote, or double it."
        ) from None


def _check_quotes(name: str, body: pa.Buffer, layout: Layout) -> None:
    """Some cells span lines. Arrow would let an unclosed quote do that without a word."""
    for _ in _strict_rows(name, body, layout):
        pass


def _ragged(name: str, layout: Layout, line: int, cells: int, shown: str = "") -> DataError:
    remedy = "Complete or remove it"
    if cells > len(layout.header):
        remedy = f"Put quotes around cells that hold {layout.separator!r}"
    return DataError(
        f"{name}, line {line}: a ragged row has {counted(cells, 'cell')} where the header has "
        f"{len(layout.header)}{shown}. {remedy}."
    )


def _has_odd_rows(body: pa.Buffer, layout: Layout, table: pa.Table) -> bool:
    """Whether any row may be empty or a total, which only its other columns can tell."""
    if _found(body[max(0, body.size - TOTALS_BYTES) :], TOTAL_WORD):
        return True
    empty = rf'(?:^|\n|\r[^\n])[{layout.separator} \t"]*(?:\r|\n|$)|\r\r'
    return bool(_empty(table.columns).any()) and _found(body, empty)


def _found(body: pa.Buffer, pattern: str) -> bool:
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, pa.py_buffer(np.array([0, body.size], np.int64)), body])
    return bool(matches(whole, pattern)[0])


def _empty(columns: Sequence[pa.Array]) -> Mask:
    empty = np.ones(len(columns[0]), np.bool_)
    for column in sorted(columns, key=lambda column: column.null_count):
        if empty.any():
            empty &= to_mask(pc.or_kleene(column.is_null(), pc.ascii_is_space(column)))
    return empty


def _decimal(layout: Layout) -> DecimalMark | None:
    """Commas between cells go with decimal points, and any column that proves its mark speaks for the others."""
    columns = itertools.zip_longest(*layout.sample, fillvalue="")
    marked = [
        column
        for column in columns
        if re.search(r"\d,\d" if layout.separator == "," else r"\d[.,]\d", " ".join(column))
    ]
    marks = marks_shown(map(from_strings, marked))
    if layout.separator == ",":
        marks.add("point")
    return marks.pop() if len(marks) == 1 else None
