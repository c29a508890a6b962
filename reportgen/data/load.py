"""A spec's source becomes one checked dataset for each report: read, type, filter, split, check."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from reportgen.data.checks import Places, declared_faults
from reportgen.data.columns import ordered_levels, type_columns, whole_dataset
from reportgen.data.copies import copied_files
from reportgen.data.dataset import Role
from reportgen.data.feed import Window
from reportgen.data.fields import Fault, Field
from reportgen.data.identifiers import find_identifiers
from reportgen.data.keys import NO_CLUSTER, ColumnKeys, DataKeys
from reportgen.data.limits import MOST_LEVELS, MOST_REPORTS
from reportgen.data.names import find
from reportgen.data.parts import Part, Source
from reportgen.data.prepare import Preparation, stored_columns
from reportgen.data.sources.files import read_source
from reportgen.data.sources.records import read_frame
from reportgen.data.sources.table import RawTable
from reportgen.data.totals import find_totals
from reportgen.errors import DataError
from reportgen.results.account import Check
from reportgen.results.text import Count, RowLabel, Text
from reportgen.stats.arrays import Index, Mask

__all__ = ["Part", "load"]


def load(
    keys: DataKeys | None,
    columns: Mapping[str, ColumnKeys],
    roles: Mapping[str, Role],
    *,
    folder: Path,
    as_of: date,
    for_each: str | None = None,
    frame: pd.DataFrame | None = None,
    look_back: bool = False,
) -> list[Part]:
    """One part for each value of `for_each`, or a single one. A fault of the whole source raises DataError."""
    keys = keys or DataKeys()

    def read(keys: DataKeys) -> RawTable:
        wanted = stored_columns(keys, columns, roles, for_each)
        return read_source(keys, folder, wanted) if frame is None else read_frame(frame, wanted)

    independent = keys.cluster == NO_CLUSTER and not find(NO_CLUSTER, keys.derive)
    unclustered = keys.model_copy(update={"cluster": None})
    table = read(unclustered if independent else keys)
    if independent and find(NO_CLUSTER, table.spare):
        # Only the header can show that `none` names a real column.
        independent, table = False, read(keys)
    keys = unclustered if independent else keys
    if not len(table):
        raise DataError(f"{table.name}: there are no rows below the header. Check the feed.")
    prepared = Preparation(table, keys, columns, roles, as_of)
    meeting, undecided = prepared.where()
    if not meeting.any():
        raise DataError(
            f"{table.name}: no rows of {len(table):,} meet 'data.where': {keys.where}. Check it and the feed."
        )
    typed = type_columns(prepared, roles, columns, meeting)
    totals, doubtful = find_totals(table, prepared.numbers(), meeting, keys.totals)
    window = None if keys.window is None else Window.ending(keys.window, as_of)
    candidates = in_window = meeting & ~totals
    dates = None if typed.date is None else typed.fields[typed.date]
    if window is not None and dates is not None:
        # A row whose date cannot be read may belong to the window.
        in_window = candidates & np.logical_or.reduce([window.holds(dates.values), *(f.rows for f in dates.faults)])
    numbers = np.arange(1, len(table) + 1)
    whole, in_use = whole_dataset(
        prepared, typed, numbers, in_window, {name: MOST_LEVELS for name, role in roles.items() if role != "id"}
    )
    if keys.cluster is None:
        whole = replace(whole, identifiers={} if independent else find_identifiers(prepared), independent=independent)
    unique = {name: _key(prepared, name) for name in keys.expect.unique}
    key_faults = [fault for field in unique.values() for fault in field.faults]
    source = Source(
        keys=keys,
        columns=columns,
        as_of=as_of,
        window=window,
        places=Places(table, typed.ids),
        whole=whole,
        in_use=in_use,
        shared=frozenset(roles),
        unique=unique,
        faults=(*copied_files(table), *doubtful, *undecided, *typed.faults, *key_faults),
        in_window=in_window,
        read=len(table) - int(np.count_nonzero(totals)),
        filtered=len(table) - int(np.count_nonzero(meeting)),
        outside_window=int(np.count_nonzero(candidates) - np.count_nonzero(in_window)),
        notes=tuple(_notes(prepared, totals)),
        look_back=look_back,
    )
    if for_each is not None:
        return _parts(source, prepared, for_each, candidates)
    part = source.part(None, np.flatnonzero(candidates))
    if part.error is not None:
        raise part.error
    return [part]


def _key(prepared: Preparation, name: str) -> Field:
    """Keys are compared as they are written, since 007 is not 7."""
    is_date = name == prepared.keys.date and prepared.keys_of(name).implied_type in (None, "date")
    return prepared.field(name, "date" if is_date else "category")


def _notes(prepared: Preparation, totals: Mask) -> Iterator[Check]:
    table = prepared.table
    if (rows := np.flatnonzero(totals)).size:
        yield Check(Text("check.totals", rows=Count(len(rows)), first=RowLabel(table.place(int(rows[0])))))
    if table.notes:
        yield Check(Text("check.file_notes", first=RowLabel(table.notes[0]), more=len(table.notes) - 1))


def _parts(source: Source, prepared: Preparation, for_each: str, candidates: Mask) -> list[Part]:
    """A value whose rows have stopped is withheld for one more window, and then has no report, unless it is a level."""
    field, own = prepared.field(for_each, "category"), prepared.keys_of(for_each)
    strays: list[Fault] = [*field.faults, *(declared_faults(for_each, field, own) if own.listed else ())]
    if messages := source.places.messages(strays, np.flatnonzero(source.in_window)):
        raise DataError("\n".join(messages))
    lately = source.in_window
    if source.window is not None:
        assert source.keys.window is not None
        lately = lately | (candidates & source.window.before(source.keys.window).holds(source.moments))
    place = f"{prepared.table.name}: 'for_each' column '{for_each}'"
    codes, values, count = ordered_levels(field, lately, own.listed, place, MOST_REPORTS)
    if not count:
        error = source.part(None, np.flatnonzero(candidates)).error
        raise error or DataError(f"{place} is missing in every row. Fill it in, or name another column.")
    rows = np.flatnonzero(candidates & (codes < count))
    rows = rows[np.argsort(codes[rows].astype(np.uint16), kind="stable")]
    groups: list[Index] = np.split(rows, np.searchsorted(codes[rows], np.arange(1, count)))
    notes = []
    if lost := int((source.in_window & np.isnan(codes)).sum()):
        text = Text("check.unassigned", label=own.label or for_each, rows=Count(lost))
        notes.append(Check(text, unusual=lost > source.in_window.sum() / 20))
    return [source.part(value, group, for_each, tuple(notes)) for value, group in zip(values, groups, strict=False)]
