"""Tables as text that lines up, cut into pieces that fit the page."""

from dataclasses import dataclass
from numbers import Integral

from reportgen.render.numbers import Parts, estimate_parts, number_text
from reportgen.render.words import value_text, width
from reportgen.results.blocks import Cell, Table
from reportgen.results.estimates import Estimate, Shown, Value

# The page's width in ems of a table's type, and of the smaller type that a wide one is set in.
ROOM, TIGHT_ROOM = 51, 58
GUTTER = 1.2
# Words wrap, so a column of them needs no more than this.
NARROWEST_TEXT = 9
SHORT_TABLE = 8
# Padding with spaces aligns an estimate's three parts at the cost of one cell. These are the typeface's widths.
DIGIT_SPACE, DIGIT, SPACE = "\u2007", 497, 202
WIDTHS = {" ": SPACE, "%": 824} | dict.fromkeys(".,", 249) | dict.fromkeys("()[]", 303)


@dataclass(frozen=True)
class ColumnView:
    """A column's heading and cells. Cells of `numbers` never wrap."""

    heading: str
    cells: tuple[str, ...]
    numbers: bool
    width: float


@dataclass(frozen=True)
class TableView:
    """What `table.html` draws. A table too wide for the page is several `pieces`, each with the first column."""

    title: str
    caption: str | None
    pieces: tuple[tuple[ColumnView, ...], ...]
    tight: bool
    short: bool
    template = "table.html"


def table_view(table: Table) -> TableView:
    """Write every cell, and choose the size of type and the pieces."""
    first, *others = (
        _column(heading, [row[position] for row in table.rows]) for position, heading in enumerate(table.columns)
    )
    pieces = [[first]]
    for column in others:
        if len(pieces[-1]) > 1 and sum(other.width for other in pieces[-1]) + column.width > TIGHT_ROOM:
            pieces.append([first])
        pieces[-1].append(column)
    tight = any(sum(column.width for column in piece) > ROOM for piece in pieces)
    short = len(table.rows) * len(pieces) <= SHORT_TABLE
    return TableView(table.title, table.caption, tuple(map(tuple, pieces)), tight, short)


def _column(heading: str, cells: list[Cell]) -> ColumnView:
    longest_word = min(max(map(width, heading.split()), default=0) * 1.05, 2 * NARROWEST_TEXT)
    parts = [None if isinstance(cell, str) else _parts(cell) for cell in cells]
    numbers = [part for part in parts if part is not None]
    if all(cell is None or isinstance(cell, str) for cell in cells):
        texts = tuple(str(cell or "") for cell in cells)
        widest = min(max(map(width, texts), default=0), NARROWEST_TEXT)
        return ColumnView(heading, texts, numbers=False, width=max(widest, longest_word) + GUTTER)
    fractions = max(_length(_fraction(part.mean)) for part in numbers)
    errors = max(_length(part.se) for part in numbers)
    intervals = max(_length(part.interval) for part in numbers)

    def aligned(part: Parts) -> str:
        text = part.mean + _padding(fractions - _length(_fraction(part.mean)))
        for piece, widest in ((part.se, errors), (part.interval, intervals)):
            if widest:
                text += " " + piece + _padding(widest - _length(piece))
        return text

    texts = tuple(str(cell) if part is None else aligned(part) for cell, part in zip(cells, parts, strict=True))
    return ColumnView(heading, texts, numbers=True, width=max(*map(width, texts), longest_word) + GUTTER)


def _parts(cell: Cell) -> Parts:
    if isinstance(cell, Estimate | Shown):
        return estimate_parts(cell)
    if isinstance(cell, Value):
        return Parts(value_text(cell.number, cell.variable))
    assert not isinstance(cell, str)
    return Parts(number_text(cell, trim=isinstance(cell, Integral)))


def _fraction(number: str) -> str:
    """What follows a number's whole part, so that the units' digits stand in a line."""
    return "" if " " in number else number.lstrip("<−–0123456789,")


def _length(text: str) -> int:
    """Width in thousandths of an em."""
    return sum(WIDTHS.get(letter, DIGIT) for letter in text)


def _padding(length: int) -> str:
    digits, rest = divmod(length + SPACE // 2, DIGIT)
    return DIGIT_SPACE * digits + "\u00a0" * (rest // SPACE)
