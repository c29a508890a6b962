"""Delimited text: finding its separator, its header, its last row and its decimal mark."""

import csv
import io
import itertools
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import from_strings, to_mask
from reportgen.data.cells.numbers import marks_shown
from reportgen.data.keys import DecimalMark
from reportgen.data.limits import MOST_TITLE_LINES
from reportgen.data.names import positions
from reportgen.data.sources.layout import filled, footer_notes, footer_rows, header_row, subheader_rows
from reportgen.data.sources.parsing import Body, Layout, found
from reportgen.data.sources.spare import spare_positions
from reportgen.data.sources.table import TOTAL_WORD, RawTable, total_labels
from reportgen.stats.arrays import Index, Mask

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"
HEAD_BYTES = 2**20  # Bounds the search for the header.
TAIL_BYTES = 2**12  # Bounds the search for notes below the table.
TOTALS_BYTES = 2**21  # Tables with subtotals are small. A larger file is searched for totals at its end.


def read_text(name: str, data: memoryview, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of UTF-8 text. The parser never guesses a type, since every reader's guesses misread."""
    layout = _layout(data, wanted)
    places = positions(name, layout.header, wanted)
    end, notes = _end(name, data, layout)
    body = Body(name, pa.py_buffer(data)[layout.start : end], layout)
    extra = range(len(layout.header), layout.width)
    others = spare_positions(layout.header, wanted) if places else {}
    cells = body.cells([*places.values(), *others.values(), *extra])
    body.check_quotes(cells.num_rows)
    if extra and (stray := np.flatnonzero(~_empty([cells[str(extra[0])]]))).size:
        raise body.ragged(layout.line + 1 + int(stray[0]), layout.width)
    table = pa.table({column: cells[str(place)] for column, place in places.items()})
    spare = {column: cells[str(place)] for column, place in others.items()}
    lines: Index | range = range(layout.line + 1, layout.line + 1 + table.num_rows)
    named = maybe = np.zeros(0, np.bool_)
    if places and table.num_rows and _has_odd_rows(body, table):
        whole = body.cells(range(layout.width))
        keep = ~_empty(whole.columns)
        named, maybe = (rows[keep] for rows in total_labels(whole.columns, whole.num_rows))
        table, lines = table.filter(keep), layout.line + 1 + np.flatnonzero(keep)
        spare = {column: values.filter(keep) for column, values in spare.items()}
    totals = np.flatnonzero(named), np.flatnonzero(maybe)
    return RawTable(name, table, _decimal(layout), lines, (), *totals, notes, spare=spare)


def _layout(data: memoryview, wanted: Sequence[str] | None) -> Layout:
    head = io.TextIOWrapper(io.BytesIO(data[:HEAD_BYTES]), "utf-8", "ignore", newline="")
    lines = list(itertools.islice(head, MOST_TITLE_LINES))
    candidates = []
    for separator in SEPARATORS:
        if separator != "," and not any(separator in line for line in lines):
            continue
        rows, ends = _rows(lines, separator)
        fit, at = header_row(rows, wanted)
        header = rows[at] if rows else []
        extra = rows[at + 1 : at + 1 + subheader_rows(header, rows[at + 1 :])]
        at += len(extra)
        sample = [row for row in rows[at + 1 :] if filled(row)]
        agreeing = sum(len(row) == len(header) for row in sample)
        start = len("".join(lines[: ends[at]]).encode()) if rows else 0
        split = [row for row in sample if len(row) > 1]
        if len(header) == 1 and separator == "," and split and all(row[-1][:1].isdecimal() for row in split):
            # One column of numbers with decimal commas.
            separator, sample = NO_SEPARATOR, [[separator.join(row)] for row in sample]
        candidates.append(((fit, agreeing, len(header)), Layout(separator, header, at + 1, start, sample, extra)))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _rows(lines: Sequence[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The rows in these lines, and how many lines have been used after each."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, ends = [], []
    with suppress(csv.Error):  # An overlong cell ends the sample. The parser proper judges it.
        for row in reader:
            rows.append(row)
            ends.append(reader.line_num)
    return rows, ends


def _end(name: str, data: memoryview, layout: Layout) -> tuple[int, tuple[str, ...]]:
    """The byte at which the rows end, before any empty lines and notes."""
    tail = data[max(layout.start, len(data) - TAIL_BYTES) :].tobytes().splitlines(keepends=True)
    rows = [(_rows([line.decode(errors="ignore")], layout.separator)[0] or [[]])[0] for line in tail]
    keep = len(rows) - (footer_rows(rows) if filled(layout.header) > 1 else 0)
    if sum(line.count(b'"') for line in tail[keep:]) % 2:
        keep = len(rows)  # The empty line is inside a quoted cell.
    end = len(data) - sum(map(len, tail[keep:]))
    while end > layout.start and data[end - 1] in b"\r\n\x1a":
        end -= 1
    return end, footer_notes(name, [*layout.subheaders, *rows[keep:]])


def _has_odd_rows(body: Body, table: pa.Table) -> bool:
    """Whether any row may be empty or a total, which only its other columns can tell."""
    if found(body.text[max(0, body.text.size - TOTALS_BYTES) :], f"(?i){TOTAL_WORD}"):
        return True
    rest = rf'[{body.layout.separator} \t"]*(?:\r|\n|$)'
    return bool(_empty(table.columns).any()) and found(body.text, rf"(?:^|\n|\r[^\n]){rest}|\r\r")


def _empty(columns: Sequence[pa.Array]) -> Mask:
    blanks = [to_mask(pc.or_kleene(cells.is_null(), pc.ascii_is_space(cells))) for cells in columns]
    return np.asarray(np.all(blanks, axis=0))


def _decimal(layout: Layout) -> DecimalMark | None:
    """Commas between cells go with decimal points, and any column that proves its mark speaks for the others."""
    columns = itertools.zip_longest(*layout.sample, fillvalue="")
    marked = r"\d,\d" if layout.separator == "," else r"\d[.,]\d"
    marks = marks_shown(from_strings(column) for column in columns if re.search(marked, " ".join(column)))
    if layout.separator == ",":
        marks.add("point")
    return marks.pop() if len(marks) == 1 else None
