"""What a reader must be told about how any model was fitted."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from reportgen.estimands.rivals import Adjusted
from reportgen.models.additive import AdditiveModel
from reportgen.models.base import Model
from reportgen.results.blocks import Method, Note
from reportgen.results.context import Context
from reportgen.results.estimates import Variable
from reportgen.results.text import Text


def fit_notes(model: Model, context: Context) -> Iterator[Note]:
    inference, design, columns = model.inference, model.design, model.sample.data.columns
    if np.abs(inference.engine.residuals).max() <= 10 * inference.engine.rounding:
        yield Note(Text("fit.exact", y=model.y), caution=True)
    constant = [each for each in design.predictors if np.ptp(columns[each.term.column].values) == 0]
    if lost := [each for each in constant if set(range(len(design.names))[each.columns]) <= set(model.dropped)]:
        yield Note(Text("fit.constant", terms=tuple((e.variable.label, e.term.column) for e in lost)), caution=True)
    excused = {name for each in lost for name in each.names}
    if dropped := tuple(
        (design.labels[at], design.names[at]) for at in model.dropped if design.names[at] not in excused
    ):
        yield Note(Text("fit.collinear", terms=dropped), caution=True)
    for each in design.predictors:
        if each.term.spline and 0 < len(each.names) < each.term.spline and each not in constant:
            yield Note(
                Text("fit.few_knots", x=each.variable, asked=each.term.spline, has=len(each.names)), place="trust"
            )
    if isinstance(model, AdditiveModel) and model.iterated is not None and model.iterated.firth:
        yield Note(Text("fit.separated", y=model.y), caution=True)
    if inference.method != inference.asked:
        yield Note(Text("fit.substituted", asked=inference.asked, used=inference.method), place="trust")
    if failed := inference.covariance.failed:
        yield Note(Text("fit.failed", failed=failed), caution=failed > context.resamples / 20, place="trust")


def model_methods(model: Model, adjusted: Adjusted, context: Context) -> Iterator[Method]:
    """How the spec's own model was fitted, its intervals made, and its findings checked."""
    if isinstance(model, AdditiveModel) and model.iterated is not None:
        smooth = tuple(each.variable for each in model.design.predictors if each.penalised)
        yield Method(Text("fit.additive", family=model.family.name, smooth=smooth))
    if adjusted.model is not model:
        bent = (each.variable for each in adjusted.model.design.predictors if each.penalised)
        added = {each.term.column for each in model.design.predictors}
        yield Method(
            Text("fit.rivals", rivals=adjusted.rivals, bent=tuple(each for each in bent if each.name in added))
        )
    dependence = model.inference.engine.dependence
    about = {"unit": unit(model), "clustered": dependence.units is not None, "resamples": context.resamples}
    how = Text(f"inference.{model.inference.method}", **about)
    block = dependence.block if dependence.time is not None and dependence.units is not None else None
    serial = adjusted.model.inference.serial or model.inference.serial
    yield Method(Text("inference.method", how=how, block=block, method=model.inference.method, serial=serial))


def unit(model: Model) -> Text:
    """What intervals take to be independent."""
    dependence = model.inference.engine.dependence
    return Text(
        f"inference.unit.{'row' if dependence.units is None else 'cluster' if dependence.time is None else 'block'}"
    )


def group_notes(said: Sequence[Note], by: Variable, by_group: Mapping[str, Sequence[Note]]) -> list[Note]:
    """What holds for some groups but has not been `said` of all the rows, once each.

    That a column is constant in one group says where its few other rows are, so these are private.
    """
    names: dict[Note, list[str]] = {}
    for name, notes in by_group.items():
        for note in notes:
            if note not in said:
                names.setdefault(note, []).append(by.named(name))
    texts = {note: Text("groups.note", groups=tuple(some), note=note.text) for note, some in names.items()}
    return [Note(text, note.caution, "trust", private=True) for note, text in texts.items()]
