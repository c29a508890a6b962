"""Whole columns, typed. A cell that cannot be read is a fault that counts only if a report would use its row."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import among, blanked, sampled, to_mask
from reportgen.data.cells.advice import for_unread
from reportgen.data.cells.dates import MICROSECONDS_A_DAY, read_dates
from reportgen.data.cells.durations import are_durations, are_measured, read_durations
from reportgen.data.cells.labels import as_text, read_labels
from reportgen.data.cells.numbers import read_numbers
from reportgen.data.cells.parsed import SAMPLE_ROWS, Parsed, without_missing
from reportgen.data.keys import DecimalMark, Spelling
from reportgen.data.names import folded, quoted
from reportgen.stats.arrays import Mask, Vector

Type = Literal["number", "date", "category"]
# What a column is read as: one type, or the first of several that its cells are.
Want = Literal["number", "date", "category", "axis", "any"]

MANY_VALUES = 5
LARGEST_EXACT = 2**53


@dataclass(frozen=True)
class Fault:
    """Rows that cannot be used. `problem` and `remedy` word the message for one of them."""

    rows: Mask
    problem: Callable[[int], str]
    remedy: Callable[[int], str]


@dataclass(frozen=True)
class Field:
    """Every row of one column: numbers, days since 1970, or positions in `labels`. NaN is missing or at fault."""

    type: Type
    values: Vector
    labels: pa.Array | None = None
    faults: tuple[Fault, ...] = ()
    unit: str | None = None  # What the cells themselves show.
    offsets: Vector | None = None  # Seconds by which each time is ahead of UTC, where the cells say so.

    def instants(self) -> pa.Array:
        """Times in UTC, which tells apart the two of each clock time in the hour that is repeated in autumn."""
        ahead = 0 if self.offsets is None else np.nan_to_num(self.offsets) * 1e6
        microseconds = np.round(np.nan_to_num(self.values) * MICROSECONDS_A_DAY) - ahead
        return pa.array(microseconds.astype(np.int64), pa.timestamp("us"), mask=np.isnan(self.values))

    def for_sql(self) -> pa.Array:
        """The column as an expression sees it. Whole numbers are integers, which functions of dates need."""
        missing = np.isnan(self.values)
        if missing.all():
            return pa.nulls(len(missing))
        values = np.where(missing, 0, self.values)
        if self.labels is not None:
            lowered = pc.utf8_lower(self.labels)
            truths = len(lowered) and among(lowered, ("true", "false")).all()
            labels = pc.equal(lowered, "true") if truths else self.labels
            return labels.take(pa.array(values.astype(np.intp), mask=missing))
        whole = (values == np.round(values)).all() and (np.abs(values) < LARGEST_EXACT).all()
        if self.type == "number":
            return pa.array(values.astype(np.int64) if whole else values, mask=missing)
        if whole:
            return pa.array(values.astype(np.int32), mask=missing).cast(pa.date32())
        return pa.array(np.round(values * MICROSECONDS_A_DAY).astype(np.int64), mask=missing).cast(pa.timestamp("us"))


@dataclass(frozen=True)
class Cells:
    """One column's raw cells, and how they are spelled."""

    name: str
    raw: pa.Array
    spelling: Spelling
    decimal: DecimalMark | None  # What the rest of the source shows.
    levels: tuple[str, ...] = ()
    unit: str | None = None
    starts: tuple[int, ...] = (0,)  # The first row of each file.

    def read(self, want: Want) -> Field:
        """The column as the wanted type."""
        cells = self
        if pa.types.is_dictionary(self.raw.type):
            cells = replace(self, raw=self.raw.cast(self.raw.type.value_type))
            want = "category" if want == "any" else want
        kind = cells._evident_type(want) if want in ("axis", "any") else want
        if kind == "category":
            labels, positions = read_labels(cells.raw, self.spelling.missing, declared=self.levels)
            return Field("category", positions, labels)
        if kind == "date":
            raw = as_text(cells.raw) if pa.types.is_duration(cells.raw.type) else cells.raw
            parsed = read_dates(raw, self.spelling, numbers=want == "date", starts=self.starts)
            return replace(cells._field("date", parsed, want), offsets=parsed.offsets)
        if are_durations(cells.raw, self.spelling.missing):
            parsed = read_durations(cells.raw, self.spelling.missing, self.unit)
            return replace(cells._field("number", parsed, want), unit="seconds")
        return cells._field("number", read_numbers(cells.raw, self.spelling, self.decimal), want)

    def outcome_type(self) -> Literal["number", "truth", "words"]:
        """What an outcome's cells are. Anything but words and truth values is held to the rules for numbers."""
        raw = self.raw.cast(self.raw.type.value_type) if pa.types.is_dictionary(self.raw.type) else self.raw
        if not pa.types.is_string(raw.type):
            return "truth" if pa.types.is_boolean(raw.type) else "number"
        cells = replace(self, raw=raw)
        if cells._evident_type("any") != "category" or (
            are_durations(raw, self.spelling.missing) and len(raw.unique().drop_null()) > 2
        ):
            return "number"
        words = pc.utf8_lower(without_missing(raw.unique(), self.spelling.missing).drop_null())
        if among(words, ("true", "false")).all():
            return "truth" if len(words) else "number"
        sample = sampled(raw, SAMPLE_ROWS).drop_null()
        return "number" if _mostly(sample, read_numbers(sample, self.spelling, self.decimal)) else "words"

    def _evident_type(self, want: Want) -> Type:
        """Judged on cells from all through the column, so that a stray word cannot turn numbers into categories."""
        raw = self.raw
        if not pa.types.is_string(raw.type):
            if pa.types.is_boolean(raw.type) and want == "any":
                return "category"
            return "date" if pa.types.is_temporal(raw.type) and not pa.types.is_duration(raw.type) else "number"
        sample, missing = sampled(raw, SAMPLE_ROWS).drop_null(), self.spelling.missing
        if len(raw) > SAMPLE_ROWS and len(without_missing(sample, missing).drop_null()) < SAMPLE_ROWS / 10:
            sample = sampled(raw.filter(without_missing(raw, missing).is_valid()), SAMPLE_ROWS) or sample
        words = pc.utf8_lower(pc.utf8_trim_whitespace(sample))
        if want == "any" and among(words, ("true", "false")).any():
            return "category"
        if are_durations(sample, missing):
            return "category" if want == "any" and not are_measured(sample) else "number"
        if _mostly(sample, read_numbers(sample, self.spelling, self.decimal)):
            return "number"
        if _mostly(sample, read_dates(sample, self.spelling, numbers=False)):
            return "date"
        return "category" if want == "any" and len(sample) else "number"

    def _field(self, kind: Type, parsed: Parsed, want: Want) -> Field:
        name, values = self.name, parsed.values

        def written(row: int) -> str:
            # Python's own dates do not reach the year 0.
            one = self.raw.slice(row, 1)
            return str((as_text(one) if pa.types.is_temporal(one.type) else one)[0].as_py())

        def cell(row: int) -> str:
            return quoted(written(row))

        def mend(row: int) -> str:
            if folded(written(row)) == folded(name):
                return "This row repeats the header. Were two files joined, or one written twice? Remove it"
            if kind == "date" and written(row).isdecimal() and want != "any":
                return "Derive the date from it, as with to_timestamp() for seconds since 1970"
            return for_unread(name, written(row).strip(), kind, may_be_category=want == "any")

        infinite = np.isinf(values)
        values = np.where(infinite, np.nan, values) if infinite.any() else values
        found = (
            (
                parsed.doubtful,
                lambda row: f"'{name}' is {cell(row)}, which {parsed.doubt[0]}",
                lambda _: parsed.doubt[1],
            ),
            (parsed.unread, lambda row: f"'{name}' must be a {kind}, but is {cell(row)}", mend),
            (infinite, lambda row: f"'{name}' must be a finite number, but is {cell(row)}", mend),
        )
        return Field(
            kind, values, None, tuple(Fault(rows, *words) for rows, *words in found if rows is not None and rows.any())
        )


def _mostly(sample: pa.Array, parsed: Parsed) -> bool:
    """Whether half the cells can be read, or many different ones among a few repeated words."""
    read = ~np.isnan(parsed.values) | (False if parsed.doubtful is None else parsed.doubtful)
    if parsed.unread is None or read.sum() >= parsed.unread.sum():
        return bool(read.any())
    kinds = [len(sample.filter(rows).unique()) for rows in (read, parsed.unread)]
    return kinds[0] >= MANY_VALUES and kinds[0] > 2 * kinds[1]


def without_non_finite(cells: pa.Array) -> tuple[pa.Array, Mask]:
    """A computed column with null in place of infinity and NaN, and the rows that held those."""
    if not pa.types.is_floating(cells.type):
        return cells, np.zeros(len(cells), np.bool_)
    rows = to_mask(pc.invert(pc.is_finite(cells)))
    return blanked(cells, rows), rows
