"""Excel and OpenDocument workbooks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from openpyxl.utils import get_column_letter
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reportgen.data.arrow import from_strings
from reportgen.data.cells.numbers import marks_shown
from reportgen.data.limits import MOST_TITLE_LINES
from reportgen.data.names import find, folded, listing, positions, quoted, suggestion
from reportgen.data.sources.grid import Grid, read_grid
from reportgen.data.sources.layout import HeaderMatch, footer_notes, footer_rows, header_row, subheader_rows
from reportgen.data.sources.spare import spare_cells, spare_positions
from reportgen.data.sources.table import RawTable, total_labels
from reportgen.data.sources.values import from_objects
from reportgen.errors import DataError

STRAY_ROWS = 100  # A lone cell this far below the table is no part of it.


def read_workbook(name: str, path: Path, sheet: str | None, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of the named sheet, or of the only sheet that has them."""
    _, grid = _choose(name, path, sheet, wanted)
    return _table(name, grid, _header(grid, wanted)[1], wanted)


def fullest_sheet(path: Path) -> str:
    """The sheet that is read when no column is named."""
    return _choose(path.name, path, None, None)[0]


def _choose(name: str, path: Path, sheet: str | None, wanted: Sequence[str] | None) -> tuple[str, Grid]:
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        titles = _visible(book) if sheet is None else [book.sheet_names[at] for at in find(sheet, book.sheet_names)]
        if not titles:
            raise DataError(f"{name}: there is no sheet '{sheet}'. {suggestion(sheet or '', book.sheet_names)}")
        grids = {title: read_grid(path, book, title) for title in titles}
    found = {title: _header(grid, wanted)[0][0] for title, grid in grids.items()}
    complete = [quoted(title) for title in titles if wanted and found[title] == len(set(map(folded, wanted)))]
    if len(complete) > 1:
        raise DataError(f"{name}: the sheets {listing(complete)} each have the columns. Name one in 'data.sheet'.")
    best = max(titles, key=lambda title: (found[title], len(grids[title].rows)))
    return best, grids[best]


def _header(grid: Grid, wanted: Sequence[str] | None) -> tuple[HeaderMatch, int]:
    return header_row(grid.texts(range(MOST_TITLE_LINES)), wanted)


def _visible(book: CalamineWorkbook) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


def _body(grid: Grid, at: int, header: Sequence[str]) -> tuple[list[int], list[list[str]]]:
    """The rows of the table, and the text of those around it that are none."""
    named = [place for place, cell in enumerate(header) if cell.strip()]
    within = set(named)
    rows = [row for row, cells in grid.rows.items() if row > at and not within.isdisjoint(cells)]
    if len(named) < 2:
        return rows, []
    end = len(rows)
    while end > 1 and len(grid.rows[rows[end - 1]]) == 1:
        end -= 1
    end = next((k for k in range(max(end, 1), len(rows)) if rows[k] - rows[k - 1] > STRAY_ROWS), len(rows))
    rows, strays = rows[:end], rows[end:]
    extra = subheader_rows(grid.texts([at], named)[0], grid.texts(rows[:MOST_TITLE_LINES], named))
    last = rows[-1] if rows else at
    tail = grid.texts(range(max(at + 1, last + 1 - MOST_TITLE_LINES), last + 1), named)
    last -= footer_rows(tail)
    notes = [*rows[:extra], *(row for row in rows if row > last), *strays]
    return [row for row in rows[extra:] if row <= last], grid.texts(notes, named)


def _table(name: str, grid: Grid, at: int, wanted: Sequence[str] | None) -> RawTable:
    (header,) = grid.texts([at])
    places = positions(name, header, wanted)
    rows, notes = _body(grid, at, header)
    used = set(places.values())
    for row, place in grid.unsaved:
        if row > at and place in used:
            raise DataError(
                f"{name}, cell {get_column_letter(place + 1)}{row + 1}: a formula in {quoted(header[place])} has no "
                "saved value. Recalculate and save the workbook in a spreadsheet program, or export values."
            )
    body = [grid.rows[row] for row in rows]
    columns = {place: [cells.get(place) for cells in body] for place in sorted(set().union(*body))}
    texts = [
        from_strings(cell if isinstance(cell, str) else "" for cell in column)
        for column in columns.values()
        if str in set(map(type, column))
    ]
    named, maybe = total_labels(texts, len(rows))
    marks = marks_shown(column[:MOST_TITLE_LINES] for column in texts)

    def read(place: int) -> pa.Array:
        return from_objects(columns.get(place, [None] * len(rows)))

    return RawTable(
        name,
        pa.table({column: read(place) for column, place in places.items()}),
        marks.pop() if len(marks) == 1 else None,
        np.array(rows, np.intp) + 1,
        named_total=np.flatnonzero(named),
        maybe_total=np.flatnonzero(maybe),
        notes=footer_notes(name, notes),
        spare=spare_cells(spare_positions(header, wanted), read),
    )
