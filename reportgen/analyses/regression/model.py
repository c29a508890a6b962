"""One fitted regression, with an interval for everything that a report may say about it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.design import Design, Predictor, design
from reportgen.analyses.sample import Sample
from reportgen.analyses.terms import Term
from reportgen.data.dataset import Column
from reportgen.errors import FitError
from reportgen.results.estimates import Estimate, Variable
from reportgen.results.steps import Step, natural_step
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.deletions import Deletions, largest
from reportgen.stats.least_squares import LeastSquares, least_squares, slabs
from reportgen.stats.linear_inference import EQUAL_NOISE, Uncertainty, infer
from reportgen.stats.rare_events import allowing_for_unseen

GRID = 25
MOST_CURVES = 9
GIVEN_AWAY = 0.99  # The share of a fitted value that, under privacy, a few rows may not supply.


@dataclass(frozen=True)
class Formula:
    """What to fit. `drawn` names the numeric predictors that need a curve."""

    y: str
    terms: Sequence[Term]
    intercept: bool
    inference: str
    drawn: Collection[str] = ()


@dataclass(frozen=True)
class Claim:
    """One thing that could be said: a slope, the mean slope of a curved term, or a level against its reference."""

    predictor: Predictor
    level: str | None
    contrast: Vector
    estimate: Estimate
    degrees: float
    p_value: float  # 1 when there is no interval.
    spread: float | None

    @property
    def column(self) -> str:
        return self.predictor.term.column

    @property
    def step(self) -> Step | None:
        return natural_step(self.predictor.variable, self.spread) if self.level is None else None


@dataclass(frozen=True)
class PartialCurve:
    """Fitted y and its slope along one predictor, with the others at their means. All on the model's scales."""

    predictor: Predictor
    grid: Vector
    values: Uncertainty
    slopes: Uncertainty


@dataclass(frozen=True)
class Model:
    """`contrasts` and `coefficients` follow the design's columns; a dropped or hidden one's coefficient is None."""

    sample: Sample
    y: Variable
    design: Design
    deletions: Deletions
    inference: str  # The method used, which dependence between rows can change.
    contrasts: Matrix
    coefficients: tuple[Estimate | None, ...]
    failed: tuple[int, ...]
    claims: tuple[Claim, ...]
    curves: Mapping[str, PartialCurve]
    r_squared: float

    @property
    def fit(self) -> LeastSquares:
        return self.deletions.fit

    @property
    def shown(self) -> list[int]:
        """The design's columns that have a coefficient."""
        return [place for place, coefficient in enumerate(self.coefficients) if coefficient is not None]

    def along(self, predictor: Predictor, grid: Vector) -> Matrix:
        """The contrasts of fitted y at these values of a predictor, with the others at their means."""
        return _along(self.sample, self.fit, predictor, grid)[0]


def fit_model(sample: Sample, formula: Formula, context: Context, references: Mapping[str, str] | None = None) -> Model:
    """Fit, and make all intervals from one set of resamples."""
    data = sample.data
    response = data.columns[formula.y]
    layout = design(
        data, formula.terms, intercept=formula.intercept, min_group=context.min_group, references=references
    )
    fit = least_squares(layout.matrix(data), response.scaled, sample.weights, overwrite=True)
    _refuse_degenerate(fit, layout, response)
    deletions = Deletions(fit, sample.dependence.with_block_for(fit.residuals))
    method = formula.inference
    if method in EQUAL_NOISE and deletions.dependence.units is not None:
        method = "robust" if method == "classical" else "wild"
    contrasts = layout.contrasts(fit)
    shown = contrasts.any(axis=1) & ~np.array(layout.hidden)
    if context.min_group:
        _refuse_disclosure(fit, fit.solver[shown], context.min_group)
    live = [each for each in layout.predictors if shown[each.columns].any()]
    curved = [each for each in live if each.term.curved]
    wanted = [contrasts, *(_mean_slope(sample, fit, each) for each in curved)]
    drawn = [each for each in live if each.basis is not None and each.term.column in formula.drawn][:MOST_CURVES]
    grids = [_grid(data.columns[each.term.column], context.min_group) for each in drawn]
    for predictor, grid in zip(drawn, grids, strict=True):
        wanted += _along(sample, fit, predictor, grid)
    stacked = np.concatenate(wanted)
    everything = infer(deletions, stacked, method, resamples=context.resamples, rng=context.rng())
    if method not in EQUAL_NOISE:
        everything = replace(everything, errors=allowing_for_unseen(everything.errors, fit, stacked, response.scaled))
    found, *rest = everything.split([len(each) for each in wanted])
    coefficients = tuple(
        estimate if show else None
        for estimate, show in zip(_records(found, "coefficient", layout.names, context), shown, strict=True)
    )
    claims, p_values = [], np.nan_to_num(found.p_values(), nan=1)
    for predictor in live:
        spread = _spread(data.columns[predictor.term.column])
        if predictor in curved:
            own = curved.index(predictor)
            (estimate,) = _records(rest[own], "gradient_mean", [predictor.term.column], context)
            p_value = np.nan_to_num(rest[own].p_values(int(shown[predictor.columns].sum()))[0], nan=1)
            claims.append(Claim(predictor, None, wanted[1 + own][0], estimate, rest[own].degrees[0], p_value, spread))
        elif predictor.basis is not None or predictor.reference is not None:
            for place, level in enumerate(predictor.levels or (None,), predictor.start):
                if (slope := coefficients[place]) is not None:
                    claims.append(
                        Claim(predictor, level, contrasts[place], slope, found.degrees[place], p_values[place], spread)
                    )
    along = zip(drawn, grids, rest[len(curved) :: 2], rest[len(curved) + 1 :: 2], strict=True)
    curves = {parts[0].term.column: PartialCurve(*parts) for parts in along}
    r_squared = _r_squared(fit, response.scaled, sample.weights, centred=formula.intercept)
    failed = tuple(found.failed.tolist())
    return Model(
        sample,
        response.variable,
        layout,
        deletions,
        method,
        contrasts,
        coefficients,
        failed,
        tuple(claims),
        curves,
        r_squared,
    )


def _refuse_degenerate(fit: LeastSquares, layout: Design, response: Column) -> None:
    name = response.variable.name
    if fit.rows <= max(fit.rank, 2):
        raise FitError(
            f"there are too few rows: {fit.rows:,} complete rows cannot give {len(layout.names):,} coefficients and "
            "their errors. Add rows, or use fewer predictors."
        )
    if response.values.min() == response.values.max():
        raise FitError(
            f"'{name}' is constant: it has one value in all {fit.rows:,} rows. Check the data, or change 'y'."
        )
    if not fit.rank:
        raise FitError("every predictor is zero in every row. Name other columns in 'x'.")


def _refuse_disclosure(fit: LeastSquares, published: Matrix, min_group: int) -> None:
    """Coefficients give away the y of rows that the fit passes through, whatever tables and plots are left out."""
    if min_group < 2 or not len(published):
        return
    basis = fit.basis if len(published) == fit.rank else fit.basis @ np.linalg.qr(published.T)[0]
    few = basis[largest(np.einsum("ij,ij->i", basis, basis), min_group - 1)]
    if np.linalg.norm(few, 2) ** 2 > GIVEN_AWAY:
        raise FitError(
            f"part of the fit rests on fewer rows than 'privacy.min_group' ({min_group}), and would give their values "
            "away. Use fewer or simpler terms, put a skewed column on 'scale: log', cap the weights, or leave out "
            "far values with 'where'."
        )


def _records(found: Uncertainty, quantity: str, terms: Sequence[str], context: Context) -> list[Estimate]:
    numbers = zip(terms, found.estimates, found.errors, found.margins(context.level), strict=True)
    return [context.estimate(quantity, b, se, b - margin, b + margin, term=term) for term, b, se, margin in numbers]


def _spread(column: Column) -> float | None:
    """The SD, from which a step is chosen. A column of two values steps from one to the other."""
    if column.variable.type == "category":
        return None
    values, low, high = column.values, column.values.min(), column.values.max()
    return float(high - low if ((values == low) | (values == high)).all() else values.std())


def _mean_over_rows(sample: Sample, predictor: Predictor, *, slopes: bool) -> Vector:
    assert predictor.basis is not None
    x, weights = sample.data.columns[predictor.term.column].scaled, sample.weights
    evaluate = predictor.basis.slopes if slopes else predictor.basis.values
    weights = np.ones(len(x)) if weights is None else weights
    sums = [evaluate(x[slab]) @ weights[slab] for slab in slabs(len(x), predictor.basis.width)]
    mean: Vector = np.sum(sums, axis=0) / weights.sum()
    return mean


def _mean_slope(sample: Sample, fit: LeastSquares, predictor: Predictor) -> Matrix:
    return _mean_over_rows(sample, predictor, slopes=True)[None] @ fit.solver[predictor.columns]


def _grid(column: Column, min_group: int | None) -> Vector:
    """Curves stop where the data thin out, and under privacy short of the values of the outermost rows."""
    x = column.scaled
    tail = min(max(0.01, (min_group or 0) / len(x)), 0.45)
    low, high = np.quantile(x, [tail, 1 - tail])
    return np.linspace(low, high, GRID) if low < high else np.linspace(x.min(), x.max(), GRID)


def _along(sample: Sample, fit: LeastSquares, predictor: Predictor, grid: Vector) -> list[Matrix]:
    assert predictor.basis is not None
    roots = np.ones(fit.rows) if fit.roots is None else fit.roots
    mean_row, solver = roots @ fit.basis / (roots @ roots), fit.solver[predictor.columns]
    centred = predictor.basis.values(grid).T - _mean_over_rows(sample, predictor, slopes=False)
    return [mean_row + centred @ solver, predictor.basis.slopes(grid).T @ solver]


def _r_squared(fit: LeastSquares, y: Vector, weights: Vector | None, *, centred: bool) -> float:
    """As in R, a model without an intercept is measured against zero."""
    squares = np.square(y - np.average(y, weights=weights) if centred else y)
    total = squares.sum() if weights is None else squares @ weights
    return max(0.0, float(1 - fit.residuals @ fit.residuals / total))
