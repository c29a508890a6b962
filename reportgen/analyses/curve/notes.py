"""What a curve's reader should be told: cautions, verdicts and the method."""

from collections.abc import Iterator

from reportgen.analyses.curve.fitted import FittedCurve
from reportgen.exhibits.fitting import fit_notes
from reportgen.results.blocks import Method, Note, Verdict
from reportgen.results.text import Text
from reportgen.stats.families import GAUSSIAN
from reportgen.stats.local import lack_of_fit
from reportgen.stats.smoothers.base import Smoother
from reportgen.stats.smoothers.kernel import KernelSmoother
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.smoothers.polynomial import GlobalPolynomial
from reportgen.stats.smoothers.regressogram import Regressogram


def fit_name(smoother: Smoother) -> Text:
    if isinstance(smoother, Loess):
        return Text("smoother.loess", degree=smoother.degree, span=float(smoother.span))
    if isinstance(smoother, KernelSmoother):
        return Text("smoother.kernel", bandwidth=float(smoother.bandwidth))
    if isinstance(smoother, Regressogram):
        return Text("smoother.regressogram", degree=smoother.degree, bins=smoother.count)
    assert isinstance(smoother, GlobalPolynomial)
    return Text("smoother.linear", degree=smoother.degree)


def own_name(curve: FittedCurve) -> Text:
    if curve.keys.fit.method != "spline":
        return fit_name(curve.smooth.smoother)
    return Text("smoother.spline")


def linearity(curve: FittedCurve) -> Verdict | None:
    """A curve that follows the bends passes either way. A line that does not has a caution of its own."""
    profile = curve.profile
    if curve.linearity is None or ((bent := curve.linearity < profile.context.alpha) and profile.straight):
        return None
    return Verdict.of("curve.linearity", True, y=profile.y, x=profile.x, bent=bent)


def notes(curve: FittedCurve) -> Iterator[Note]:
    """Wherever the fit is not quite what the spec asked for."""
    profile, keys = curve.profile, curve.keys
    if _misses_bends(curve):
        name = fit_name(curve.smooth.smoother)
        yield Note(
            Text("curve.too_stiff", y=profile.y, x=profile.x, method=keys.fit.method, **name.values), caution=True
        )
    yield from (Note(text, place="trust") for text in _smoother_notes(curve))
    if not keys.is_additive and curve.smooth.solution.stopped_early:
        yield Note(Text("smoother.robust_stopped"), place="trust")
    yield from fit_notes(profile.model, profile.context)
    if profile.model.inference.method == "jackknife" and not profile.straight:
        yield Note(Text("curve.jackknife"))
    if outside := tuple(at if isinstance(at, str) else f"{at:.15g}" for at in keys.at if at not in curve.points):
        yield Note(Text("curve.outside", x=profile.x, at=outside))


def method(curve: FittedCurve) -> Method:
    """How the curve and its gradients were made."""
    keys, profile = curve.keys, curve.profile
    return Method(
        Text(
            "curve.method",
            name=own_name(curve),
            recipe=None if keys.is_additive else keys.fit.recipe(),
            weights=keys.weights,
            dependent=profile.model.inference.engine.dependence.units is not None,
            controls=bool(keys.controls),
            x=profile.x,
            width=profile.width,
        )
    )


def _misses_bends(curve: FittedCurve) -> bool:
    """A band covers the smoothed curve. When the spec fixes too smooth a one, that is not the true curve."""
    profile, context, fit = curve.profile, curve.profile.context, curve.keys.fit
    if fit.recipe().automatic or fit.method == "regressogram":
        return False
    if curve.formula.family is not GAUSSIAN and curve.keys.is_additive:
        return False  # The checks below are of a line in y itself.
    if profile.straight:
        return curve.linearity is not None and curve.linearity < context.alpha
    if (apart := lack_of_fit.from_flexible(curve.smooth, profile.grid, context.resamples, context.rng())) is None:
        return False
    return bool(apart.p_values(joint=True).min() < context.alpha)


def _smoother_notes(curve: FittedCurve) -> Iterator[Text]:
    if curve.keys.is_additive:
        return
    smoother, keys, x = curve.smooth.smoother, curve.keys.fit, curve.profile.x
    if isinstance(smoother, Loess) and keys.method == "loess":
        if smoother.degree < keys.degree:
            yield Text("smoother.lower_degree", x=x, degree=smoother.degree)
        if smoother.widened and keys.span != "auto":
            yield Text("smoother.ties", x=x, span=keys.span)
    if isinstance(smoother, KernelSmoother) and smoother.widened and not keys.recipe().automatic:
        yield Text("smoother.gaps", x=x, bandwidth=smoother.bandwidth)
    if isinstance(smoother, Regressogram) and keys.method == "regressogram":
        values = curve.profile.model.sample.data.columns[x.name].values
        if isinstance(keys.bins, tuple) and (values.min() < keys.bins[0] or values.max() > keys.bins[-1]):
            yield Text("smoother.open_bins", x=x)
        elif smoother.count < smoother.asked and keys.bins != "auto":
            yield Text("smoother.fewer_bins", x=x, asked=smoother.asked, used=smoother.count)
