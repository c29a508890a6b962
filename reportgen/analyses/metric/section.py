"""A metric's section of the report, from top to bottom."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.metric.keys import Metric
from reportgen.analyses.metric.measured import WHEN, Measured, measure
from reportgen.analyses.metric.verdict import latest_finding, trend_finding
from reportgen.analyses.metric.why import drivers_section
from reportgen.data.dataset import Dataset
from reportgen.data.spans import day_number
from reportgen.errors import FitError
from reportgen.results.blocks import Block, Cell, Chart, Method, Note, Section, Table, Tile
from reportgen.results.charts import Axis, Mark, Panel
from reportgen.results.context import Context
from reportgen.results.findings import Finding
from reportgen.results.marks import Given, Trace
from reportgen.results.text import Count, Text

DRAWN = {"day": 42, "week": 26, "month": 36}
LISTED = 7
MOST_GROUPS, MOST_PANELS = 60, 12


def metric_section(keys: Metric, dataset: Dataset, context: Context) -> Section:
    metric = measure(keys, dataset, context)
    model, first, window = metric.model, latest_finding(metric), metric.window
    if (now := model.latest) is None:
        return Section(context.analysis, (first,))
    about, rows = metric.about, float(model.tally.rows[window].sum())
    holes = window[np.isnan(model.values[window]) & model.tally.due[window]]
    blocks: list[Block] = [
        tile(metric, now),
        Chart(Text("metric.chart.title", **about), Text("metric.chart.reading", **about), (_panel(metric),)),
        _recent(metric),
        *(
            [Note(Text("metric.holes", days=tuple(map(metric.day, holes[-5:])), count=len(holes), **about))]
            * bool(len(holes))
        ),
        Method(Text("metric.method", **about, holidays=context.holidays)),
    ]
    records = (context.estimate("rows", rows, rows=rows), metric.values(window), metric.ranges(window))
    section = Section(context.analysis, (first,), tuple(blocks), records=records)
    section += drivers_section(metric, now, unusual=first.clear)
    if keys.by is not None:
        section += _by_group(metric, keys.by, now)
    return section + Section(context.analysis, tuple(filter(None, [trend_finding(metric)])))


def tile(metric: Measured, now: int) -> Tile:
    state, value = metric.model.state(now), metric.value(now)
    assert value is not None
    tone = (
        None
        if metric.good is None or state in ("normal", "unknown")
        else "good"
        if ("high" in state) == (metric.good == "up")
        else "bad"
    )
    label, shown = Text("metric.label", **metric.about), {"value": value, "range": metric.range(now), "state": state}
    texts = Text("metric.tile.value", **shown), Text(f"metric.states.{state}"), Text("metric.tile.range", **shown)
    return Tile(label, *texts, state, tone, _panel(metric, bare=True), value)


def _panel(metric: Measured, *, bare: bool = False) -> Panel:
    """The recent periods in their expected range, with those outside it marked."""
    model, form, line = metric.model, metric.form, metric.timeline
    places = np.arange((model.latest or 0) + 1)[-DRAWN[line.period] :]
    # A day on which there are never rows is no gap in the line.
    places = places[~np.isnan(model.values[places]) | model.tally.due[places]]
    outside = np.array([place for place in places if model.state(place) not in ("normal", "unknown")], np.intp)
    label = None if bare else Text("metric.expected")
    marks: list[Mark] = [Trace(metric.ranges(places), "steps", form, label).mark()] * bool(
        np.isfinite(model.expected.low[places]).any()
    )
    marks += [Trace(metric.values(places), "line", form).mark(), Trace(metric.values(places[-1:]), "dots", form).mark()]
    if len(outside := outside[outside == places[-1]] if bare else outside):
        marks.append(
            Trace(metric.values(outside), "dots", form, None if bare else Text("metric.outside_range"), "alarm").mark()
        )
    if not bare:
        days = {float(day_number(day)): name for day, name in metric.context.events.items()}
        marks += [
            Given("x", at, name).mark() for at, name in days.items() if line.starts[places[0]] <= at <= line.starts[-1]
        ]
        marks += (
            [Given("y", metric.keys.target, Text("metric.target")).mark()] if metric.keys.target is not None else []
        )
    return Panel(Axis(WHEN), Axis.titled(Text("metric.label", **metric.about), form), tuple(marks))


def _judged(metric: Measured, place: int) -> tuple[Cell, ...]:
    shown = {"value": metric.value(place), "range": metric.range(place)}
    return (
        Text("metric.tile.value", **shown),
        Text("metric.limits", **shown),
        # A verdict is withheld with the value that it judges.
        Text(f"metric.states.{metric.model.state(place)}", value=shown["value"]),
    )


def _recent(metric: Measured) -> Table:
    places = np.flatnonzero(~np.isnan(metric.model.values))[: -LISTED - 1 : -1].tolist()
    rows = tuple(
        (Text("metric.when", day=metric.day(place), period=metric.timeline.period), *_judged(metric, place))
        for place in places
    )
    columns = (Text(f"metric.periods.{metric.timeline.period}"), *_columns(metric))
    return Table(Text("metric.recent", **metric.about), columns, rows)


def _columns(metric: Measured) -> tuple[str, ...]:
    return Text("metric.label", **metric.about), Text("metric.expected"), Text("metric.verdict")


def _by_group(whole: Measured, by: str, now: int) -> Section:
    """Each group is judged by its own past. One of many is often outside its range, so only the far are told."""
    column = whole.data.columns[by]
    if len(column.levels) > MOST_GROUPS:
        raise FitError(
            f"'{by}' has {len(column.levels):,} groups, and 'by' holds {MOST_GROUPS}. Name it under 'drivers'."
        )
    rows = {name: np.flatnonzero(column.values == code) for code, name in enumerate(column.levels)}
    groups = {column.variable.named(name): whole.of_group(name, own) for name, own in rows.items() if len(own)}
    groups = {name: each for name, each in groups.items() if each.model.latest is not None}
    states = {name: each.model.state(now) for name, each in groups.items()}
    order = sorted(
        groups, key=lambda name: (not states[name].startswith("very"), states[name] in ("normal", "unknown"))
    )
    far = tuple(
        (name, states[name], groups[name].value(now), groups[name].range(now))
        for name in order
        if states[name].startswith("very")
    )
    about = whole.about | {
        "by": column.variable,
        "day": whole.day(now),
        "far": far,
        "count": Count(len(groups)),
        "shown": MOST_PANELS,
    }
    finding = Finding.of(
        "metric.groups.far" if far else "metric.groups.usual",
        about,
        term=by,
        clear=bool(far),
        direction="mixed" if far else None,
    )
    panels = tuple(replace(_panel(groups[name], bare=True), title=name) for name in order[:MOST_PANELS])
    title = Text("metric.groups.title", **about)
    table = Table(
        title, (column.variable.label, *_columns(whole)), tuple((name, *_judged(groups[name], now)) for name in order)
    )
    records = tuple(
        series for each in groups.values() for series in (each.values(whole.window), each.ranges(whole.window))
    )
    chart = Chart(title, Text("why.shown", shown=len(panels), count=len(groups)), panels, shared=True, partial=True)
    return Section(whole.context.analysis, (finding,), (chart, table) if groups else (), records=records)
