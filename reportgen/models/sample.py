"""The rows that one analysis uses, and how they depend on each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import fdtrc

from reportgen.data.dataset import Column, Dataset
from reportgen.errors import FitError
from reportgen.results.blocks import Note
from reportgen.results.estimates import Variable
from reportgen.results.text import Count, RowLabel, Text
from reportgen.stats.arrays import Index, Vector
from reportgen.stats.dependence import Dependence, run_length
from reportgen.stats.serial import FEWEST_DATES

FEWEST_CLUSTERS = 4  # On fewer than 3 degrees of freedom, Student's t has no finite variance.
FEWEST_UNNAMED = 8  # With fewer, an id is a grouping for `by`: as clusters, they would leave no range of any use.
FEW_CLUSTERS = 15


@dataclass(frozen=True)
class Sample:
    """Complete rows with positive weight, in the input's order."""

    data: Dataset
    weights: Vector | None
    dependence: Dependence
    cluster_column: Column | None = None
    # The column's value for each cluster, in whole days for a date. Groups that share clusters are matched by it.
    cluster_values: Index | None = None
    notes: tuple[Note, ...] = ()

    @cached_property
    def prior(self) -> Vector:
        """The weights, which are 1 where there are none."""
        return np.ones(len(self.data)) if self.weights is None else self.weights

    @property
    def time(self) -> str | None:
        return self.data.date

    @cached_property
    def dates(self) -> Index | None:
        """The rank of each row's day, or of its moment in a series of few days. None if rows are independent."""
        if self.time is None or self.data.independent:
            return None
        moments = self.data.columns[self.time].values
        days = np.floor(moments - np.floor(moments.min())).astype(np.intp)
        ranks: Index = (np.cumsum(np.bincount(days) > 0) - 1)[days]
        return ranks if ranks.max() >= FEW_CLUSTERS else np.unique(moments, return_inverse=True)[1]

    @property
    def by_date(self) -> Dependence:
        """Its dependence without blocks of time or runs of dates."""
        own = self.dependence
        return Dependence(own.rows, own.clusters if own.dates is None else own.dates, dates=self.dates)

    def keeps_time(self, name: str) -> bool:
        """Whether it is the date, or runs so closely with it that a slope along it is a trend."""
        if self.time is None or name == self.time:
            return name == self.time
        values, moments = (self.data.columns[each].values for each in (name, self.time))
        return bool(
            self.is_numeric(name)
            and np.ptp(values) * np.ptp(moments)
            and abs(np.corrcoef(values, moments)[0, 1]) > 0.99
        )

    def is_numeric(self, name: str) -> bool:
        return self.data.columns[name].variable.type != "category"

    def require_varying(self, name: str) -> None:
        if np.ptp(self.data.columns[name].values) == 0:
            raise FitError(
                f"'{name}' is constant: it has one value in all {len(self.data):,} rows, so there is nothing to fit. "
                "Check the feed and 'where', or name another column."
            )

    def row_labels(self, rows: Index) -> tuple[RowLabel, ...]:
        return tuple(map(RowLabel, self.data.labels(rows)))

    def cluster_labels(self, clusters: Index) -> tuple[RowLabel, ...]:
        """The names of these clusters. A run of dates is named by its first."""
        assert self.cluster_column is not None
        assert self.cluster_values is not None
        column, values = self.cluster_column, self.cluster_values[clusters].tolist()
        return tuple(
            RowLabel(column.levels[each] if column.levels else column.variable.recorded(each)) for each in values
        )


def select(dataset: Dataset, names: Sequence[str], *, weights: str | None = None) -> Sample:
    """Keep the rows that have every named column, y first. Say what was left out and how intervals treat the rest."""
    if dataset.date is None:
        dataset = replace(dataset, date=next((name for name in names[1:] if _can_date(dataset.columns[name])), None))
    needed = dict.fromkeys(name for name in (*names, weights, dataset.cluster, dataset.date) if name is not None)
    gaps = {name: np.isnan(dataset.columns[name].values) for name in needed}
    keep = ~np.logical_or.reduce(list(gaps.values()))
    notes = []
    if lost := int((~keep).sum()):
        causes = tuple(
            (dataset.columns[name].variable, Count(int(gap.sum()))) for name, gap in gaps.items() if gap.any()
        )
        if lost == len(dataset):
            listed = ", ".join(f"{variable.label}: {count.number:,}" for variable, count in causes)
            raise FitError(f"every row is missing a value ({listed}). Fill them in, or leave those columns out.")
        text = Text("sample.missing", lost=Count(lost), rows=Count(len(dataset)), causes=causes)
        notes.append(Note(text, caution=lost > len(dataset) / 10, place="trust"))
    if weights is not None:
        values = dataset.columns[weights].values
        if (negative := np.flatnonzero(keep & (values < 0))).size:
            rows = ", ".join(dataset.labels(negative[:5]))
            raise FitError(f"the weight '{weights}' is negative in row {rows}. Weights must be zero or more.")
        if zeros := int((keep & (values == 0)).sum()):
            notes.append(Note(Text("sample.zero_weight", lost=Count(zeros), rows=Count(len(dataset))), place="trust"))
        keep &= values > 0
        if not keep.any():
            raise FitError(f"the weight '{weights}' is zero in every row. Name a column with positive weights.")
    data = dataset if keep.all() else dataset.take(np.flatnonzero(keep))
    return _with_dependence(data, names, None if weights is None else data.columns[weights].values, notes)


def _with_dependence(data: Dataset, names: Sequence[str], weights: Vector | None, notes: list[Note]) -> Sample:
    if data.cluster is None and (found := _unnamed_cluster(data, names)):
        key, codes, levels = found
        column = Column(Variable(key, key, type="category"), codes.astype(float), levels)
        data = replace(data, columns={**data.columns, f"({key})": column}, cluster=f"({key})")
        notes.append(Note(Text("sample.unnamed_cluster", name=key), place="trust"))
    rows, name = len(data), data.cluster or data.date
    if name is None or data.independent:
        return Sample(data, weights, Dependence(rows), notes=tuple(notes))
    column = data.columns[name]
    whole = np.floor(column.values).astype(np.intp)
    first = whole.min()
    present = np.bincount(whole - first) > 0
    count = int(present.sum())
    if data.cluster is None and _is_series(column.values, count):
        time = np.empty(rows, np.intp)
        time[np.argsort(column.values, kind="stable")] = np.arange(rows)
        text = Text("sample.series", date=column.variable)
        return Sample(data, weights, Dependence(rows, time=time), notes=(*notes, Note(text, place="trust")))
    if count < FEWEST_CLUSTERS:
        remedy = "Name a finer 'data.cluster'" if data.cluster else "Name a 'data.cluster' with more values"
        raise FitError(
            f"intervals need at least {FEWEST_CLUSTERS} clusters, but '{name}' gives {count}. {remedy}, or add data."
        )
    clusters, values = (np.cumsum(present) - 1)[whole - first], np.flatnonzero(present) + first
    dependence, length = Dependence(rows, clusters), 1
    if data.cluster is None and (length := _dates_in_a_run(data, names, clusters)) > 1:
        runs = np.arange(count) * (count // length) // count
        dependence = Dependence(rows, runs[clusters], dates=clusters)
        values, count = values[np.unique(runs, return_index=True)[1]], dependence.count
    text = Text(
        "sample.clusters",
        by=column.variable,
        named=bool(data.cluster),
        run=length,
        count=count,
        few=count < FEW_CLUSTERS,
    )
    notes.append(Note(text, caution=count < FEW_CLUSTERS, place="trust"))
    return Sample(data, weights, dependence, column, values, tuple(notes))


def _can_date(column: Column) -> bool:
    return column.variable.type == "date" and len(np.unique(column.values)) > FEWEST_DATES


def _unnamed_cluster(data: Dataset, names: Sequence[str]) -> tuple[str, Index, tuple[str, ...]] | None:
    """Of the columns named like ids, the one whose rows are most alike in y, by a one-way analysis of variance."""
    y, best, found = data.columns[names[0]].scaled, 1.0, None
    for name, values in data.identifiers.items():
        # A row with no id is a cluster by itself.
        distinct, codes = np.unique(values, return_inverse=True, equal_nan=False)
        sizes, rows = np.bincount(codes), len(y)
        if name in names or not FEWEST_UNNAMED <= len(sizes) < rows or not y.var():
            continue
        between = float(sizes @ (np.bincount(codes, y) / sizes - y.mean()) ** 2)
        ratio = between / (len(sizes) - 1) / max((rows * y.var() - between) / (rows - len(sizes)), 1e-300)
        if ratio > best and fdtrc(len(sizes) - 1, rows - len(sizes), ratio) < 0.05:
            best, found = ratio, (name, codes, tuple(map(str, range(1, len(distinct) + 1))))
    return found


def _dates_in_a_run(data: Dataset, names: Sequence[str], dates: Index) -> int:
    """Spells in y mislead most about a predictor that varies between dates, such as the date itself or the weather."""
    sizes = np.bincount(dates)
    y, *predictors = (data.columns[name].scaled for name in names)
    if not predictors or any((np.bincount(dates, x) / sizes)[dates].var() > x.var() / 2 for x in predictors):
        return run_length(np.bincount(dates, y) / sizes)
    return 1


def _is_series(moments: Vector, days: int) -> bool:
    """A stray repeat does not make a series clustered, nor do timestamps that fall on only a few days."""
    if days > 0.9 * len(moments):
        return True
    return days < FEW_CLUSTERS and len(np.unique(moments)) > 2 * FEW_CLUSTERS
