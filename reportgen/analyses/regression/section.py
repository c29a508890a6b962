"""A regression's section of the report, from top to bottom."""

from collections.abc import Iterator

from reportgen.analyses.regression.answers import cases_section, importance_section
from reportgen.analyses.regression.appendix import appendix, term_notes
from reportgen.analyses.regression.findings import Told, claims_to_tell, findings
from reportgen.analyses.regression.fitted import FittedRegression, fit_regression
from reportgen.analyses.regression.keys import Regression
from reportgen.data.dataset import Dataset
from reportgen.estimands.groups import for_each_group, shared_slopes
from reportgen.estimands.importance import Importance
from reportgen.estimands.profile import Profile
from reportgen.exhibits.comparisons import comparisons_chart, comparisons_table
from reportgen.exhibits.fitting import group_notes, model_methods
from reportgen.exhibits.groups import compare_links
from reportgen.exhibits.profiles import fit_panel
from reportgen.models.outcome import with_outcome
from reportgen.results.blocks import Block, Chart, Method, Note, Section
from reportgen.results.context import Context
from reportgen.results.text import Text

MOST_CURVES = 9


def regression_section(keys: Regression, dataset: Dataset, context: Context) -> Section:
    dataset, family = with_outcome(dataset, keys.y, keys.family)
    fitted = fit_regression(keys, dataset, family, context)
    model, told = fitted.model, claims_to_tell(fitted, other_claims=keys.by is not None)
    importance = Importance(
        fitted.widest, tuple(each.term.column for each in fitted.live if each.term.column in fitted.asked)
    )
    first, *others = findings(fitted, told, importance.shares)
    # A lone predictor has nothing to be compared with, so its line says more than a single dot would.
    written = {
        each.term.column: Profile(model, each.term.column, context, each.term.column)
        for each in fitted.live
        if each.basis and each.term.column in fitted.asked and (each.term.curved or len(keys.x) == 1)
    }
    about = {"weighted": keys.weights is not None, "splines": any(term.spline for term in keys.x)}
    blocks = (
        *_estimates(fitted, told, written, first.term),
        *model.sample.notes,
        *term_notes(fitted),
        Method(Text("regression.method", **about, effects=len(fitted.claims), iterated=model.iterated is not None)),
        *model_methods(model, fitted.adjusted, context),
    )
    records = (*fitted.records(), *(each.comparison.record for each in fitted.claims))
    section = Section(context.analysis, (first,), blocks, records=(*records, *(each.fit for each in written.values())))
    if (lead := told.lead) is not None:
        controls = fitted.others(told.slopes[lead].x.name)
        followed = (told.claims[lead].comparison.followed(controls), told.slopes[lead].followed(controls))
        section += Section(context.analysis, headlines=followed)
    section += cases_section(fitted, keys.cases)
    if keys.by is not None:
        section += _by_group(keys, keys.by, fitted, told, written)
    return (
        section
        + importance_section(fitted, importance, told)
        + Section(context.analysis, tuple(others), tuple(appendix(keys, fitted, told.slopes)))
    )


def _estimates(fitted: FittedRegression, told: Told, written: dict[str, Profile], lead: str | None) -> Iterator[Block]:
    """Curves are drawn from the model that the findings come from."""
    shown, drawn = told.comparisons, []
    if not shown:
        return
    for claim in told.claims:
        if (own := claim.profile) and (own.along in written or claim.stations):
            moved = own.model is not fitted.model
            drawn.append(own.renamed("adjusted_") if moved else written.get(own.along, own))
    # The levels of the first predictor are what the report is about, and a larger effect would flatten them.
    first = [each for each in shown if each.x == shown[0].x]
    chart = comparisons_chart(first if len(first) > 2 else shown, len(fitted.claims))
    charts = [chart] * (len(shown) > 1 or not drawn)
    if drawn:
        about = {"y": fitted.model.y, "held": bool(shown[0].allowing), "count": len(drawn)}
        drawn = drawn[:MOST_CURVES]
        about["xs"] = tuple(each.x for each in drawn)
        panels = tuple(fit_panel(each, small=True) for each in drawn)
        curves = Chart(Text("regression.curves.title", **about), Text("regression.curves.reading", **about), panels)
        charts.insert(0 if drawn[0].along == lead and len(drawn) == 1 else 1, curves)
    yield charts[0]
    yield comparisons_table(shown, len(fitted.claims))
    yield from charts[1:]


def _by_group(keys: Regression, by: str, whole: FittedRegression, told: Told, written: dict[str, Profile]) -> Section:
    """The same model in each group, compared on the first predictor."""
    context, references, family = whole.context, whole.model.design.references, whole.model.family

    def fit(rows: Dataset, own: Context) -> FittedRegression:
        return fit_regression(keys, rows, family, own, references)

    groups = for_each_group(whole.model.sample.data, by, context, fit)
    lead = None if told.lead is None else told.slopes[told.lead]
    records, models, profiles, said = list(groups.sizes.values()), {}, dict[str, Profile](), {}
    for name, fitted in groups.results.items():
        # Against another reference, a level's coefficient would have the same name and another meaning.
        moved = [each for each in fitted.model.design.predictors if each.reference != references.get(each.term.column)]
        unlike = {term for each in moved for term in ("intercept", *each.names)}
        records += [record for record in fitted.records() if record.term not in unlike]
        said[name] = [note for note in term_notes(fitted) if note.caution]
        said[name] += [Note(Text("regression.no_reference", x=each.variable)) for each in moved]
        for slope in fitted.slopes:
            if lead and slope.record.term == lead.record.term and slope.record.term not in unlike:
                models[name] = fitted.adjusted.model
                records.append(slope.cell().estimate)
                if slope.x.name in written:
                    profiles[name] = Profile(fitted.model, slope.x.name, fitted.context, slope.x.name)
    if lead and lead.averaged and profiles:
        records += shared_slopes(written[lead.x.name], profiles)
    own = Section(context.analysis, records=tuple(records))
    notes = tuple(group_notes(list(term_notes(whole)), groups.by, said))
    if told.lead is None:
        return own + Section(context.analysis, blocks=notes + groups.notes)
    compared = compare_links(
        groups, told.claims[told.lead].comparison, models, profiles, context, len(whole.claims) + 1
    )
    return own + compared + Section(context.analysis, blocks=notes)
