"""What a reader must be told about how a model was fitted."""

from collections.abc import Iterator, Sequence

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.regression.model import Model
from reportgen.results.blocks import Method, Note

_METHODS = {
    "classical": "Standard errors are classical, which assumes independent rows with equal noise.",
    "robust": "Standard errors are {sandwich}: they add up how far the fit moves without each {unit}.",
    "jackknife": "Standard errors are the jackknife's, leaving out each {unit} in turn.",
    "pairs": "Standard errors come from {resamples:,} pairs bootstrap resamples, drawn by {unit}.",
    "wild": "Standard errors come from {resamples:,} wild bootstrap resamples, with one random sign for each {unit}.",
    "residual": "Standard errors come from {resamples:,} resamples of the residuals, which assumes equal noise.",
    "parametric": "Standard errors come from {resamples:,} samples simulated with equal, normal noise.",
}


def fit_notes(model: Model, asked: str, context: Context) -> Iterator[Note]:
    """`asked` is the spec's `inference`."""
    layout, fit = model.design, model.fit
    if fit.exact:
        yield Note(
            f"The fit is exact: the predictors give {model.y.phrase} with nothing left over. The ranges have no width, "
            "and the measures of influence are undefined.",
            caution=True,
        )
    names, labels, hidden = layout.names, layout.labels, layout.hidden
    constant = []
    for each in layout.predictors:
        values = model.sample.data.columns[each.term.column].values
        if not model.contrasts[each.columns].any() and values.min() == values.max():
            constant.append(each)
    if constant:
        listed = _some([_both(each.variable.label, each.term.column) for each in constant])
        yield Note(f"Left out of the model for being constant in these rows: {listed}.", caution=True)
    excused = {*fit.kept.tolist(), *(place for each in constant for place in range(len(names))[each.columns])}
    if dropped := [_both(labels[p], names[p]) for p in range(len(names)) if p not in excused and not hidden[p]]:
        yield Note(
            f"Left out of the model for being collinear: {_some(dropped)}. The terms listed earlier already determine "
            "them, or the column has too few distinct values, so the other effects include theirs.",
            caution=True,
        )
    for each in layout.predictors:
        if each.term.spline and 0 < len(each.names) < each.term.spline and each not in constant:
            text = (
                f"{each.variable.label} has too few distinct values for a spline of {each.term.spline} degrees of "
                f"freedom, so it has {len(each.names)}."
            )
            yield Note(text, place="trust")
    if any(hidden):
        yield Note(
            f"For privacy, terms that describe fewer than {context.min_group} rows are in the model but not shown."
        )
    if model.inference != asked:
        text = f"'inference: {asked}' treats rows as independent, and these are not, so '{model.inference}' is used."
        yield Note(text, place="trust")
    yield from _thin_terms(model, context)


def _thin_terms(model: Model, context: Context) -> Iterator[Note]:
    labels = model.design.labels
    if context.min_group is None and len(fixed := np.flatnonzero(model.fit.leverage == 1)):
        rows = _some(model.sample.data.labels(fixed))
        text = f"Rows with leverage 1 fix their own fitted value, so their influence is undefined: {rows}."
        yield Note(text, place="trust")
    if lacking := [labels[place] for place, each in enumerate(model.coefficients) if each and each.se is None]:
        unit = _unit(model)
        yield Note(
            f"No range can be given for these terms, which rest on a single {unit} or too few: {_some(lacking)}."
        )
    if failed := [f"{labels[place]} in {model.failed[place]:,}" for place in model.shown if model.failed[place]]:
        yield Note(
            f"Some of the {context.resamples:,} resamples lacked the rows needed for a term: {_some(failed)}. "
            "The ranges of those terms use the other resamples.",
            caution=max(model.failed) > context.resamples / 20,
            place="trust",
        )


def method(model: Model, context: Context) -> Method:
    dependence, unit = model.deletions.dependence, _unit(model)
    sandwich = "HC3" if dependence.units is None else "CR3"
    parts = [
        f"{'Least' if model.sample.weights is None else 'Weighted least'} squares by QR on {model.fit.rows:,} rows.",
        _METHODS[model.inference].format(unit=unit, sandwich=sandwich, resamples=context.resamples),
    ]
    if dependence.time is not None and dependence.units is not None:
        parts.append(f"A block is about {dependence.block:,} consecutive rows.")
    parts.append("Intervals use Student's t.")
    if model.inference in ("robust", "jackknife", "pairs", "wild"):
        parts[-1] = "Intervals use Student's t, with Satterthwaite's degrees of freedom for each estimate."
    if any(each.term.spline for each in model.design.predictors):
        parts.append("Splines are natural and cubic, with knots at quantiles.")
    if model.curves:
        parts.append("Shaded ranges are pointwise; claims that a curve rises or falls use Scheffé's simultaneous band.")
    if len(model.claims) > 1:
        parts.append(f"An effect is called clear by Holm's method over all {len(model.claims):,} effects.")
    return Method(" ".join(parts))


def _unit(model: Model) -> str:
    dependence = model.deletions.dependence
    return "row" if dependence.units is None else "cluster" if dependence.time is None else "block of time"


def _both(label: str, name: str) -> str:
    return label if label == name else f"{label} ({name})"


def _some(items: Sequence[str]) -> str:
    return "; ".join(items[:8]) + (f"; and {len(items) - 8:,} more" if len(items) > 8 else "")
