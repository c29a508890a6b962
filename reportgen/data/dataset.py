"""Typed columns, as analyses see them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from xxhash import xxh3_128

from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Index, Vector

if TYPE_CHECKING:
    import pyarrow as pa

# What an analysis needs a column to be. A date may stand for an `axis` or for `any`.
# An `outcome` is numbers, or a category of at most two values. An `id` is a category of any size.
Role = Literal["number", "axis", "outcome", "category", "any", "id"]


@dataclass(frozen=True)
class Column:
    """Numbers in their own units, dates as days since 1970, or positions in `levels`. NaN is missing."""

    variable: Variable
    values: Vector
    levels: tuple[str, ...] = ()
    event: str | None = None  # Which of two values a rate would count: the spec's, or the whole source's default.

    @cached_property
    def scaled(self) -> Vector:
        """The values on the scale that models use."""
        return np.log(self.values) if self.variable.log else self.values


@dataclass(frozen=True)
class Dataset:
    """Checked rows in the input's order. `cluster` and `date` name columns."""

    columns: Mapping[str, Column]
    numbers: Index  # Each row's position in the source's data, from 1.
    ids: "pa.Array | None" = None
    cluster: str | None = None
    date: str | None = None
    identifiers: Mapping[str, Vector] = field(default_factory=dict)  # Codes of ids that repeat. NaN is missing.
    independent: bool = False  # The spec says that there is no cluster to look for.

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Index) -> Self:
        """The rows at these positions."""
        return replace(
            self,
            columns={name: replace(column, values=column.values[rows]) for name, column in self.columns.items()},
            identifiers={name: codes[rows] for name, codes in self.identifiers.items()},
            numbers=self.numbers[rows],
            ids=None if self.ids is None else self.ids.take(np.asarray(rows, np.intp)),
        )

    def labels(self, rows: Index) -> list[str]:
        """The `id` of the rows at these positions, else their row numbers."""
        if self.ids is None:
            return [str(number) for number in self.numbers[rows].tolist()]
        return list(self.ids.take(np.asarray(rows, np.intp)).to_pylist())

    def digest(self) -> str:
        """Changes whenever a value, a level or a row's label does."""
        digest = xxh3_128(repr((len(self), self.cluster, self.date)).encode())
        digest.update(repr(sorted(map(_fingerprint, self.columns, self.columns.values()))).encode())
        if self.independent:
            digest.update(b"independent")
        for name, codes in sorted(self.identifiers.items()):
            digest.update(repr(name).encode())
            digest.update(np.ascontiguousarray(codes).data)
        if self.ids is None:
            # Row numbers mostly count up by one, so only the breaks are hashed.
            breaks = np.flatnonzero(np.diff(self.numbers) != 1) + 1
            digest.update(np.concatenate([self.numbers[:1], breaks, self.numbers[breaks]], dtype=np.int64).data)
        elif len(self):
            _, offsets, text = self.ids.buffers()
            ends = np.frombuffer(offsets, np.int32, len(self) + 1, 4 * self.ids.offset)
            digest.update(np.diff(ends).data)
            digest.update(text[int(ends[0]) : int(ends[-1])])
        return digest.hexdigest()


def _fingerprint(name: str, column: Column) -> tuple[str, str, tuple[str, ...], str]:
    return name, column.variable.type, column.levels, xxh3_128(np.ascontiguousarray(column.values).data).hexdigest()


def as_categories(column: Column) -> Column:
    """Each distinct number, or each day, as a level."""
    if column.variable.type == "category":
        return column
    values = np.floor(column.values) if column.variable.type == "date" else column.values
    distinct = np.unique(values[~np.isnan(values)])
    if column.variable.type == "date":
        levels = tuple(map(str, distinct.astype("datetime64[D]")))
    else:
        levels = tuple(repr(value).removesuffix(".0") for value in distinct.tolist())
    codes = np.where(np.isnan(values), np.nan, np.searchsorted(distinct, values))
    return Column(replace(column.variable, type="category", log=False), codes, levels, column.event)
