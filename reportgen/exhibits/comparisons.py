"""Several comparisons side by side, like for like and raw."""

from collections.abc import Sequence

from reportgen.estimands.comparisons import Comparison
from reportgen.results.blocks import Chart, Table
from reportgen.results.charts import Axis, Panel, Rule
from reportgen.results.estimates import Form, Shown
from reportgen.results.marks import Intervals
from reportgen.results.text import Text


def comparisons_chart(told: Sequence[Comparison], examined: int) -> Chart:
    y, (adjusted, raw) = told[0].y, _cells(told)
    series = [Intervals(adjusted)]
    if any(raw):
        series = [
            Intervals(adjusted, -0.15, Text("effect.adjusted")),
            Intervals(raw, 0.15, Text("effect.raw"), "second"),
        ]
    axes = Axis.titled(Text("effect.difference", y=y), Form.difference(y)), Axis.listing(each.label for each in told)
    panel = Panel(*axes, (Rule("x", 0), *(each.mark() for each in series)))
    reading = Text("effects.reading", y=y, raw=any(raw), shown=len(told), examined=examined)
    return Chart(Text("effects.title", y=y), reading, (panel,), partial=len(told) < examined)


def comparisons_table(told: Sequence[Comparison], examined: int) -> Table:
    adjusted, raw = _cells(told)
    columns = {Text("effect.adjusted"): adjusted, Text("effect.raw"): raw}
    columns = columns if any(raw) else {Text("effects.difference"): adjusted}
    verdicts = [Text(f"effects.{_clarity(each)}") for each in told]
    about = {"borderline": Text("effects.borderline") in verdicts, "numbers": any(e.x.type != "category" for e in told)}
    return Table(
        Text("effect.difference_with_unit", y=told[0].y),
        (Text("effects.comparison"), *columns, Text("effects.clear")),
        tuple(zip((each.label for each in told), *columns.values(), verdicts, strict=True)),
        Text("effects.caption", raw=any(raw), shown=len(told), examined=examined, **about),
    )


def _cells(told: Sequence[Comparison]) -> tuple[tuple[Shown | None, ...], tuple[Shown | None, ...]]:
    return tuple(each.shown for each in told), tuple(each.raw.shown if each.raw else None for each in told)


def _clarity(comparison: Comparison) -> str:
    alone = (comparison.record.low or 0) * (comparison.record.high or 0) > 0
    return "is_clear" if comparison.clear else "borderline" if alone else "not_clear"
