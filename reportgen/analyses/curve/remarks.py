"""What a curve's reader should be told: cautions, verdicts and the method."""

import math
from collections.abc import Iterator

import numpy as np

from reportgen.analyses.curve.fitted import FittedCurve
from reportgen.results.blocks import Method, Note, Verdict
from reportgen.results.units import amount
from reportgen.stats.curves import departures
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.kernel import KernelSmoother
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.smoothers.polynomial import Polynomial
from reportgen.stats.smoothers.regressogram import Regressogram

_INFERENCE = {
    "wild": "a wild bootstrap with normal multipliers, which lets the noise differ from row to row",
    "pairs": "a pairs bootstrap, with every resample fitted at the same knots",
    "residual": "a residual bootstrap, which takes the noise to be alike in all rows",
    "parametric": "a parametric bootstrap, which takes the noise to be normal and alike in all rows",
    "jackknife": "the jackknife variance",
    "classical": "the classical formula, which takes the noise to be alike in all rows",
    "robust": "HC3 standard errors, which let the noise differ from row to row",
}


def fit_name(smoother: Smoother) -> str:
    """`LOESS, span 0.4`."""
    if isinstance(smoother, Loess):
        return f"LOESS of degree {smoother.degree}, span {smoother.span:.3g}"
    if isinstance(smoother, KernelSmoother):
        return f"Kernel, bandwidth {smoother.bandwidth:.3g}"
    if isinstance(smoother, Regressogram):
        bins = "one bin" if smoother.count == 1 else f"each of {smoother.count} bins"
        return f"{'A line' if smoother.degree else 'The mean'} in {bins}"
    assert isinstance(smoother, Polynomial)
    return "Straight line" if smoother.degree == 1 else f"Polynomial of degree {smoother.degree}"


def width_text(curve: FittedCurve, width: float) -> str:
    """A width on the model's scale, in the reader's terms: `8 years`."""
    x = curve.x
    if x.log:
        return f"a {math.expm1(width):.0%} range of {x.phrase}"
    unit = "day" if x.type == "date" else x.unit
    return amount(f"{width:,g}", unit or "unit", difference=True) + ("" if unit else f" of {x.phrase}")


def misfit(curve: FittedCurve) -> Note | None:
    """A band covers the smoothed curve. When the spec fixes too smooth a one, that is not the true curve."""
    fit, context, keys = curve.fit, curve.context, curve.keys.fit
    if keys.recipe().automatic or keys.method == "regressogram":
        return None
    if curve.straight:
        missed = curve.bend is not None and curve.bend < 1 - context.level
    else:
        apart = departures.missed(fit, curve.grid, context.resamples, context.rng())
        missed = apart is not None and bool(
            np.any(apart.signs(context.level, fit.rounding) * apart.estimates > curve.values.errors / 2)
        )
    if not missed:
        return None
    if isinstance(fit.smoother, Loess):
        cause, remedy = f"The span of {fit.smoother.span:g} is too wide for these data", "'span: auto'"
    elif isinstance(fit.smoother, KernelSmoother):
        cause, remedy = f"The bandwidth of {fit.smoother.bandwidth:g} is too wide for these data", "'bandwidth: auto'"
    else:
        cause, remedy = f"A {fit_name(fit.smoother).lower()} is too stiff for these data", "The default fit"
    text = (
        f"{cause}: {curve.y.phrase} bends with {curve.x.phrase} in ways that the line smooths over, so its band cannot "
        f"be trusted to hold the true curve. {remedy} would follow the bends."
    )
    return Note(text, caution=True)


def linearity(curve: FittedCurve) -> Verdict | None:
    """A curve that follows the bends passes either way. `misfit` speaks for a line that does not."""
    if curve.bend is None:
        return None
    bent = curve.bend < 1 - curve.context.level
    if bent and curve.straight:
        return None
    text = (
        f"{curve.y.label} bends with {curve.x.phrase} by more than chance would explain, so the report draws a curve."
        if bent
        else "The data show no clear bend, so a straight line would do and any wiggles in the curve may be chance."
    )
    return Verdict("Would a straight line do?", passed=True, text=text)


def notes(curve: FittedCurve) -> Iterator[Note]:
    """Wherever the fit is not quite what the spec asked for."""
    fit, keys, model, x = curve.fit, curve.keys, curve.model, curve.x.phrase
    yield from (Note(text, place="trust") for text in _smoother_notes(curve))
    if fit.settled.stopped_early:
        text = (
            "Most rows share one value or lie on the curve, so robust fitting has no scale for outliers, and stopped."
        )
        yield Note(text, place="trust")
    if fit.sigma <= 10 * fit.rounding:
        text = f"The fit is exact: {curve.y.phrase} follows from {x} with no noise. Is one computed from the other?"
        yield Note(text, caution=True)
    if model.method != keys.inference:
        text = (
            f"'inference: {keys.inference}' is unsound for these clustered or serial rows, so 'wild' is used instead."
        )
        yield Note(text, place="trust")
    if failed := model.spread.failed:
        total = failed + len(model.spread.replicates)
        text = f"{failed:,} of {total:,} resamples left part of the curve with no rows, and were set aside."
        yield Note(text, caution=failed > total / 20, place="trust")
    if model.method == "jackknife" and not curve.straight:
        yield Note("The jackknife gives no valid range for a median or an IQR. A bootstrap would.")
    if outside := [at for at, readable in zip(keys.at, curve.readable, strict=True) if not readable]:
        listed = ", ".join(at if isinstance(at, str) else f"{at:.15g}" for at in outside)
        yield Note(f"No estimate is given at {x} {listed}, which is outside the data.")
    if fit.settled.adjustment is not None and curve.controls is not None and len(fit.settled.adjustment.dropped):
        labels, hidden = curve.controls.labels[1:], curve.controls.hidden[1:]
        lost = dict.fromkeys("a small group" if hidden[at] else labels[at] for at in fit.settled.adjustment.dropped)
        text = f"Not held equal, because {x} and the other controls already fix it: {', '.join(lost)}."
        yield Note(text, caution=True)


def _smoother_notes(curve: FittedCurve) -> Iterator[str]:
    smoother, keys, x = curve.fit.smoother, curve.keys.fit, curve.x.phrase
    if isinstance(smoother, Loess) and keys.method == "loess":
        if smoother.degree < keys.degree:
            yield f"With only {smoother.degree + 1} distinct values of {x}, the fit has degree {smoother.degree}."
        if smoother.widened and keys.span != "auto":
            yield (
                f"So many rows share a value of {x} that a span of {keys.span:g} leaves some windows with too few "
                "distinct values to fit. Those windows were widened."
            )
    if isinstance(smoother, KernelSmoother) and smoother.widened and not keys.recipe().automatic:
        yield f"Where values of {x} are far apart, the bandwidth of {smoother.bandwidth:g} was widened to reach enough."
    if isinstance(smoother, Regressogram) and keys.method == "regressogram":
        edges = keys.bins if isinstance(keys.bins, tuple) else None
        values = curve.sample.data.columns[curve.keys.x].values
        if edges and (values.min() < edges[0] or values.max() > edges[-1]):
            yield f"Some values of {x} lie beyond the edges in 'bins', so the outer bins are open-ended."
        elif smoother.count < smoother.asked and keys.bins != "auto":
            yield (
                f"{smoother.count} bins are used in place of {smoother.asked}, because ties or gaps in {x} left some "
                "with too few rows."
            )


def method(curve: FittedCurve) -> Method:
    """How the curve, its bands and its gradients were made."""
    keys, fit, model = curve.keys, curve.fit, curve.model
    recipe, dependence = keys.fit.recipe(), fit.scatter.dependence
    text = fit_name(fit.smoother)
    text += f", {recipe.kernel} weights" * (recipe.method == "kernel") + ", exact surface" * recipe.exact
    text += ", robust to outliers" * recipe.robust + f", weighted by {keys.weights}" * bool(keys.weights) + ". "
    if recipe.automatic:
        judge = "AICc" if dependence.units is None else "leaving out whole clusters or blocks of time"
        text += f"The smoothness was chosen by {judge}"
        stepped = recipe.method == "regressogram" and recipe.degree == 0
        text += ". " if stepped else ", then reduced so that bias is small beside the error. "
    if curve.controls is not None:
        text += "Controls enter linearly (Speckman's method), and their uncertainty is in the bands. "
    count = "" if model.method in ("classical", "robust", "jackknife") else f" ({curve.context.resamples:,} resamples)"
    text += f"Intervals are from {_INFERENCE[model.method]}{count}"
    if dependence.units is not None:
        text += ", by cluster" if dependence.time is None else f", in blocks of {dependence.block:,} rows"
    text += ", with Student's t. The band for the whole curve uses the largest standardised error along it."
    if model.gradients.step is not None:
        text += f" Gradients are central differences across {width_text(curve, model.gradients.step)}"
        text += "." if keys.gradients.step else f", because {curve.y.phrase} jumps between neighbouring values."
    return Method(text)
