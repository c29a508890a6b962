"""The rows below a header, cut into cells. A ragged row or an unclosed quote is refused."""

import csv
import functools
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from reportgen.data.arrow import matches
from reportgen.data.names import quoted
from reportgen.data.sources.layout import filled
from reportgen.errors import DataError
from reportgen.wording.units import counted

BLOCK_BYTES = 2**20  # Arrow's default. It affects speed, and the longest row that can be read.


@dataclass(frozen=True)
class Layout:
    """How a file is cut into cells."""

    separator: str
    header: list[str]
    line: int  # The header's last, from 1.
    start: int  # The first byte after the header.
    sample: list[list[str]]
    subheaders: list[list[str]]

    @functools.cached_property
    def width(self) -> int:
        """Cells in a row. Some programs end every row but the header with a separator."""
        trailing = all(len(row) == len(self.header) + 1 and not row[-1].strip() for row in self.sample)
        return len(self.header) + bool(self.sample and trailing)


@dataclass(frozen=True)
class Body:
    """A file's UTF-8 text from below the header to the last row."""

    name: str
    text: pa.Buffer
    layout: Layout

    def cells(self, places: Sequence[int]) -> pa.Table:
        """The columns at these places as text, named by number, with one row for each line, empty or not."""
        types = {str(place): pa.string() for place in places}
        if not self.text.size:
            return pa.schema(types).empty_table()
        if not self._has_spaced_quotes():
            with suppress(pa.ArrowInvalid):
                return self._read(self.text, types)
        try:
            return self._read(self._tidied(), types)
        except pa.ArrowInvalid:
            raise DataError(
                f"{self.name}: a row is longer than {self._block // 2**20} MB. Look for an unclosed quote."
            ) from None

    def check_quotes(self, rows: int) -> None:
        """Arrow would let an unclosed quote swallow lines without a word. Only a cell that spans lines can hide one."""
        if self._has_quotes and rows != np.count_nonzero(np.frombuffer(self.text, np.uint8) == ord("\n")) + 1:
            for _ in self._strict_rows():
                pass

    def ragged(self, line: int, cells: int, shown: str = "") -> DataError:
        """The error for a row that has this many cells."""
        layout, remedy = self.layout, "Complete or remove it"
        if cells > len(layout.header):
            remedy = f"Put quotes around cells that hold {layout.separator!r}"
        return DataError(
            f"{self.name}, line {line}: a ragged row has {counted(cells, 'cell')} where the header has "
            f"{len(layout.header)}{shown}. {remedy}."
        )

    @functools.cached_property
    def _has_quotes(self) -> bool:
        return found(self.text, '"')

    def _has_spaced_quotes(self) -> bool:
        """Arrow opens a quote only straight after a separator, but people type a space there."""
        return self._has_quotes and found(self.text, ' "') and found(self.text, f'[{self.layout.separator}] +"')

    @property
    def _block(self) -> int:
        """Each column comes in one piece for each block, and short pieces are not worth a call."""
        return BLOCK_BYTES * min(1 + self.layout.width // 8, 32)

    def _read(self, text: pa.Buffer, types: Mapping[str, pa.DataType]) -> pa.Table:
        return arrow_csv.read_csv(
            pa.BufferReader(text),
            arrow_csv.ReadOptions(column_names=list(map(str, range(self.layout.width))), block_size=self._block),
            arrow_csv.ParseOptions(
                delimiter=self.layout.separator, newlines_in_values=self._has_quotes, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=[""],  # Among text, NA may be Namibia.
                strings_can_be_null=True,
            ),
        )

    def _tidied(self) -> pa.Buffer:
        """The slow way: names the first ragged row, or writes the rows again in the strict form."""
        layout, tidy = self.layout, io.StringIO()
        writer = csv.writer(tidy, delimiter=layout.separator)
        ragged = []
        for line, row in enumerate(self._strict_rows(), layout.line + 1):
            if len(row) not in (layout.width, len(layout.header)) and filled(row):
                ragged.append((line, row))
            writer.writerow((row + [""] * layout.width)[: layout.width])
        if ragged:
            line, row = ragged[0]
            shown = f" ({counted(len(ragged), 'such row')}): {quoted(layout.separator.join(row))}"
            raise self.ragged(line, len(row), shown)
        return pa.py_buffer(tidy.getvalue().encode())

    def _strict_rows(self) -> Iterator[list[str]]:
        csv.field_size_limit(max(BLOCK_BYTES, csv.field_size_limit()))
        stream = io.TextIOWrapper(io.BytesIO(self.text), encoding="utf-8", newline="")
        reader = csv.reader(stream, delimiter=self.layout.separator, skipinitialspace=True, strict=True)
        line = 0
        try:
            for row in reader:
                yield row
                line = reader.line_num
        except csv.Error:
            raise DataError(
                f"{self.name}, line {self.layout.line + line + 1}: a cell opens a quote that does not close at its "
                "end, and would swallow the rows after it. Close the quote, or double it."
            ) from None


def found(text: pa.Buffer, pattern: str) -> bool:
    """Whether the regular expression matches anywhere in these bytes."""
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, pa.py_buffer(np.array([0, text.size], np.int64)), text])
    return bool(matches(whole, pattern, ignore_case=False)[0])
