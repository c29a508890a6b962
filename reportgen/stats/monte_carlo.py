"""Noise of known laws, and the errors of fits over many samples."""

import numpy as np

from reportgen.stats.arrays import Matrix, Vector


def standard_noise(law: str, shape: tuple[int, int], rng: np.random.Generator) -> Matrix:
    """With mean 0 and variance 1."""
    if law == "uniform":
        return rng.uniform(-(3**0.5), 3**0.5, shape)
    if law == "skewed":
        return rng.standard_exponential(shape) - 1
    if law == "heavy":
        return np.asarray(rng.standard_t(5, shape) * 0.6**0.5)
    return rng.standard_normal(shape)


def error_parts(curves: Matrix, truth: Vector) -> list[tuple[float, float]]:
    """Average squared bias, variance and their sum, each with its Monte Carlo standard error."""
    count, errors = len(curves), curves - truth
    bias = errors.mean(axis=0)
    spread = ((errors - bias) ** 2).mean(axis=1) * count / (count - 1)
    total = (errors**2).mean(axis=1)
    # The mean fit is itself noisy, which would add variance / count to the squared bias.
    parts = (total - spread, spread, total)
    return [average(part) for part in parts]


def average(values: Vector) -> tuple[float, float]:
    """The mean over samples, and its Monte Carlo standard error."""
    return float(values.mean()), float(values.std(ddof=1) / len(values) ** 0.5)


def deviation(values: Vector) -> tuple[float, float]:
    """The SD over samples, and its Monte Carlo standard error by the delta method."""
    variance, error = average((values - values.mean()) ** 2 * len(values) / (len(values) - 1))
    return variance**0.5, error / (2 * variance**0.5) if variance else 0
