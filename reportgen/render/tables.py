"""Tables as text that lines up, cut into pieces that fit the page."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal

from reportgen.render.numbers import Parts, estimate_parts, number_text
from reportgen.render.words import opening, value_text, width
from reportgen.results.blocks import Cell, Table
from reportgen.results.estimates import Estimate, Shown, Value

# The page's width in ems of a table's type, and of the smaller type that a wide one is set in.
ROOM, TIGHT_ROOM = 52, 59
GUTTER = 1.3
BOLD = 1.15
# Words wrap, so a column of them needs no more than this.
NARROWEST_TEXT = 9
SHORT_TABLE = 8
# Padding with spaces aligns an estimate's three parts at the cost of one cell. These are the typeface's widths.
DIGIT_SPACE, DIGIT, SPACE = "\u2007", 497, 202
WIDTHS = {" ": SPACE, "%": 824} | dict.fromkeys(".,", 249) | dict.fromkeys("()[]", 303)


@dataclass(frozen=True)
class ColumnView:
    """A column's heading and cells. `kind` is its class in the style sheet, and widths are in ems."""

    heading: str
    cells: tuple[str, ...]
    kind: Literal["words", "numbers", "estimates"]
    least: float
    unwrapped: float
    share: float = 0  # Of the table's width, in print.


@dataclass(frozen=True)
class TableView:
    """What `table.html` draws. A table too wide for the page is several `pieces`, each with the first column."""

    title: str
    caption: str | None
    pieces: tuple[tuple[ColumnView, ...], ...]
    size: Literal["roomy", "usual", "tight"]
    short: bool
    template = "table.html"


def table_view(table: Table) -> TableView:
    """Write every cell, and choose the size of type and the pieces."""
    first, *others = (
        _column(heading, [row[position] for row in table.rows], leading=position == 0)
        for position, heading in enumerate(table.columns)
    )
    pieces = [[first]]
    for column in others:
        if len(pieces[-1]) > 1 and sum(other.least for other in pieces[-1]) + column.least > TIGHT_ROOM:
            pieces.append([first])
        pieces[-1].append(column)
    tight = any(sum(column.least for column in piece) > ROOM for piece in pieces)
    roomy = all(sum(max(c.unwrapped, width(c.heading) * BOLD) + 4 for c in piece) < ROOM for piece in pieces)
    short = len(table.rows) * len(pieces) <= SHORT_TABLE
    shared = tuple(_with_shares(piece, TIGHT_ROOM if tight else ROOM) for piece in pieces)
    return TableView(
        opening(table.title), table.caption, shared, "tight" if tight else "roomy" if roomy else "usual", short
    )


def _with_shares(columns: list[ColumnView], room: float) -> tuple[ColumnView, ...]:
    """Spare room goes to words that would wrap, then to headings that would, then to all alike.

    WeasyPrint could find widths itself, but only by setting every cell twice more.
    """
    widths = [column.least for column in columns]
    for wishes in (
        [column.unwrapped - column.least for column in columns],
        [max(width(column.heading) * BOLD + GUTTER - column.unwrapped, 0) for column in columns],
        [room] * len(columns),
    ):
        granted = min(max(room - sum(widths), 0) / (sum(wishes) or 1), 1)
        widths = [have + granted * wish for have, wish in zip(widths, wishes, strict=True)]
    return tuple(replace(column, share=have / sum(widths)) for column, have in zip(columns, widths, strict=True))


def _column(heading: str, cells: list[Cell], *, leading: bool) -> ColumnView:
    longest_word = min(max(map(width, heading.split()), default=0) * BOLD, 2 * NARROWEST_TEXT)
    if all(cell is None or isinstance(cell, str) for cell in cells):
        texts = tuple(str(cell or "") for cell in cells)
        widest = max(map(width, texts), default=0) + 0.5
        least, unwrapped = (max(need, longest_word) + GUTTER for need in (min(widest, NARROWEST_TEXT), widest))
        return ColumnView(heading, texts, "words", least, unwrapped)
    parts = [None if isinstance(cell, str) else _parts(cell) for cell in cells]
    pieces = [None if part is None else (*_at_the_point(part.mean), part.se, part.interval) for part in parts]
    wholes, fractions, errors, intervals = (max(map(_length, same)) for same in zip(*filter(None, pieces), strict=True))
    flush_left = leading or bool(intervals)

    def aligned(whole: str, fraction: str, se: str, interval: str) -> str:
        text = _padding(wholes - _length(whole)) + whole + fraction + _padding(fractions - _length(fraction))
        text += f" {se}{_padding(errors - _length(se))}" if errors else ""
        return f"{text} {interval}".rstrip() if flush_left else text

    texts = tuple(str(cell) if piece is None else aligned(*piece) for cell, piece in zip(cells, pieces, strict=True))
    need = max(longest_word, *(_length(text) / 1000 for text in texts)) + GUTTER
    return ColumnView(heading, texts, "estimates" if flush_left else "numbers", need, need)


def _parts(cell: Cell) -> Parts:
    if isinstance(cell, Estimate | Shown):
        return estimate_parts(cell)
    if isinstance(cell, Value):
        return Parts(value_text(cell.number, cell.variable))
    assert not isinstance(cell, str)
    return Parts(number_text(cell, trim=isinstance(cell, Integral)))


def _at_the_point(number: str) -> tuple[str, str]:
    """A number's whole part and the rest, so that the units' digits can stand in a line."""
    rest = number.lstrip("<−–0123456789,")
    return number.removesuffix(rest), rest


def _length(text: str) -> int:
    """Width in thousandths of an em."""
    return sum(WIDTHS.get(letter, DIGIT) for letter in text)


def _padding(length: int) -> str:
    digits, rest = divmod(length + SPACE // 2, DIGIT)
    return DIGIT_SPACE * digits + "\u00a0" * (rest // SPACE)
