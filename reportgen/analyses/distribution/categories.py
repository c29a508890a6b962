"""How likely each category is, and whether that differs between groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from reportgen.data.dataset import Column, Dataset
from reportgen.errors import FitError
from reportgen.estimands.groups import Groups, Measure, for_each_group
from reportgen.exhibits.groups import gap_finding
from reportgen.models.marginal import MarginalModel
from reportgen.models.sample import Sample, select
from reportgen.results.blocks import Block, Cell, Chart, Method, Section, Table
from reportgen.results.charts import Axis, Panel, Rule
from reportgen.results.context import Context
from reportgen.results.estimates import Form, Shown, Variable
from reportgen.results.findings import Finding, Followed
from reportgen.results.marks import Intervals
from reportgen.results.text import Count, Text
from reportgen.stats.estimates import Estimates
from reportgen.stats.shares import homogeneity

MOST_CATEGORIES = 30
MOST_PANELS = 6
SHARE = Form("share")
ACROSS = Axis.titled(Text("shares.axis"), SHARE)


@dataclass(frozen=True)
class Shares:
    """One set of rows, by category."""

    model: MarginalModel
    context: Context

    @cached_property
    def shown(self) -> tuple[Shown, ...]:
        terms = self.model.sample.data.columns[self.model.y].levels
        records = self.context.records("probability", self.model.shares(self.context.level), terms=terms)
        return tuple(Shown(record, SHARE) for record in records)

    def measure(self, code: int, pooled: float) -> Measure:
        """A small group's own variance is too small when it has no events, and the pooled one when it has any."""
        own = self.model.levels[code]
        padded = (own.value * own.effective_n + 1) / (own.effective_n + 2)
        error = np.sqrt(max(padded * (1 - padded), pooled * (1 - pooled)) / own.effective_n)
        tested = Estimates(*np.array([[own.value], [error], [own.df], [own.effective_n]]))
        return Measure(self.shown[code].estimate, tested, own.scores, self.model.sample.cluster_values)


def cut(column: Column, cuts: Sequence[float]) -> tuple[Column, list[str]]:
    """Ranges of a number as categories, closed on the right, and their labels. Their names hold no unit."""
    edges, y = sorted(set(cuts)), column.variable
    ranges = list(pairwise([None, *(f"{edge:,.12g}" for edge in edges), None]))
    names = (" ".join([f"over {low}"] * bool(low) + [f"up to {high}"] * bool(high)) for low, high in ranges)
    codes = np.searchsorted(edges, column.values).astype(float)
    labels: list[str] = [Text("shares.range", y=y, low=low, high=high) for low, high in ranges]
    return Column(Variable(y.name, y.label, type="category"), codes, tuple(names)), labels


def categories_section(
    sample: Sample, column: Column, labels: Sequence[str], by: str | None, context: Context, *, test: bool
) -> Section:
    """`column` holds the category of each row of the sample. `test` is whether to compare the groups."""
    y, (present, codes) = column.variable, np.unique(column.values.astype(np.intp), return_inverse=True)
    if len(present) > MOST_CATEGORIES:
        raise FitError(
            f"'{y.name}' has {len(present):,} different values, and a probability table holds {MOST_CATEGORIES}. "
            f"Merge some with 'derive', or set 'columns.{y.name}.type: number' if it is a number."
        )
    if len(column.levels) > MOST_CATEGORIES:
        labels = [labels[code] for code in present]
        column = Column(y, codes.astype(float), tuple(column.levels[code] for code in present))
    sample = replace(sample, data=replace(sample.data, columns={**sample.data.columns, y.name: column}))
    whole = Shares(MarginalModel(sample, y.name), context)
    value, _, low, high = np.array([each.numbers for each in whole.shown]).T
    top = column.levels.index(y.event) if y.event in column.levels else int(value.argmax()) if test else len(value) - 1
    values = {"y": y, "level": labels[top], "share": whole.shown[top], "sure": np.count_nonzero(high >= low[top]) == 1}
    rate = y.event in column.levels
    code = "rate" if rate else "commonest" if test else "beyond"
    finding = Finding.of(f"distribution.{code}", values, term=y.name, lead=whole.shown[top])
    followed = (Followed(whole.shown[top], Text("distribution.share", y=y), (y.name, y.event)),) * rate
    records = tuple(each.estimate for each in whole.shown)
    section = Section(context.analysis, (finding,), (Method(Text("shares.method")),), followed, records)
    if by is None:
        panel = Panel(ACROSS, Axis.listing(labels), (Rule("x", 0), Intervals(whole.shown).mark()))
        rows = tuple(zip(labels, (Count(round(each * len(codes))) for each in value), whole.shown, strict=True))
        title, columns = Text("shares.title", y=y), (y.label, Text("table.rows"), Text("shares.chance"))
        return (
            Section(context.analysis, (), (Chart(title, Text("shares.reading"), (panel,)), Table(title, columns, rows)))
            + section
        )

    def run(rows: Dataset, own: Context) -> Shares:
        return Shares(MarginalModel(select(rows, [y.name]), y.name), own)

    groups = for_each_group(sample.data, by, context, run)
    blocks = (*_conditional(y, labels, groups, whole), *_joint(y, labels, groups, len(codes)), *groups.notes)
    tables = Section(context.analysis, blocks=blocks, records=tuple(groups.sizes.values()))
    return (_difference(y, labels, groups, whole) + tables if test and len(groups.results) > 1 else tables) + section


def _difference(y: Variable, labels: Sequence[str], groups: Groups[Shares], whole: Shares) -> Section:
    """Each category is tested, and the clearest is told. Many small groups can differ with no pair standing out."""
    context, tested = whole.context, [code for code, each in enumerate(whole.model.levels) if each.value]
    tested, found = [_counted(whole)] if len(whole.shown) == 2 else tested[len(tested) == 2 :], []
    for code in tested:
        measures = {name: each.measure(code, whole.model.levels[code].value) for name, each in groups.results.items()}
        together = homogeneity([each.model.levels[code] for each in groups.results.values()])
        about = {"y": y, "by": groups.by, "x": None, "start": None, "end": labels[code]}
        found.append(gap_finding(measures, SHARE, context, len(tested), together=together, **about))
    finding, least = min(found, key=lambda each: each[1] or 0)
    p_value = context.estimate("group_p_value", min((least or 0) * len(tested), 1), rows=len(whole.model.sample.data))
    return Section(context.analysis, (finding,), (Method(Text("shares.test")),), records=(p_value,))


def _counted(whole: Shares) -> int:
    """Of two levels, the one that a rate counts."""
    column = whole.model.sample.data.columns[whole.model.y]
    return int(column.levels[0] != column.variable.event)


def _conditional(y: Variable, labels: Sequence[str], groups: Groups[Shares], whole: Shares) -> list[Block]:
    found, title = groups.results, Text("shares.given", y=y, by=groups.by)
    lacking = [Text("groups.few")] * len(labels)
    rows: list[tuple[Cell, ...]] = [
        (groups.by.named(name), *(found[name].shown if name in found else lacking)) for name in groups.sizes
    ]
    rows.append((Text("table.all_rows"), *whole.shown))
    columns = (groups.by.label, *labels)
    if len(rows) < len(labels):
        columns, rows = (
            (y.label, *map(groups.by.named, groups.sizes), Text("table.all_rows")),
            list(zip(labels, *(row[1:] for row in rows), strict=True)),
        )
    largest = np.argsort([-each.value for each in whole.model.levels], kind="stable")[:MOST_PANELS]
    panels = tuple(
        Panel(
            ACROSS,
            Axis.listing(map(groups.by.named, found)),
            (Intervals(tuple(each.shown[code] for each in found.values())).mark(),),
            Text("shares.panel", y=y, label=labels[code]),
        )
        for code in ([_counted(whole)] if len(labels) == 2 else sorted(largest))
        if found
    )
    reading = Text("shares.commonest", shown=len(largest), count=len(labels))
    return [
        Chart(title, reading, panels, shared=True, partial=len(largest) < len(labels), shows="groups."),
        Table(title, columns, tuple(rows), Text("shares.add_up")),
    ]


def _joint(y: Variable, labels: Sequence[str], groups: Groups[Shares], total: int) -> list[Table]:
    rows: list[tuple[Cell, ...]] = []
    for name, each in groups.results.items():
        size, own = groups.sizes[name].rows, [shown.estimate for shown in each.shown]
        cells = [
            replace(e, quantity="joint_probability").with_numbers(e.numbers * [size / total, *[np.nan] * 3])
            for e in own
        ]
        cells.append(each.context.estimate("group_probability", size / total, rows=size))
        rows.append((groups.by.named(name), *(Shown(cell, SHARE) for cell in cells)))
    title, columns = Text("shares.joint", y=y, by=groups.by), (groups.by.label, *labels, Text("shares.any"))
    return [Table(title, columns, tuple(rows), Text("shares.margin"), "appendix")]
