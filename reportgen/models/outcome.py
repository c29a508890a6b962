"""What kind of thing y is, and so which family fits it."""

from dataclasses import replace
from typing import Literal

import numpy as np

from reportgen.data.dataset import Dataset
from reportgen.data.outcomes import as_rate
from reportgen.errors import FitError
from reportgen.stats.arrays import Vector
from reportgen.stats.families import BINOMIAL, FAMILIES, GAUSSIAN, POISSON, Family

FamilyName = Literal["auto", "gaussian", "binomial", "poisson"]
FAMILY = "The kind of outcome. `auto` is `binomial` for two values, `poisson` for amounts with many zeros."
MANY_ZEROS = 0.05  # With fewer, the mean is too far from zero for a line to cross it.
RATING_TOPS = (4, 5, 6, 7, 10, 100)


def _is_amount_with_zeros(values: Vector) -> bool:
    """An amount thins out towards its highest value. A rating, such as 0 to 10, piles up there too."""
    zeros, top = np.sum(values == 0), np.sum(values == values.max())
    is_rating = values.max() in RATING_TOPS and not (values % 1).any() and top >= max(3, zeros / 3)
    return bool(zeros >= max(3, MANY_ZEROS * len(values)) and not is_rating)


def with_outcome(dataset: Dataset, y: str, asked: FamilyName, *, as_written: bool = False) -> tuple[Dataset, Family]:
    """Two values become a rate. A y with nothing below zero is taken to be bounded by it.

    `as_written`, two numbers other than 0 and 1 stay numbers.
    """
    column = dataset.columns[y]
    values = column.values[~np.isnan(column.values)]
    numbers = asked in ("gaussian", "poisson") or (as_written and not np.isin(values, (0, 1)).all())
    rate = None if numbers and column.variable.type == "number" else as_rate(column)
    positive = not column.variable.log and bool(len(values)) and values.min() >= 0
    if rate is not None:
        column, family = rate, BINOMIAL
    elif column.variable.type != "number":
        raise FitError(
            f"'{y}' is neither numbers nor two values, so it cannot be an outcome. Use 'derive' to make one."
        )
    else:
        family = POISSON if positive and _is_amount_with_zeros(values) else GAUSSIAN
        if asked != "auto" and asked != "gaussian" and not (positive and (asked == "poisson" or values.max() <= 1)):
            needs = "from 0 to 1" if asked == "binomial" else "of zero or more"
            raise FitError(f"'family: {asked}' needs values {needs}, with no 'scale: log'. Remove 'family' for '{y}'.")
        if positive and asked != "gaussian":
            low, high = column.variable.bounds
            bounds = (max(low, 0), min(high, 1) if asked == "binomial" else high)
            column = replace(column, variable=replace(column.variable, bounds=bounds))
    return replace(dataset, columns={**dataset.columns, y: column}), FAMILIES.get(asked, family)
