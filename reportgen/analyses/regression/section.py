"""A regression's section of the report, from top to bottom."""

from collections.abc import Iterator, Mapping

import numpy as np

from reportgen.analyses.regression import plots
from reportgen.analyses.regression.checks import assumption_verdicts
from reportgen.analyses.regression.effects import FittedRegression, effects_to_tell, findings, lead_effect
from reportgen.analyses.regression.influence import influence_blocks, rank, rows_export
from reportgen.analyses.regression.keys import Regression
from reportgen.data.dataset import Dataset
from reportgen.estimands.effects import Effect
from reportgen.estimands.groups import Measure, for_each_group
from reportgen.estimands.profile import Profile
from reportgen.exhibits.effects import effects_chart, effects_table
from reportgen.exhibits.fitting import fit_notes, group_notes, inference_method, unit
from reportgen.exhibits.groups import compare_effects
from reportgen.exhibits.profiles import fit_panel
from reportgen.models.linear import fit_linear
from reportgen.models.sample import select
from reportgen.results.blocks import Block, Cell, Chart, Method, Note, Section, Table
from reportgen.results.context import Context
from reportgen.results.text import Text


def regression_section(keys: Regression, dataset: Dataset, context: Context) -> Section:
    fitted = _fit(keys, dataset, context)
    model, told = fitted.model, effects_to_tell(fitted, other_claims=keys.by is not None)
    first, *others = findings(model, told)
    # A lone predictor has nothing to be compared with, so its line says more than a single dot would.
    drawn = fitted.drawn([term.column for term in keys.x if term.curved or len(keys.x) == 1])
    curves_first = any(each.legs and each.x.name == first.term for each in told)
    about = {"weighted": keys.weights is not None, "splines": any(term.spline for term in keys.x)}
    blocks = (
        *_estimates(fitted, told, drawn, curves_first=curves_first),
        *model.sample.notes,
        *_notes(fitted),
        Method(Text("regression.method", **about, effects=len(fitted.effects))),
        inference_method(model, context),
    )
    lead = lead_effect(told)
    section = Section(context.analysis, (first,), blocks, (lead.followed(),) if lead else (), fitted.records())
    if keys.by is not None:
        section += _by_group(keys, keys.by, fitted, lead, drawn)
    return section + Section(
        context.analysis, tuple(others), (_coefficient_table(fitted), *_diagnostics(keys, fitted, told))
    )


def _fit(
    keys: Regression, rows: Dataset, context: Context, references: Mapping[str, str] | None = None
) -> FittedRegression:
    sample = select(rows, [keys.y, *(term.column for term in keys.x)], weights=keys.weights)
    model = fit_linear(sample, keys.y, keys.x, keys.inference, context, intercept=keys.intercept, references=references)
    return FittedRegression(model, context)


def _estimates(
    fitted: FittedRegression, told: list[Effect], drawn: list[Profile], *, curves_first: bool
) -> list[Block]:
    if not told:
        return []
    # The levels of the first predictor are what the report is about, and a larger effect would flatten them.
    first = [each for each in told if each.x == told[0].x]
    chart, table = effects_chart(first if len(first) > 2 else told), effects_table(told, len(fitted.effects))
    if not drawn:
        return [chart, table]
    about = {
        "y": fitted.model.y,
        "xs": tuple(each.x for each in drawn),
        "held": len(fitted.model.design.predictors) > 1,
    }
    panels = tuple(fit_panel(each, small=True) for each in drawn)
    curves = Chart(Text("regression.curves.title", **about), Text("regression.curves.reading", **about), panels)
    if len(told) == 1 or (len(told) == 2 and curves_first):
        return [curves, table]
    return [curves, chart, table] if curves_first else [chart, table, curves]


def _notes(fitted: FittedRegression) -> Iterator[Note]:
    model, resamples, labels = fitted.model, fitted.context.resamples, fitted.model.design.labels
    yield from fit_notes(model, fitted.context)
    if len(fixed := np.flatnonzero(model.fit.leverage == 1)):
        yield Note(Text("regression.leverage_one", rows=model.sample.row_labels(fixed)), place="trust", private=True)
    if lacking := tuple(labels[place] for place, each in fitted.coefficients.items() if each.se is None):
        yield Note(Text("regression.no_range", unit=unit(model), terms=lacking), private=True)
    counts = model.inference.covariance.undetermined(model.terms.jacobian).sum(axis=0).tolist()
    if failed := tuple((labels[place], counts[place]) for place in model.kept if counts[place]):
        text = Text("regression.lost_resamples", resamples=resamples, terms=failed)
        yield Note(text, caution=max(counts) > resamples / 20, place="trust", private=True)


def _coefficient_table(fitted: FittedRegression) -> Table:
    design, (_, sigma, r_squared) = fitted.model.design, fitted.fit_records
    labels = design.labels
    rows: list[tuple[Cell, ...]] = [(labels[place], record) for place, record in fitted.coefficients.items()]
    rows += [(Text("coefficients.sigma"), sigma), (Text("coefficients.r_squared"), r_squared)]
    predictors = tuple((each.variable, each.reference) for each in design.predictors)
    caption = Text("coefficients.caption", y=fitted.model.y, predictors=predictors)
    columns = (Text("coefficients.term"), Text("table.estimate"))
    return Table(Text("coefficients.title"), columns, tuple(rows), caption, "appendix")


def _diagnostics(keys: Regression, fitted: FittedRegression, told: list[Effect]) -> Iterator[Block]:
    model, ranking = fitted.model, rank(fitted.model)
    yield from assumption_verdicts(model, told)
    yield from influence_blocks(ranking, told, fitted.context)
    if not model.fit.exact:
        yield plots.diagnostic_chart(model)
        if "dfbetas" in keys.figures:
            yield plots.dfbetas_chart(model, told)
        if "without_row" in keys.figures:
            yield plots.without_row_chart(ranking, told) or Note(Text("plots.without.absent"), place="appendix")
    if keys.export_rows:
        yield rows_export(model)


def _by_group(keys: Regression, by: str, whole: FittedRegression, lead: Effect | None, drawn: list[Profile]) -> Section:
    """The same model in each group, compared on the `lead` effect."""
    context, references = whole.context, whole.model.design.references
    groups = for_each_group(whole.model.sample.data, by, context, lambda rows, own: _fit(keys, rows, own, references))
    profile = next((each for each in drawn if lead and each.x == lead.x), None)
    records, measures, profiles, said = list(groups.sizes.values()), {}, dict[str, Profile](), {}
    for name, fitted in groups.results.items():
        # Against another reference, a level's coefficient would have the same name and another meaning.
        moved = [each for each in fitted.model.design.predictors if each.reference != references.get(each.term.column)]
        unlike = {term for each in moved for term in ("intercept", *each.names)}
        records += [record for record in fitted.records() if record.term not in unlike]
        said[name] = [note for note in _notes(fitted) if note.caution]
        said[name] += [Note(Text("regression.no_reference", x=each.variable)) for each in moved]
        for effect in fitted.effects:
            if lead and effect.record.term == lead.record.term and effect.record.term not in unlike:
                measures[name] = Measure.of(fitted.model, effect.of, effect.found, effect.record)
                profiles |= {name: fitted.profiles[profile.along]} if profile else {}
    own, notes = Section(context.analysis, records=tuple(records)), tuple(group_notes(list(_notes(whole)), said))
    if lead is None:
        return own + Section(context.analysis, blocks=notes + groups.notes)
    compared = compare_effects(groups, lead, measures, profile, profiles, context, len(whole.effects) + 1)
    return own + compared + Section(context.analysis, blocks=notes)
