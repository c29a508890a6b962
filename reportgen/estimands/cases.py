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
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import Estimates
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
    row, averaged = model.means.copy(), []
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
        row[predictor.columns] = predictor.values(x)[:, 0]
    roots = 1 if model.fit.roots is None else model.fit.roots
    if np.sum((row @ model.solver) ** 2) > REMOTE * np.max(model.fit.leverage / roots**2):
        return Case()
    mean = estimated(model, model.at_rows(row[None]))
    return Case(mean, None if model.family is BINOMIAL else _one_case(model, mean, level), averaged=tuple(averaged))


def _number(x: Variable, case: str, value: float | str) -> Vector:
    try:
        return on_scale(x, [as_number(x, value if x.type == "date" else float(value))])
    except (ValueError, FitError):
        form = "a date, as YYYY-MM-DD" if x.type == "date" else "a number"
        raise FitError(f"the case '{case}' has '{value}' for '{x.name}'. Write {form}.") from None


def _one_case(model: AdditiveModel, mean: Estimates, level: float) -> Estimates:
    """The textbook's interval under equal noise; else from the leave-one-out errors of rows of like prediction."""
    tails, rows = np.array([1 - level, 1 + level]) / 2, len(model.sample.data)
    if (model.inference.equal_noise and model.family is GAUSSIAN) or rows * (1 - level) < 2:
        df = model.engine.df_resid
        reach = stdtrit(df, tails) * np.hypot(np.sqrt(model.residual_squares / df), mean.se)
    else:
        near = np.argsort(np.abs(model.fitted - mean.value), kind="stable")[: max(NEIGHBOURS, rows // 10)]
        errors = model.engine.residuals[near] / np.maximum(1 - model.fit.leverage[near], 0.1)
        reach = np.quantile(errors, tails, method="weibull")
    low, high = np.clip(mean.value + reach, *mean.bounds)[:, None]
    return replace(mean, se=np.full(1, np.nan), limits=(low, high))
