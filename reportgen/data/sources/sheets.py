"""Excel and OpenDocument workbooks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from reportgen.data.arrow import from_strings
from reportgen.data.cells.numbers import marks_shown
from reportgen.data.limits import MOST_TITLE_LINES
from reportgen.data.names import find, folded, listing, positions, quoted, suggestion
from reportgen.data.sources.layout import filled, footer_notes, footer_rows, header_row
from reportgen.data.sources.spare import spare_cells, spare_positions
from reportgen.data.sources.table import RawTable, total_labels
from reportgen.data.sources.values import from_objects
from reportgen.errors import DataError

Sheet = Sequence[Sequence[object]]


def read_workbook(name: str, path: Path, sheet: str | None, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of the named sheet, or of the only sheet that has them."""
    _, grid = _choose(name, path, sheet, wanted)
    return _table(name, grid, header_row(_texts(grid[:MOST_TITLE_LINES]), wanted)[1], wanted)


def fullest_sheet(path: Path) -> str:
    """The sheet that is read when no column is named."""
    return _choose(path.name, path, None, None)[0]


def _choose(name: str, path: Path, sheet: str | None, wanted: Sequence[str] | None) -> tuple[str, Sheet]:
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        titles = _visible(book) if sheet is None else [book.sheet_names[at] for at in find(sheet, book.sheet_names)]
        if not titles:
            raise DataError(f"{name}: there is no sheet '{sheet}'. {suggestion(sheet or '', book.sheet_names)}")
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
    grids = {title: _grid(cells) for title, cells in sheets.items()}
    found = {title: header_row(_texts(grid[:MOST_TITLE_LINES]), wanted)[0][0] for title, grid in grids.items()}
    complete = [quoted(title) for title in titles if wanted and found[title] == len(set(map(folded, wanted)))]
    if len(complete) > 1:
        raise DataError(f"{name}: the sheets {listing(complete)} each have the columns. Name one in 'data.sheet'.")
    best = max(titles, key=lambda title: (found[title], len(grids[title])))
    return best, grids[best]


def _grid(sheet: CalamineSheet) -> Sheet:
    """A failed formula reads as its text, such as `#DIV/0!`, as it would in the sheet saved as CSV."""
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]


def _visible(book: CalamineWorkbook) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


def _table(name: str, grid: Sheet, at: int, wanted: Sequence[str] | None) -> RawTable:
    header = _texts(grid[at : at + 1])[0] if grid else []
    places = positions(name, header, wanted)
    body = dict(enumerate(grid[at + 1 :], at + 2))
    first = next((place for place, cell in enumerate(header) if cell.strip()), 0)
    tail = [row[first:] for row in _texts(grid[max(at + 1, len(grid) - MOST_TITLE_LINES) :])]
    footer = footer_rows(tail) if filled(header) > 1 else 0
    lines = [
        line for line, row in body.items() if line <= len(grid) - footer and any(str(cell).strip() for cell in row)
    ]
    columns = list(zip(*(body[line] for line in lines), strict=True)) or [()] * len(header)
    texts = [
        from_strings(cell if isinstance(cell, str) else "" for cell in column)
        for column in columns
        if str in set(map(type, column))
    ]
    named, maybe = total_labels(texts, len(lines))
    marks = marks_shown(column[:MOST_TITLE_LINES] for column in texts)

    def read(place: int) -> pa.Array:
        return from_objects([None if cell == "" else cell for cell in columns[place]])

    return RawTable(
        name,
        pa.table({column: read(place) for column, place in places.items()}),
        marks.pop() if len(marks) == 1 else None,
        np.array(lines, np.intp),
        named_total=np.flatnonzero(named),
        maybe_total=np.flatnonzero(maybe),
        notes=footer_notes(name, tail[len(tail) - footer :]),
        spare=spare_cells(spare_positions(header, wanted), read),
    )


def _texts(grid: Sheet) -> list[list[str]]:
    """A header such as 2024 arrives as the number 2024.0."""
    return [[str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row] for row in grid]
