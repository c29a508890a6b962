"""A curve's tables: its gradients, its fit and slope at chosen x, and other fits beside it."""

import contextlib
from dataclasses import replace

import numpy as np

from reportgen.analyses.curve.fitted import FittedCurve
from reportgen.analyses.curve.notes import fit_name, own_name
from reportgen.errors import FitError
from reportgen.estimands.grid import as_number
from reportgen.estimands.slopes import per_step
from reportgen.models.additive import AdditiveModel
from reportgen.results.blocks import Cell, Table
from reportgen.results.estimates import Estimate, Form, Shown, Value
from reportgen.results.text import Text
from reportgen.stats.arrays import Index
from reportgen.stats.influence import held_out_residuals
from reportgen.stats.local.fit import LocalFit
from reportgen.stats.local.recipe import Recipe
from reportgen.stats.local.tuning import FOLDS, prediction_errors

RIVALS = {
    "line": Recipe("linear", degree=1),
    "quadratic": Recipe("linear", degree=2),
    "loess": Recipe(),
    "kernel": Recipe("kernel", degree=1),
    "bin_means": Recipe("regressogram", degree=0),
    "bin_lines": Recipe("regressogram", degree=1),
}


def gradient_table(curve: FittedCurve, raw: Estimate | None) -> Table:
    """A straight line has one gradient, so it gets one row."""
    y, step, straight = curve.profile.y, curve.profile.step, curve.profile.straight
    about = {"y": y, "x": curve.profile.x, "step": step, "straight": straight}
    rows: list[tuple[Cell, ...]] = []
    for slope in list(curve.summaries.values())[: 1 if straight else None] + ([raw] if raw else []):
        percent = per_step(replace(slope, term=slope.quantity), y, step)
        more = ["" if slope.quantity in ("gradient_sd", "gradient_iqr") else percent] * y.log
        rows.append((Text(f"gradients.{slope.quantity}", **about), slope, *more))
    return Table(
        Text("gradients.title", **about, adjusted=raw is not None),
        (Text("gradients.slope"), Text("gradients.per_unit", **about), *[Text("gradients.per_step", **about)] * y.log),
        tuple(rows),
        Text("gradients.caption", **about, gaps=curve.gradients.gaps),
    )


def at_table(curve: FittedCurve) -> Table:
    """The fit and the slope at each `at` value."""
    x, y, step = curve.profile.x, curve.profile.y, curve.profile.step
    rows: list[tuple[Cell, ...]] = []
    for at, (fit, slope) in curve.at_points.items():
        cells = (Shown(fit, Form.level(y)), per_step(slope, y, step, "slope_effect") if y.log else slope)
        rows.append((Value(as_number(x, at), x), *(cells if at in curve.points else (Text("curve.at.outside"), ""))))
    slope_heading = Text("gradients.per_step" if y.log else "gradients.per_unit", y=y, x=x, step=step)
    columns = (x.label, Text("curve.at.fit", y=y, robust=curve.keys.fit.recipe().robust), slope_heading)
    return Table(Text("curve.at.title", y=y, x=x), columns, tuple(rows), asked=True)


def rivals_table(curve: FittedCurve) -> Table:
    """Each kind of smoother, sized automatically, on the same folds. Whole clusters are left out together."""
    sample, context = curve.smooth.sample, curve.profile.context
    folds = context.rng().permutation(sample.dependence.count) % FOLDS
    if sample.dependence.units is not None:
        folds = folds[sample.dependence.units]
    model, rows = curve.profile.model, list[tuple[Cell, ...]]()
    if isinstance(model, AdditiveModel):
        own = _own_errors(model, folds, curve.profile.along)
    else:
        own = prediction_errors(curve.smooth.smoother, sample, folds)
    found = {"own": (own_name(curve), own)}
    for term, recipe in RIVALS.items():
        with contextlib.suppress(FitError):
            if recipe != curve.keys.fit.recipe() or curve.keys.fit.method == "spline":
                smoother = LocalFit.of(recipe, sample, np.empty(0)).pilot
                found[term] = (fit_name(smoother), prediction_errors(smoother, sample, folds))
    for term, (label, pair) in found.items():
        errors = zip(("error_in_sample", "error_out_of_sample"), pair, strict=True)
        name = Text("rivals.name", name=label, own=term == "own")
        rows.append((name, *(context.estimate(*error, term=term, rows=len(sample)) for error in errors)))
    columns = (Text("table.fit"), Text("rivals.inside"), Text("rivals.outside"))
    return Table(Text("rivals.title"), columns, tuple(rows), Text("rivals.caption", y=curve.profile.y), "appendix")


def _own_errors(model: AdditiveModel, folds: Index, along: str) -> tuple[float, float]:
    """`folds` are in the order of x. Each is left out of the last least-squares step."""
    unsorted, fit, residuals = np.empty_like(folds), model.fit, model.engine.residuals
    unsorted[np.argsort(model.sample.data.columns[along].scaled, kind="stable")] = folds
    scale = 1 if model.linear.variance is None else model.linear.variance
    errors = (residuals, fit.unweighted(held_out_residuals(fit, unsorted)) * scale)
    inside, outside = (float(np.sqrt(np.average(each**2, weights=model.sample.weights))) for each in errors)
    return inside, outside
