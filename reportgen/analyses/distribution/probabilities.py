"""How likely each category is, and whether that differs between groups."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.distribution.chances import conditional, joint, marginal
from reportgen.analyses.distribution.tally import Tally, count_categories, safe_to_show, shown_categories
from reportgen.analyses.groups import Measure, for_each_group, least_p_values
from reportgen.analyses.sample import Sample, select
from reportgen.data.dataset import Column, Dataset
from reportgen.results.blocks import Block, Method, Note, Section
from reportgen.results.estimates import Estimate, Variable
from reportgen.results.findings import Statement
from reportgen.results.units import level_text
from reportgen.stats.shares import Share

METHOD = Method(
    "Intervals for probabilities are Clopper and Pearson's; with clusters or serial data, on the number of independent "
    "rows that would be as precise."
)
TEST = Method("Groups are compared pair by pair in each category, allowing for the number of comparisons.")


def probability_section(sample: Sample, column: Column, by: str | None, context: Context, *, test: bool) -> Section:
    """`column` holds the category of each row of the sample. `test` is whether to compare the groups."""
    y, merged = column.variable, shown_categories(column, context.min_group)
    sample = replace(sample, data=replace(sample.data, columns={**sample.data.columns, y.name: merged}))
    whole = count_categories(sample, y.name, context)
    findings, records = [_commonest(y, merged.levels, whole, context)], list(whole.estimates)
    blocks: list[Block] = []
    if context.min_group and not set(merged.levels) <= set(column.levels):
        blocks.append(Note(f"For privacy, values of {y.phrase} with fewer than {context.min_group} rows are merged."))
    if by is None:
        blocks += marginal(y, merged.levels, whole)
        return Section(context.analysis, tuple(findings), (*blocks, METHOD), records=tuple(records))

    def run(rows: Dataset, own: Context) -> Tally:
        return count_categories(select(rows, [y.name]), y.name, own)

    groups = for_each_group(sample.data, by, context, run)
    tallies = safe_to_show(groups.results, whole, context.min_group)
    if len(tallies) < len(groups.results):
        blocks.append(
            Note(f"For privacy, a group is withheld where a count below {context.min_group} could be worked out.")
        )
    if test and len(tallies) > 1:
        finding, p_value = _difference(y, groups.by, merged.levels, tallies, whole, context)
        findings.insert(0, finding)
        records.append(p_value)
        blocks.append(TEST)
    records += [group.size for group in groups.members]
    blocks += [
        *conditional(y, merged.levels, groups, tallies, whole),
        *joint(y, merged.levels, groups, tallies, whole),
    ]
    return Section(context.analysis, tuple(findings), (*blocks, *groups.notes, METHOD), records=tuple(records))


def _commonest(y: Variable, levels: Sequence[str], whole: Tally, context: Context) -> Statement:
    top = int(whole.counts.argmax())
    low, _ = whole.shares[top].interval(context.level)
    text = f"{y.label} is {levels[top]} in {_told(whole.shares[top], context)}."
    if any(each.interval(context.level)[1] >= low for place, each in enumerate(whole.shares) if place != top):
        return Statement(f"No value of {y.phrase} is clearly the most common", text)
    return Statement(f"{y.label} is most often {levels[top]}", text)


def _told(share: Share, context: Context, whose: str = "") -> str:
    """With enough decimals to tell the limits apart."""
    low, high = share.interval(context.level)
    decimals = max(0, -int(np.floor(np.log10((high - low) / 2))) - 2)
    value, first, last = (f"{each:.{decimals}%}" for each in (share.value, low, high))
    return f"{value} of rows{whose} ({level_text(context.level)} range {first} to {last})"


def _difference(
    y: Variable, by: Variable, levels: Sequence[str], tallies: dict[str, Tally], whole: Tally, context: Context
) -> tuple[Statement, Estimate]:
    tested = np.flatnonzero(whole.counts).tolist()
    tested = tested[1:] if len(tested) == 2 else tested
    least = np.array([least_p_values([_measure(tally, whole, code) for tally in tallies.values()]) for code in tested])
    least = np.minimum(least * len(tested), 1)
    p_value, clearest = context.estimate("group_p_value", least.min()), least.min(axis=1).argmin()
    if least.min() >= 1 - context.level:
        text = f"The gaps in {y.phrase} between groups of {by.phrase} are no larger than chance could make them."
        return Statement(f"No clear difference in {y.phrase} by {by.phrase}", text), p_value
    code = tested[clearest]
    differing = zip(tallies.items(), least[clearest] < 1 - context.level, strict=True)
    ranked = sorted((tally.shares[code].value, name) for (name, tally), own in differing if own)
    low, high = (_told(tallies[name].shares[code], context, f" for {name}") for _, name in (ranked[0], ranked[-1]))
    text = f"{y.label} is {levels[code]} in {high}, against {low}. The groups differ by more than chance would explain."
    return Statement(f"{y.label} differs by {by.phrase}", text), p_value


def _measure(tally: Tally, whole: Tally, code: int) -> Measure:
    """A small group's own variance is too small when it has no events, and the pooled one when it has any."""
    own, pooled = tally.shares[code], whole.shares[code].value
    padded = (own.value * own.worth + 1) / (own.worth + 2)
    error = float(np.sqrt(max(padded * (1 - padded), pooled * (1 - pooled)) / own.worth))
    return Measure(tally.estimates[code], own.degrees, own.scores, tally.clusters, (own.value, error))
