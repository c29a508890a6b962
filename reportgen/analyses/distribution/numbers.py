"""A number's quantiles, its histogram and its box plots."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.analyses.distribution.keys import Distribution
from reportgen.data.dataset import Dataset
from reportgen.estimands.groups import Measure, for_each_group
from reportgen.exhibits.groups import compare
from reportgen.models.marginal import MarginalModel
from reportgen.models.sample import Sample, select
from reportgen.results.blocks import Block, Cell, Chart, Method, Note, Section, Table
from reportgen.results.charts import Axis, Panel
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.findings import Finding, Followed
from reportgen.results.marks import Histogram, Marker, Quartiles
from reportgen.results.text import Count, Text
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import Estimates

BOX = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True)
class Described:
    """The quantiles of one set of rows. Those of a box are always among them."""

    model: MarginalModel
    asked: list[float]
    context: Context

    @cached_property
    def records(self) -> dict[float, Estimate]:
        at = sorted({*self.asked, *(BOX if self.context.group else BOX[1:-1])})
        found = self.context.records("quantile", self.model.quantiles(at, self.context.level), at=at)
        return dict(zip(at, found, strict=True))

    def measure(self) -> Measure:
        median, error, below = self.model.distribution.smooth_median()
        tested = Estimates(*np.array([[median], [error], [below.df], [below.effective_n]]))
        return Measure(self.records[0.5], tested, below.scores, self.model.sample.cluster_values)


def numbers_section(keys: Distribution, sample: Sample, context: Context) -> Section:
    """Quantiles are in y's own units, whatever its scale."""
    y, asked = sample.data.columns[keys.y].variable, sorted(set(keys.probabilities))
    whole = Described(MarginalModel(sample, keys.y), asked, context)
    found, ordered = whole.records, whole.model.distribution.ordered
    lower, median, upper = (Shown(found[each], Form(unit=y.unit, is_year=y.is_year)) for each in BOX[1:-1])
    rows = tuple((Text("quantiles.name", p=each), found[each]) for each in asked)
    caption = Text("quantiles.caption", open=any(found[each].se is None for each in asked if 0 < each < 1))
    blocks: list[Block | None] = [
        _histogram(whole, y, median),
        Table(
            Text("quantiles.title", y=y),
            (Text("quantiles.quantile"), Text("table.column", y=y)),
            rows,
            caption,
            asked=True,
        ),
        Note(Text("quantiles.constant", y=y), caution=True) if ordered[0] == ordered[-1] else None,
        Method(Text("quantiles.method")),
    ]
    values = {"y": y, "median": median, "lower": lower, "upper": upper}
    finding = Finding.of("distribution.typical", values, term=y.name, lead=median)
    far = max(asked, key=lambda each: (0 < each < 1, round(abs(each - 0.5), 9), each))
    if "probabilities" in keys.model_fields_set and len(asked) <= 3 and found[far].se and far != 0.5:
        tail = Shown(found[far], median.form)
        finding = Finding.of("distribution.tail", values | {"p": far, "tail": tail}, term=y.name, lead=tail)
    elif ordered[0] == found[0.5].estimate == 0 < ordered[-1]:
        finding = _zeros(whole, y)
    section = Section(
        context.analysis,
        (finding,),
        tuple(filter(None, blocks)),
        (Followed(median, Text("distribution.name", y=y), (y.name, y.log)),),
        tuple(found.values()),
    )
    return section if keys.by is None else _by_group(whole, y, keys.by) + section


def _zeros(whole: Described, y: Variable) -> Finding:
    """Where most rows are zero, the median says nothing else."""
    share, mean = whole.model.zeros(whole.context.level)
    (zeros,), (average,) = whole.context.records("zero_share", share), whole.context.records("mean", mean)
    values = {"y": y, "share": Shown(zeros, Form("share")), "mean": Shown(average, Form(unit=y.unit))}
    return Finding.of("distribution.zeros", values, term=y.name)


def _by_group(whole: Described, y: Variable, by: str) -> Section:
    def run(rows: Dataset, own: Context) -> Described:
        return Described(MarginalModel(select(rows, [y.name]), y.name), whole.asked, own)

    groups = for_each_group(whole.model.sample.data, by, whole.context, run)
    found = {name: each.records for name, each in groups.results.items()}
    measures = {name: each.measure() for name, each in groups.results.items()}
    section, about = compare(groups, measures, whole.context, y, None, 1), {"y": y, "by": groups.by}
    if not found:
        return section
    boxes = Quartiles(tuple(tuple(own[each] for each in BOX) for own in found.values()))
    chart = Chart(
        Text("boxes.title", **about),
        Text("boxes.reading"),
        (Panel(Axis(y), Axis.listing(map(groups.by.named, found)), (boxes.mark(),)),),
        shows="groups.",
    )
    asked = [each for each in whole.asked if each != 0.5]
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (groups.by.named(name), *(own[each] for each in asked)) for name, own in found.items()
    )
    columns = (groups.by.label, *(Text("quantiles.name", p=each) for each in asked))
    tables = (Table(Text("quantiles.by_group", **about), columns, rows, place="appendix"),) * bool(asked)
    return Section(section.analysis, blocks=(chart,)) + section + Section(section.analysis, blocks=tables)


def _histogram(whole: Described, y: Variable, median: Shown) -> Chart | None:
    """Scaled to the bulk of the rows, so that a few far ones cannot squeeze it into one bar."""
    quantiles, ordered = whole.model.distribution, whole.model.distribution.ordered
    near, far = quantiles.at(0.01), quantiles.at(0.99)
    reach = (near / 2, far * 2) if y.log else (near - (far - near) / 4, far + (far - near) / 4)
    low, high = np.clip(reach, ordered[0], ordered[-1]).tolist()
    if low >= high:
        return None
    bars = int(np.clip(np.sqrt(len(ordered)) * 1.2, 5, 40))
    edges = np.exp(_round_edges(np.log(low), np.log(high), bars)) if y.log else _round_edges(low, high, bars, ordered)
    counts = np.diff(ordered.searchsorted(edges))
    marks = (
        Histogram(edges, counts.astype(float), len(ordered)).mark(),
        Marker("x", median, Text("quantiles.name", p=0.5)).mark(),
    )
    reading = Text("histogram.reading", outside=Count(int(len(ordered) - counts.sum())), rows=Count(len(ordered)))
    return Chart(
        Text("histogram.title", y=y), reading, (Panel(Axis(y), Axis.titled(Text("shares.axis"), Form("share")), marks),)
    )


def _round_edges(low: float, high: float, bars: int, values: Vector | None = None) -> Vector:
    """Whole `values` get whole widths and edges between them, or some bars would hold more of them than others."""
    rough = (high - low) / bars
    power = 10.0 ** np.floor(np.log10(rough))
    width, shift = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough * 0.7), 0.0
    if values is not None and (values == np.round(values)).all():
        width, shift = max(width, 1), 0.5
    # Without the nudge, 0.3 would fall below an edge computed as 3 * 0.1.
    edges: Vector = width * (np.arange(np.floor(low / width), np.floor(high / width) + 2) - 1e-9) - shift
    return edges
