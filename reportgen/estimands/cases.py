"""What a model expects of one named case, and where such a case will fall."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from reportgen.errors import FitError
from reportgen.estimands.comparisons import estimated
from reportgen.estimands.grid import as_number, on_scale
from reportgen.models.additive import AdditiveModel
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Mask, Vector
from reportgen.stats.estimates import Estimates, LinearMap
from reportgen.stats.families import BINOMIAL, GAUSSIAN

BEYOND = 0.1  # A value may lie this share of a column's range outside it.
REMOTE = 2  # Times the largest leverage of a row, past which a case lies outside the data's hull (Cook 1979).
NEIGHBOURS = 200  # The fewest rows of like prediction whose errors give a case's range.


@dataclass(frozen=True)
class Case:
    """There is no `mean` for a case that is `outside` the data: in one column, or else in its combination of them."""

    mean: Estimates | None = None
    range: Estimates | None = None
    outside: Variable | None = None
    averaged: tuple[Variable, ...] = ()  # The columns that it does not give.


def predict_case(model: AdditiveModel, name: str, values: Mapping[str, float | str], level: float) -> Case:
    row, given, averaged = model.means.copy(), np.zeros(len(model.means), np.bool_), []
    for predictor in model.design.predictors:
        column = model.sample.data.columns[predictor.term.column]
        if (value := values.get(predictor.term.column)) is None:
            averaged.append(column.variable)
            continue
        if column.levels:
            if str(value) not in (*predictor.levels, predictor.reference):
                return Case(outside=column.variable)
            x = np.array([float(column.levels.index(str(value)))])
        else:
            x, low, high = _number(column.variable, name, value), column.scaled.min(), column.scaled.max()
            if not low - BEYOND * (high - low) <= x[0] <= high + BEYOND * (high - low):
                return Case(outside=column.variable)
        row[predictor.columns], given[predictor.columns] = predictor.values(x)[:, 0], True
    roots = 1 if model.fit.roots is None else model.fit.roots
    if np.sum((row @ model.solver) ** 2) > REMOTE * np.max(model.fit.leverage / roots**2):
        return Case()
    of, means = _over_rows(model, row, given) if averaged else (model.at_rows(row[None]), None)
    mean = estimated(model, of)
    one = None if model.family is BINOMIAL else _one_case(model, mean, means, level)
    return Case(mean, one, averaged=tuple(averaged))


def _over_rows(model: AdditiveModel, row: Vector, given: Mask) -> tuple[LinearMap, Vector]:
    """The mean, and each, of the predictions for the data's rows with the `given` columns set to the case's."""
    design = model.design.blocks(model.sample.data) if model.iterated is None else model.iterated.design
    means = model.family.mean(design.times(model.beta * ~given) + row[given] @ model.beta[given])
    shares = model.sample.prior / model.sample.prior.sum()
    slopes = shares * model.family.variance(means)
    jacobian = np.where(given, row * slopes.sum(), design.sums(slopes)) @ model.solver
    return replace(model.at_rows(row[None]), value=np.array([shares @ means]), jacobian=jacobian[None]), means


def _number(x: Variable, case: str, value: float | str) -> Vector:
    try:
        return on_scale(x, [as_number(x, value if x.type == "date" else float(value))])
    except (ValueError, FitError):
        form = "a date, as YYYY-MM-DD" if x.type == "date" else "a number"
        raise FitError(f"the case '{case}' has '{value}' for '{x.name}'. Write {form}.") from None


def _one_case(model: AdditiveModel, mean: Estimates, means: Vector | None, level: float) -> Estimates:
    """The textbook's interval under equal noise; else from the leave-one-out errors of rows of like prediction.

    Columns that the case leaves out spread it further, over these `means`.
    """
    tails, rows = np.array([1 - level, 1 + level]) / 2, len(model.sample.data)
    centres = np.full(rows, mean.value[0]) if means is None else means
    if (model.inference.equal_noise and model.family is GAUSSIAN) or rows * (1 - level) < 2:
        df = model.engine.df_resid
        reach = stdtrit(df, tails) * np.hypot(np.sqrt(model.residual_squares / df + np.var(centres)), mean.se)
    else:
        count = min(max(NEIGHBOURS, rows // 10), rows)
        if means is None:
            near = np.argsort(np.abs(model.fitted - mean.value), kind="stable")[:count]
        else:
            order = np.argsort(model.fitted, kind="stable")
            starts = np.clip(model.fitted[order].searchsorted(means) - count // 2, 0, rows - count)
            near = order[starts + np.arange(rows) % count]
        errors = model.engine.residuals[near] / np.maximum(1 - model.fit.leverage[near], 0.1)
        reach = np.quantile(errors + centres[: len(near)] - mean.value, tails, method="weibull")
    low, high = np.clip(mean.value + reach, *mean.bounds)[:, None]
    return replace(mean, se=np.full(1, np.nan), limits=(low, high))
