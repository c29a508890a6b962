"""What an analyst needs of a regression: its coefficients, what went wrong with any, and its diagnostics."""

from collections.abc import Iterator

import numpy as np

from reportgen.analyses.regression import plots
from reportgen.analyses.regression.checks import assumption_verdicts
from reportgen.analyses.regression.fitted import FittedRegression
from reportgen.analyses.regression.influence import influence_blocks, rank, rows_export
from reportgen.analyses.regression.keys import Regression
from reportgen.estimands.slopes import Slope
from reportgen.exhibits.fitting import fit_notes, unit
from reportgen.results.blocks import Block, Cell, Note, Table
from reportgen.results.text import Text


def term_notes(fitted: FittedRegression) -> Iterator[Note]:
    model, resamples, labels = fitted.model, fitted.context.resamples, fitted.model.design.labels
    yield from fit_notes(model, fitted.context)
    if len(fixed := np.flatnonzero(model.fit.leverage == 1)):
        yield Note(Text("regression.leverage_one", rows=model.sample.row_labels(fixed)), place="trust", private=True)
    if lacking := tuple(labels[place] for place, each in fitted.coefficients.items() if each.se is None):
        yield Note(Text("regression.no_range", unit=unit(model), terms=lacking), private=True)
    counts = model.inference.covariance.undetermined(model.link_terms.jacobian).sum(axis=0).tolist()
    if failed := tuple((labels[place], counts[place]) for place in fitted.coefficients if counts[place]):
        text = Text("regression.lost_resamples", resamples=resamples, terms=failed)
        yield Note(text, caution=max(counts) > resamples / 20, place="trust", private=True)


def appendix(keys: Regression, fitted: FittedRegression, told: list[Slope]) -> Iterator[Block]:
    model, ranking = fitted.model, rank(fitted.model)
    yield _coefficient_table(fitted)
    yield _slopes_table(told, fitted)
    bent = {each.term.column for each in fitted.adjusted.model.design.predictors if each.penalised}
    yield from assumption_verdicts(model, told, bent)
    yield from influence_blocks(ranking, told, fitted.context)
    if not model.fit.exact:
        yield plots.diagnostic_chart(model)
        if "dfbetas" in keys.figures:
            yield plots.dfbetas_chart(model, told)
        if "without_row" in keys.figures:
            yield plots.without_row_chart(ranking, told) or Note(Text("plots.without.absent"), place="appendix")
    if keys.export_rows:
        yield rows_export(model)


def _coefficient_table(fitted: FittedRegression) -> Table:
    model, (_, sigma, r_squared), link = fitted.model, fitted.fit_records, fitted.link_coefficients
    labels, family = model.design.labels, model.family.name
    rows: list[tuple[Cell, ...]] = [
        (labels[place], record, link.get(place)) for place, record in fitted.coefficients.items()
    ]
    rows += [(Text("coefficients.sigma"), sigma, ""), (Text("coefficients.r_squared"), r_squared, "")]
    predictors = tuple((each.variable, each.reference, bool(each.penalised)) for each in model.design.predictors)
    caption = Text("coefficients.caption", y=model.y, predictors=predictors, family=family)
    columns = (
        Text("coefficients.term"),
        Text(f"coefficients.{'average' if link else 'estimate'}"),
        Text(f"coefficients.{family}"),
    )
    width = 3 if link else 2
    return Table(Text("coefficients.title"), columns[:width], tuple(row[:width] for row in rows), caption, "appendix")


def _slopes_table(told: list[Slope], fitted: FittedRegression) -> Table:
    width = 3 if any(each.raw for each in told) else 2
    rows = tuple((each.label, each.cell(), each.raw.cell("raw_effect") if each.raw else None)[:width] for each in told)
    columns = (Text("slope.step"), Text("effect.adjusted" if width == 3 else "effects.difference"), Text("effect.raw"))
    caption = Text("slope.caption", moved=fitted.adjusted.model is not fitted.model)
    return Table(Text("slope.title", y=fitted.model.y), columns[:width], rows, caption, "appendix")
