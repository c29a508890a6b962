"""From a spec's roles to the typed columns of every row, with their faults."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import whole
from reportgen.data.cells.labels import as_text
from reportgen.data.cells.order import in_order
from reportgen.data.checks import declared_faults
from reportgen.data.dataset import Column, Dataset, Role
from reportgen.data.fields import Fault, Field, Want
from reportgen.data.identifiers import repeating
from reportgen.data.limits import MOST_REPORTS
from reportgen.data.names import folded, listing, quoted
from reportgen.data.outcomes import with_event
from reportgen.data.prepare import Preparation
from reportgen.data.two_words import read_outcome
from reportgen.errors import DataError, SpecError
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Index, Mask, Vector

FITS_ROLE = {"number": ("number",), "axis": ("number", "date"), "outcome": ("number", "category")}
YEARS = (1000, 3000)  # Other numbers that date a row, such as 20240131, lie far outside.


@dataclass(frozen=True)
class Typed:
    """All the rows of the source. `names` gives each field's name in the spec, which may differ from its key."""

    fields: dict[str, Field]
    names: dict[str, str]
    faults: tuple[Fault, ...]
    ids: pa.Array | None
    date: str | None
    cluster: str | None


def type_columns(prepared: Preparation, roles: Mapping[str, Role], others: Iterable[str], meeting: Mask) -> Typed:
    """Type what the analyses use, the date and the cluster. `others` are only checked, by their range or levels."""
    keys = prepared.keys
    fields = {name: _for_role(prepared, name, role, meeting) for name, role in roles.items()}
    names = {name: name for name in fields}

    def add(name: str, field: Field, use: str) -> str:
        # An analysis may use the same column as another type, as with a year.
        key = f"{name} ({use})" if name in fields and fields[name].type != field.type else name
        fields[key], names[key] = field, name
        return key

    date = None if keys.date is None else add(keys.date, prepared.field(keys.date, "date"), "date")
    cluster = None
    if keys.cluster is not None:
        if keys.date is not None and folded(keys.cluster) == folded(keys.date):
            cluster = date
        else:
            field = prepared.field(keys.cluster, prepared.keys_of(keys.cluster).implied_type or "any")
            if field.type != "date" or field.faults:
                field = prepared.field(keys.cluster, "category")
            cluster = add(keys.cluster, field, "cluster")
    checked = [(name, field) for name, field in fields.items() if names[name] == name]
    for name in others:
        own = prepared.keys_of(name)
        if own.implied_type and (own.range or own.listed) and folded(name) not in map(folded, fields):
            checked.append((name, prepared.field(name, own.implied_type)))
    faults = [fault for field in (*fields.values(), *(field for _, field in checked)) for fault in field.faults]
    faults += [fault for name, field in checked for fault in declared_faults(name, field, prepared.keys_of(name))]
    ids = None
    if keys.id is not None:
        cells, inherited = prepared.cells(keys.id)
        ids, faults = _ids(cells.raw), [*faults, *inherited]
    distinct = {id(fault): fault for fault in faults if fault.rows.any()}
    return Typed(fields, names, tuple(distinct.values()), ids, date, cluster)


def _for_role(prepared: Preparation, name: str, role: Role, meeting: Mask) -> Field:
    declared = prepared.keys_of(name).implied_type
    if declared is not None and declared not in FITS_ROLE.get(role, (declared,)):
        raise SpecError(
            f"columns.{name}: it is a {declared}, but an analysis needs a number there. Change one of them."
        )
    if role == "outcome":
        return read_outcome(prepared, name, meeting)
    want: Want = "category" if role in ("category", "id") else declared or role
    field = prepared.field(name, want)
    if want in ("axis", "any") and field.type != "date" and folded(name) == folded(prepared.keys.date or ""):
        # A slope is better given per year than per day, so years stay numbers.
        years = field.type == "number" and not ((field.values < YEARS[0]) | (field.values > YEARS[1])).any()
        return field if years else prepared.field(name, "date")
    return field


def _ids(cells: pa.Array) -> pa.Array:
    ids = whole(as_text(cells))
    if ids.null_count:
        numbers = pa.arange(1, len(ids) + 1).cast(pa.string())
        ids = pc.coalesce(ids, pc.utf8_replace_slice(numbers, 0, 0, "row "))
    return ids


def whole_dataset(
    prepared: Preparation, typed: Typed, numbers: Index, kept: Mask, most_levels: Mapping[str, int]
) -> tuple[Dataset, dict[str, int]]:
    """Every row as a dataset, and how many of each category's levels the kept rows have. Those levels come first."""
    columns, in_use = {}, {}
    for key, field in typed.fields.items():
        name = typed.names[key]
        own = prepared.keys_of(name)
        variable, place = (
            Variable(
                key,
                own.label or name,
                own.unit or field.unit,
                field.type,
                good=own.good,
                labels=tuple(own.labels.items()),
            ),
            f"{prepared.table.name}: '{name}'",
        )
        if field.type == "number":
            variable = replace(
                variable,
                log=own.scale == "log",
                bounds=own.bounds,
                is_year=not variable.unit and _are_years(field.values),
            )
        column = Column(variable, field.values, event=own.event if key == name else None)
        if field.labels is not None:
            values, levels, in_use[key] = ordered_levels(field, kept, own.listed, place, most_levels.get(key))
            column = replace(column, values=values, levels=levels)
        columns[key] = with_event(column, kept, place, ordered=own.listed is not None)
    return Dataset(columns, numbers, typed.ids, typed.cluster, typed.date), in_use


def _are_years(values: Vector) -> bool:
    """Whole numbers that all lie among the years that data speak of."""
    first = values[~np.isnan(values)] if 1700 <= np.nan_to_num(values[0], nan=2000) <= 2100 else np.zeros(1)
    return bool(len(first) and 1700 <= first.min() <= first.max() <= 2100 and (first % 1 == 0).all())


def ordered_levels(
    field: Field, kept: Mask, declared: tuple[str, ...] | None, place: str, most: int | None
) -> tuple[Vector, tuple[str, ...], int]:
    """Each row's position among the levels, the levels, and how many of them come first because they are in use."""
    assert field.labels is not None
    count = len(field.labels)
    used = np.flatnonzero(_present(_codes(field.values, count)[kept], count))
    if most is not None and len(used) > most:
        examples = listing([quoted(label) for label in field.labels[:3].to_pylist()])
        raise DataError(
            f"{place} has {len(used):,} different values ({examples}, ...), and the limit is {most:,}. "
            "Merge them with 'data.derive', or name another column."
        )
    labels = field.labels.to_pylist()
    if declared is None:
        present = [labels[code] for code in used]
        # Only clusters come in greater numbers, and any fixed order serves them.
        declared = tuple(in_order(present) if len(present) <= MOST_REPORTS else sorted(present))
    positions = {level: position for position, level in enumerate(declared)}
    recoded = np.array([*(positions.setdefault(label, len(positions)) for label in labels), np.nan])
    return recoded[_codes(field.values, count)], tuple(positions), len(declared)


def rows_of(source: Dataset, rows: Index, in_use: Mapping[str, int], shared: Container[str]) -> Dataset:
    """These rows. `shared` columns keep the levels of all reports, and the others only their own."""
    dataset = source if len(rows) == len(source) else source.take(rows)
    columns = dict(dataset.columns)
    for name, count in in_use.items():
        column = columns[name]
        if name in shared and count == len(column.levels):
            continue
        codes = _codes(column.values, len(column.levels))
        used = _present(codes, len(column.levels))
        used[:count] |= name in shared
        levels = tuple(column.levels[code] for code in np.flatnonzero(used))
        columns[name] = replace(column, values=np.append(np.cumsum(used) - 1, np.nan)[codes], levels=levels)
    return replace(dataset, columns=columns, identifiers=repeating(dataset.identifiers))


def _codes(positions: Vector, missing: int) -> Index:
    return np.asarray(np.fmin(positions, missing), np.intp)


def _present(codes: Index, count: int) -> Mask:
    return np.bincount(codes, minlength=count)[:count] > 0
