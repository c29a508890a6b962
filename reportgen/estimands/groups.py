"""`by`: the same analysis in each group of rows, and whether the groups differ at all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from reportgen.data.dataset import Dataset
from reportgen.errors import FitError
from reportgen.estimands.profile import Profile
from reportgen.models.base import Model
from reportgen.results.blocks import Note
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Variable
from reportgen.results.text import Count, Text
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.estimates import Estimates, LinearMap
from reportgen.stats.groups import pairwise_p_values, shared_correlation

MOST_GROUPS = 60
FEWEST_ROWS = 10
LEAST_SHARED = 0.25  # Of all the rows.
SHARED_POINTS = 2000

Result = TypeVar("Result")


@dataclass(frozen=True)
class Groups(Generic[Result]):
    """In the order of the column's levels. A group with too few rows to say anything has a size and no result."""

    by: Variable
    sizes: dict[str, Estimate]
    results: dict[str, Result]
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Measure:
    """One group's `record`, and what is `tested` in its name. `scores` are the parts of its `clusters` in that."""

    record: Estimate
    tested: Estimates
    scores: Vector | None = None
    clusters: Index | None = None

    @classmethod
    def of(cls, model: Model, of: LinearMap, found: Estimates, record: Estimate) -> "Measure":
        return cls(record, found, model.inference.scores(of), model.sample.cluster_values)


def for_each_group(
    dataset: Dataset,
    by: str,
    context: Context,
    run: Callable[[Dataset, Context], Result],
    *,
    fewest: int = FEWEST_ROWS,
) -> Groups[Result]:
    """Run on each group's rows. Pass complete rows (`Sample.data`), so that sizes count the rows that are used."""
    column = dataset.columns[by]
    codes = np.nan_to_num(column.values + 1).astype(np.intp)
    sizes = np.bincount(codes, minlength=len(column.levels) + 1)
    if (count := np.count_nonzero(sizes[1:])) > MOST_GROUPS:
        raise FitError(
            f"'by: {by}' makes {count:,} groups, and the limit is {MOST_GROUPS}. "
            "Merge some with 'derive', pick some with 'where', or use 'for_each' for one report each."
        )
    # Small integers sort in linear time.
    order = np.argsort(codes.astype(np.min_scalar_type(len(sizes))), kind="stable")
    unplaced, *parts = np.split(order, np.cumsum(sizes)[:-1])
    found: dict[str, Estimate] = {}
    results, variable = {}, column.variable
    notes = (
        [Note(Text("groups.missing", by=variable, rows=Count(len(unplaced))), place="trust")] if len(unplaced) else []
    )
    for name, rows in zip(column.levels, parts, strict=True):
        own = replace(context, group=name)
        if len(rows):
            found[name] = own.estimate("rows", len(rows), rows=len(rows))
        if len(rows) >= fewest:
            try:
                results[name] = run(dataset.take(rows), own)
            except FitError as error:
                notes.append(Note(Text("groups.failed", by=variable, group=name, cause=error), place="trust"))
    return Groups(variable, found, results, tuple(notes))


def pair_p_values(measures: Sequence[Measure]) -> Matrix:
    """For each pair of two or more groups, the p-value of their difference, allowing for all pairs."""
    value, se, df = np.array([(each.tested.value, each.tested.se, each.tested.df) for each in measures])[..., 0].T
    clustered = [(each.scores, each.clusters) if each.scores is not None else (None, None) for each in measures]
    scores = [np.empty(0) if own is None or names is None else own for own, names in clustered]
    clusters = [np.empty(0, np.intp) if names is None else names for _, names in clustered]
    return pairwise_p_values(value, se, df, shared_correlation(scores, clusters))


def shared_slopes(whole: Profile, profiles: Mapping[str, Profile]) -> dict[str, Measure]:
    """Each group's mean slope over the same x, so that groups at different places on one curve do not differ.

    A group that would leave too little of x in common is left out, the most confining first.
    """
    bins = whole.rows.binned(whole.rows.axis.bin_starts(SHARED_POINTS))
    covers = {name: (each.grid[0] <= bins.x) & (bins.x <= each.grid[-1]) for name, each in profiles.items()}

    def shared(without: str | None = None) -> Vector:
        return np.asarray(bins.weight * np.all([own for name, own in covers.items() if name != without], axis=0))

    while len(covers) > 1 and shared().sum() < LEAST_SHARED * bins.weight.sum():
        del covers[max(covers, key=lambda name: shared(name).sum())]
    measures, weights = {}, shared()
    for name in covers if len(covers) > 1 else ():
        profile = profiles[name]
        mean = profile.slope(bins.x[weights > 0]).average(weights[weights > 0])
        found = profile.model.inference.estimate(mean)
        (record,) = profile.context.records("gradient_shared", found, terms=[profile.term])
        measures[name] = Measure.of(profile.model, mean, found, record)
    return measures
