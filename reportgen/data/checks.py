"""Checks on the rows that one report would use. Each failure names the file, the rows and their values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from reportgen.data.arrow import among, encode
from reportgen.data.cells.advice import is_no_value
from reportgen.data.dataset import Dataset
from reportgen.data.fields import Fault, Field
from reportgen.data.keys import ColumnKeys, Expect
from reportgen.data.names import listing, quoted, suggestion
from reportgen.data.sources.table import RawTable
from reportgen.data.spans import day_date
from reportgen.results.account import Check
from reportgen.results.text import Count, RowLabel, Text
from reportgen.stats.arrays import Index
from reportgen.wording.units import counted

SHOWN_ROWS = 10


@dataclass(frozen=True)
class Places:
    """Puts rows of the source into words."""

    table: RawTable
    ids: pa.Array | None

    def message(self, rows: Index, problem: str, remedy: str) -> str:
        """`wages.csv, row 412 (line 413): 'hour' must be a number, but is 'TBD' (3 such rows: r1, r5, r9). Fix ...`."""
        shown = rows[:SHOWN_ROWS]
        if self.ids is not None:
            labels = [quoted(label) for label in self.ids.take(shown).to_pylist()]
        elif len(self.table.files) > 1 or len(rows) == 1:
            labels = []
        else:
            labels = [str(row + 1) for row in shown]
        which = f": {listing(labels, SHOWN_ROWS, len(rows))}" if labels else ""
        return f"{self.table.place(int(rows[0]))}: {problem} ({counted(len(rows), 'such row')}{which}). {remedy}."

    def messages(self, faults: Sequence[Fault], rows: Index) -> list[str]:
        """One message for each fault that touches these rows."""
        touched = ((fault, rows[fault.rows[rows]]) for fault in faults)
        texts = (
            self.message(at, fault.problem(int(at[0])), fault.remedy(int(at[0]))) for fault, at in touched if at.size
        )
        return list(dict.fromkeys(texts))


def declared_faults(name: str, field: Field, keys: ColumnKeys) -> Iterator[Fault]:
    """Values that the column's `range`, `scale` or `levels` rule out."""
    values = field.values
    if keys.range is not None:
        low, high = keys.bounds
        yield Fault(
            (values < low) | (values > high),
            lambda row: f"'{name}' is {values[row]:.15g}, outside its range of {low:.15g} to {high:.15g}",
            lambda _: f"Fix the data, leave such rows out with 'data.where', or widen 'columns.{name}.range'",
        )
    if keys.scale == "log":
        yield Fault(
            values <= 0,
            lambda row: f"'{name}' is on a log scale, so it must be above zero, but is {values[row]:.15g}",
            lambda _: "Leave such rows out with 'data.where', or remove 'scale: log'",
        )
    if keys.listed is not None and field.labels is not None:
        levels = keys.listed
        yield Fault(
            np.isin(values, np.flatnonzero(~among(field.labels, levels))),
            lambda row: f"'{name}' is {shown_value(field, row)}, which is not one of its levels",
            lambda row: (
                f"{suggestion(shown_value(field, row)[1:-1], levels)} Or add it to 'columns.{name}.levels'"
                + (" or 'missing'" if is_no_value(shown_value(field, row)[1:-1]) else "")
            ),
        )


def shown_value(field: Field, row: int) -> str:
    """One row's value, for a message."""
    value = field.values[row]
    if np.isnan(value):
        return "missing"
    if field.labels is not None:
        return quoted(field.labels[int(value)].as_py())
    return str(day_date(value)) if field.type == "date" else f"{value:.15g}"


def repeated_ids(places: Places, name: str, rows: Index, ids: pa.Array) -> Iterator[str]:
    """A message if any of these rows share an id."""
    distinct, codes = encode(ids)
    if len(distinct) < len(ids):
        repeats = np.flatnonzero(pd.Index(codes).duplicated())
        first = int(np.argmax(codes == codes[repeats[0]]))
        value, original = quoted(ids[int(repeats[0])].as_py()), places.table.place(int(rows[first]))
        problem = f"the id '{name}' is repeated: {value} is a duplicate of {original}"
        yield places.message(
            rows[repeats], problem, "Were rows loaded twice? Remove the copies, or name another 'data.id'"
        )


def repeated_keys(places: Places, fields: Mapping[str, Field], rows: Index) -> Iterator[str]:
    """A message if any of these rows share their values in all of the `expect.unique` columns."""
    keys = pd.DataFrame(
        {
            name: (field.values if field.offsets is None else np.asarray(field.instants()))[rows]
            for name, field in fields.items()
        }
    )
    if (repeats := np.flatnonzero(keys.duplicated())).size:
        first = int(keys[: repeats[0] + 1].duplicated(keep="last").argmax())
        values = " and ".join(f"'{name}' {shown_value(field, int(rows[first]))}" for name, field in fields.items())
        problem = f"{values} is repeated from {places.table.place(int(rows[first]))}, against 'expect.unique'"
        yield places.message(rows[repeats], problem, "Were rows loaded twice? Remove the copies")


def unmet(source: str, expect: Expect, rows: int, missing: Mapping[str, int]) -> Iterator[str]:
    """A message for each of `min_rows` and `max_missing` that the rows do not meet."""
    if expect.min_rows is not None and rows < expect.min_rows:
        yield (
            f"{source}: the report has {counted(rows, 'row')}, but 'expect.min_rows' is {expect.min_rows:,}. "
            "Check the feed, or lower it."
        )
    for name, count in missing.items():
        if expect.max_missing is not None and count / rows > expect.max_missing:
            yield (
                f"{source}: '{name}' is missing in {count:,} of {rows:,} rows ({count / rows:.1%}), but "
                f"'expect.max_missing' is {100 * expect.max_missing:g}%. Check the feed, or raise it."
            )


def passed(dataset: Dataset, expect: Expect, columns: Mapping[str, ColumnKeys]) -> Iterator[Check]:
    """What the account says of the checks in this module, once they have passed."""
    yield Check(Text("check.values"))
    if dataset.ids is not None:
        yield Check(Text("check.ids"))
    if ranged := tuple(keys.label or name for name, keys in columns.items() if keys.range is not None):
        yield Check(Text("check.ranges", labels=ranged))
    if expect.unique:
        yield Check(Text("check.unique", names=expect.unique))
    if expect.min_rows is not None:
        yield Check(Text("check.enough", rows=Count(len(dataset)), least=expect.min_rows))
    if expect.max_missing is not None:
        yield Check(Text("check.missing", most=expect.max_missing))
    for name, column in dataset.columns.items():
        spellings: dict[str, str] = {}
        for level in column.levels if name != dataset.cluster else ():
            if (first := spellings.setdefault(level.casefold(), level)) != level:
                pair = (RowLabel(quoted(first)), RowLabel(quoted(level)))
                yield Check(Text("check.spelling", label=column.variable.label, pair=pair), unusual=True)
                break
