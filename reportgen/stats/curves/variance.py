"""How far single rows lie from a curve: the local variance, and prediction intervals."""

import numpy as np
from scipy.special import stdtrit

from reportgen.stats.arrays import Vector
from reportgen.stats.curves.fit import Fit
from reportgen.stats.curves.model import Model
from reportgen.stats.linear_inference import EQUAL_NOISE

_FEWEST_ROWS = 20


def local_variance(fit: Fit, at: Vector) -> Vector:
    """The mean squared residual near each point, with a normal kernel that widens where rows are few."""
    scatter = fit.scatter
    bins = scatter.fine
    squares = bins.sums(scatter.weights * fit.residuals.values * fit.residuals.held_out)
    low, high = np.quantile(scatter.axis.distinct, [0.25, 0.75])
    rule = 0.8 * (high - low) * len(scatter) ** -0.2
    bandwidth = np.maximum(rule, scatter.axis.distance_to_nearest(at, min(_FEWEST_ROWS, len(scatter))))
    kernel = np.exp(-0.5 * ((bins.x - at[:, None]) / bandwidth[:, None]) ** 2)
    return np.asarray(np.abs(kernel @ squares) / (kernel @ bins.weight))


def prediction_limits(model: Model, at: Vector, level: float) -> tuple[Vector, Vector]:
    """Where one new row will lie. Methods that assume equal noise give the textbook's; the rest, the residuals' own."""
    fit, values = model.fit, model.values(at)
    tails = np.array([[1 - level], [1 + level]]) / 2
    if model.method in EQUAL_NOISE:
        reach = stdtrit(fit.spare, tails) * np.hypot(fit.sigma, values.errors)
    else:
        bins, rows = fit.scatter.fine, len(fit.scatter)
        standard = fit.residuals.held_out / bins.per_row(np.sqrt(local_variance(fit, bins.x)) + fit.rounding)
        if rows * (1 - level) < 2:
            # Too few rows to see the tails.
            quantiles = stdtrit(fit.spare, tails)
        else:
            quantiles = np.quantile(standard, tails, method="weibull")
        reach = quantiles * np.sqrt(local_variance(fit, at) + values.errors**2)
    low, high = values.estimates + reach
    return low, high
