"""What a workbook says of its cells besides their values, which calamine does not pass on."""

import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

Cell = tuple[int, int]  # Row and column, from 0.
LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')  # A % in such a part of a number format scales nothing.
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class Markup:
    """Of one sheet."""

    percents: list[Cell] = field(default_factory=list)
    unsaved: list[Cell] = field(default_factory=list)  # Formulas that no program has worked out.
    merges: list[tuple[Cell, Cell]] | None = None  # First and last cells. None leaves them to calamine.
    blanks: int = 0  # Empty cells in the rectangle that holds the filled ones.


def read_markup(path: Path, title: str) -> Markup:
    """The markup of the sheet with this title. Exports often bear another format's ending, so the content decides."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return _xls(path, title)
    with ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return _ods(archive, title)
        book = _related(archive, "")["officeDocument"]
        return _xlsx(archive, book, title) if book.endswith(".xml") else Markup()


def _is_percent(number_format: str) -> bool:
    return "%" in LITERAL.sub("", number_format)


def _related(archive: ZipFile, part: str) -> dict[str, str]:
    """The parts that this one refers to, by id and by kind."""
    folder, name = posixpath.split(part)
    stored = {member.lower(): member for member in archive.namelist()}
    parts = {}
    for link in fromstring(archive.read(stored[posixpath.join(folder, "_rels", f"{name}.rels").lower()])):
        target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        if member := stored.get(target.lower()):
            parts[link.attrib["Id"]] = parts[posixpath.basename(link.attrib["Type"])] = member
    return parts


def _percent_styles(styles: Element) -> set[str]:
    formats = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    formats |= {own.get("numFmtId", ""): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/*")}
    used = (formats.get(style.get("numFmtId", "0"), "") for style in styles.iterfind("{*}cellXfs/*"))
    return {str(at) for at, code in enumerate(used) if _is_percent(code)}


def _xlsx(archive: ZipFile, part: str, title: str) -> Markup:
    book, parts = fromstring(archive.read(part)), _related(archive, part)
    styles = _percent_styles(fromstring(archive.read(parts["styles"]))) if "styles" in parts else set()
    sheet = next(sheet for sheet in book.iterfind("{*}sheets/*") if sheet.get("name") == title)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    space = book.tag.removesuffix("workbook")
    markup, merges, zeros = Markup(), [], []
    row = height = width = cells = worked_out = 0
    with archive.open(parts[link]) as file:
        for _, element in iterparse(file):
            if element.tag == f"{space}mergeCell":
                left, top, right, bottom = (edge - 1 for edge in range_boundaries(element.attrib["ref"]))
                merges.append(((top, left), (bottom, right)))
            elif element.tag == f"{space}row":
                row = int(element.get("r", row + 1))
                for column, cell in _filled_cells(element):
                    cells, height, width = cells + 1, row, max(width, column)
                    if cell.get("s", "0") in styles:
                        markup.percents.append((row - 1, column - 1))
                    if cell.find(f"{space}f") is None:
                        continue
                    value = cell.findtext(f"{space}v")
                    if value == "0":
                        zeros.append((row - 1, column - 1))
                    elif value or cell.get("t") == "inlineStr" or (value == "" and cell.get("t") == "str"):
                        worked_out += 1
                    else:
                        markup.unsaved.append((row - 1, column - 1))
                element.clear()
    # XlsxWriter saves 0 for every formula, and asks whoever opens the file to work them out.
    if not worked_out and any(own.get("fullCalcOnLoad") in ("1", "true") for own in book.iterfind("{*}calcPr")):
        markup.unsaved += zeros
    markup.merges, markup.blanks = merges, height * width - cells
    return markup


def _filled_cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row:
        column = coordinate_to_tuple(place)[1] if (place := cell.get("r")) else column + 1
        if len(cell):
            yield column, cell


def _ods(archive: ZipFile, title: str) -> Markup:
    markup, merges, row, inside = Markup(), [], 0, False
    with archive.open("content.xml") as file:
        for event, element in iterparse(file, ("start", "end")):
            if event == "start" and element.tag == f"{TABLE}table":
                inside = element.get(f"{TABLE}name") == title
            elif event == "end" and element.tag == f"{TABLE}table-row":
                rows, column = range(row, row + _count(element, "rows-repeated") * inside), 0
                for cell in element if inside else ():
                    columns = range(column, column + _count(cell, "columns-repeated"))
                    if cell.get(VALUE_TYPE) == "percentage":
                        markup.percents += [(down, across) for down in rows for across in columns]
                    if cell.get(f"{TABLE}formula") and not cell.get(VALUE_TYPE) and not len(cell):
                        markup.unsaved += [(row, across) for across in columns]
                    if (span := _count(cell, "rows-spanned")) > 1:
                        merges.append(((row, column), (row + span - 1, column)))
                    column = columns.stop
                row = rows.stop
                element.clear()
    markup.merges = merges
    return markup


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{TABLE}number-{what}", 1))


def _xls(path: Path, title: str) -> Markup:
    import xlrd

    options = {"formatting_info": True, "on_demand": True, "ragged_rows": True, "ignore_workbook_corruption": True}
    with xlrd.open_workbook(path, logfile=io.StringIO(), **options) as book:
        formats = {key for key, own in book.format_map.items() if _is_percent(own.format_str or "")}
        styles = {at for at, style in enumerate(book.xf_list) if style.format_key in formats}
        rows = enumerate(book.sheet_by_name(title).get_rows() if styles else ())
        return Markup([(row, at) for row, cells in rows for at, cell in enumerate(cells) if cell.xf_index in styles])
