"""A curve's tables: its gradients, its fit and slope at chosen x, and other fits beside it."""

import contextlib
from dataclasses import replace

import numpy as np

from reportgen.analyses.curve.fitted import FittedCurve
from reportgen.analyses.curve.notes import fit_name
from reportgen.errors import FitError
from reportgen.estimands.effects import Effect, per_step
from reportgen.estimands.grid import as_number
from reportgen.results.blocks import Cell, Table
from reportgen.results.estimates import Form, Shown, Value
from reportgen.results.text import Text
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


def gradient_table(curve: FittedCurve, effect: Effect) -> Table:
    """A straight line has one gradient, so it gets one row."""
    y, straight = effect.y, curve.profile.straight
    about = {"y": y, "x": effect.x, "step": effect.step, "straight": straight}
    rows: list[tuple[Cell, ...]] = []
    for slope in list(curve.summaries.values())[: 1 if straight else None] + (
        [effect.raw.record] if effect.raw else []
    ):
        percent = per_step(replace(slope, term=slope.quantity), y, effect.step)
        more = ["" if slope.quantity in ("gradient_sd", "gradient_iqr") else percent] * y.log
        rows.append((Text(f"gradients.{slope.quantity}", **about), slope, *more))
    return Table(
        Text("gradients.title", **about, adjusted=effect.raw is not None),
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
    return Table(Text("curve.at.title", y=y, x=x), columns, tuple(rows))


def rivals_table(curve: FittedCurve) -> Table:
    """Each kind of smoother, sized automatically, on the same folds. Whole clusters are left out together."""
    sample, context = curve.smooth.sample, curve.profile.context
    folds = context.rng().permutation(sample.dependence.count) % FOLDS
    if sample.dependence.units is not None:
        folds = folds[sample.dependence.units]
    smoothers = {"own": curve.smooth.smoother}
    for term, recipe in RIVALS.items():
        with contextlib.suppress(FitError):
            if recipe != curve.keys.fit.recipe():
                smoothers[term] = LocalFit.of(recipe, sample, np.empty(0)).pilot
    rows: list[tuple[Cell, ...]] = []
    for term, smoother in smoothers.items():
        errors = zip(
            ("error_in_sample", "error_out_of_sample"), prediction_errors(smoother, sample, folds), strict=True
        )
        name = Text("rivals.name", name=fit_name(smoother), own=term == "own")
        rows.append((name, *(context.estimate(*error, term=term, rows=len(sample)) for error in errors)))
    columns = (Text("table.fit"), Text("rivals.inside"), Text("rivals.outside"))
    return Table(Text("rivals.title"), columns, tuple(rows), Text("rivals.caption", y=curve.profile.y), "appendix")
