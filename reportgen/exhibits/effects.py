"""Several effects side by side, like for like and raw."""

from collections.abc import Sequence

from reportgen.estimands.effects import Effect
from reportgen.results.blocks import Chart, Table
from reportgen.results.charts import Axis, Panel, Rule
from reportgen.results.estimates import Form, Shown
from reportgen.results.marks import Intervals
from reportgen.results.text import Text


def effects_chart(effects: Sequence[Effect]) -> Chart:
    y, (adjusted, raw) = effects[0].y, _cells(effects)
    series = [Intervals(adjusted)]
    if any(raw):
        series = [
            Intervals(adjusted, -0.15, Text("effect.adjusted")),
            Intervals(raw, 0.15, Text("effect.raw"), "second"),
        ]
    axes = Axis.titled(Text("effect.difference", y=y), Form.difference(y)), Axis.listing(each.label for each in effects)
    panel = Panel(*axes, (Rule("x", 0), *(each.mark() for each in series)))
    return Chart(Text("effects.title", y=y), Text("effects.reading", y=y, raw=any(raw)), (panel,))


def effects_table(effects: Sequence[Effect], examined: int) -> Table:
    adjusted, raw = _cells(effects)
    columns = {Text("effect.adjusted"): adjusted, Text("effect.raw"): raw}
    columns = columns if any(raw) else {Text("effects.difference"): adjusted}
    verdicts = [Text(f"effects.{_clarity(each)}") for each in effects]
    borderline = Text("effects.borderline") in verdicts
    return Table(
        Text("effect.difference_with_unit", y=effects[0].y),
        (Text("effects.comparison"), *columns, Text("effects.clear")),
        tuple(zip((each.label for each in effects), *columns.values(), verdicts, strict=True)),
        Text("effects.caption", raw=any(raw), borderline=borderline, shown=len(effects), examined=examined),
    )


def _cells(effects: Sequence[Effect]) -> tuple[tuple[Shown | None, ...], tuple[Shown | None, ...]]:
    raw = tuple(each.raw.cell("raw_effect") if each.raw else None for each in effects)
    return tuple(each.cell() for each in effects), raw


def _clarity(effect: Effect) -> str:
    alone = (effect.record.low or 0) * (effect.record.high or 0) > 0
    return "is_clear" if effect.clear else "borderline" if alone else "not_clear"
