"""Charts made taller or shorter so that they fill the pages that they fall on.

Heights are estimated from the sizes in style.css, because measuring them would mean laying out the PDF twice. No page
break is forced, so a wrong estimate costs some white space and nothing else.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markupsafe import Markup

from reportgen.render.charts.figures import PAGE_WIDTH, ChartView, chart_view
from reportgen.render.outline import BlockView, Outline, SectionView
from reportgen.render.tables import TableView
from reportgen.render.words import width

# Running text is this much narrower than `width`, which allows for the worst single word.
PROSE = 0.95
BODY, SMALL, LEADING = 13.3, 11.5, 1.35
RULE, MARGIN = 34, 14  # The space above a section, and above a chart or table.
SPARE = 25  # Left at the foot of a page, for errors in the estimates.
UNNOTICED_GAP = 90
LEAST_FACTOR, MOST_FACTOR = 0.68, 2.2
SHORTEST_SHRUNK = 150


@dataclass(frozen=True)
class Piece:
    """What cannot be split between pages. Of its height, `chart`'s panels take `panels`."""

    height: float
    panels: float = 0
    chart: ChartView | None = None
    shrinks: bool = False


def text_height(text: str, size: float, room: float = PAGE_WIDTH) -> float:
    """The height of a paragraph in type of this size."""
    return math.ceil(PROSE * size * width(text) / room) * size * LEADING


def prose_height(text: Markup, size: float) -> float:
    """The height of an author's paragraphs."""
    return sum(text_height(words, size) + 6 for line in text.split("\n") if (words := line.striptags()))


def filling_pages(outline: Outline, accent: str, room: int, *, with_text: bool) -> Outline:
    """The outline for pages `room` pixels tall. `with_text` says that the author's text did not fit on page 1."""
    start = _contents_height(outline) - 22  # The first section has no margin above it.
    start += RULE + 31 + prose_height(outline.text, BODY) if with_text and outline.text else 0
    pieces = [Piece(start), *(piece for section in outline.sections for piece in _pieces(section))]
    redrawn = {
        id(piece.chart): chart_view(piece.chart.source, accent, stretch=factor)
        for page, factor in _pages(pieces, room - SPARE)
        for piece in page
        if piece.chart and (factor > 1 or (factor < 1 and piece.shrinks))
    }
    sections = (replace(s, body=tuple(redrawn.get(id(block), block) for block in s.body)) for s in outline.sections)
    return replace(outline, sections=tuple(sections))


def _pages(pieces: list[Piece], room: float) -> Iterator[tuple[list[Piece], float]]:
    """Each full page, with the factor for its panels: they shrink to let one more piece in, or grow into the gap."""
    page: list[Piece] = []
    for piece in pieces:
        gap = room - sum(each.height for each in page)
        growing = sum(each.panels for each in page)
        shrinking = sum(each.panels for each in (*page, piece) if each.shrinks)
        if piece.height <= gap + SPARE:
            page.append(piece)
        elif gap > UNNOTICED_GAP and piece.height - gap <= (1 - LEAST_FACTOR) * shrinking:
            yield [*page, piece], 1 - (piece.height - gap) / shrinking
            page = []
        else:
            yield page, min(1 + gap / growing, MOST_FACTOR) if growing and gap > UNNOTICED_GAP else 1
            page = [piece]


def _contents_height(outline: Outline) -> float:
    lines = (text_height(f"{section.name}: {section.heading}", BODY) + 2 for section in outline.sections)
    return RULE + 31 + (2 + outline.has_history) * 20 + sum(lines) if outline.long else 0


def _pieces(section: SectionView) -> list[Piece]:
    """The heading and findings stay with the first piece of the body."""
    lead = RULE + 19 * (section.name != section.heading) + text_height(section.heading, 19) + 5
    lead += sum(text_height(finding.text, BODY) + 6 for finding in section.findings)
    text = prose_height(section.text, BODY)
    first, *others = [piece for block in section.body for piece in _block_pieces(block)] or [Piece(0)]
    if section.brief:
        return [replace(first, height=first.height + lead + text - 6), *others]
    return [Piece(lead), *[Piece(BODY * LEADING)] * round(text / (BODY * LEADING)), first, *others]


def _block_pieces(block: BlockView) -> list[Piece]:
    if isinstance(block, ChartView):
        top = 20 * bool(block.key)
        rows = [float(block.row_height(row)) for row in block.rows]
        caption = f"{block.reading} {block.remarks}"
    elif isinstance(block, TableView):
        top, rows, caption = 0, _row_heights(block), block.caption or ""
    else:
        return [Piece(text_height(block.text, SMALL) + 6 + 8 * block.caution)]
    rows[0] += MARGIN + text_height(block.title, BODY) + 4 + top
    rows[-1] += text_height(caption, SMALL) + 5 * bool(caption)
    if not block.short:
        return [Piece(height) for height in rows]
    if isinstance(block, TableView):
        return [Piece(sum(rows))]
    heights = [max(panel.height for panel in row) for row in block.rows]
    # A list of categories needs all of its height for its labels.
    shrinks = min(heights) >= SHORTEST_SHRUNK and not any(panel.y.categories for panel in block.source.panels)
    return [Piece(sum(rows), sum(heights), block, shrinks)]


def _row_heights(table: TableView) -> list[float]:
    size = 10.8 if table.size == "tight" else 12.3
    heights = []
    for columns in table.pieces:
        rooms = [column.share * PAGE_WIDTH - size for column in columns]
        texts = [(c.heading, *(cell if c.kind == "words" else "0" for cell in c.cells)) for c in columns]
        for row in zip(*texts, strict=True):
            heights.append(4 + max(text_height(text, size, room) for text, room in zip(row, rooms, strict=True)))
    return heights
