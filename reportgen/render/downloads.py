"""The numbers of a chart or a table, in the reader's units, as a CSV file inside a link."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

import numpy as np

from reportgen.render.charts.marks import MOST_LINES
from reportgen.render.exports import Field, csv_rows
from reportgen.results.blocks import Cell, Chart, Table
from reportgen.results.charts import Axis, Band, Bars, Boxes, Dots, Line, Mark, Panel, Points, Rule, Strips
from reportgen.results.estimates import Estimate, Shown, Value, Variable
from reportgen.results.text import Count
from reportgen.stats.arrays import Vector
from reportgen.wording.catalog import say
from reportgen.wording.numbers import converted
from reportgen.wording.units import is_percent

_QUARTILES = ("whisker_low", "quartile_low", "median", "quartile_high", "whisker_high")
# Numbers on one axis, and which part of a figure they are. The figure itself has no part.
_Column = tuple[Axis, str, Vector]


@dataclass(frozen=True)
class Download:
    name: str
    url: str


def download(block: Chart | Table) -> Download | None:
    """None if it shows only single rows."""
    rows = _chart_rows(block) if isinstance(block, Chart) else _table_rows(block)
    if len(rows) < 2:
        return None
    name = "-".join(re.findall(r"\w+", block.title.lower()))[:60] or "numbers"
    return Download(f"{name}.csv", "data:text/csv;charset=utf-8," + quote(csv_rows(rows), safe=","))


def _table_rows(table: Table) -> list[Sequence[Field]]:
    """Each part of an estimate gets a column, and so does its unit, which may differ from row to row."""
    if table.of_rows:
        return []
    columns: list[list[Field]] = []
    for place, heading in enumerate(table.columns):
        cells = [_parts(row[place]) for row in table.rows]
        for part in ("", "se", "low", "high", "unit"):
            fields = [cell.get(part) for cell in cells]
            if not part or any(field is not None for field in fields):
                columns.append([_heading(heading, part), *fields])
    return list(zip(*columns, strict=True))


def _parts(cell: Cell) -> dict[str, Field]:
    if isinstance(cell, Estimate | Shown):
        shown = cell if isinstance(cell, Shown) else Shown(cell)
        own, form = converted(shown), shown.form
        in_points = form.is_difference and (form.transform == "share" or is_percent(form.unit))
        unit = say("csv.points") if in_points else "%" if form.is_percent else form.unit
        return {"": own.estimate, "se": own.se, "low": own.low, "high": own.high, "unit": unit}
    if isinstance(cell, Value):
        return {"": _value(cell.number, cell.variable), "unit": cell.variable.unit}
    if isinstance(cell, Count):
        return {"": say("count", count=cell) if cell.fewer else cell.number}
    return {"": cell}


def _chart_rows(chart: Chart) -> list[Sequence[Field]]:
    """A row for each point of each mark. Marks on the same axes share columns."""
    records: list[dict[object, Field]] = []
    headings: dict[object, str] = {"panel": say("csv.panel"), "series": say("csv.series")}
    for panel in chart.panels:
        for series, columns in _series(panel):
            keys = [(axis is panel.x, _title(axis), part) for axis, part, _ in columns]
            headings |= {key: _heading(*key[1:]) for key in keys}
            for point in zip(*(_fields(axis, numbers) for axis, _, numbers in columns), strict=True):
                records.append({"panel": panel.title, "series": series} | dict(zip(keys, point, strict=True)))
    used = [key for key in headings if any(record.get(key) is not None for record in records)]
    return [[headings[key] for key in used], *([record.get(key) for key in used] for record in records)]


def _series(panel: Panel) -> Iterator[tuple[str, list[_Column]]]:
    """Single rows are left out, and so are the guides drawn among them, which are no figures."""
    has_rows = any(isinstance(mark, Points) for mark in panel.marks)
    for mark in panel.marks:
        name = getattr(mark, "label", None)
        if isinstance(mark, Points) or ((has_rows or isinstance(mark, Rule)) and not (name or mark.source)):
            continue
        name = name or say(f"csv.marks.{type(mark).__name__.lower()}")
        if isinstance(mark, Line) and mark.y.ndim > 1:
            for number, line in enumerate(mark.y[:MOST_LINES], 1):
                yield f"{name} {number}", [(panel.x, "", mark.x), (panel.y, "", line)]
        else:
            yield name, _columns(mark, panel.x, panel.y)


def _columns(mark: Mark, x: Axis, y: Axis) -> list[_Column]:
    match mark:
        case Band():
            return [(x, "", mark.x), (y, "low", mark.low), (y, "high", mark.high)]
        case Bars():
            # Edges are set a hair off round values, so that a value on one falls on a known side.
            edges = mark.edges.round(6 - int(np.log10(np.nan_to_num(np.diff(mark.edges)).max(initial=1e-30))))
            return [(x, "from", edges[:-1]), (x, "to", edges[1:]), (y, "", mark.heights)]
        case Boxes():
            quartiles = ((x, part, numbers) for part, numbers in zip(_QUARTILES, mark.summaries.T, strict=True))
            return [(y, "", np.arange(len(mark.summaries), dtype=float)), *quartiles]
        case Rule():
            return [(x if mark.axis == "x" else y, "", np.array([mark.at]))]
    assert isinstance(mark, Line | Dots | Strips)
    columns: list[_Column] = [(x, "", mark.x), (y, "", mark.y)]
    if y.categories:
        columns.reverse()
    if isinstance(mark, Dots) and mark.low is not None and mark.high is not None:
        measured = columns[1][0]
        columns += [(measured, "low", mark.low), (measured, "high", mark.high)]
    return columns


def _fields(axis: Axis, numbers: Vector) -> Iterator[Field]:
    names = dict(enumerate(axis.categories))
    for number in numbers.tolist():
        if not np.isfinite(number):
            yield None
        elif axis.categories:
            yield names.get(round(number))
        else:
            yield _value(number * (100 if axis.percent else 1), axis.variable)


def _value(number: float, variable: Variable) -> Field:
    return variable.recorded(number) if np.isfinite(number) else None


def _title(axis: Axis) -> str:
    """As the chart has it, but for a log scale, which the numbers are not on."""
    variable = axis.variable
    label = variable.label or say(f"csv.unnamed.{variable.type}")
    return say(
        "chart.axis", variable=replace(variable, label=label, unit="%" if axis.percent else variable.unit, log=False)
    )


def _heading(title: str, part: str) -> str:
    return say("csv.column", title=title, part=say(f"csv.parts.{part}")) if part else title
