"""How far single rows lie from a curve: the local variance, and prediction intervals."""

import numpy as np
from scipy.special import stdtrit

from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import Estimates
from reportgen.stats.local.fit import LocalFit

_FEWEST_ROWS = 20


def local_variance(fit: LocalFit, at: Vector) -> Vector:
    """The mean squared residual near each point, with a normal kernel that widens where rows are few."""
    sample = fit.sample
    bins = sample.fine
    squares = bins.sums(sample.weights * fit.residuals.values * fit.residuals.held_out)
    low, high = np.quantile(sample.axis.distinct, [0.25, 0.75])
    # The normal reference rule, 1.06 SD n^(-1/5), with the IQR / 1.34 for the SD (Silverman 1986).
    rule = 0.8 * (high - low) * len(sample) ** -0.2
    bandwidth = np.maximum(rule, sample.axis.distance_to_nearest(at, min(_FEWEST_ROWS, len(sample))))
    kernel = np.exp(-0.5 * ((bins.x - at[:, None]) / bandwidth[:, None]) ** 2)
    return np.asarray(np.abs(kernel @ squares) / (kernel @ bins.weight))


def prediction_limits(
    fit: LocalFit, at: Vector, values: Estimates, level: float, df: float | None
) -> tuple[Vector, Vector]:
    """Where one new row will lie. With `df`, by the textbook's formula for equal noise; else by the residuals' own."""
    tails = np.array([[1 - level], [1 + level]]) / 2
    if df is not None:
        reach = stdtrit(df, tails) * np.hypot(fit.sigma * np.sqrt(fit.df_resid / df), values.se)
    else:
        bins, rows = fit.sample.fine, len(fit.sample)
        standard = fit.residuals.held_out / bins.per_row(np.sqrt(local_variance(fit, bins.x)) + fit.rounding)
        if rows * (1 - level) < 2:
            # Too few rows to see the tails.
            quantiles = stdtrit(fit.df_resid, tails)
        else:
            quantiles = np.quantile(standard, tails, method="weibull")
        reach = quantiles * np.sqrt(local_variance(fit, at) + values.se**2)
    low, high = values.value + reach
    return low, high
