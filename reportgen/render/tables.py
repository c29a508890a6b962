"""Tables as text that lines up, cut into pieces that fit the page."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from reportgen.render.fonts import text_width
from reportgen.results.blocks import Cell, Table
from reportgen.results.estimates import Estimate, Shown, Value
from reportgen.results.text import Count
from reportgen.wording.catalog import say, worded
from reportgen.wording.grammar import opening, value_text
from reportgen.wording.numbers import Parts, estimate_parts, number_text

# CSS sets the widths of columns, but cannot carry some over to a second table. These are the ems of a page in usual
# and in small type, and of the padding of a cell.
ROOM, TIGHT_ROOM, GUTTER = 52, 59, 1.3
BOLD = 1.08  # The most by which a heading's weight widens a word.
# Words wrap, so a column of them needs no more than the first. A word longer than the second is broken.
NARROWEST_TEXT, LONGEST_WORD = 9, 18
PHONE_ROOM = 25.5  # The ems of a screen 390 pixels wide.
SHORT_TABLE = 8  # Rows that are kept on one page.


@dataclass(frozen=True)
class ColumnView:
    """A column's heading and cells. `kind` is its class in the style sheet, and its text needs `least` ems."""

    heading: str
    cells: tuple[str, ...]
    kind: Literal["words", "numbers", "estimates"]
    least: float
    breaks_words: bool


@dataclass(frozen=True)
class TableView:
    """What `table.html` draws. A table too wide for the page is several `pieces`, each with the first column."""

    title: str
    caption: str | None
    pieces: tuple[tuple[ColumnView, ...], ...]
    size: Literal["usual", "tight"]
    short: bool
    source: Table
    template = "table.html"

    @property
    def stacked(self) -> bool:
        """Whether a phone has no room for its columns, and lists each row's figures under its label."""
        return any(sum(c.least + GUTTER + (c.kind == "numbers") for c in piece) > PHONE_ROOM for piece in self.pieces)


def table_view(table: Table) -> TableView:
    """Write every cell, and choose the size of type and the pieces."""
    first, *others = (
        _column(heading, [row[position] for row in table.rows], leading=position == 0)
        for position, heading in enumerate(table.columns)
    )
    pieces = [[first]]
    for column in others:
        if len(pieces[-1]) > 1 and sum(c.least + GUTTER for c in (*pieces[-1], column)) > TIGHT_ROOM:
            pieces.append([first])
        pieces[-1].append(column)
    # In usual type, numbers stand an em further from the next column.
    tight = any(sum(c.least + GUTTER + (c.kind == "numbers") for c in piece) > ROOM for piece in pieces)
    short = len(table.rows) * len(pieces) <= SHORT_TABLE
    return TableView(
        opening(table.title), table.caption, tuple(map(tuple, pieces)), "tight" if tight else "usual", short, table
    )


def _column(heading: str, cells: list[Cell], *, leading: bool) -> ColumnView:
    kind: Literal["words", "numbers", "estimates"] = "words"
    if all(cell is None or isinstance(cell, str) for cell in cells):
        texts = tuple(str(cell or "") for cell in cells)
    else:
        texts, has_intervals = _aligned(cells, leading=leading)
        kind = "estimates" if leading or has_intervals else "numbers"
    widest = max(map(text_width, texts), default=0)
    words = " ".join((heading, *(texts if kind == "words" else ()))).split()
    longest = BOLD * max(map(text_width, words), default=0)
    least = max(min(longest, LONGEST_WORD), min(widest, NARROWEST_TEXT) if kind == "words" else widest)
    return ColumnView(heading, texts, kind, least, longest > LONGEST_WORD)


def _aligned(cells: list[Cell], *, leading: bool) -> tuple[tuple[str, ...], bool]:
    """The cells, and whether any has an interval. Spaces align an estimate's three parts at the cost of one cell."""
    parts = [None if isinstance(cell, str) else _parts(cell) for cell in cells]
    pieces = [None if part is None else (*_at_the_point(part.mean), part.se, part.interval) for part in parts]
    wholes, fractions, errors, intervals = (max(map(text_width, s)) for s in zip(*filter(None, pieces), strict=True))

    def aligned(whole: str, fraction: str, se: str, interval: str) -> str:
        text = _padding(whole, wholes) + whole + fraction + _padding(fraction, fractions)
        text += f" {se}{_padding(se, errors)}" if errors else ""
        return f"{text} {interval}".rstrip() if leading or intervals else text

    texts = tuple(str(cell) if piece is None else aligned(*piece) for cell, piece in zip(cells, pieces, strict=True))
    return texts, bool(intervals)


def _parts(cell: Cell) -> Parts:
    if isinstance(cell, Estimate | Shown):
        return estimate_parts(cell)
    if isinstance(cell, Value):
        return Parts(worded(value_text(cell.number, cell.variable)))
    if isinstance(cell, Count):
        return Parts(say("count", count=cell))
    assert not isinstance(cell, str)
    return Parts(number_text(cell, trim=isinstance(cell, Integral)))


def _at_the_point(number: str) -> tuple[str, str]:
    """A number's whole part and the rest, so that the units' digits can stand in a line."""
    rest = number.lstrip("<−–0123456789,")
    return number.removesuffix(rest), rest


def _padding(text: str, width: float) -> str:
    """Figure spaces, which are as wide as digits, then ordinary ones, that bring text nearest to a width."""
    digits, rest = divmod(width - text_width(text) + text_width(" ") / 2, text_width("0"))
    return "\u2007" * int(digits) + "\u00a0" * int(rest / text_width(" "))
