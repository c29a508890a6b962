"""Whether groups differ, as a finding with its chart and table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reportgen.estimands.comparisons import Comparison
from reportgen.estimands.groups import Groups, Measure, group_comparisons, pair_p_values
from reportgen.estimands.profile import Profile
from reportgen.exhibits.profiles import on_one_scale
from reportgen.models.base import Model
from reportgen.results.blocks import Block, Chart, Method, Section, Table
from reportgen.results.charts import Axis, Panel, Rule
from reportgen.results.context import Context
from reportgen.results.estimates import Form, Shown, Variable
from reportgen.results.findings import Finding
from reportgen.results.marks import Intervals
from reportgen.results.text import Count, Text


def gap_finding(
    measures: Mapping[str, Measure],
    form: Form,
    context: Context,
    claims: float,
    together: float | None = None,
    **about: Any,
) -> tuple[Finding, float | None]:
    """And its p-value. `claims` findings of the analysis, this one included, share the chance of a false alarm.

    `together` is the p-value of a test of all groups at once, which then shares it with the tests of pairs.
    """
    term = about["by"].name
    if len(measures) < 2:
        return Finding.of("groups.too_few", about, term=term), None
    least, alpha = pair_p_values(list(measures.values())).min(axis=1), context.claim_alpha / claims
    p_value = float(least.min())
    if together is not None and len(measures) > 2:
        p_value = min(2 * p_value, 2 * together, 1)
    differs = (least < alpha) & (p_value < alpha)
    if p_value < alpha and not differs.any():
        return Finding.of("groups.spread", about, term=term, clear=True, direction="mixed", p_value=p_value), p_value
    if not differs.any():
        few = tuple(Shown(each.record, form) for each in measures.values() if len(measures) == 2)
        return Finding.of("groups.alike", about | {"few": few}, term=term, p_value=p_value), p_value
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
    link: Comparison | None,
    claims: int,
) -> Section:
    """Compare the groups' own values of a `link` or, with none, their medians."""
    usable = {name: each for name, each in measures.items() if each.tested.se[0] >= 0}
    about: dict[str, Any] = {"y": y, "by": groups.by, "x": None, "start": None, "end": None}
    if link is None:
        form, axis = Form(unit=y.unit, is_year=y.is_year), Axis(y)
    else:
        about |= link.about
        form, axis = Form.difference(y), Axis.titled(Text("effect.difference", y=y), Form.difference(y))
    cells = {name: Shown(each.record, form) for name, each in usable.items()}
    finding, p_value = gap_finding(usable, form, context, claims, **about)
    lacks = {
        name: Text("groups.apart" if name in groups.results.keys() - measures else "groups.few")
        for name in groups.sizes
    }
    title, blocks = Text("groups.title", **about), list[Block]()
    if cells:
        names = (
            groups.by.named(name)
            if name in cells
            else Text("groups.lacking", group=groups.by.named(name), why=lacks[name])
            for name in groups.sizes
        )
        dots = Intervals(tuple(map(cells.get, groups.sizes))).mark()
        panel = Panel(axis, Axis.listing(names), (dots,) if link is None else (Rule("x", 0), dots))
        blocks.append(Chart(title, Text("groups.reading"), (panel,), shows="groups."))
    rows = tuple(
        (groups.by.named(name), Count(int(size.rows)), cells.get(name, lacks[name]))
        for name, size in groups.sizes.items()
    )
    columns = (groups.by.label, Text("table.rows"), Text("groups.column", **about))
    blocks += [Table(title, columns, rows), *groups.notes, Method(Text("groups.method"))]
    test = context.estimate("group_p_value", p_value, rows=sum(size.rows for size in groups.sizes.values()))
    records = (*groups.sizes.values(), *(each.record for each in measures.values()), test)
    return Section(context.analysis, (finding,), tuple(blocks), records=records)


def compare_links(
    groups: Groups[Any],
    main: Comparison,
    models: Mapping[str, Model],
    profiles: Mapping[str, Profile],
    context: Context,
    claims: int,
) -> Section:
    """Whether the main comparison differs between the groups' own models, with small multiples of any profiles."""
    own = group_comparisons(main, models, context)
    measures = {name: Measure.of(models[name], each.of, each.found, each.record) for name, each in own.items()}
    section = compare(groups, measures, context, main.y, next(iter(own.values()), main), claims)
    about = {"y": main.y, "x": main.x, "by": groups.by}
    titles = Text("groups.curves.title", **about), Text("groups.curves.reading", **about)
    charts = (
        [on_one_scale(*titles, {groups.by.named(name): each for name, each in profiles.items()}, small=True)]
        if profiles
        else []
    )
    return replace(section, blocks=(*charts, *section.blocks))
