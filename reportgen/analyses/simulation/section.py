"""The mean fit against the truth, and the table of bias and variance."""

import numpy as np
from scipy.special import stdtrit

from reportgen.analyses.base import Context
from reportgen.analyses.simulation.keys import Simulation
from reportgen.data.expressions import evaluate
from reportgen.errors import DataError, SpecError
from reportgen.results.blocks import Chart, Method, Section, Table
from reportgen.results.charts import Axis, Line, Panel
from reportgen.results.estimates import Variable
from reportgen.results.findings import Statement
from reportgen.stats.arrays import Vector
from reportgen.stats.dependence import Dependence
from reportgen.stats.monte_carlo import error_parts, standard_noise
from reportgen.stats.scatter import Scatter

GRID = 120


def section(keys: Simulation, context: Context) -> Section:
    """Every fit sees the same samples."""
    x, grid = np.linspace(*keys.range, keys.n), np.linspace(*keys.range, GRID)
    centre, truth = (_values("truth", keys.truth, at) + keys.noise.mean for at in (x, grid))
    sd = _values("noise.sd", str(keys.noise.sd), x)
    if sd.min() < 0:
        raise SpecError(f"'noise.sd' is negative at x = {x[sd.argmin()]:g}. Change it, or narrow 'range'.")
    y = centre + sd * standard_noise(keys.noise.law, (keys.samples, keys.n), context.rng())
    scatter, _ = Scatter.sort(x, centre, None, Dependence(keys.n))
    bins, critical = scatter.binned(scatter.axis.starts), float(stdtrit(keys.samples - 1, (1 + context.level) / 2))
    totals, axes = bins.sums(y), (Axis(Variable("x", "x")), Axis(Variable("y", "y")))
    rows, panels, errors = [], [], {}
    for name, fit in keys.fits.items():
        recipe = fit.recipe()
        smoother = recipe.build(scatter, recipe.size, grid)
        curves = totals @ (smoother.values(grid).dense(smoother.size) @ smoother.operator(bins)).T
        parts = error_parts(curves, truth)
        cells = [
            context.estimate(quantity, value, se, value - critical * se, value + critical * se, term=name)
            for quantity, (value, se) in zip(("squared_bias", "variance", "squared_error"), parts, strict=True)
        ]
        rows.append((name, *cells))
        errors[name] = parts[2][0]
        marks = (Line(grid, truth, "Truth", "second"), Line(grid, curves.mean(axis=0), "Average fit"))
        panels.append(Panel(*axes, marks, name))
    finding = Statement(
        "How close the fits come to a known curve",
        f"In these {keys.samples:,} simulated samples of {keys.n:,} rows, "
        f"the smallest average error was that of '{min(errors, key=errors.__getitem__)}'.",
    )
    reading = "A gap between the lines is an error that the fit makes on average, and not by chance."
    caption = "Bias is the steady miss; variance is the change between samples. Brackets give Monte Carlo error."
    blocks = (
        Chart("The average fit against the truth", reading, tuple(panels), shared=True),
        Table("Average error of each fit", ("Fit", "Squared bias", "Variance", "Total"), tuple(rows), caption),
        Method(f"Errors are averaged over {GRID} evenly spaced points. Squared bias is estimated without bias."),
    )
    return Section(context.analysis, (finding,), blocks)


def _values(key: str, expression: str, x: Vector) -> Vector:
    try:
        values = evaluate(expression, {"x": x})
    except (SpecError, DataError) as error:
        raise SpecError(f"'{key}': {error}") from None
    if (wrong := ~(np.abs(values) < 1e60)).any():
        raise SpecError(f"'{key}' is undefined or too large at x = {x[wrong.argmax()]:g}. Change it, or 'range'.")
    return values
