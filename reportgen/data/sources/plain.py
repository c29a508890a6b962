"""Columns of plain numbers or ISO dates, which the parser can convert as it goes, so that their text is never stored.

This is only a quicker way to the same values: one cell of another form, and the file is read as text after all.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import from_strings
from reportgen.data.cells.parsed import MISSING_WORDS, without_missing
from reportgen.data.fields import Want
from reportgen.data.keys import DecimalMark
from reportgen.data.names import folded

# Each use that a spec makes of a column. A `category` needs the cells as they are written.
Uses = Sequence[tuple[str, Want]]

NUMBERS = (pa.float64(),)
DATES = (pa.date32(), pa.timestamp("us"))
SERVING = {"number": NUMBERS, "date": DATES, "axis": NUMBERS + DATES, "any": NUMBERS + DATES, "category": ()}
NULLS = sorted({spell(word) for word in MISSING_WORDS for spell in (str.lower, str.upper, str.title)} | {"NaT"})


def plain_types(
    uses: Uses, places: Mapping[str, int], sample: Sequence[Sequence[str]], decimal: DecimalMark | None
) -> dict[int, pa.DataType]:
    """By place in the row, a type that serves every use of the column and fits its cells in the sample."""
    serving: dict[str, list[pa.DataType]] = {}
    for name, want in uses:
        serving[folded(name)] = [kind for kind in serving.get(folded(name), SERVING[want]) if kind in SERVING[want]]
    types = {
        place: _fitting(kinds, (row[place] for row in sample if place < len(row)), decimal)
        for name, place in places.items()
        if (kinds := serving.get(folded(name)))
    }
    return {place: kind for place, kind in types.items() if kind is not None}


def _fitting(kinds: Sequence[pa.DataType], cells: Iterable[str], decimal: DecimalMark | None) -> pa.DataType | None:
    texts = without_missing(from_strings(cells), ()).drop_null()
    for kind in kinds if len(texts) else ():
        # Without a known mark, `1.037` is ambiguous.
        if decimal is not None or kind not in NUMBERS:
            with suppress(pa.ArrowInvalid):
                (pc.replace_substring(texts, ",", ".") if decimal == "comma" else texts).cast(kind)
                return kind
    return None
