"""The columns that a spec names, whether stored or derived, and the rows that its `where` keeps."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from reportgen.data.arrow import matches, sampled, to_mask
from reportgen.data.cells.durations import are_durations
from reportgen.data.cells.parsed import SAMPLE_ROWS
from reportgen.data.dataset import Role
from reportgen.data.fields import Cells, Fault, Field, Want, without_non_finite
from reportgen.data.keys import ColumnKeys, DataKeys, Spelling
from reportgen.data.names import find
from reportgen.data.sources.table import RawTable
from reportgen.data.sources.values import simplified
from reportgen.data.spans import day_number
from reportgen.errors import DataError, SpecError
from reportgen.stats.arrays import Mask, Vector

if TYPE_CHECKING:
    from reportgen.data.syntax import Expression

TODAY = "current_date"
CODE = r"^(?:0\d{2,}|\d{16,})$"  # Digits that a number would lose: leading zeros, or more than a double holds.


def stored_columns(keys: DataKeys, columns: Iterable[str], roles: Iterable[str], for_each: str | None) -> list[str]:
    """The columns to read from the source."""
    named = (*roles, keys.id, keys.date, keys.cluster, for_each, *keys.expect.unique, *columns)
    derived = list(keys.derive)
    stored = [name for name in named if name and not find(name, derived)]
    for place, text in enumerate([*keys.derive.values(), *filter(None, [keys.where])]):
        stored += (name for name in _parse(text).columns if name.lower() != TODAY and not find(name, derived[:place]))
    return list(dict.fromkeys(stored))


class Preparation:
    """Types and derives each column once, when it is first asked for."""

    def __init__(
        self, table: RawTable, keys: DataKeys, columns: Mapping[str, ColumnKeys], wants: Mapping[str, Role], as_of: date
    ):
        self.table, self.keys = table, keys
        self._columns, self._wants, self._as_of = columns, wants, as_of
        self._derived = list(keys.derive)
        self._fields: dict[tuple[str, Want, int | None], Field] = {}
        self._computed: dict[int, tuple[pa.Array, tuple[Fault, ...]]] = {}
        self._needed = np.ones(len(table), np.bool_)

    def keys_of(self, name: str) -> ColumnKeys:
        """What the spec says of this column."""
        places = find(name, self._columns)
        return list(self._columns.values())[places[0]] if places else ColumnKeys.model_construct()

    def cells(self, name: str, before: int | None = None) -> tuple[Cells, tuple[Fault, ...]]:
        """A column's raw cells, and the faults of those it is derived from. A derivation sees those `before` it."""
        place = self._place(name, before)
        raw, faults = (self.table.cells[name], ()) if place is None else self._derive(place)
        own, shared = self.keys_of(name), self.keys
        spelling = Spelling.model_construct(
            missing=own.missing or shared.missing,
            decimal=own.decimal or shared.decimal,
            date_order=own.date_order or shared.date_order,
        )
        unit = own.unit if place == self._place(name, None) else None
        starts = tuple(self.table.starts)
        return Cells(name, raw, spelling, self.table.decimal, own.listed or (), unit, starts), faults

    def field(self, name: str, want: Want, before: int | None = None) -> Field:
        """A column as the wanted type."""
        key = (name, want, place := self._place(name, before))
        if key not in self._fields:
            cells, faults = self.cells(name, before)
            made_text = want == "any" and place is not None and pa.types.is_string(cells.raw.type)
            field = cells.read("category" if made_text else want)
            self._fields[key] = replace(field, faults=(*faults, *field.faults))
        return self._fields[key]

    def numbers(self) -> list[Vector]:
        """The numeric columns typed so far. Stored ones are preferred: a ratio of totals is not the total of ratios."""
        found = [(place, field.values) for (_, _, place), field in self._fields.items() if field.type == "number"]
        return [values for place, values in found if place is None] or [values for _, values in found]

    def where(self) -> tuple[Mask, tuple[Fault, ...]]:
        """The rows that meet the condition, and the faults that leave it undecided. Those rows count as meeting it.

        A row with an unreadable cell is surely out when another part of an AND rejects it.
        """
        if self.keys.where is None:
            return self._needed, ()
        condition = _parse(self.keys.where)
        faults: list[Fault] = []
        keep = self._needed.copy()
        # Windows come last, and all see the rows that the other parts keep.
        for part in sorted(condition.conditions or (condition,), key=self._is_windowed):
            cells, found = self._compute("data.where", part, None)
            if not pa.types.is_boolean(cells.type):
                raise SpecError(f"data.where: {part.sql} is not true or false. Compare it with something, as in x > 0.")
            keep &= np.logical_or.reduce([to_mask(cells), *(fault.rows for fault in found)])
            faults += found
            if not self._is_windowed(part):
                self._needed = keep.copy()
        return keep, tuple(faults)

    def _is_windowed(self, expression: "Expression", before: int | None = None) -> bool:
        places = {self._place(name, before) for name in expression.columns}
        return expression.windowed or any(
            self._is_windowed(_parse(self.keys.derive[self._derived[at]]), at) for at in places if at is not None
        )

    def _place(self, name: str, before: int | None) -> int | None:
        return next(iter(find(name, self._derived[:before])), None)

    def _derive(self, place: int) -> tuple[pa.Array, tuple[Fault, ...]]:
        if place not in self._computed:
            name = self._derived[place]
            cells, faults = self._compute(f"data.derive.{name}", _parse(self.keys.derive[name]), place)
            finite, rows = without_non_finite(cells := simplified(f"data.derive.{name}", cells))
            fault = Fault(
                rows,
                lambda row: f"'{name}' must be a finite number, but is derived as {cells[row].as_py()}",
                lambda _: "Leave such rows out with 'where', or make them missing, as in a / nullif(b, 0)",
            )
            self._computed[place] = finite, (*faults, fault) if rows.any() else faults
        return self._computed[place]

    def _compute(self, key: str, expression: "Expression", before: int | None) -> tuple[pa.Array, tuple[Fault, ...]]:
        from reportgen.data.expressions import compute, failure
        from reportgen.data.meanings import INSTANT

        fields = {
            name: self.field(name, "category", before)
            if name in expression.worded and name.lower() != TODAY
            else self._input(name, before, counted=name in expression.counted)
            for name in expression.columns
        }
        inputs = {name: field.for_sql() for name, field in fields.items()}
        inputs |= {
            INSTANT.format(name): field.instants() for name, field in fields.items() if field.offsets is not None
        }
        faults = [fault for field in fields.values() for fault in field.faults]
        wanted = self._window_rows(key, faults) if expression.windowed else self._needed
        missing = tuple(word for name in fields for word in self.keys_of(name).missing or self.keys.missing)
        try:
            result = compute(expression, inputs, wanted, condition=before is None, missing=missing)
        except SpecError as error:
            types = "".join(f"'{name}' is read as a {field.type}. " for name, field in fields.items())
            raise SpecError(f"{key}: {error}. {types}Change the expression, or set a column's 'type'.") from None
        except DataError as error:
            raise DataError(f"{key}: {error}") from None
        if result.failed is not None:
            remedy = "Fix the data or the expression"
            faults.append(
                Fault(result.failed, lambda row: f"'{key}' fails: {failure(expression, inputs, row)}", lambda _: remedy)
            )
        return result.cells, tuple(faults)

    def _window_rows(self, key: str, faults: Iterable[Fault]) -> Mask:
        """The rows that a window sees. A fault in any of them would spoil the others' values."""
        rows = self._needed.copy()
        if self.keys.totals != "keep":
            rows[self.table.named_total] = False
        for fault in faults:
            if (spoilt := fault.rows & rows).any():
                row = int(spoilt.argmax())
                raise DataError(
                    f"{self.table.place(row)}: {fault.problem(row)}, and '{key}' uses it for other rows. "
                    f"{fault.remedy(row)}."
                )
        return rows

    def _input(self, name: str, before: int | None, *, counted: bool) -> Field:
        """A column as expressions see it: as the spec types it, and otherwise as its cells look."""
        if name.lower() == TODAY:
            return Field("date", np.full(len(self.table), float(day_number(self._as_of))))
        # When a derived column takes a stored one's name, what the spec says of that name is about the derived one.
        if self._place(name, before) == self._place(name, None):
            wanted = next((list(self._wants.values())[at] for at in find(name, self._wants)), None)
            if wanted == "outcome" and self.cells(name, before)[0].outcome_type() != "words":
                wanted = "number"
            if want := self.keys_of(name).implied_type or (wanted if wanted in ("number", "axis") else None):
                return self.field(name, want, before)
        cells = self.cells(name, before)[0]
        raw = cells.raw
        if are_durations(raw, cells.spelling.missing):
            # Such text may also be a time of day, to be joined to a date or compared with '09:00'.
            return self.field(name, "number" if counted or pa.types.is_duration(raw.type) else "category", before)
        if pa.types.is_dictionary(raw.type) and not pa.types.is_string(raw.type.value_type):
            return self.field(name, "axis", before)
        coded = not pa.types.is_floating(raw.type) and matches(sampled(raw, SAMPLE_ROWS).cast(pa.string()), CODE).any()
        return self.field(name, "category" if coded else "any", before)


def _parse(text: str) -> "Expression":
    # DuckDB is imported only for a spec that has an expression.
    from reportgen.data.syntax import parse

    return parse(text)
