"""The rows, or clusters, that matter most, and what the findings would be without them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.estimands.gradients import Gradients
from reportgen.estimands.profile import Profile
from reportgen.estimands.slopes import Slope, per_step
from reportgen.models.additive import AdditiveModel
from reportgen.models.fitting import refit_without
from reportgen.results.blocks import Block, Cell, Export, Table, Verdict
from reportgen.results.context import Context
from reportgen.results.text import Count, RowLabel, Text
from reportgen.stats.arrays import Index, Mask, Matrix, Vector
from reportgen.stats.dependence import Dependence
from reportgen.stats.estimates import LinearMap
from reportgen.stats.families import GAUSSIAN
from reportgen.stats.inference import infer
from reportgen.stats.influence import flags, influence, moves_without
from reportgen.stats.least_squares import least_squares
from reportgen.stats.leave_one_out import LeaveOneOut, largest
from reportgen.stats.linear import LinearEngine

LISTED = 10
NEARLY_LINEAR = 0.25  # In standard errors: how far one Newton step may go and still stand in for a refit.


@dataclass(frozen=True)
class Ranking:
    """Clusters when there are clusters, else rows, by Cook's distance."""

    model: AdditiveModel
    units: LeaveOneOut
    distances: Vector
    top: Index

    @property
    def clustered(self) -> bool:
        return self.units.dependence.units is not None

    def names(self, units: Index) -> tuple[RowLabel, ...]:
        return (self.model.sample.cluster_labels if self.clustered else self.model.sample.row_labels)(units)


def rank(model: AdditiveModel) -> Ranking:
    units = (
        model.linear.leave_one_out
        if model.sample.cluster_column
        else LeaveOneOut(model.fit, Dependence(model.fit.rows))
    )
    distances = units.distances() * (model.fit.variance / model.linear.dispersion if model.linear.dispersion else 1)
    return Ranking(model, units, distances, largest(distances, LISTED))


def influence_blocks(ranking: Ranking, told: list[Slope], context: Context) -> Iterator[Block]:
    if not len(ranking.top):
        return
    if told := [each for each in told if each.record.se]:
        contrasts = LinearMap.stacked([each.of for each in told]).jacobian
        few = ranking.top[: np.clip(ranking.units.count // 15, 1, 3)]
        moves = _moves(ranking.model, told, ranking.units.rows_of(few), context)
        yield _sway(ranking, told, contrasts, few, moves, context)
        if clear := [each for each in told if each.clear]:
            yield _reversal(ranking, clear, context)
        yield _refit_table(ranking, told, len(few), moves, context)
    yield _cluster_table(ranking) if ranking.clustered else _row_table(ranking)


def _moves(model: AdditiveModel, told: list[Slope], rows: Index, context: Context) -> Vector:
    """On y's own scale. Under a link one Newton step falls short of a refit, and by most for a wild row."""
    of = LinearMap.stacked([each.of for each in told])
    moves = moves_without(model.fit, of.jacobian, rows)
    far = np.abs(moves) > NEARLY_LINEAR * np.array([each.record.se for each in told])
    if model.family is GAUSSIAN or not far.any() or (refit := refit_without(model, rows)) is None:
        return moves
    values = [
        Gradients(Profile(refit, each.x.name, context, each.x.name)).mean_map.value[0]
        if each.record.quantity == "gradient_mean"
        else refit.terms.value[refit.design.names.index(str(each.record.term))]
        for each in told
    ]
    return np.where(np.isnan(moves), np.nan, values - of.value)


def _sway(
    ranking: Ranking, told: list[Slope], contrasts: Matrix, few: Index, moves: Vector, context: Context
) -> Verdict:
    """Fails when the estimate is far outside what the other rows support. Its own error would hide an outlier."""
    values, errors, low, high = np.array([each.record.numbers for each in told]).T
    sizes = np.nan_to_num(np.abs(moves)) / errors
    # A move within half an error spares the refit below.
    large = (sizes > 0.5) & (np.abs(moves) > 0.2 * np.abs(values))
    if large.any():
        large &= np.abs(moves) > _margins_without(ranking, contrasts, few, context)
    worst = int(np.argmax(sizes * large))
    return Verdict.of(
        "influence.sway",
        not large.any(),
        clustered=ranking.clustered,
        count=len(few),
        names=ranking.names(few),
        share=max(1.0, float(np.ceil(100 * np.max(sizes * errors / (high - low))))) / 100,
        subject=_subject(told[worst]),
        ratio=float((values[worst] + moves[worst]) / (values[worst] or np.inf)),
    )


def _margins_without(ranking: Ranking, contrasts: Matrix, few: Index, context: Context) -> Vector:
    """Half the width of a 99.8% interval from the other rows: wide, because these rows were picked for moving it."""
    fit, units = ranking.model.fit, ranking.units.dependence.units
    keep: Mask = np.ones(fit.rows, bool)
    keep[ranking.units.rows_of(few)] = False
    rest = least_squares(fit.basis.T[:, keep].T, fit.residuals[keep], overwrite=True)
    if rest.rows <= rest.rank:
        return np.full(len(contrasts), np.inf)
    clusters = None if units is None else np.unique(units[keep], return_inverse=True)[1]
    engine = LinearEngine(rest, Dependence(rest.rows, clusters))
    moves = LinearMap(np.zeros(len(contrasts)), contrasts @ rest.solver)
    return infer(engine, "robust", 0, context.rng()).estimate(moves).interval(0.998)[1]


def _reversal(ranking: Ranking, clear: list[Slope], context: Context) -> Verdict:
    """Drops the units that most favour each finding, together (Broderick, Giordano and Meager 2020)."""
    count = int(np.clip(ranking.units.count // 20, 1, 5))
    for each in clear:
        value, contrast = each.record.estimate or 0.0, each.of.jacobian
        rows = ranking.units.rows_of(largest(ranking.units.shifts(contrast)[0] * np.sign(value), count))
        if not (value + _moves(ranking.model, [each], rows, context)[0]) * value > 0:
            return Verdict.of(
                "influence.reversal", False, clustered=ranking.clustered, count=count, subject=_subject(each)
            )
    return Verdict.of("influence.reversal", True, clustered=ranking.clustered, count=count)


def _subject(effect: Slope) -> str:
    return effect.x.phrase if effect.level is None else effect.label


def _refit_table(ranking: Ranking, told: list[Slope], count: int, moves: Vector, context: Context) -> Table:
    """The difference between two fits rests on the rows left out, so the refits claim no rows behind them."""
    rows: list[tuple[Cell, ...]] = []
    for each, move in zip(told, moves, strict=True):
        refit = context.estimate("", (each.record.estimate or 0) + move, term=each.record.term)
        rows.append((each.label, each.cell(), per_step(refit, each.y, each.step, "effect_without")))
    title = Text("influence.refit.title", clustered=ranking.clustered, count=count)
    columns = (Text("effects.comparison"), Text("table.all_rows"), Text("influence.refit.without"))
    return Table(title, columns, tuple(rows), place="appendix")


def _numbers(*columns: Vector) -> list[list[float | None]]:
    return [[None if np.isnan(cell) else cell for cell in row] for row in np.column_stack(columns).tolist()]


def _row_table(ranking: Ranking) -> Table:
    model = ranking.model
    found = influence(model.fit, model.link_terms.jacobian[model.kept], ranking.top, model.linear.dispersion)
    raised = flags(model.fit, found)
    marks = [
        Text("influence.flags", raised=tuple(n for n in raised if raised[n][row])) for row in range(len(ranking.top))
    ]
    dfbetas = np.abs(found.dfbetas).max(axis=0)
    numbers = _numbers(found.cooks, found.hat, found.rstudent, found.dffits, found.covratio, dfbetas)
    measures = ("row", "cooks", "hat", "rstudent", "dffits", "covratio", "dfbetas", "flags")
    rows = tuple((name, *row, mark) for name, row, mark in zip(ranking.names(ranking.top), numbers, marks, strict=True))
    columns = tuple(Text(f"measures.{name}") for name in measures)
    return Table(Text("influence.rows.title"), columns, rows, Text("influence.rows.caption"), "appendix", of_rows=True)


def _cluster_table(ranking: Ranking) -> Table:
    model, top = ranking.model, ranking.top
    assert model.sample.cluster_column is not None
    assert model.sample.dependence.clusters is not None
    sizes = np.bincount(model.sample.dependence.clusters)[top].tolist()
    numbers = _numbers(ranking.distances[top], ranking.units.leverages()[top])
    rows = tuple((name, Count(size), *row) for name, size, row in zip(ranking.names(top), sizes, numbers, strict=True))
    columns = (
        model.sample.cluster_column.variable.label,
        *map(Text, ("table.rows", "measures.cooks", "measures.hats")),
    )
    return Table(
        Text("influence.clusters.title"), columns, rows, Text("influence.clusters.caption"), "appendix", of_rows=True
    )


def rows_export(model: AdditiveModel) -> Export:
    fit = model.fit
    found = influence(fit, model.link_terms.jacobian[model.kept], dispersion=model.linear.dispersion)
    measures = {name: getattr(found, name) for name in ("hat", "rstandard", "rstudent", "cooks", "dffits", "covratio")}
    names = model.design.names
    dfbetas = {f"dfbetas_{names[place]}": values for place, values in zip(model.kept, found.dfbetas, strict=True)}
    labels = model.sample.data.labels(np.arange(fit.rows))
    return Export(
        "rows", {"row": labels, "fitted": model.fitted, "residual": model.engine.residuals, **measures, **dfbetas}
    )
