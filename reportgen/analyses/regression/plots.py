"""Diagnostic figures."""

import numpy as np
from scipy.special import ndtri

from reportgen.analyses.regression.influence import Ranking
from reportgen.estimands.slopes import Slope
from reportgen.models.additive import AdditiveModel
from reportgen.results.blocks import Chart
from reportgen.results.charts import Axis, Line, Mark, Panel, Points, Rule
from reportgen.results.estimates import Variable
from reportgen.results.text import Text
from reportgen.stats.arrays import Index, Vector
from reportgen.stats.influence import influence, moves_without, standardised_residuals
from reportgen.stats.leave_one_out import largest

MOST_MARKS = 400
LABELLED = 3


def diagnostic_chart(model: AdditiveModel) -> Chart:
    """The five standard plots, of the rows whose leverage is below 1."""
    fit = model.fit
    rows = slice(None) if fit.leverage.max() < 1 else np.flatnonzero(fit.leverage < 1)
    standard, hat, fitted = standardised_residuals(fit, rows), fit.leverage[rows], model.y.own_units(model.fitted[rows])
    cooks = standard**2 * hat / (fit.rank * (1 - hat))
    top = largest(cooks, LABELLED)
    names = model.sample.data.labels(top if isinstance(rows, slice) else rows[top])
    labels = tuple(zip(top.tolist(), names, strict=True))
    across = Axis(Variable("fitted", Text("plots.fitted", y=model.y), model.y.unit, log=model.y.log))
    scaled, zero = _axis("rstandard"), Rule("y", 0)
    scores, ordered = _normal_quantiles(standard)
    diagonal = Line(scores[[0, -1]], scores[[0, -1]], emphasis="faint")
    spikes = _spikes(model.sample.data.numbers[rows], cooks, labels)
    panels = (
        Panel(
            across, _axis("residual"), (zero, Points(fitted, fit.residuals[rows], labels[:1])), Text("plots.residuals")
        ),
        Panel(_axis("normal"), scaled, (diagonal, Points(scores, ordered)), Text("plots.normal")),
        Panel(across, _axis("root"), (Points(fitted, np.sqrt(np.abs(standard))),), Text("plots.scale")),
        Panel(_axis("row"), _axis("cooks"), (spikes,), Text("measures.cooks")),
        Panel(_axis("hat"), scaled, (zero, Points(hat, standard, labels[:1])), Text("plots.leverage")),
    )
    return Chart(Text("plots.title"), Text("plots.reading"), panels, place="appendix")


def dfbetas_chart(model: AdditiveModel, told: list[Slope]) -> Chart:
    """For the coefficients of the predictors that the body shows."""
    names = {each.record.term for each in told}
    names |= {name for each in told if each.averaged for name in model.design.predictor(each.x.name).names}
    places = [place for place in model.kept if model.design.names[place] in names][:9] or model.kept[:9]
    data, labels, panels = model.sample.data, model.design.labels, []
    for place, values in zip(
        places, np.nan_to_num(influence(model.fit, model.link_terms.jacobian[places]).dfbetas), strict=True
    ):
        top = largest(np.abs(values), 1)
        spikes = _spikes(data.numbers, values, ((int(top[0]), data.labels(top)[0]),))
        panels.append(Panel(_axis("row"), _axis("dfbeta"), (Rule("y", 0), spikes), labels[place]))
    return Chart(
        Text("plots.dfbetas.title"), Text("plots.dfbetas.reading"), tuple(panels), shared=True, place="appendix"
    )


def without_row_chart(ranking: Ranking, told: list[Slope]) -> Chart | None:
    """The partial effect of the numeric predictor that the most influential row, or cluster, moves most."""
    model, fit, y = ranking.model, ranking.model.fit, ranking.model.y
    numeric = [each for each in told if each.level is None]
    if not numeric or not len(ranking.top):
        return None
    rows, (name,) = ranking.units.rows_of(ranking.top[:1]), ranking.names(ranking.top[:1])
    contrasts = np.vstack([each.of.jacobian / np.linalg.norm(each.of.jacobian) for each in numeric])
    x = numeric[np.nan_to_num(np.abs(moves_without(fit, contrasts, rows))).argmax()].x
    column = model.sample.data.columns[x.name]
    grid = np.linspace(column.scaled.min(), column.scaled.max(), 80)
    line = model.predict(x.name, grid)
    moved = line.value + moves_without(fit, line.jacobian, rows)
    heights = y.own_units(model.evaluate(x.name, column.scaled) + model.engine.residuals)
    marks: list[Mark] = [
        Points(column.values, heights, ((int(rows[0]), name),)),
        Line(x.own_units(grid), y.own_units(line.value), Text("table.all_rows")),
    ]
    if np.isfinite(moved).all():
        marks.append(Line(x.own_units(grid), y.own_units(moved), Text("plots.without.line", name=name), "second"))
    title = Text("plots.without.title", clustered=ranking.clustered, count=1)
    reading = Text("plots.without.reading", held=len(model.design.predictors) > 1)
    return Chart(title, reading, (Panel(Axis(x), Axis(y), tuple(marks)),), place="appendix")


def _axis(measure: str) -> Axis:
    return Axis.titled(Text(f"measures.{measure}"))


def _normal_quantiles(values: Vector) -> tuple[Vector, Vector]:
    """Normal scores and sorted values. Of many, the ranks kept crowd towards the tails, where the plot is read."""
    count = len(values)
    ranks = np.arange(count)
    if count > MOST_MARKS:
        lower = np.geomspace(1, count // 2, MOST_MARKS // 2).astype(np.intp) - 1
        ranks = np.unique(np.concatenate([lower, count - 1 - lower]))
    offset = 3 / 8 if count <= 10 else 1 / 2
    return ndtri((ranks + 1 - offset) / (count + 1 - 2 * offset)), np.sort(values)[ranks]


def _spikes(numbers: Index, heights: Vector, labels: tuple[tuple[int, str], ...]) -> Points:
    """Of many, only the tallest up and down among neighbours: the others would be hidden behind them."""
    kept = np.arange(len(heights))
    if len(heights) > 2 * MOST_MARKS:
        width = -(-len(heights) // MOST_MARKS)
        runs = np.pad(heights, (0, -len(heights) % width), mode="edge").reshape(-1, width)
        starts = width * np.arange(len(runs))
        deepest = (starts + runs.argmin(axis=1))[runs.min(axis=1) < 0]
        kept = np.unique(np.concatenate([starts + runs.argmax(axis=1), deepest, [place for place, _ in labels]]))
    named = tuple((int(np.searchsorted(kept, place)), name) for place, name in labels)
    return Points(numbers[kept].astype(float), heights[kept], named, stems=True)
