"""`drivers`: which groups made the latest change."""

import numpy as np

from reportgen.analyses.metric.measured import Measured
from reportgen.estimands.drivers import Split, ranked
from reportgen.results.blocks import Block, Cell, Chart, Method, Section, Table
from reportgen.results.charts import Axis, Panel, Rule
from reportgen.results.estimates import Form, Shown
from reportgen.results.findings import Direction, Finding
from reportgen.results.marks import Parts
from reportgen.results.text import Text

MOST_DRAWN, MOST_LISTED = 6, 15
PARTS = ("volume", "mix", "rate")


def drivers_section(metric: Measured, now: int, *, unusual: bool) -> Section:
    context, change = metric.context, metric.change(now, metric.timeline.lag, "previous")
    splits = [Split(metric.model.tally, metric.data.columns[name], now) for name in dict.fromkeys(metric.keys.drivers)]
    if change is None or not (splits := [each for each in splits if len(each.present)]):
        return Section(context.analysis)

    splits, group = ranked(splits, context.alpha)
    lead, parts = splits[0], [_parts(metric, each) for each in splits]
    way: Direction | None = "up" if lead.changes[-1] > 0 else "down" if lead.changes[-1] else None
    values = metric.about | {"by": lead.column.variable, "change": change, "day": metric.day(now), "parts": parts[0]}
    values |= {"range": metric.range(now), "drivers": tuple(each.column.variable for each in splits)}
    if group is not None or lead.reversed:
        if group is not None and not lead.reversed:
            part, before, after = _group(metric, lead, group)
            share = float(lead.contributions[-1, group] / lead.changes[-1]) if metric.model.tally.adds_up else None
            values |= {"group": lead.groups[group], "part": part, "before": before, "after": after}
            values |= {"share": share and round(share, 1)}
        term = lead.column.variable.name + ("" if group is None else f"={lead.groups[group]}")
        finding = Finding.of(
            "why.reversed" if lead.reversed else "why.group", values, term=term, clear=True, direction=way
        )
    else:
        moves = lead.contributions[-1, lead.present] * lead.changes[-1] > 0
        everywhere = unusual and np.average(moves, weights=lead.cells[1][2, -1, lead.present].clip(1)) > 0.75
        finding = Finding.of("why.everywhere" if everywhere else "why.none", values)
    blocks: list[Block] = [_chart(metric, lead, now), *(_table(metric, each, now, each is lead) for each in splits)]
    if metric.model.tally.adds_up:
        rows: tuple[tuple[Cell, ...], ...] = tuple(
            (each.column.variable.label, *own) for each, own in zip(splits, parts, strict=True)
        )
        columns = (Text("why.driver"), *(Text(f"why.{name}") for name in PARTS))
        blocks.append(Table(Text("why.parts.title", **metric.about), columns, rows, Text("why.parts.caption")))
    records = tuple(_group(metric, each, int(group))[0].estimate for each in splits for group in each.present)
    return Section(context.analysis, (finding,), (*blocks, Method(Text("why.method"))), records=records)


def _rows(metric: Measured, split: Split, group: int | slice) -> float:
    """The fewer of the two periods' rows, if both have any."""
    counts = [float(np.sum(each[group])) for each in split.counts]
    return min(filter(None, counts), default=0)


def _parts(metric: Measured, split: Split) -> tuple[Shown, ...]:
    if not metric.model.tally.adds_up:
        return ()
    name, rows = split.column.variable.name, _rows(metric, split, slice(None))
    return tuple(
        metric.difference(each, float(np.sum(part[-1])), name, rows)
        for each, part in zip(PARTS, split.parts, strict=True)
    )


def _group(metric: Measured, split: Split, group: int) -> tuple[Shown, Shown, Shown]:
    """Its part, and its own value before and after."""
    term, rows = f"{split.column.variable.name}={split.groups[group]}", _rows(metric, split, group)
    part = metric.difference(
        "contribution" if metric.model.tally.adds_up else "move", split.contributions[-1, group], term, rows
    )
    before, after = (
        Shown(metric.context.estimate("group_value", cells[0, -1, group], term=term, at=at, rows=rows), metric.form)
        for at, cells in zip(("previous", "latest"), split.cells, strict=True)
    )
    return part, before, after


def _largest(split: Split, most: int) -> list[int]:
    sizes = np.nan_to_num(np.abs(split.contributions[-1, split.present]))
    sizes[split.present == split.p_values.argmin()] += np.inf if split.p_values.min() < 1 else 0
    return [int(group) for group in split.present[np.sort(np.argsort(-sizes, kind="stable")[:most])]]


def _chart(metric: Measured, split: Split, now: int) -> Chart:
    groups, by = _largest(split, MOST_DRAWN), split.column.variable
    bars = Parts(tuple(_group(metric, split, group)[0] for group in groups)).mark()
    about = metric.about | {"by": by, "day": metric.day(now), "adds_up": metric.model.tally.adds_up}
    form = Form(metric.form.transform, metric.form.unit)
    panel = Panel(
        Axis.titled(Text("why.part", **about), form),
        Axis.listing(by.named(split.groups[g]) for g in groups),
        (Rule("x", 0), bars),
    )
    return Chart(
        Text("why.title", **about),
        Text("why.shown", shown=len(groups), count=len(split.present)),
        (panel,),
        partial=True,
        shows="why.",
    )


def _table(metric: Measured, split: Split, now: int, leads: bool) -> Table:
    groups, by = _largest(split, MOST_LISTED), split.column.variable
    about = metric.about | {"by": by, "day": metric.day(now), "adds_up": metric.model.tally.adds_up}
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (by.named(split.groups[group]), *_group(metric, split, group)) for group in groups
    )
    columns = (by.label, Text("why.part", **about), Text("why.before"), Text("why.after"))
    caption = Text("why.shown", shown=len(groups), count=len(split.present))
    return Table(Text("why.title", **about), columns, rows, caption, "body" if leads else "appendix")
