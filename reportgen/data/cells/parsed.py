"""What reading a column of cells gives."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import among, blanked
from reportgen.stats.arrays import Index, Mask, Vector

SAMPLE_ROWS = 1_000  # Bounds the work of choosing a type or a quick path. Every cell is still read.
# Missing among numbers and dates. Among categories they can be real: NA is Namibia and North America.
MISSING_WORDS = ("", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n")


@dataclass(frozen=True)
class Parsed:
    """Values are NaN where a cell is missing, `unread`, or `doubtful`: it can be read in more than one way."""

    values: Vector
    unread: Mask | None = None
    doubtful: Mask | None = None
    doubt: tuple[str, str] = ("", "")  # What completes "... is '1.037', which", and the remedy.
    offsets: Vector | None = None  # Seconds by which each time is ahead of UTC, where the cells say so.

    def take(self, rows: Index) -> "Parsed":
        """The cells at these positions."""
        unread, doubtful = (
            mask[rows] if mask is not None and mask.any() else None for mask in (self.unread, self.doubtful)
        )
        return Parsed(
            self.values[rows], unread, doubtful, self.doubt, None if self.offsets is None else self.offsets[rows]
        )


def without_missing(texts: pa.Array, missing: tuple[str, ...]) -> pa.Array:
    """The cells trimmed, and null where they hold a word for a missing number or date."""
    texts = pc.utf8_trim_whitespace(texts)
    return blanked(texts, among(pc.utf8_lower(texts), (*MISSING_WORDS, *(word.strip().lower() for word in missing))))
