"""Whether groups differ, as a finding with its chart and table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reportgen.estimands.effects import Effect, per_step
from reportgen.estimands.groups import Groups, Measure, pair_p_values, shared_slopes
from reportgen.estimands.profile import Profile
from reportgen.exhibits.profiles import on_one_scale
from reportgen.results.blocks import Block, Chart, Method, Section, Table
from reportgen.results.charts import Axis, Panel, Rule
from reportgen.results.context import Context
from reportgen.results.estimates import Form, Shown, Variable
from reportgen.results.findings import Finding
from reportgen.results.marks import Intervals
from reportgen.results.text import Count, Text


def gap_finding(
    measures: Mapping[str, Measure], form: Form, context: Context, claims: float, **about: Any
) -> tuple[Finding, float | None]:
    """And its p-value. `claims` findings of the analysis, this one included, share the chance of a false alarm."""
    term = about["by"].name
    if len(measures) < 2:
        return Finding.of("groups.too_few", about, term=term), None
    least = pair_p_values(list(measures.values())).min(axis=1)
    differs, p_value = least < context.alpha / claims, float(least.min())
    if not differs.any():
        return Finding.of("groups.alike", about, term=term, p_value=p_value), p_value
    # A noisy group can hold the extreme estimate while differing from none, and must not be named as the extreme.
    named = [each.record for each, own in zip(measures.values(), differs, strict=True) if own]
    lowest, *_, highest = (Shown(record, form) for record in sorted(named, key=lambda record: record.estimate or 0.0))
    code = "groups.same_median" if lowest.estimate.estimate == highest.estimate.estimate else "groups.differ"
    values = about | {"lowest": lowest, "highest": highest}
    return Finding.of(code, values, term=term, clear=True, direction="mixed", p_value=p_value), p_value


def compare(
    groups: Groups[Any],
    measures: Mapping[str, Measure],
    context: Context,
    y: Variable,
    effect: Effect | None,
    claims: int,
) -> Section:
    """Compare the groups' own values of an effect or, with none, their medians."""
    usable = {name: each for name, each in measures.items() if each.tested.se[0] >= 0}
    about: dict[str, Any] = {"y": y, "by": groups.by, "x": None, "level": None, "reference": None}
    if effect is None:
        form, axis, cells = Form(unit=y.unit), Axis(y), {name: Shown(each.record) for name, each in usable.items()}
    else:
        about |= {"x": effect.x, "step": effect.step, "level": effect.level, "reference": effect.reference}
        form, axis = effect.shown.form, Axis.titled(Text("effect.difference", y=y), Form.difference(y))
        cells = {name: per_step(each.record, y, effect.step) for name, each in usable.items()}
    finding, p_value = gap_finding(usable, form, context, claims, **about)
    lacks = {
        name: Text("groups.apart" if name in groups.results.keys() - measures else "groups.few")
        for name in groups.sizes
    }
    title, blocks = Text("groups.title", **about), list[Block]()
    if cells:
        names = (
            name if name in cells else Text("groups.lacking", group=name, why=lacks[name]) for name in groups.sizes
        )
        dots = Intervals(tuple(map(cells.get, groups.sizes))).mark()
        panel = Panel(axis, Axis.listing(names), (dots,) if effect is None else (Rule("x", 0), dots))
        blocks.append(Chart(title, Text("groups.reading"), (panel,)))
    rows = tuple((name, Count(int(size.rows)), cells.get(name, lacks[name])) for name, size in groups.sizes.items())
    columns = (groups.by.label, Text("table.rows"), Text("groups.column", **about))
    blocks += [Table(title, columns, rows), *groups.notes, Method(Text("groups.method"))]
    test = context.estimate("group_p_value", p_value, rows=sum(size.rows for size in groups.sizes.values()))
    records = (*groups.sizes.values(), *(each.record for each in measures.values()), test)
    return Section(context.analysis, (finding,), tuple(blocks), records=records)


def compare_effects(
    groups: Groups[Any],
    effect: Effect,
    own: Mapping[str, Measure],
    whole: Profile | None,
    profiles: Mapping[str, Profile],
    context: Context,
    claims: int,
) -> Section:
    """With small multiples of any profiles. Curves that bend are compared over the same x."""
    bent = whole is not None and not whole.straight
    section = compare(
        groups, shared_slopes(whole, profiles) if whole and bent else own, context, effect.y, effect, claims
    )
    about = {"y": effect.y, "x": effect.x, "by": groups.by}
    titles = Text("groups.curves.title", **about), Text("groups.curves.reading", **about)
    charts = [on_one_scale(*titles, profiles, small=True)] if profiles else []
    return replace(section, blocks=(*charts, *section.blocks, *[Method(Text("groups.same_x"))] * bent))
