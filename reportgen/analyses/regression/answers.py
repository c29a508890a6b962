"""Two more questions for a regression: which factor matters most, and what a named case is worth."""

from collections.abc import Mapping

from reportgen.analyses.regression.findings import Told
from reportgen.analyses.regression.fitted import FittedRegression
from reportgen.estimands.cases import predict_case
from reportgen.estimands.importance import Importance
from reportgen.results.blocks import Cell, Chart, Section, Table
from reportgen.results.charts import Axis, Panel, Rule
from reportgen.results.estimates import Form, Shown
from reportgen.results.findings import Finding
from reportgen.results.marks import Parts
from reportgen.results.text import Text

MOST_FACTORS = 14
SHARE = Form("share")


def importance_section(fitted: FittedRegression, importance: Importance, told: Told) -> Section:
    """A factor is named only if its own effect is clear, and as the first only if it clearly leads the second."""
    context, columns, y = fitted.context, fitted.model.sample.data.columns, fitted.model.y
    rows = {
        name: min(fitted.model.sizes[fitted.model.design.predictor(name).columns].max(), len(columns[name].values))
        for name in importance.shares
    }
    records = tuple(
        context.estimate("importance", share, term=name, rows=rows[name]) for name, share in importance.shares.items()
    )
    ranked = tuple((columns[str(each.term)].variable, Shown(each, SHARE)) for each in records[:MOST_FACTORS])
    if len(ranked) < 2:
        return Section(context.analysis, records=records)
    dots = Parts(tuple(shown for _, shown in ranked)).mark()
    panel = Panel(
        Axis.titled(Text("importance.axis"), SHARE), Axis.listing(x.label for x, _ in ranked), (Rule("x", 0), dots)
    )
    chart = Chart(
        Text("importance.title", y=y),
        Text("importance.reading", y=y, shown=len(ranked), count=len(records)),
        (panel,),
        shows="importance.",
    )
    clear = {claim.comparison.x.name: claim.p_value for claim in told.claims if claim.p_value < told.cutoff}
    first, second = (x.name for x, _ in ranked[:2])
    if first not in clear or not fitted.model.residual_squares:
        return Section(context.analysis, (), (chart,), records=records)
    values = {"y": y, "ranked": ranked, "sure": second not in clear or importance.lead_p_value() < context.alpha}
    # Of several factors the question is which matters, unless the first is a gap between two groups.
    leads = len(ranked) > 2 and len(columns[fitted.asked[0]].levels) != 2 and first != fitted.asked[0]
    finding = Finding.of("importance.most", values, term=first, clear=True, p_value=clear[first], leads=leads)
    return Section(context.analysis, (finding,), (chart,), records=records)


def cases_section(fitted: FittedRegression, cases: Mapping[str, Mapping[str, str]]) -> Section:
    """A case far outside the data is refused by name, and the report goes on."""
    context, y, form = fitted.context, fitted.model.y, Form.level(fitted.model.y)
    findings, rows, records = [], list[tuple[Cell, ...]](), []
    for name, values in cases.items():
        case = predict_case(fitted.model, name, values, context.level)
        if case.mean is None:
            findings.append(Finding.of("case.outside", {"y": y, "name": name, "x": case.outside}, term=name))
            rows.append((name, Text("curve.at.outside"), ""))
            records += [context.estimate(quantity, term=name) for quantity in ("case_mean", "case_range")]
            continue
        mean = Shown(context.records("case_mean", case.mean, terms=[name])[0], form)
        one = None if case.range is None else Shown(context.records("case_range", case.range, terms=[name])[0], form)
        about = {"y": y, "name": name, "mean": mean, "one": one, "averaged": case.averaged}
        findings.append(Finding.of("case.worth", about, term=name))
        rows.append((name, mean, one))
    columns = (Text("case.case"), Text("case.mean", y=y), Text("case.one"))[: 2 if y.event else 3]
    table = Table(Text("case.title", y=y), columns, tuple(row[: len(columns)] for row in rows), asked=True)
    return Section(context.analysis, tuple(findings), (table,) * bool(rows), records=tuple(records))
