"""The model's assumptions, each with a verdict in words.

With many rows every test rejects, so a check fails only when the flaw is both beyond chance and large enough to matter.
"""

import numpy as np
from scipy.special import stdtr

from reportgen.analyses.regression.findings import Told
from reportgen.analyses.regression.model import Model
from reportgen.results.blocks import Verdict
from reportgen.stats.arrays import Vector
from reportgen.stats.linear_inference import EQUAL_NOISE

CHANCE = 0.01
NOTABLE = 0.03  # As a share of the residual variation.


def assumption_verdicts(model: Model, told: list[Told]) -> list[Verdict]:
    if model.fit.exact:
        return []
    fitted = model.fit.fitted
    verdicts = [_shape(model, told, fitted), _scatter(model, fitted), _tails(model)]
    return verdicts + [_overlap(told)] * any(each.effect.raw for each in told)


def _shape(model: Model, told: list[Told], fitted: Vector) -> Verdict:
    question = "Does the model's shape follow the data?"
    if not model.design.intercept and _explained(model, np.ones(len(fitted)), CHANCE) >= NOTABLE:
        text = "The model is forced through zero and the data do not pass there, which distorts its effects."
        return Verdict(question, False, f"{text} Remove 'intercept: false'.")
    straight = [each.effect.x for each in told if each.claim.level is None and not each.effect.averaged]
    along = [model.sample.data.columns[variable.name].scaled for variable in straight] + [fitted]
    shares = np.array([_bend(model, values, CHANCE / len(along)) for values in along])
    shares[shares * (1 - model.r_squared) < 0.002] = 0
    if shares.max() < NOTABLE:
        return Verdict(question, True, "Yes. It misses no bend that is large beside the scatter.")
    if straight and shares[:-1].max() >= NOTABLE:
        x = straight[shares[:-1].argmax()].phrase
        text = (
            f"{model.y.label} bends along {x}, where the model draws a straight line, so its effect is only a "
            "rough average. A "
            f"spline for {x} would follow it."
        )
    else:
        text = (
            f"The model misses {model.y.phrase} in one direction at both its low and high ends, so its effects "
            "are only rough "
            "averages."
        )
        text += "" if model.y.log else " A log scale often mends this."
    return Verdict(question, False, text)


def _bend(model: Model, values: Vector, chance: float) -> float:
    if not (spread := values.std()):
        return 0.0
    # Bounded, so that one far row cannot pass for a bend.
    return _explained(model, np.minimum(np.square((values - values.mean()) / spread), 9), chance)


def _explained(model: Model, column: Vector, chance: float) -> float:
    """The share of the residual variation that one more column would explain, if that is beyond chance."""
    fit = model.fit
    weighted = column if fit.roots is None else column * fit.roots
    new = weighted - fit.basis @ (weighted @ fit.basis)
    if new @ new < 1e-6 * (weighted @ weighted) or _p_value(model, new * fit.residuals) >= chance:
        return 0.0
    return float((new @ fit.residuals) ** 2 / (new @ new) / (fit.residuals @ fit.residuals))


def _p_value(model: Model, scores: Vector) -> float:
    """That the rows' scores average zero, with whole units as the evidence."""
    units = model.deletions.dependence.units
    totals = scores if units is None else np.bincount(units, scores)
    error = totals.std(ddof=1) / np.sqrt(len(totals))
    return float(2 * stdtr(len(totals) - 1, -abs(totals.mean()) / error)) if error else 1.0


def _scatter(model: Model, fitted: Vector) -> Verdict:
    question = "Do the ranges suit the scatter?"
    size, high = np.abs(model.fit.residuals), fitted > fitted.mean()
    ratio = 1.0
    if 0 < (share := high.mean()) < 1 and _p_value(model, (size - size.mean()) * (high - share)) < CHANCE:
        upper, lower = size @ high / share, size @ ~high / (1 - share)
        ratio = max(upper, 1e-3 * lower) / max(lower, 1e-3 * upper)
    equal = model.inference in EQUAL_NOISE
    if 1 / 1.4 < ratio < 1.4:
        return Verdict(question, True, "Yes. It is about as wide at low predictions as at high ones.")
    seen = (
        f"{model.y.label} scatters {max(ratio, 1 / ratio):.1f} times as widely where the model predicts "
        f"{'high' if ratio > 1 else 'low'} values"
    )
    if equal:
        return Verdict(
            question,
            False,
            f"{seen}, but the ranges assume even scatter and may mislead. 'inference: robust' allows for it.",
        )
    return Verdict(question, True, f"Yes. {seen}, and the ranges allow for that.")


def _tails(model: Model) -> Verdict:
    question = "Are there enough rows for how lopsided the data are?"
    residuals, rows = model.fit.residuals, model.fit.rows
    squares = residuals * residuals
    skewness = abs(squares @ residuals) / squares.sum() ** 1.5 * np.sqrt(rows)
    if skewness < 1.5:
        return Verdict(question, True, "Yes. Rows fall above and below the model evenly enough.")
    # Cochran's rule for when an average is near enough to normal.
    if rows > 25 * skewness**2:
        return Verdict(question, True, f"Yes. Some rows lie far out on one side, but {rows:,} rows even that out.")
    text = (
        f"A few values of {model.y.phrase} lie far out on one side, too far for {rows:,} rows to even out, so the "
        "ranges are only approximate."
    )
    return Verdict(question, False, text)


def _overlap(told: list[Told]) -> Verdict:
    question = "Can the factors be told apart?"
    # A rare reference level inflates raw and like-for-like alike, so this ratio does not mistake it for overlap.
    muddled = [each for each in told if each.inflation > 10 and not (each.effect.clear or each.bends)]
    if not muddled:
        return Verdict(question, True, "Yes. No effect is lost because its factor moves in step with the others.")
    worst = max(muddled, key=lambda each: each.inflation)
    text = (
        f"{worst.effect.x.label} moves so closely with the other factors that its range is about "
        f"{np.sqrt(worst.inflation):,.0f} times as wide. That it shows no clear effect does not mean it has none."
    )
    return Verdict(question, False, text)
