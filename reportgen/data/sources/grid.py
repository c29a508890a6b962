"""One sheet's cells, as the sheet shows them."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import openpyxl
from python_calamine import CalamineWorkbook, CellError

from reportgen.data.sources.markup import Cell, read_markup

MOST_BLANKS = 2_000_000  # Calamine holds a sheet's whole rectangle, at 32 bytes a cell, however far a stray cell lies.


@dataclass(frozen=True)
class Grid:
    """The cells that hold anything, by row and then by column, each from 0."""

    rows: dict[int, dict[int, object]]
    unsaved: Sequence[Cell]

    def texts(self, rows: Iterable[int], columns: Sequence[int] | None = None) -> list[list[str]]:
        """These rows as text, in these columns or up to the last that any of them fills."""
        chosen = [self.rows.get(row, {}) for row in rows]
        if columns is None:
            columns = range(1 + max((max(cells) for cells in chosen if cells), default=-1))
        return [[_text(cells.get(column, "")) for column in columns] for cells in chosen]


def _text(cell: object) -> str:
    """A header such as 2024 arrives as the number 2024.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def read_grid(path: Path, book: CalamineWorkbook, title: str) -> Grid:
    """38% is 38, and a failed formula is its text, as in the sheet saved as CSV. A merged cell fills its rows."""
    markup = read_markup(path, title)
    merges = markup.merges
    values: Iterable[Sequence[object]]
    if markup.blanks > MOST_BLANKS:
        values = _streamed(path, title)
    else:
        sheet = book.get_sheet_by_name(title, load_merged_cells=merges is None)
        values = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        merges = sheet.merged_cell_ranges if merges is None else merges
    rows = {at: cells for at, row in enumerate(values) if row and (cells := _filled(row))}
    for row, column in markup.percents:
        if type(value := rows.get(row, {}).get(column)) in (int, float):
            rows[row][column] = float(Decimal(repr(value)).scaleb(2))
    for (top, column), (bottom, _) in merges or ():
        for row in range(top + 1, bottom + 1) if column in rows.get(top, {}) else ():
            if row in rows:
                rows[row][column] = rows[top][column]
    return Grid(rows, markup.unsaved)


def _filled(row: Sequence[object]) -> dict[int, object]:
    return {
        at: cell.value if isinstance(cell, CellError) else cell
        for at, cell in enumerate(row)
        if cell is not None and (not isinstance(cell, str) or cell.strip())
    }


def _streamed(path: Path, title: str) -> Iterator[Sequence[object]]:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        sheet = openpyxl.load_workbook(file, read_only=True, data_only=True)[title]
        sheet.reset_dimensions()
        yield from sheet.iter_rows(values_only=True)
