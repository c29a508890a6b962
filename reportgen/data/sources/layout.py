"""Finding the table on a page that people laid out: titles above it, and notes below it."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

from reportgen.data.cells.parsed import MISSING_WORDS
from reportgen.data.names import folded, quoted

Row = Sequence[str]
HeaderMatch = tuple[int, bool]

ROW_COUNT = re.compile(r"\(\d+ rows?(?: affected)?\)")  # How psql and sqlcmd end their output.
NOTE = re.compile(
    r"(data )?(sources?|notes?|quelle|fuente|filters?( applied)?)\s*:|[*†©]|# |\(c\) |copyright\b|confidential\b"
    r"|page \d+ ?(of|/) ?\d+|end of (report|file|data)|(report )?(generated|exported|printed|downloaded|extracted)\b"
    r"|(last updated|created|run|as)( on| at| by| of|:)|[\d,]+ (rows?|records?)\b|(row|record) count"
    r"|(total |number of )(rows|records)|(rows|records):",
    re.IGNORECASE,
)
VALUE = re.compile(r"[-+(<>$€£ ]*[.,]?\d")  # How a number or a date begins.
RULE = re.compile(r"[-=+:| ]*[-=]{3}[-=+:| ]*")
UNIT = re.compile(
    r"\(\D.*\)|\[\D.*]|[%$€£]|°[CF]|[kmµ]?g|[kcm]?m|m?[ls]|mins?|minutes|h|hours|sec|seconds|days|years|lbs?|kwh?"
    r"|usd|eur|gbp|units|count|percent|(km|m|mg|g)/\w+|yyyy.*|dd.mm.*|mm.dd.*",
    re.IGNORECASE,
)
MOST_SUBHEADERS = 3
FEWEST_ROWS = 3  # With fewer, a column does not show what it holds.


def header_row(rows: Sequence[Row], wanted: Sequence[str] | None) -> tuple[HeaderMatch, int]:
    """How well the best row serves as the header, and which it is. The spec's own column names identify it."""
    names = {folded(name) for name in wanted or ()}
    fits: list[HeaderMatch] = []
    for row in rows:
        fits.append((len(names.intersection(map(folded, row))), filled(row) > 1))
        if names and fits[-1] == (len(names), True):
            break
    if fits and (best := max(fits))[0]:
        return best, fits.index(best)
    # With no name to go by, it is the first row that is as full as most.
    widths = Counter(width for row in rows if (width := filled(row)))
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    full = (at for at, row in enumerate(rows) if len(row) >= usual and filled(row) >= max(1, usual - (usual > 2)))
    return (0, usual > 1), next(full, 0)


def filled(row: Row) -> int:
    """How many cells hold anything."""
    return sum(bool(cell.strip()) for cell in row)


def subheader_rows(header: Row, rows: Sequence[Row]) -> int:
    """How many rows straight below the header belong to it: a rule, units, or the columns' descriptions."""
    below = [row for row in rows[1:] if filled(row) > 1]
    sample = below[MOST_SUBHEADERS - 1 :] if len(below) >= MOST_SUBHEADERS - 1 + FEWEST_ROWS else below
    columns = list(itertools.zip_longest(*sample, fillvalue=""))
    return len(list(itertools.takewhile(lambda row: _is_subheader(header, row, columns), rows[:MOST_SUBHEADERS])))


def _is_subheader(header: Row, row: Row, columns: Sequence[Row]) -> bool:
    cells = [cell.strip() for cell in row]
    if any(map(RULE.fullmatch, cells)) and all(cell and not cell.strip("-=+:| ") for cell in cells):
        return len(header) > 1
    if list(map(folded, row)) == list(map(folded, header)):
        return len(header) > 1
    pairs = [(cell, column) for cell, column in zip(cells, columns, strict=False) if cell]
    if any(VALUE.match(cell) or cell in map(str.strip, column) for cell, column in pairs):
        return False
    words = {cell for cell, column in pairs if _holds_values(column)}
    if not words or any(word.lower() in MISSING_WORDS for word in words):
        return False
    # Words such as TBD or pending among numbers are faults in a real row.
    titles = all(word[0].isupper() != word.isupper() or " " in word or UNIT.fullmatch(word) for word in words)
    return all(map(UNIT.fullmatch, words)) or (titles and len(words) > 1 and len(pairs) == filled(header))


def _holds_values(column: Row) -> bool:
    cells = [cell for cell in map(str.strip, column) if cell and cell.lower() not in MISSING_WORDS]
    return len(cells) >= FEWEST_ROWS and sum(bool(VALUE.match(cell)) for cell in cells) >= 0.9 * len(cells)


def footer_rows(rows: Sequence[Row]) -> int:
    """How many of the last rows of a table of several columns are empty, or are notes.

    Notes begin at an empty row, or at a line unlike the first cells above it. `New York,,` is a row with gaps.
    """
    count, width = 0, max(map(filled, rows), default=0)
    firsts = [row[0].strip() for row in rows if filled(row) > max(1, min(2, width - 1))]
    worded = sum(bool(NOTE.match(cell)) for cell in firsts) > 1
    numbered, longest = _holds_values(firsts), max((len(cell.split()) for cell in firsts), default=0)
    for back, row in enumerate(reversed(rows), 1):
        first = next((cell.strip() for cell in row if cell.strip()), "")
        if not first or ROW_COUNT.fullmatch("".join(row).strip()):
            count = back
        elif not row[0].strip():
            break
        elif NOTE.match(first) and not worded and (filled(row) == 1 or filled(row) == 2 < width):
            count = back
        elif filled(row) > 1 or not _is_prose(first):
            break
        elif (numbered and not VALUE.match(first)) or (len(firsts) >= FEWEST_ROWS and len(first.split()) > longest + 3):
            count = back
    return count


def footer_notes(source: str, rows: Sequence[Row]) -> tuple[str, ...]:
    """The source and the first words of the lines that were left out, for the account."""
    return tuple(f"{source}: {quoted(cell.strip())}" for row in rows for cell in row if cell.strip())[:1]


def _is_prose(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and (" " in cell.strip() or ":" in cell)
