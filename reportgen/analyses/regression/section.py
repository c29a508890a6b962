"""A regression's section of the report, from top to bottom."""

from reportgen.analyses.base import Context
from reportgen.analyses.regression import body, plots
from reportgen.analyses.regression.checks import assumption_verdicts
from reportgen.analyses.regression.findings import Told, effects_to_tell, findings, lead_effect
from reportgen.analyses.regression.grouped import by_group
from reportgen.analyses.regression.influence import influence_blocks, rank, rows_export
from reportgen.analyses.regression.keys import Regression
from reportgen.analyses.regression.model import Formula, Model, fit_model
from reportgen.analyses.regression.remarks import fit_notes, method
from reportgen.analyses.sample import select
from reportgen.data.dataset import Dataset
from reportgen.errors import FitError
from reportgen.results.blocks import Block, Note, Section
from reportgen.results.findings import Shape


def regression_section(keys: Regression, dataset: Dataset, context: Context) -> Section:
    sample = select(dataset, [keys.y, *(term.column for term in keys.x)], weights=keys.weights)
    if len(sample.data) < (context.min_group or 0):
        raise FitError(f"there are fewer rows than 'privacy.min_group' ({context.min_group}). Add rows, or lower it.")
    # A lone predictor has nothing to be compared with, so its line says more than a single dot would.
    drawn = [term.column for term in keys.x if term.curved or len(keys.x) == 1]
    model = fit_model(sample, Formula(keys.y, keys.x, keys.intercept, keys.inference, drawn), context)
    told = effects_to_tell(model, context, other_claims=keys.by is not None)
    found, lead = findings(model, told), lead_effect(told)
    blocks = _estimates(model, told, context, curves_first=isinstance(found[0], Shape))
    records = [*body.model_records(model, context), *body.curve_records(model, context)]
    blocks += [*sample.notes, *fit_notes(model, keys.inference, context), method(model, context)]
    if keys.by is not None:
        grouped = by_group(keys, model, lead.claim if lead else None, context)
        found[1:1] = filter(None, [grouped.finding])
        blocks += grouped.blocks
        records += grouped.records
    blocks += [body.coefficient_table(model, context), *_diagnostics(keys, model, told, context)]
    return Section(context.analysis, tuple(found), tuple(blocks), (lead.effect,) if lead else (), tuple(records))


def _estimates(model: Model, told: list[Told], context: Context, *, curves_first: bool) -> list[Block]:
    if not told:
        return []
    # The levels of the first predictor are what the report is about, and a larger effect would flatten them.
    first = [each for each in told if each.claim.column == told[0].claim.column]
    chart, table = body.effects_chart(model, first if len(first) > 2 else told), body.effects_table(model, told)
    if not model.curves:
        return [chart, table]
    title = f"{model.y.label} against " + ", ".join(each.predictor.variable.phrase for each in model.curves.values())
    curves = body.curves_chart(
        title, {name: (model, each) for name, each in model.curves.items()}, context, shared=False
    )
    if len(told) == 1 or (len(told) == 2 and curves_first):
        return [curves, table]
    return [curves, chart, table] if curves_first else [chart, table, curves]


def _diagnostics(keys: Regression, model: Model, told: list[Told], context: Context) -> list[Block]:
    ranking = rank(model)
    blocks: list[Block] = [*assumption_verdicts(model, told), *influence_blocks(ranking, told, context)]
    if context.min_group is not None:
        exported = ", and the file of rows," if keys.export_rows else ""
        return [
            *blocks,
            Note(f"For privacy, plots and tables of single rows{exported} are left out.", place="appendix"),
        ]
    if not model.fit.exact:
        blocks.append(plots.diagnostic_chart(model))
        if "dfbetas" in keys.figures:
            blocks.append(plots.dfbetas_chart(model, told))
        if "without_row" in keys.figures:
            absent = Note("There is no line to draw without a row: no predictor is a number.", place="appendix")
            blocks.append(plots.without_row_chart(ranking, told) or absent)
    return [*blocks, rows_export(model)] if keys.export_rows else blocks
