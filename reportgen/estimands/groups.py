"""`by`: the same analysis in each group of rows, and whether the groups differ at all."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from reportgen.data.dataset import Dataset
from reportgen.errors import FitError
from reportgen.estimands.comparisons import Comparison, compare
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
TRIMMED = 0.02  # At each end of a group, where its curve is least certain.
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


def shared_range(xs: Mapping[str, Vector]) -> tuple[list[str], Vector]:
    """The groups that have a range of x in common, and their values within it.

    Groups at different places on one curve do not differ there. One that would leave too little of x in common is left
    out, the most confining first.
    """
    pooled = np.sort(np.concatenate([np.empty(0), *xs.values()]))
    ends = {name: np.quantile(x, [TRIMMED, 1 - TRIMMED], method="nearest") for name, x in xs.items()}

    def shared(without: str | None = None) -> Vector:
        lows, highs = np.array([own for name, own in ends.items() if name != without]).T
        inside = pooled[pooled.searchsorted(lows.max()) : pooled.searchsorted(highs.min(), "right")]
        return inside if len(inside) and inside[0] < inside[-1] else np.empty(0)

    while len(ends) > 1 and len(shared()) < LEAST_SHARED * len(pooled):
        del ends[max(ends, key=lambda name: len(shared(name)))]
    return (list(ends), shared()) if len(ends) > 1 else ([], np.empty(0))


def group_comparisons(main: Comparison, models: Mapping[str, Model], context: Context) -> dict[str, Comparison]:
    """The same comparison in each group. Curves are compared within the range that they share."""
    along, at, names = main.x.name, main.at, list(models)
    if main.x.type != "category" and not all(model.is_straight(along) for model in models.values()):
        names, shared = shared_range({name: model.sample.data.columns[along].scaled for name, model in models.items()})
        if names and not shared[0] <= at[0] < at[1] <= shared[-1]:
            at = np.quantile(shared, [0.1, 0.9], method="inverted_cdf")
            at = at if at[0] < at[1] else shared[[0, -1]]
    return {
        name: compare(models[name], along, at, replace(context, group=name), main.record.quantity)[0] for name in names
    }


def shared_slopes(whole: Profile, profiles: Mapping[str, Profile]) -> Iterator[Estimate]:
    """Each group's mean slope over the x that they share."""
    names, shared = shared_range({} if whole.straight else {name: each.rows.x for name, each in profiles.items()})
    at = shared[:: len(shared) // SHARED_POINTS + 1]
    for profile in (profiles[name] for name in names):
        found = profile.model.inference.estimate(profile.slope(at).average(np.ones(len(at))))
        yield from profile.context.records("gradient_shared", found, terms=[profile.term])
