"""The overview's one section: who needs attention, a scorecard, small multiples, and whether the values differ."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.archive.record import Glance
from reportgen.overview.differences import difference
from reportgen.overview.members import Member
from reportgen.results.blocks import Block, Cell, Chart, Method, Section, Table
from reportgen.results.charts import Axis, Band, Dots, Line, Mark, Panel
from reportgen.results.context import Context
from reportgen.results.estimates import Variable
from reportgen.results.findings import Finding
from reportgen.results.text import Text

MOST_PANELS, MOST_COLUMNS, DRAWN = 12, 4, 28


def overview_section(members: Sequence[Member], by: Variable, context: Context) -> Section:
    members = sorted(members, key=lambda each: (each.urgency, each.label or ""))
    published = [each for each in members if each.fingerprint]
    kinds = list({glance.analysis: glance for each in reversed(published) for glance in each.glances}.values())
    metrics, context = [each for each in kinds if each.state], replace(context, claims=max(len(kinds), 1))
    gaps = [found for like in kinds if (found := difference(published, like, context, by=by))]
    first, lead = _attention(members, metrics, by, context.alpha)
    findings = (first, *gaps) if metrics or first.clear or len(published) < len(members) or not gaps else (*gaps, first)
    blocks: list[Block] = [*_scorecards(members, metrics, by)]
    blocks += [
        _multiples(published, like, by) for like in sorted(metrics, key=lambda each: each is not lead)[:MOST_COLUMNS]
    ]
    ranked = tuple(replace(each, rank=rank, page_one=True) if rank < 3 else each for rank, each in enumerate(findings))
    return Section(context.analysis, ranked, (*blocks, Method(Text("overview.method"))))


def _attention(
    members: Sequence[Member], metrics: Sequence[Glance], by: Variable, alpha: float
) -> tuple[Finding, Glance | None]:
    """The metric on which most values stand out, the far ones counting first."""
    withheld = [each.label for each in members if not each.fingerprint]
    about = {
        "by": by,
        "count": len(members) - len(withheld),
        "withheld": tuple(filter(None, withheld)),
        "lost": len(withheld),
    }
    about |= {
        "alerted": tuple(each.label for each in members if each.alerted),
        "judged": any(e.state != "unknown" for m in members for e in m.glances if e.state),
    }

    def outside(like: Glance) -> list[tuple[str | None, Glance]]:
        return [(each.label, own) for each in members for own in each.outside if own.analysis == like.analysis]

    def weight(like: Glance) -> tuple[int, bool]:
        return sum(str(own.state).startswith("very") for _, own in outside(like)), bool(outside(like))

    if (lead := max(metrics, key=weight, default=None)) is None or not (found := outside(lead)):
        return Finding.of("overview.usual", about, clear=bool(about["alerted"])), lead
    far = [each for each in found if str(each[1].state).startswith("very")]
    # Among a few, one that is merely high shows that the trouble is shared. Among many, some always are.
    named = found if len(found) <= 4 and alpha * len(members) < 1 else far or found
    told = tuple((label, own.state, own.value, own.range) for label, own in named)
    values = about | {
        "name": lead.label,
        "outside": told,
        "far": len(far) == len(named),
        "by_chance": round(alpha * (len(members) - len(withheld))),
    }
    return Finding.of("overview.outside", values, term=lead.analysis, clear=True, direction="mixed"), lead


def _scorecards(members: Sequence[Member], metrics: Sequence[Glance], by: Variable) -> list[Table]:
    """Metrics, a few to a table, and then each other analysis' first finding."""
    named, tables = [each for each in members if each.label is not None], list[Table]()

    def table(title: Text, columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Table:
        blank = (Text("overview.withheld"), *[""] * (len(columns) - 1))
        cells = ((each.label, *(own if each.fingerprint else blank)) for each, own in zip(named, rows, strict=True))
        return Table(
            title, (by.label, *columns), tuple(cells), Text("overview.caption") if not tables and metrics else None
        )

    for start in range(0, len(metrics), MOST_COLUMNS):
        some = metrics[start : start + MOST_COLUMNS]
        rows = [[_cell(each.glance(like.analysis)) for like in some] for each in named]
        tables.append(table(Text("overview.scorecard"), [like.label for like in some], rows))
    others = dict.fromkeys(
        f.analysis for each in named for f in each.findings if f.analysis not in {m.analysis for m in metrics}
    )
    for name in others:
        rows = [[next((f.heading for f in each.findings if f.analysis == name), "")] for each in named]
        tables.append(
            table(Text("overview.findings", name=name, several=len(others) > 1), [Text("overview.finding")], rows)
        )
    return tables


def _cell(own: Glance | None) -> Cell:
    return Text("overview.cell", value=own.value, range=own.range, state=own.state) if own else ""


def _multiples(members: Sequence[Member], like: Glance, by: Variable) -> Chart:
    panels, up = [], Axis.titled(like.label, like.form)
    ordered = sorted(members, key=lambda each: not any(own.analysis == like.analysis for own in each.outside))
    for member in ordered[:MOST_PANELS]:
        if (own := dict(member.recent).get(like.analysis)) is not None and own.size:
            days, values, low, high = own[:, -DRAWN:]
            is_outside = values[-1] < low[-1] or values[-1] > high[-1]
            latest = Dots(days[-1:], values[-1:], emphasis="alarm" if is_outside else "main")
            marks: tuple[Mark, ...] = (
                Band(days, low, high, Text("metric.expected"), steps=True),
                Line(days, values),
                latest,
            )
            panels.append(Panel(Axis(Variable("", "", type="date")), up, marks, member.label))
    reading = Text("why.shown", shown=len(panels), count=len(members))
    return Chart(Text("overview.multiples", name=like.label, by=by), reading, tuple(panels), shared=True, partial=True)
