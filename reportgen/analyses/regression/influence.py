"""The rows, or clusters, that matter most, and what the findings would be without them."""

from dataclasses import dataclass

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.effects import difference_cell, per_step
from reportgen.analyses.regression.body import comparison_label
from reportgen.analyses.regression.findings import Told
from reportgen.analyses.regression.model import Model
from reportgen.results.blocks import Block, Cell, Export, Table, Verdict
from reportgen.stats.arrays import Index, Mask, Matrix, Vector
from reportgen.stats.deletions import Deletions, largest
from reportgen.stats.dependence import Dependence
from reportgen.stats.influence import flags, influence, moves_without
from reportgen.stats.least_squares import least_squares
from reportgen.stats.linear_inference import infer

LISTED = 10
_FLAGS = {"dfbetas": "DFBETAS", "dffits": "DFFITS", "covratio": "ratio", "cooks": "Cook", "hat": "hat"}


@dataclass(frozen=True)
class Ranking:
    """Clusters when there are clusters, else rows, by Cook's distance."""

    model: Model
    units: Deletions
    distances: Vector
    top: Index

    @property
    def clustered(self) -> bool:
        return self.units.dependence.units is not None

    def names(self, units: Index) -> list[str]:
        sample = self.model.sample
        return sample.cluster_labels(units) if self.clustered else sample.data.labels(units)

    def counted(self, count: int, adjective: str) -> str:
        """`the 3 most influential rows`."""
        noun = "cluster" if self.clustered else "row"
        return f"the {adjective} {noun}" if count == 1 else f"the {count} {adjective} {noun}s"


def rank(model: Model) -> Ranking:
    units = model.deletions if model.sample.cluster_column else Deletions(model.fit, Dependence(model.fit.rows))
    distances = units.distances()
    return Ranking(model, units, distances, largest(distances, LISTED))


def influence_blocks(ranking: Ranking, told: list[Told], context: Context) -> list[Block]:
    if not len(ranking.top):
        return []
    private, blocks = context.min_group is not None, list[Block]()
    if told := [each for each in told if each.effect.estimate.se]:
        contrasts = np.array([each.claim.contrast for each in told])
        few = ranking.top[: np.clip(ranking.units.count // 15, 1, 3)]
        moves = moves_without(ranking.model.fit, contrasts, ranking.units.rows_of(few))
        blocks.append(_sway(ranking, told, contrasts, few, moves, context))
        if clear := [each for each in told if each.effect.clear]:
            blocks.append(_reversal(ranking, clear))
        # The difference between two fits would give away the rows left out.
        if not private:
            blocks.append(_refit_table(ranking, told, few, moves, context))
    if not private:
        blocks.append(_cluster_table(ranking) if ranking.clustered else _row_table(ranking))
    return blocks


def _sway(
    ranking: Ranking, told: list[Told], contrasts: Matrix, few: Index, moves: Vector, context: Context
) -> Verdict:
    """Fails when the estimate is far outside what the other rows support. Its own error would hide an outlier."""
    question = f"Do a few {'clusters' if ranking.clustered else 'rows'} drive the results?"
    estimates, errors = np.array([(each.effect.estimate.estimate, each.effect.estimate.se) for each in told], float).T
    sizes = np.nan_to_num(np.abs(moves)) / errors
    large = (sizes > 0.5) & (np.abs(moves) > 0.2 * np.abs(estimates))
    if large.any():
        large &= np.abs(moves) > _margins_without(ranking, contrasts, few, context)
    without = f"Without {ranking.counted(len(few), 'most influential')}"
    if context.min_group is None:
        without += f" ({', '.join(ranking.names(few))})"
    if not large.any():
        widths = [(each.effect.estimate.high or 0) - (each.effect.estimate.low or 0) for each in told]
        share = max(1, int(np.ceil(100 * np.max(sizes * errors / widths))))
        return Verdict(
            question, True, f"No. {without}, no effect moves by more than {share}% of the width of its range."
        )
    worst = int(np.argmax(sizes * large))
    ratio = (estimates[worst] + moves[worst]) / (estimates[worst] or np.inf)
    change = "changes sign" if ratio <= 0 else f"is {abs(ratio - 1):,.0%} {'larger' if ratio > 1 else 'smaller'}"
    text = (
        f"{without}, the effect of {_subject(told[worst])} {change}. Check that part of the data before acting on it."
    )
    return Verdict(question, False, text)


def _margins_without(ranking: Ranking, contrasts: Matrix, few: Index, context: Context) -> Vector:
    """Half the width of a 99.8% interval from the other rows: wide, because these rows were picked for moving it."""
    fit, units = ranking.model.fit, ranking.units.dependence.units
    keep: Mask = np.ones(fit.rows, bool)
    keep[ranking.units.rows_of(few)] = False
    rest = least_squares(fit.basis.T[:, keep].T, fit.residuals[keep], overwrite=True)
    if rest.rows <= rest.rank:
        return np.full(len(contrasts), np.inf)
    clusters = None if units is None else np.unique(units[keep], return_inverse=True)[1]
    found = infer(
        Deletions(rest, Dependence(rest.rows, clusters)),
        contrasts @ rest.solver,
        "robust",
        resamples=0,
        rng=context.rng(),
    )
    return found.margins(0.998)


def _reversal(ranking: Ranking, clear: list[Told]) -> Verdict:
    """Drops the units that most favour each finding, together (Broderick, Giordano and Meager 2020)."""
    question = "Would dropping a handful reverse a finding?"
    count = int(np.clip(ranking.units.count // 20, 1, 5))
    without = f"Without {ranking.counted(count, 'most favourable')}"
    for each in clear:
        value, contrast = each.effect.estimate.estimate or 0.0, each.claim.contrast[None]
        rows = ranking.units.rows_of(largest(ranking.units.shifts(contrast)[0] * np.sign(value), count))
        if not (value + moves_without(ranking.model.fit, contrast, rows)[0]) * value > 0:
            return Verdict(
                question, False, f"{without}, the effect of {_subject(each)} vanishes or points the other way."
            )
    return Verdict(question, True, f"No. Each survives losing {ranking.counted(count, 'most favourable')}.")


def _subject(told: Told) -> str:
    return told.effect.x.phrase if told.claim.level is None else comparison_label(told.claim)


def _refit_table(ranking: Ranking, told: list[Told], few: Index, moves: Vector, context: Context) -> Table:
    y = ranking.model.y
    rows: list[tuple[Cell, ...]] = []
    for each, move in zip(told, moves, strict=True):
        estimate, step = each.effect.estimate, each.claim.step
        refit = context.estimate("", (estimate.estimate or 0) + move, term=estimate.term)
        cells = (per_step(estimate, step), per_step(refit, step, "effect_without"))
        rows.append((comparison_label(each.claim), *(difference_cell(cell, y) for cell in cells)))
    title = f"Effects without {ranking.counted(len(few), 'most influential')}"
    return Table(title, ("Comparison", "All rows", "Without"), tuple(rows), place="appendix")


def _numbers(*columns: Vector) -> list[list[float | None]]:
    return [[None if np.isnan(cell) else cell for cell in row] for row in np.column_stack(columns).tolist()]


def _row_table(ranking: Ranking) -> Table:
    model = ranking.model
    found = influence(model.fit, model.contrasts[model.shown], ranking.top)
    raised = flags(model.fit, found)
    marks = [
        ", ".join(_FLAGS[name] for name in raised if raised[name][row]) or "none" for row in range(len(ranking.top))
    ]
    dfbetas = np.abs(found.dfbetas).max(axis=0)
    numbers = _numbers(found.cooks, found.hat, found.rstudent, found.dffits, found.covratio, dfbetas)
    return Table(
        "Most influential rows",
        (
            "Row",
            "Cook's distance",
            "Leverage",
            "Studentised residual",
            "DFFITS",
            "Covariance ratio",
            "Largest DFBETAS",
            "Flags",
        ),
        tuple((name, *row, mark) for name, row, mark in zip(ranking.names(ranking.top), numbers, marks, strict=True)),
        "Ranked by Cook's distance: how far the whole fit moves without the row. Flags name the usual cut-offs that a "
        "row passes (hat is leverage). In large data many harmless rows pass them.",
        "appendix",
    )


def _cluster_table(ranking: Ranking) -> Table:
    model, top = ranking.model, ranking.top
    assert model.sample.cluster_column is not None
    assert model.sample.dependence.clusters is not None
    sizes = np.bincount(model.sample.dependence.clusters)[top].tolist()
    numbers = _numbers(ranking.distances[top], ranking.units.leverages()[top])
    return Table(
        "Most influential clusters",
        (model.sample.cluster_column.variable.label, "Rows", "Cook's distance", "Total leverage"),
        tuple((name, size, *row) for name, size, row in zip(ranking.names(top), sizes, numbers, strict=True)),
        "Ranked by Cook's distance: how far the whole fit moves without all the rows of the cluster.",
        "appendix",
    )


def rows_export(model: Model) -> Export:
    fit, found = model.fit, influence(model.fit, model.contrasts[model.shown])
    measures = {name: getattr(found, name) for name in ("hat", "rstandard", "rstudent", "cooks", "dffits", "covratio")}
    names = model.design.names
    dfbetas = {f"dfbetas_{names[place]}": values for place, values in zip(model.shown, found.dfbetas, strict=True)}
    labels = model.sample.data.labels(np.arange(fit.rows))
    return Export(
        "rows", {"row": labels, "fitted": fit.fitted, "residual": fit.unweighted(fit.residuals), **measures, **dfbetas}
    )
