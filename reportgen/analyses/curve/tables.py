"""A curve's tables: its gradients, its readings at chosen x, and other fits beside it."""

import contextlib
from dataclasses import replace

import numpy as np

from reportgen.analyses.curve import positions
from reportgen.analyses.curve.charts import middle
from reportgen.analyses.curve.fitted import FittedCurve
from reportgen.analyses.curve.records import Records
from reportgen.analyses.curve.remarks import fit_name
from reportgen.analyses.effects import per_step, step_text, with_unit
from reportgen.errors import FitError
from reportgen.results.blocks import Cell, Table
from reportgen.results.estimates import Estimate, Shown, Value
from reportgen.results.steps import natural_step
from reportgen.results.units import amount, level_text, plural
from reportgen.stats.curves.fit import Fit
from reportgen.stats.curves.recipe import Recipe
from reportgen.stats.curves.tuning import FOLDS, prediction_errors

_ROWS = {
    "gradient_mean": "Mean",
    "gradient_median": "Median",
    "gradient_sd": "Spread (SD)",
    "gradient_iqr": "Spread (IQR)",
    "gradient_at_mean": "At the mean {x}",
}
_RIVALS = (Recipe("linear", degree=1), Recipe("linear", degree=2), Recipe(), Recipe("kernel", degree=1))
_BINNED_RIVALS = (Recipe("regressogram", degree=0), Recipe("regressogram", degree=1))


def gradient_table(records: Records, raw: Estimate | None) -> Table:
    """A straight line has one gradient, so it gets one row."""
    curve = records.curve
    shown = {"gradient_mean": "Along the line"} if curve.straight else _ROWS
    named = [(label.replace("{x}", curve.x.phrase), records.summaries[name]) for name, label in shown.items()]
    if raw is not None:
        named.append((f"{named[0][0]}, raw", raw))
    columns: tuple[str, ...] = ("Slope", _slope_heading(curve))
    rows: list[tuple[Cell, ...]] = list(named)
    if curve.y.log:
        columns += (_percent_heading(curve),)
        for place, (label, estimate) in enumerate(named):
            spread = estimate.quantity in ("gradient_sd", "gradient_iqr")
            rows[place] = (label, estimate, "" if spread else _percent(curve, estimate, "effect", estimate.quantity))
    over = "the gaps between neighbouring values" if curve.model.gradients.gaps else "the rows"
    caption = f"Each figure is an estimate (its standard error) [its {level_text(curve.context.level)} range]."
    if not curve.straight:
        caption = f"The slope varies along the curve, and is summed up over {over}. {caption}"
    like = ", like for like" if raw is not None else ""
    return Table(f"Slope (gradient) of {curve.y.phrase} with {curve.x.phrase}{like}", columns, tuple(rows), caption)


def at_table(records: Records) -> Table:
    """The fit and the slope at each `at` value."""
    curve = records.curve
    y = curve.y
    rows: list[tuple[Cell, ...]] = []
    for at, readable, (fit, slope) in zip(curve.keys.at, curve.readable, records.at, strict=True):
        cells: tuple[Cell, Cell] = (
            (Shown(fit, "exp"), _percent(curve, slope, "slope_effect")) if y.log else (fit, slope)
        )
        rows.append(
            (Value(positions.as_number(curve.x, at), curve.x), *(cells if readable else ("outside the data", "")))
        )
    height = with_unit(f"{middle(curve).capitalize()} {y.phrase}", y.unit)
    slope_heading = _percent_heading(curve) if y.log else _slope_heading(curve)
    return Table(f"{y.label} at chosen values of {curve.x.phrase}", (curve.x.label, height, slope_heading), tuple(rows))


def comparison_table(curve: FittedCurve) -> Table:
    """Each kind of smoother, sized automatically, on the same folds. Whole clusters are left out together."""
    scatter, context = curve.fit.scatter, curve.context
    folds = context.rng().permutation(scatter.dependence.count) % FOLDS
    if scatter.dependence.units is not None:
        folds = folds[scatter.dependence.units]
    own = curve.keys.fit.recipe()
    smoothers = {f"{fit_name(curve.fit.smoother)} (this report)": curve.fit.smoother}
    for recipe in (*_RIVALS, *_BINNED_RIVALS):
        with contextlib.suppress(FitError):
            if recipe != own:
                smoother = Fit.of(recipe, scatter, np.empty(0)).pilot
                smoothers[fit_name(smoother)] = smoother
    rows: list[tuple[Cell, ...]] = []
    for name, smoother in smoothers.items():
        inside, outside = prediction_errors(smoother, scatter, folds)
        errors = (("error_in_sample", inside), ("error_out_of_sample", outside))
        rows.append((name, *(context.estimate(quantity, error, term=name) for quantity, error in errors)))
    scale = "on the log scale" if curve.y.log else f"in {plural(curve.y.unit or 'unit')}"
    caption = (
        f"Root mean squared error, {scale}. A wigglier fit always looks better on the rows that it was fitted to, so "
        "judge by the last column, where lower is better."
    )
    columns = ("Fit", "Error on its own rows", "Error on rows left out")
    return Table("How other fits compare", columns, tuple(rows), caption, place="appendix")


def _slope_heading(curve: FittedCurve) -> str:
    y, x = curve.y, curve.x
    rise = f"Log {y.phrase}" if y.log else with_unit(y.label, y.unit)
    if x.log:
        return f"{rise} per unit of log {x.phrase}"
    unit = "day" if x.type == "date" else x.unit
    if unit is None or unit.startswith("per "):
        return f"{rise} per unit of {x.phrase}"
    return f"{rise} per {amount('1', unit, difference=True).removeprefix('1 ')}"


def _percent_heading(curve: FittedCurve) -> str:
    return f"Difference for {step_text(natural_step(curve.x, curve.spread))} in {curve.x.phrase}"


def _percent(curve: FittedCurve, slope: Estimate, quantity: str, term: str | None = None) -> Shown:
    effect = per_step(slope, natural_step(curve.x, curve.spread), quantity)
    return Shown(replace(effect, term=term, at=effect.at if slope.at is None else slope.at), "percent")
