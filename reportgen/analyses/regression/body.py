"""The charts and tables of a regression's estimates."""

from collections.abc import Iterator, Mapping

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.effects import (
    category_axis,
    difference_axis,
    difference_cell,
    difference_label,
    interval_dots,
    own_units,
    per_step,
    step_text,
)
from reportgen.analyses.regression.findings import Told
from reportgen.analyses.regression.model import Claim, Model, PartialCurve
from reportgen.results.blocks import Cell, Chart, Table
from reportgen.results.charts import Axis, Band, Dots, Line, Mark, Panel, Rule
from reportgen.results.estimates import Estimate
from reportgen.stats.weights import effective_rows

BINS = 12
_MEANING = "Like for like holds the model's other factors equal; raw ignores them."


def comparison_label(claim: Claim) -> str:
    """What is compared with what: `Education +1 year`, `Cut: Ideal against Fair`."""
    predictor = claim.predictor
    if claim.step is None:
        return f"{predictor.variable.label}: {claim.level} against {predictor.reference}"
    return f"{predictor.variable.label} {step_text(claim.step)}" + (", on average" if predictor.term.curved else "")


def effects_chart(model: Model, told: list[Told]) -> Chart:
    """Each effect in y's own units, like for like and raw."""
    y, (adjusted, raw) = model.y, _per_step(told)
    marks: list[Mark] = [Rule("x", 0)]
    reading = (
        f"Each dot is the difference in {y.phrase} that goes with the change on the left, and its line is the range "
        "that fits the data."
    )
    if any(raw):
        marks.append(interval_dots(adjusted, y, differences=True, offset=-0.15, label="Like for like"))
        marks.append(interval_dots(raw, y, differences=True, offset=0.15, label="Raw", emphasis="second"))
        reading += f" {_MEANING}"
    else:
        marks.append(interval_dots(adjusted, y, differences=True))
    down = category_axis("", [comparison_label(each.claim) for each in told])
    return Chart(f"What goes with {y.phrase}", reading, (Panel(difference_axis(y), down, tuple(marks)),))


def effects_table(model: Model, told: list[Told]) -> Table:
    adjusted, raw = _per_step(told)
    columns = {"Like for like": adjusted, "Raw": raw} if any(raw) else {"Difference": adjusted}
    rows = tuple(
        (comparison_label(each.claim), *(cell and difference_cell(cell, model.y) for cell in cells), _clarity(each))
        for each, *cells in zip(told, *columns.values(), strict=True)
    )
    caption = [_MEANING] * any(raw) + ["An effect is clear when chance is an unlikely cause."]
    if any(_clarity(each) == "borderline" for each in told):
        caption.append("A borderline one would be clear alone, but could be chance among all that were examined.")
    if len(told) < len(model.claims):
        caption.append(f"These are {len(told)} of {len(model.claims):,} effects; the appendix has every coefficient.")
    return Table(difference_label(model.y), ("Comparison", *columns, "Clear?"), rows, " ".join(caption))


def _per_step(told: list[Told]) -> tuple[list[Estimate | None], list[Estimate | None]]:
    return (
        [per_step(each.effect.estimate, each.claim.step) for each in told],
        [each.effect.raw and per_step(each.effect.raw, each.claim.step, "raw_effect") for each in told],
    )


def _clarity(told: Told) -> str:
    estimate = told.effect.estimate
    return "yes" if told.effect.clear else "borderline" if (estimate.low or 0) * (estimate.high or 0) > 0 else "no"


def curves_chart(
    title: str, curves: Mapping[str, tuple[Model, PartialCurve]], context: Context, *, shared: bool
) -> Chart:
    """Partial effects, by the title of their panel."""
    model = next(iter(curves.values()))[0]
    held = ", with the model's other factors held at their averages" if len(model.design.predictors) > 1 else ""
    reading = (
        f"The line is the {'typical' if model.y.log else 'average'} {model.y.phrase}{held}, and the shading is "
        "the range "
        "that fits the data at each point. Dots are averages of the rows nearby."
    )
    panels = tuple(_curve_panel(*parts, context, name if shared else None) for name, parts in curves.items())
    return Chart(title, reading, panels, shared=shared)


def _curve_panel(model: Model, curve: PartialCurve, context: Context, title: str | None) -> Panel:
    predictor, y = curve.predictor, model.y
    assert predictor.basis is not None
    basis, weights = predictor.basis, model.fit.coefficients[predictor.columns]
    base = curve.values.estimates[0] - weights @ basis.values(curve.grid[:1])[:, 0]
    fine = np.linspace(curve.grid[0], curve.grid[-1], 4 * len(curve.grid) - 3)
    line, across = base + weights @ basis.values(fine), own_units(fine, predictor.variable)
    marks: list[Mark] = []
    if np.isfinite(margins := curve.values.margins(context.level)).all():
        margins = np.interp(fine, curve.grid, margins)
        marks.append(Band(across, own_units(line - margins, y), own_units(line + margins, y)))
    marks.append(Line(across, own_units(line, y)))
    x = model.sample.data.columns[predictor.term.column].scaled
    inside = np.flatnonzero((x >= fine[0]) & (x <= fine[-1]))
    x, residuals = x[inside], model.fit.unweighted(model.fit.residuals)[inside]
    bins = np.searchsorted(np.linspace(fine[0], fine[-1], BINS + 1)[1:-1], x)
    mass = np.ones(len(x)) if model.sample.weights is None else model.sample.weights[inside]
    full = effective_rows(np.bincount(bins, mass), np.bincount(bins, mass**2)) >= (context.min_group or 1)
    centres, offsets = (np.bincount(bins, mass * each)[full] / np.bincount(bins, mass)[full] for each in (x, residuals))
    marks.append(
        Dots(
            own_units(centres, predictor.variable),
            own_units(base + weights @ basis.values(centres) + offsets, y),
            emphasis="second",
        )
    )
    return Panel(Axis(predictor.variable), Axis(y), tuple(marks), title)


def model_records(model: Model, context: Context) -> tuple[Estimate, ...]:
    """The rows, sigma and R squared, then every coefficient and mean slope."""
    return (
        context.estimate("rows", model.fit.rows),
        context.estimate("sigma", np.sqrt(model.fit.variance)),
        context.estimate("r_squared", model.r_squared),
        *filter(None, model.coefficients),
        *(claim.estimate for claim in model.claims if claim.predictor.term.curved),
    )


def curve_records(model: Model, context: Context) -> Iterator[Estimate]:
    """The drawn curves."""
    for column, curve in model.curves.items():
        variable, values = curve.predictor.variable, curve.values
        places = own_units(curve.grid, variable).tolist()
        for x, b, se, margin in zip(
            places, values.estimates, values.errors, values.margins(context.level), strict=True
        ):
            at = str(np.datetime64(round(x * 86400), "s")) if variable.type == "date" else x
            yield context.estimate("fit", b, se, b - margin, b + margin, term=column, at=at)


def coefficient_table(model: Model, context: Context) -> Table:
    _, sigma, r_squared, *_ = model_records(model, context)
    labels = model.design.labels
    rows: list[tuple[Cell, ...]] = [(labels[place], model.coefficients[place]) for place in model.shown]
    rows += [("Residual standard deviation", sigma), ("Share of variation explained (R²)", r_squared)]
    remarks = [f"{model.y.label} is on the natural log scale."] * model.y.log
    for each in model.design.predictors:
        if each.reference is not None and not all(each.hidden):
            remarks.append(f"{each.variable.label} is measured against {each.reference}.")
        if each.variable.type == "date":
            remarks.append(f"{each.variable.label} is in days since 1 January 1970.")
    return Table("Coefficients", ("Term", "Estimate"), tuple(rows), " ".join(remarks) or None, "appendix")
