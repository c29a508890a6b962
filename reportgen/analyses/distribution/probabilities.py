"""How likely each category is: overall (marginal), within each group (conditional), and jointly with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.distribution.layout import side_by_side
from reportgen.analyses.effects import category_axis, interval_dots
from reportgen.analyses.groups import TOO_FEW, Groups, Measure, for_each_group, least_p_values
from reportgen.analyses.sample import Sample, select
from reportgen.data.dataset import Column, Dataset
from reportgen.errors import FitError
from reportgen.results.blocks import Block, Cell, Chart, Method, Note, Section, Table
from reportgen.results.charts import Axis, Dots, Panel
from reportgen.results.estimates import Estimate, Shown, Variable
from reportgen.results.findings import Statement
from reportgen.stats.arrays import Index
from reportgen.stats.shares import Share, share

MOST_CATEGORIES = 30
MOST_PANELS = 6
METHOD = Method(
    "Intervals for probabilities are Clopper and Pearson's; with clusters or serial data, on the number of independent "
    "rows that would be as precise. Groups are compared pair by pair in each category, allowing for all comparisons."
)
_SHARE = Variable("share", "Share of rows")


@dataclass(frozen=True)
class Tally:
    """One set of rows, by category."""

    counts: Index
    shares: list[Share]
    estimates: list[Estimate]
    clusters: Index | None


def cut(column: Column, cuts: Sequence[float]) -> Column:
    """Ranges of a number as categories, closed on the right."""
    edges = sorted(set(cuts))
    unit = f" {column.variable.unit}" if column.variable.unit else ""
    texts = [f"{edge:,.12g}" for edge in edges]
    between = [f"over {low} up to {high}{unit}" for low, high in pairwise(texts)]
    levels = (f"up to {texts[0]}{unit}", *between, f"over {texts[-1]}{unit}")
    variable = Variable(column.variable.name, column.variable.label, type="category")
    return Column(variable, np.searchsorted(edges, column.values).astype(float), levels)


def probability_section(sample: Sample, column: Column, by: str | None, context: Context) -> Section:
    """`column` holds the category of each row of the sample."""
    y, merged = column.variable, _shown_categories(column, context.min_group)
    sample = replace(sample, data=replace(sample.data, columns={**sample.data.columns, y.name: merged}))
    whole = _tally(sample, y.name, context)
    findings, records = [_commonest(y, merged.levels, whole, context)], list(whole.estimates)
    blocks: list[Block] = []
    if context.min_group and not set(merged.levels) <= set(column.levels):
        blocks.append(Note(f"For privacy, values of {y.label} with fewer than {context.min_group} rows are merged."))
    if by is None:
        rows = zip(merged.levels, whole.counts.tolist(), whole.estimates, strict=True)
        panel = Panel(Axis(_SHARE, percent=True), category_axis(y.label, merged.levels), (_dots(whole.estimates),))
        cells = tuple((level, count, Shown(estimate, "share")) for level, count, estimate in rows)
        blocks += [
            Chart(f"How common each {y.label} is", _READING, (panel,)),
            Table(f"Chance of each {y.label}", (y.label, "Rows", "Chance"), cells),
        ]
        return Section(context.analysis, tuple(findings), (*blocks, METHOD), records=tuple(records))

    def run(rows: Dataset, own: Context) -> Tally:
        return _tally(select(rows, [y.name]), y.name, own)

    groups = for_each_group(sample.data, by, context, run)
    tallies = _safe_to_show(groups.results, whole, context.min_group)
    if len(tallies) < len(groups.results):
        blocks.append(
            Note(f"For privacy, a group is withheld where a count below {context.min_group} could be worked out.")
        )
    if len(tallies) > 1:
        finding, p_value = _difference(y, groups.by, merged.levels, tallies, whole, context)
        findings.insert(0, finding)
        records.append(p_value)
    records += [group.size for group in groups.members]
    blocks += [
        *_conditional(y, merged.levels, groups, tallies, whole),
        *_joint(y, merged.levels, groups, tallies, whole),
    ]
    return Section(context.analysis, tuple(findings), (*blocks, *groups.notes, METHOD), records=tuple(records))


def _shown_categories(column: Column, min_group: int | None) -> Column:
    """Those that occur, with the rare ones merged under privacy until the merged one is large enough itself."""
    codes = column.values.astype(np.intp)
    counts = np.bincount(codes, minlength=len(column.levels))
    name = column.variable.name
    if (present := np.count_nonzero(counts)) > MOST_CATEGORIES:
        raise FitError(
            f"'{name}' has {present:,} different values, and a probability table holds {MOST_CATEGORIES}. "
            f"Merge some with 'derive', or set 'columns.{name}.type: number' if it is a number."
        )
    rare = (counts > 0) & (counts < (min_group or 0))
    while 0 < counts[rare].sum() < (min_group or 0):
        rare[np.where(rare | (counts == 0), len(codes) + 1, counts).argmin()] = True
    kept = ~rare & ((counts > 0) | (min_group is None and len(counts) <= MOST_CATEGORIES))
    levels = [level for level, keep in zip(column.levels, kept, strict=True) if keep]
    places = np.where(kept, np.cumsum(kept) - 1, len(levels))
    return Column(column.variable, places[codes].astype(float), (*levels, *["(all others)"] * int(rare.any())))


def _tally(sample: Sample, y: str, context: Context) -> Tally:
    column = sample.data.columns[y]
    shares, estimates = [], []
    for code, level in enumerate(column.levels):
        has = column.values == code
        found = share(has, sample.dependence.with_block_for(has.astype(float)))
        shares.append(found)
        estimates.append(
            context.estimate(
                "probability", found.value, found.error or None, *found.interval(context.level), term=level
            )
        )
    return Tally(
        np.bincount(column.values.astype(np.intp), minlength=len(shares)), shares, estimates, sample.cluster_values
    )


def _safe_to_show(tallies: dict[str, Tally], whole: Tally, min_group: int | None) -> dict[str, Tally]:
    """No small count in a group that is shown, nor in what is left when they are taken from the total."""

    def has_small(counts: Index) -> bool:
        return bool(((counts > 0) & (counts < (min_group or 0))).any())

    shown = {name: tally for name, tally in tallies.items() if not has_small(tally.counts)}
    while shown and has_small(whole.counts - sum(tally.counts for tally in shown.values())):
        del shown[min(shown, key=lambda name: shown[name].counts.sum())]
    return shown


def _commonest(y: Variable, levels: Sequence[str], whole: Tally, context: Context) -> Statement:
    top = int(whole.counts.argmax())
    low, high = whole.shares[top].interval(context.level)
    text = (
        f"{y.label} is {levels[top]} in {_percent(whole.shares[top].value)} of rows "
        f"({100 * context.level:g}% range {_percent(low)} to {_percent(high)})."
    )
    if any(each.interval(context.level)[1] >= low for place, each in enumerate(whole.shares) if place != top):
        return Statement(f"No value of {y.label} is clearly the most common", text)
    return Statement(f"{y.label} is most often {levels[top]}", text)


def _percent(value: float) -> str:
    """With enough decimals that a rare event is not 0%, nor a near certainty 100%."""
    nearest = min(value, 1 - value)
    return f"{value:.{max(0, -int(np.floor(np.log10(nearest))) - 1) if nearest else 0}%}"


def _difference(
    y: Variable, by: Variable, levels: Sequence[str], tallies: dict[str, Tally], whole: Tally, context: Context
) -> tuple[Statement, Estimate]:
    tested = np.flatnonzero(whole.counts).tolist()
    tested = tested[1:] if len(tested) == 2 else tested
    least = np.array([least_p_values([_measure(tally, whole, code) for tally in tallies.values()]) for code in tested])
    least = np.minimum(least * len(tested), 1)
    p_value, clearest = context.estimate("group_p_value", least.min()), least.min(axis=1).argmin()
    if least.min() >= 1 - context.level:
        text = f"The gaps in {y.label} between groups of {by.label} are no larger than chance could make them."
        return Statement(f"No clear difference in {y.label} by {by.label}", text), p_value
    code = tested[clearest]
    differing = zip(tallies.items(), least[clearest] < 1 - context.level, strict=True)
    (low, lowest), *_, (high, highest) = sorted(
        (tally.shares[code].value, name) for (name, tally), own in differing if own
    )
    text = (
        f"{y.label} is {levels[code]} in {_percent(high)} of rows for {highest}, against {_percent(low)} for {lowest}: "
        "a larger gap than chance would make."
    )
    return Statement(f"{y.label} differs by {by.label}", text), p_value


def _measure(tally: Tally, whole: Tally, code: int) -> Measure:
    """A small group's own variance is too small when it has no events, and the pooled one when it has any."""
    own, pooled = tally.shares[code], whole.shares[code].value
    padded = (own.value * own.worth + 1) / (own.worth + 2)
    error = float(np.sqrt(max(padded * (1 - padded), pooled * (1 - pooled)) / own.worth))
    return Measure(tally.estimates[code], own.degrees, own.scores, tally.clusters, (own.value, error))


_READING = "Each dot is a share of the rows, and its line is the range that fits the data."


def _dots(estimates: Sequence[Estimate]) -> Dots:
    return interval_dots(estimates, _SHARE, differences=False)


def _conditional(
    y: Variable, levels: Sequence[str], groups: Groups[Tally], tallies: dict[str, Tally], whole: Tally
) -> list[Block]:
    title = f"Chance of each {y.label}, given {groups.by.label}"
    rows: list[Sequence[Cell]] = []
    for group in groups.members:
        if group.name in tallies:
            rows.append((group.name, *(Shown(each, "share") for each in tallies[group.name].estimates)))
        else:
            rows.append((group.name, *[TOO_FEW if group.result is None else "withheld"] * len(levels)))
    rows.append(("All rows", *(Shown(each, "share") for each in whole.estimates)))
    tables = side_by_side(title, (groups.by.label, *levels), rows, caption="Each group's chances add up to 100%.")
    if not tallies:
        return list(tables)
    codes = [1] if len(levels) == 2 else np.sort(np.argsort(-whole.counts, kind="stable")[:MOST_PANELS])
    across, down = Axis(_SHARE, percent=True), category_axis(groups.by.label, list(tallies))
    panels = tuple(
        Panel(
            across, down, (_dots([tally.estimates[code] for tally in tallies.values()]),), f"{y.label}: {levels[code]}"
        )
        for code in codes
    )
    return [Chart(title, _READING, panels, shared=True), *tables]


def _joint(
    y: Variable, levels: Sequence[str], groups: Groups[Tally], tallies: dict[str, Tally], whole: Tally
) -> list[Table]:
    total = whole.counts.sum()
    rows: list[Sequence[Cell]] = []
    for group in groups.members:
        if group.name in tallies:
            pairs = zip(levels, tallies[group.name].counts, strict=True)
            joint = [group.context.estimate("joint_probability", count / total, term=level) for level, count in pairs]
            margin = group.context.estimate("group_probability", group.rows / total)
            rows.append((group.name, *(Shown(each, "share") for each in (*joint, margin))))
    title = f"Share of all rows, by {groups.by.label} and {y.label}"
    caption = "The last column is the marginal chance of each group."
    return (
        side_by_side(title, (groups.by.label, *levels, "Any"), rows, most=7, caption=caption, place="appendix")
        if rows
        else []
    )
