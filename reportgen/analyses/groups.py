"""`by`: the same analysis in each group of rows, and whether the groups differ at all."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.effects import (
    category_axis,
    difference_axis,
    difference_cell,
    difference_label,
    interval_dots,
    per_step,
    step_text,
    with_unit,
)
from reportgen.data.dataset import Dataset
from reportgen.errors import FitError
from reportgen.results.blocks import Cell, Chart, Method, Note, Table
from reportgen.results.charts import Axis, Panel, Rule
from reportgen.results.estimates import Estimate, Shown, Variable
from reportgen.results.findings import GroupGap, Statement
from reportgen.results.steps import natural_step
from reportgen.stats.arrays import Index, Vector
from reportgen.stats.groups import Shared, confirmed, pairwise_p_values, shared_correlation

MOST_GROUPS = 60
FEWEST_ROWS = 10
TOO_FEW = "too few to say"

Result = TypeVar("Result")


@dataclass(frozen=True)
class Group(Generic[Result]):
    """One level of `by`. `result` is None when there are too few rows to say anything."""

    name: str
    rows: int
    context: Context
    result: Result | None

    @property
    def size(self) -> Estimate:
        """The group's `rows` record."""
        return self.context.estimate("rows", self.rows)


@dataclass(frozen=True)
class Groups(Generic[Result]):
    """The groups that may be shown, in the order of the column's levels."""

    by: Variable
    members: tuple[Group[Result], ...]
    notes: tuple[Note, ...]

    @property
    def results(self) -> dict[str, Result]:
        """By name, for the groups that have one."""
        return {group.name: group.result for group in self.members if group.result is not None}


@dataclass(frozen=True)
class Measure:
    """One group's estimate. `scores` are each cluster's contribution to it, in any scale, and `clusters` name them."""

    estimate: Estimate
    degrees: float
    scores: Vector | None = None
    clusters: Index | None = None
    tested: tuple[float, float] | None = None  # A value and standard error to test in place of the estimate's own.
    shared: Shared | None = None  # For a curve, whose mean slope depends on where the group's rows lie.


@dataclass(frozen=True)
class Comparison:
    """What a report says about the groups. There is no chart when no group has an estimate."""

    finding: GroupGap | Statement
    chart: Chart | None
    table: Table
    method: Method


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
    label = column.variable.phrase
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
    members: list[Group[Result]] = []
    notes = []
    if len(unplaced):
        notes.append(Note(f"In no group, because {label} is missing: {len(unplaced):,} rows.", place="trust"))
    for name, rows in zip(column.levels, parts, strict=True):
        if len(rows) < (context.min_group or 1):
            continue
        own, result = replace(context, group=name), None
        if len(rows) >= fewest:
            try:
                result = run(dataset.take(rows), own)
            except FitError as error:
                # The cause can name rows and small levels.
                cause = "." if context.min_group else f": {error}"
                notes.append(Note(f"No estimate for {label} {name}{cause}", place="trust"))
        members.append(Group(name, len(rows), own, result))
    if len(members) < count:
        notes.append(Note(f"For privacy, groups of {label} with fewer than {context.min_group} rows are not shown."))
    return Groups(column.variable, tuple(members), tuple(notes))


def least_p_values(measures: list[Measure], alpha: float = 0.05) -> Vector:
    """For each of two or more groups, the p-value of its clearest difference from another, allowing for all pairs."""
    values, errors = np.array([each.tested or (each.estimate.estimate, each.estimate.se) for each in measures], float).T
    scores = [np.empty(0) if each.scores is None or each.clusters is None else each.scores for each in measures]
    clusters = [
        np.empty(0, np.intp) if each.scores is None or each.clusters is None else each.clusters for each in measures
    ]
    degrees = np.array([each.degrees for each in measures], float)
    correlation = shared_correlation(scores, clusters)
    p_values = pairwise_p_values(values, errors, degrees, correlation)
    least: Vector = confirmed(p_values, [each.shared for each in measures], correlation, alpha).min(axis=1)
    return least


def compare(
    groups: Groups[Result],
    measures: Mapping[str, Measure],
    context: Context,
    *,
    y: Variable,
    x: Variable | None = None,
    spread: float | None = None,
    claims: int = 1,
) -> Comparison:
    """Compare the slope of y on x or, without x, the level of y. Estimates are on the log scale where y is.

    `claims` is how many findings of the analysis, this one included, share the chance of a false alarm.
    """
    usable = {name: each for name, each in measures.items() if each.tested or each.estimate.se is not None}
    by = groups.by
    finding: GroupGap | Statement = Statement(
        f"Too few to compare by {by.phrase}", f"Fewer than two groups of {by.phrase} have enough data to be compared."
    )
    if len(usable) > 1:
        least = least_p_values(list(usable.values()), 1 - context.level)
        differs = least < (1 - context.level) / claims
        # A noisy group can hold the extreme estimate while differing from none, and must not be named as the extreme.
        named = [each.estimate for each, own in zip(usable.values(), differs, strict=True) if own or not differs.any()]
        named.sort(key=lambda estimate: estimate.estimate or 0.0)
        p_value = context.estimate("group_p_value", least.min())
        finding = GroupGap(y, by, p_value, bool(differs.any()), named[0], named[-1], x, spread)
    method = Method(f"{METHOD.text} {OVERLAP}") if any(each.shared for each in usable.values()) else METHOD
    return Comparison(finding, *_display(groups, usable, y, x, spread), method)


def _display(
    groups: Groups[Result], measures: Mapping[str, Measure], y: Variable, x: Variable | None, spread: float | None
) -> tuple[Chart | None, Table]:
    by = groups.by
    estimates = [measures[group.name].estimate if group.name in measures else None for group in groups.members]
    cells: list[Cell]
    if x is None:
        what = f"Typical {y.phrase}"
        heading = with_unit(what, y.unit)
        cells = [Shown(each, "exp") if each and y.log else each for each in estimates]
    else:
        step = None if x.type == "category" else natural_step(x, spread)
        estimates = [each and per_step(each, step) for each in estimates]
        change = x.label if step is None else f"{x.phrase} {step_text(step)}"
        heading, what = difference_label(y), f"Difference in {y.phrase} with {change}"
        cells = [each and difference_cell(each, y) for each in estimates]
    title = f"{what}, by {by.phrase}"
    rows = tuple((group.name, group.rows, cell or TOO_FEW) for group, cell in zip(groups.members, cells, strict=True))
    table = Table(title, (by.label, "Rows", heading), rows)
    if not measures:
        return None, table
    names = [group.name if group.name in measures else f"{group.name} ({TOO_FEW})" for group in groups.members]
    dots = interval_dots(estimates, y, differences=x is not None)
    across, marks = (Axis(y), (dots,)) if x is None else (difference_axis(y), (Rule("x", 0), dots))
    reading = (
        "Each dot is one group's estimate, and its line is the range that fits the data. "
        "Where lines overlap widely, the order of the groups may be chance."
    )
    return Chart(title, reading, (Panel(across, category_axis("", names), marks),)), table


METHOD = Method(
    "Groups are compared pair by pair with Welch's t test, allowing for clusters that they share. The p-value of no "
    "difference is the smallest of these after Sidak's adjustment for the number of pairs."
)
OVERLAP = "Two curves count as different only if they also rise differently across the range that both groups cover."
