"""The charts and tables of probabilities: marginal, conditional on the group, and joint with it."""

from collections.abc import Sequence

import numpy as np

from reportgen.analyses.distribution.layout import side_by_side
from reportgen.analyses.distribution.tally import Tally
from reportgen.analyses.effects import category_axis, interval_dots
from reportgen.analyses.groups import TOO_FEW, Groups
from reportgen.results.blocks import Block, Cell, Chart, Table
from reportgen.results.charts import Axis, Dots, Panel, Rule
from reportgen.results.estimates import Estimate, Shown, Variable

MOST_PANELS = 6
_SHARE = Variable("share", "Share of rows")
_READING = "Each dot is a share of the rows, and its line is the range that fits the data."


def _dots(estimates: Sequence[Estimate]) -> Dots:
    return interval_dots(estimates, _SHARE, differences=False)


def marginal(y: Variable, levels: Sequence[str], whole: Tally) -> list[Block]:
    title = f"Chance of each {y.phrase}"
    panel = Panel(Axis(_SHARE, percent=True), category_axis("", levels), (Rule("x", 0), _dots(whole.estimates)))
    rows = zip(levels, whole.counts.tolist(), (Shown(each, "share") for each in whole.estimates), strict=True)
    return [Chart(title, _READING, (panel,)), Table(title, (y.label, "Rows", "Chance"), tuple(rows))]


def conditional(
    y: Variable, levels: Sequence[str], groups: Groups[Tally], tallies: dict[str, Tally], whole: Tally
) -> list[Block]:
    title = f"Chance of each {y.phrase}, given {groups.by.phrase}"
    rows: list[Sequence[Cell]] = []
    for group in groups.members:
        if group.name in tallies:
            rows.append((group.name, *(Shown(each, "share") for each in tallies[group.name].estimates)))
        else:
            rows.append((group.name, *[TOO_FEW if group.result is None else "withheld"] * len(levels)))
    rows.append(("All rows", *(Shown(each, "share") for each in whole.estimates)))
    headings = [groups.by.label, *levels]
    if len(rows) < len(levels):
        headings = [y.label, *(str(row[0]) for row in rows)]
        rows = list(zip(levels, *(row[1:] for row in rows), strict=True))
    tables = side_by_side(title, headings, rows, caption="Each group's chances add up to 100%.")
    if not tallies:
        return list(tables)
    codes = [1] if len(levels) == 2 else np.sort(np.argsort(-whole.counts, kind="stable")[:MOST_PANELS])
    across, down = Axis(_SHARE, percent=True), category_axis("", list(tallies))
    panels = tuple(
        Panel(
            across, down, (_dots([tally.estimates[code] for tally in tallies.values()]),), f"{y.label}: {levels[code]}"
        )
        for code in codes
    )
    return [Chart(title, _READING, panels, shared=True), *tables]


def joint(
    y: Variable, levels: Sequence[str], groups: Groups[Tally], tallies: dict[str, Tally], whole: Tally
) -> list[Table]:
    total = whole.counts.sum()
    rows: list[Sequence[Cell]] = []
    for group in groups.members:
        if group.name in tallies:
            pairs = zip(levels, tallies[group.name].counts, strict=True)
            cells = [group.context.estimate("joint_probability", count / total, term=level) for level, count in pairs]
            margin = group.context.estimate("group_probability", group.rows / total)
            rows.append((group.name, *(Shown(each, "share") for each in (*cells, margin))))
    title = f"Share of all rows, by {groups.by.phrase} and {y.phrase}"
    caption = "The last column is the marginal chance of each group."
    return (
        side_by_side(title, (groups.by.label, *levels, "Any"), rows, most=7, caption=caption, place="appendix")
        if rows
        else []
    )
