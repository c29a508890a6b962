"""The model's assumptions, each with a verdict in words.

With many rows every test rejects, so a check fails only when the flaw is both beyond chance and large enough to matter.
"""

import numpy as np
from scipy.special import stdtr

from reportgen.estimands.slopes import Slope
from reportgen.models.additive import AdditiveModel
from reportgen.results.blocks import Verdict
from reportgen.results.text import Count
from reportgen.stats.arrays import Vector
from reportgen.stats.families import GAUSSIAN
from reportgen.stats.inference import EQUAL_NOISE

ALPHA = 0.01  # For each check, so that all of them together seldom fail a sound model.
NOTABLE = 0.03  # As a share of the residual variation.
LEAST_OF_Y = 0.002  # As a share of y's variation: in a tight fit, a bend can fill the residuals and not matter.
UNEVEN = 1.4  # A ratio of SDs, so about twice the variance.
SKEWED = 1.5
MOST_INFLATION = 10  # The usual limit for a variance inflation factor.


def assumption_verdicts(model: AdditiveModel, told: list[Slope], bent: set[str]) -> list[Verdict]:
    """The findings already follow the bends of the `bent` columns. A link brings its own scatter and skew."""
    if model.fit.exact:
        return []
    fitted = model.fit.fitted
    verdicts = [_shape(model, told, bent)]
    if model.family is GAUSSIAN:
        verdicts += [_heteroscedasticity(model, fitted), _tails(model)]
    return verdicts + [_overlap(told)] * any(each.raw for each in told)


def _shape(model: AdditiveModel, told: list[Slope], bent: set[str]) -> Verdict:
    if not model.design.intercept and _explained(model, np.ones(model.fit.rows), ALPHA) >= NOTABLE:
        return Verdict.of("checks.origin", False)
    lines = [each.x for each in told if each.level is None and not each.averaged]
    straight, followed = [x for x in lines if x.name not in bent], tuple(x for x in lines if x.name in bent)
    along = [model.sample.data.columns[variable.name].scaled for variable in straight]
    along.append(np.zeros(1) if bent else model.fit.fitted)
    shares = np.array([_bend(model, values, ALPHA / len(along)) for values in along])
    shares[shares * model.residual_squares < LEAST_OF_Y * model.total_squares] = 0
    x = straight[shares[:-1].argmax()] if straight and shares[:-1].max() >= NOTABLE else None
    return Verdict.of("checks.shape", bool(shares.max() < NOTABLE), y=model.y, x=x, followed=followed)


def _bend(model: AdditiveModel, values: Vector, alpha: float) -> float:
    if not (sd := values.std()):
        return 0.0
    # Bounded, so that one far row cannot pass for a bend.
    return _explained(model, np.minimum(np.square((values - values.mean()) / sd), 9), alpha)


def _explained(model: AdditiveModel, column: Vector, alpha: float) -> float:
    """The share of the residual variation that one more column would explain, if that is beyond chance."""
    fit = model.fit
    weighted = column if fit.roots is None else column * fit.roots
    new = weighted - fit.basis @ (weighted @ fit.basis)
    if new @ new < 1e-6 * (weighted @ weighted) or _p_value(model, new * fit.residuals) >= alpha:
        return 0.0
    return float((new @ fit.residuals) ** 2 / (new @ new) / (fit.residuals @ fit.residuals))


def _p_value(model: AdditiveModel, scores: Vector) -> float:
    """That the rows' scores average zero, with whole units as the evidence."""
    units = model.engine.dependence.units
    totals = scores if units is None else np.bincount(units, scores)
    error = totals.std(ddof=1) / np.sqrt(len(totals))
    return float(2 * stdtr(len(totals) - 1, -abs(totals.mean()) / error)) if error else 1.0


def _heteroscedasticity(model: AdditiveModel, fitted: Vector) -> Verdict:
    size, high = np.abs(model.fit.residuals), fitted > fitted.mean()
    ratio = 1.0
    if 0 < (share := high.mean()) < 1 and _p_value(model, (size - size.mean()) * (high - share)) < ALPHA:
        upper, lower = size @ high / share, size @ ~high / (1 - share)
        ratio = float(max(upper, 1e-3 * lower) / max(lower, 1e-3 * upper))
    even = 1 / UNEVEN < ratio < UNEVEN
    passed = even or model.inference.method not in EQUAL_NOISE
    return Verdict.of("checks.scatter", passed, y=model.y, even=even, times=max(ratio, 1 / ratio), high=ratio > 1)


def _tails(model: AdditiveModel) -> Verdict:
    residuals, rows = model.fit.residuals, model.fit.rows
    squares = residuals * residuals
    skewness = abs(squares @ residuals) / squares.sum() ** 1.5 * np.sqrt(rows)
    even = bool(skewness < SKEWED)
    # Cochran's (1977) rule for when an average is near enough to normal.
    return Verdict.of("checks.tails", even or bool(rows > 25 * skewness**2), y=model.y, even=even, rows=Count(rows))


def _overlap(told: list[Slope]) -> Verdict:
    # A rare reference level inflates raw and like-for-like alike, so this ratio does not mistake it for overlap.
    inflations = {
        each.x: float(np.linalg.norm(each.of.jacobian) / np.linalg.norm(each.raw.of.jacobian))
        for each in told
        if each.raw and not each.clear
    }
    worst = max(inflations, key=inflations.__getitem__, default=None)
    times = inflations[worst] if worst else 1.0
    return Verdict.of("checks.overlap", times**2 <= MOST_INFLATION, x=worst, times=times)
