"""Finding the table on a page that people laid out: titles above it, and notes below it."""

import re
from collections import Counter
from collections.abc import Sequence

from reportgen.data.names import folded, quoted

Row = Sequence[str]
HeaderMatch = tuple[int, bool]

ROW_COUNT = re.compile(r"\(\d+ rows?(?: affected)?\)")  # How psql and sqlcmd end their output.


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


def footer_rows(rows: Sequence[Row]) -> int:
    """How many of the last rows of a table of several columns are empty, or are notes set off by an empty row."""
    count = 0
    for back, row in enumerate(reversed(rows), 1):
        if not filled(row) or ROW_COUNT.fullmatch("".join(row).strip()):
            count = back
        elif filled(row) > 1 or not _is_prose(row[0]):
            break
    return count


def footer_notes(source: str, rows: Sequence[Row]) -> tuple[str, ...]:
    """The source and the first words of its footer, for the account."""
    return tuple(f"{source}: {quoted(row[0].strip())}" for row in rows if filled(row))[:1]


def _is_prose(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and (" " in cell.strip() or ":" in cell)
