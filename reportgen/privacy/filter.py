"""The filter that every section passes. What cannot say how many rows stand behind it is left out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from reportgen.errors import FitError
from reportgen.privacy.rounding import rounded_count, rounded_estimate, rounded_histogram, rounded_series
from reportgen.results.account import Account, Check
from reportgen.results.blocks import Block, Cell, Chart, Export, Note, Section, Table, Tile
from reportgen.results.charts import Band, Dots, Line, Mark, Panel, Points, Rule
from reportgen.results.estimates import Estimate, EstimateKey, Series
from reportgen.results.findings import Finding
from reportgen.results.marks import Histogram, Intervals, Parts, Quartiles
from reportgen.results.text import Count, RowLabel, Text
from reportgen.results.walk import Part, found_in, rewritten

WITHHELD = Text("privacy.withheld")
ASIDES = ("so_far", "previous", "last_year")


class Hidden(Exception):
    """A part rests on too few rows, and takes whatever holds it along."""


def protected(section: Section, min_group: int) -> Section:
    """The section as it may be published."""
    return _Filter(section, min_group).section()


def protected_account(account: Account, min_group: int) -> Account:
    """With round counts, and nothing said of a period of few rows but that it was unusual."""

    def check(each: Check) -> Check:
        small = isinstance(each.text, Text) and any(count.fewer for count in found_in(each.text, (Count,)))
        return replace(each, text=Text("privacy.unusual")) if each.unusual and small else each

    rules = _plain_rules(min_group) | {int: lambda count: rounded_count(count, min_group)}
    checks = rewritten(account.checks, _plain_rules(min_group))
    return replace(rewritten(replace(account, checks=()), rules), checks=tuple(map(check, checks)))


def _plain_rules(min_group: int) -> dict[type, Callable[[Any], object]]:
    def count(each: Count) -> Count:
        return (
            Count(min_group, fewer=True)
            if 0 < each.number < min_group
            else Count(rounded_count(each.number, min_group))
        )

    # The cause of a failure can name rows.
    return {Count: count, RowLabel: lambda _: None, FitError: lambda _: None}


class _Filter:
    def __init__(self, section: Section, min_group: int) -> None:
        self.whole, self.min_group = section, min_group
        single = list(
            found_in((section.records, section.findings, section.headlines, section.blocks), (Estimate, Series))
        )
        self.scalars = {each.key: each for each in single if isinstance(each, Estimate)}
        periods = (each.records() for each in single if isinstance(each, Series) and _is_group_value(each.name))
        cells = {each.key: each for each in chain(*periods)} | self.scalars
        self.hidden = _hidden(cells.values(), min_group) | _hidden_parts(list(self.scalars.values()), min_group)
        self.rules: dict[type, Callable[[Any], object]] = {
            **_plain_rules(min_group),
            Estimate: self.estimate,
            Series: self.series,
            Histogram: lambda bars: rounded_histogram(bars, min_group),
            Intervals: lambda dots: replace(dots, shown=tuple(map(self.optional, dots.shown))),
            Parts: lambda bars: Parts(tuple(map(self.optional, bars.shown))),
            Quartiles: lambda plot: Quartiles(tuple(tuple(map(self.optional, box)) for box in plot.boxes)),
        }

    def section(self) -> Section:
        whole = self.whole
        blocks = [self.block(block) for block in whole.blocks]
        trimmed = tuple(map(self.without_asides, whole.findings))
        findings, headlines = self.surviving(trimmed), self.surviving(whole.headlines)
        if trimmed and self.optional(trimmed[0]) is None:
            findings = (Finding.of("privacy.too_few", {"fewest": self.min_group}), *findings)
        note = [Note(Text("privacy.left_out", fewest=self.min_group), place="trust")] * (
            None in blocks or bool(self.hidden)
        )
        return Section(
            whole.analysis, findings, (*filter(None, blocks), *note), headlines, self.surviving(whole.records)
        )

    def without_asides(self, finding: Finding) -> Finding:
        """A finding stands without those of its asides that rest on too few rows."""

        def trimmed(text: str) -> str:
            if not isinstance(text, Text):
                return text
            asides = {name: self.optional(text.values[name]) for name in ASIDES if name in text.values}
            hidden = {name: None for name, aside in asides.items() if aside is None}
            return Text(text.code, **(text.values | hidden))

        return replace(finding, heading=trimmed(finding.heading), text=trimmed(finding.text))

    def estimate(self, estimate: Estimate) -> Estimate:
        if estimate.key in self.hidden:
            raise Hidden
        return rounded_estimate(estimate, self.min_group)

    def series(self, series: Series) -> Series:
        if _is_group_value(series.name):
            keys = ((*series.name.key[:4], series.x.recorded(at)) for at in series.at.tolist())
            series = replace(series, rows=np.where([key in self.hidden for key in keys], 0, series.rows))
        return rounded_series(series, self.min_group, {key[4] for key in self.scalars if key[1] == series.name.group})

    def optional(self, part: Part) -> Part | None:
        with suppress(Hidden):
            return rewritten(part, self.rules)
        return None

    def surviving(self, parts: tuple[Part, ...]) -> tuple[Part, ...]:
        return tuple(part for part in map(self.optional, parts) if part is not None)

    def block(self, block: Block) -> Block | None:
        with suppress(Hidden):
            if isinstance(block, Chart):
                bare = rewritten(replace(block, panels=()), self.rules)
                if any(found_in(block.panels, (Histogram,))):
                    bare = replace(bare, reading=Text("privacy.bars", reading=bare.reading, fewest=self.min_group))
                return replace(bare, panels=tuple(map(self.panel, block.panels)))
            if isinstance(block, Tile):
                bare_tile = rewritten(replace(block, spark=replace(block.spark, marks=())), self.rules)
                return replace(bare_tile, spark=self.panel(block.spark))
            if isinstance(block, Table):
                return replace(rewritten(replace(block, rows=()), self.rules), rows=self.cells(block))
            private = isinstance(block, Export) or (isinstance(block, Note) and block.private)
            return None if private else rewritten(block, self.rules)
        return None

    def panel(self, panel: Panel) -> Panel:
        """Limits set by the rows give way to limits set by what is left."""
        marks = tuple(self.marks(panel))
        if all(isinstance(mark, Rule) or not np.isfinite(_drawn(mark)).any() for mark in marks):
            raise Hidden
        x, y = (
            replace(panel.x, limits=None),
            replace(panel.y, limits=panel.y.limits and _around_lines(marks, log=panel.y.variable.log)),
        )
        return replace(rewritten(Panel(x, y, (), panel.title), self.rules), marks=marks)

    def marks(self, panel: Panel) -> Iterator[Mark]:
        for mark in panel.marks:
            if mark.source is not None:
                yield from (source.mark() for source in self.surviving((mark.source,)))
            elif isinstance(mark, Rule) and mark.at == 0:
                yield mark
            elif not isinstance(mark, Points):
                raise Hidden

    def cells(self, table: Table) -> tuple[tuple[Cell, ...], ...]:
        """A table of rows or of bare numbers is left out, as is one with a column that is all withheld."""
        if any(isinstance(cell, RowLabel | float | int) for row in table.rows for cell in row):
            raise Hidden
        rows = tuple(tuple(cell and (self.optional(cell) or WITHHELD) for cell in row) for row in table.rows)
        if any(all(cell is WITHHELD for cell in column) for column in zip(*rows, strict=True)):
            raise Hidden
        return rows


def _around_lines(marks: Iterable[Mark], *, log: bool) -> tuple[float, float] | None:
    """With room for the usual width of each band, but not for its flaring ends."""
    ends = [mark.y for mark in marks if isinstance(mark, Line | Dots)]
    limits = (np.append(mark.low, mark.high) for mark in marks if isinstance(mark, Band))
    ends += [np.nanquantile(each, [0.15, 0.85]) for each in limits if np.isfinite(each).any()]
    values = np.concatenate(ends)
    low, high = np.nanmin(np.log(values) if log else values), np.nanmax(np.log(values) if log else values)
    padded = np.array([low, high]) + np.array([-0.2, 0.2]) * (high - low)
    return tuple((np.exp(padded) if log else padded).tolist()) if low < high else None


def _drawn(mark: Mark) -> Any:
    return next(getattr(mark, name) for name in ("y", "low", "heights", "summaries") if hasattr(mark, name))


def _is_group_value(estimate: Estimate) -> bool:
    return estimate.quantity == "value" and estimate.group is not None


def _hidden_parts(estimates: list[Estimate], min_group: int) -> set[EstimateKey]:
    """A driver's groups add up to the change, so a small one takes the smallest of the large along. Two small ones
    would not cover each other, since they may lie in different periods.
    """
    parts, terms = [each for each in estimates if each.quantity == "contribution"], set()
    for driver in {str(each.term).partition("=")[0] for each in parts if each.rows < min_group}:
        large = [each for each in parts if str(each.term).startswith(f"{driver}=") and each.rows >= min_group]
        terms |= {each.term for each in sorted(large, key=lambda each: each.rows)[:1]}
    return {each.key for each in estimates if each.term in terms}


def _hidden(estimates: Iterable[Estimate], min_group: int) -> set[EstimateKey]:
    """Those with too few rows, and the complementary cells of a table of shares, whose margins would give them back."""
    defined = [each for each in estimates if each.estimate is not None]
    hidden = {each.key for each in defined if each.rows < min_group}
    lines: dict[object, list[Estimate]] = defaultdict(list)
    periods: dict[object, list[Estimate]] = defaultdict(list)
    for each in defined:
        if each.quantity.endswith("probability") and each.estimate:
            lines[each.quantity, each.group].append(each)
            lines[each.quantity, each.term, each.group is None].append(each)
        elif _is_group_value(each):
            periods[each.at].append(each)
    for line in periods.values():
        large = [each for each in line if each.rows >= min_group]
        if large and 0 < sum(each.rows for each in line if each.rows < min_group) < min_group:
            hidden.add(min(large, key=lambda each: each.rows).key)
    while True:
        exposed = (line for line in lines.values() if 0 < sum(e.rows for e in line if e.key in hidden) < min_group)
        shown = ([each for each in line if each.key not in hidden] for line in exposed)
        if not (further := next(filter(None, shown), None)):
            return hidden
        hidden.add(min(further, key=lambda each: each.rows).key)
