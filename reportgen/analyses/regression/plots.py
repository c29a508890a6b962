"""Diagnostic figures. They show single rows, so privacy leaves them all out."""

import numpy as np
from scipy.special import ndtri

from reportgen.analyses.effects import own_units
from reportgen.analyses.regression.findings import Told
from reportgen.analyses.regression.influence import Ranking
from reportgen.analyses.regression.model import Model
from reportgen.results.blocks import Chart
from reportgen.results.charts import Axis, Line, Mark, Panel, Points, Rule
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Index, Vector
from reportgen.stats.deletions import largest
from reportgen.stats.influence import influence, moves_without, standardised_residuals

MOST_MARKS = 400
LABELLED = 3


def diagnostic_chart(model: Model) -> Chart:
    """The five standard plots, of the rows whose leverage is below 1."""
    fit = model.fit
    rows = slice(None) if fit.leverage.max() < 1 else np.flatnonzero(fit.leverage < 1)
    standard, hat, fitted = standardised_residuals(fit, rows), fit.leverage[rows], own_units(fit.fitted[rows], model.y)
    cooks = standard**2 * hat / (fit.rank * (1 - hat))
    top = largest(cooks, LABELLED)
    names = model.sample.data.labels(top if isinstance(rows, slice) else rows[top])
    labels = tuple(zip(top.tolist(), names, strict=True))
    across = Axis(Variable("fitted", f"Fitted {model.y.phrase}", model.y.unit, log=model.y.log))
    scaled, zero = _axis("Standardised residual"), Rule("y", 0)
    scores, ordered = _normal_quantiles(standard)
    panels = (
        Panel(
            across,
            _axis("Residual"),
            (zero, Points(fitted, fit.residuals[rows], labels[:1])),
            "Residuals against fitted",
        ),
        Panel(
            _axis("Normal quantile"),
            scaled,
            (Line(scores[[0, -1]], scores[[0, -1]], emphasis="faint"), Points(scores, ordered)),
            "Normal Q-Q",
        ),
        Panel(across, _axis("Root of residual's size"), (Points(fitted, np.sqrt(np.abs(standard))),), "Scale-location"),
        Panel(
            _axis("Row"),
            _axis("Cook's distance"),
            (_spikes(model.sample.data.numbers[rows], cooks, labels),),
            "Cook's distance",
        ),
        Panel(_axis("Leverage"), scaled, (zero, Points(hat, standard, labels[:1])), "Residuals against leverage"),
    )
    reading = (
        "A residual is how far a row lies from the model. A sound model shows level, even clouds, dots along the line "
        "in the Q-Q plot, and no lone tall spike."
    )
    return Chart("Diagnostic plots", reading, panels, place="appendix")


def dfbetas_chart(model: Model, told: list[Told]) -> Chart:
    """For the coefficients of the predictors that the body shows."""
    names = {each.claim.estimate.term for each in told}
    curved = {name for each in told if each.effect.averaged for name in each.claim.predictor.names}
    places = [place for place in model.shown if model.design.names[place] in names | curved][:9] or model.shown[:9]
    data, labels, panels = model.sample.data, model.design.labels, []
    for place, values in zip(places, np.nan_to_num(influence(model.fit, model.contrasts[places]).dfbetas), strict=True):
        top = largest(np.abs(values), 1)
        spikes = _spikes(data.numbers, values, ((int(top[0]), data.labels(top)[0]),))
        panels.append(Panel(_axis("Row"), _axis("DFBETAS"), (Rule("y", 0), spikes), labels[place]))
    reading = "Each spike is how far one row moves that coefficient, in standard errors. Beyond 1 is a lot."
    return Chart("Each row's pull on each coefficient", reading, tuple(panels), shared=True, place="appendix")


def without_row_chart(ranking: Ranking, told: list[Told]) -> Chart | None:
    """The partial effect of the numeric predictor that the most influential row, or cluster, moves most."""
    model, fit = ranking.model, ranking.model.fit
    numeric = [each.claim for each in told if each.claim.level is None]
    if not numeric or not len(ranking.top):
        return None
    rows, (name,) = ranking.units.rows_of(ranking.top[:1]), ranking.names(ranking.top[:1])
    contrasts = np.array([claim.contrast / np.linalg.norm(claim.contrast) for claim in numeric])
    predictor = numeric[np.nan_to_num(np.abs(moves_without(fit, contrasts, rows))).argmax()].predictor
    assert predictor.basis is not None
    x = model.sample.data.columns[predictor.term.column].scaled
    grid = np.linspace(x.min(), x.max(), 80)
    along = model.along(predictor, grid)
    line = along @ fit.coordinates
    moved = line + moves_without(fit, along, rows)
    heights = own_units(np.interp(x, grid, line) + fit.unweighted(fit.residuals), model.y)
    across = own_units(grid, predictor.variable)
    marks: list[Mark] = [
        Points(own_units(x, predictor.variable), heights, ((int(rows[0]), name),)),
        Line(across, own_units(line, model.y), "All rows"),
    ]
    if np.isfinite(moved).all():
        marks.append(Line(across, own_units(moved, model.y), f"Without {name}", "second"))
    reading = "The closer the two lines, the less that part of the data matters."
    if len(model.design.predictors) > 1:
        reading += " Rows are drawn as if the model's other factors were at their averages."
    panel = Panel(Axis(predictor.variable), Axis(model.y), tuple(marks))
    return Chart(f"With and without {ranking.counted(1, 'most influential')}", reading, (panel,), place="appendix")


def _axis(label: str) -> Axis:
    return Axis(Variable(label, label))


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
