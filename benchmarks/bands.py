"""How often the default 95% intervals hold the truth, and how wide they are."""

from functools import partial

import numpy as np
import populations
import truths
from reports import along_x, curve, declared, holds, records, regression, regression_accepts, run
from trials import Plan, Trial, decimal, means, percent, print_headings, print_row
from truths import Columns, Vector

from reportgen import Results

SETTINGS = truths.SETTINGS | populations.SETTINGS
SIZES = (100, 1000, 10000)
TEXTBOOK = {"fit": {"span": 0.75}, "inference": "pairs"}
TEXTBOOK_RESAMPLES = 199


def inside(numbers: np.ndarray, truth: Vector) -> Vector:
    """A curve that was not drawn holds nothing."""
    return (numbers[2] <= truth) & (truth <= numbers[3]) if numbers.size else np.zeros(1, bool)


def mean_curve(trial: Trial, columns: Columns, results: Results) -> list[float]:
    """Pointwise and simultaneous coverage, and the median pointwise width."""
    fit, band = along_x(results, "fit"), along_x(results, "band")
    # With controls, the curve is for the sample's own mix of them.
    truth, offset = trial.setting.truth, np.mean(columns.get("offset", 0.0))
    pointwise, joint = inside(fit, truth(fit[0]) + offset), inside(band, truth(band[0]) + offset)
    return [pointwise.mean(), joint.all(), np.median(fit[3] - fit[2])]


def quantile_curve(trial: Trial, columns: Columns) -> list[float]:
    """A quantile has a pointwise band only."""
    probability, truth = trial.setting.quantile
    results = run(columns, [curve(quantiles=[probability])], seed=trial.number, **declared(columns))
    fit = along_x(results, "quantile_fit", str(probability))
    return [inside(fit, truth(fit[0], probability)).mean(), np.nan, np.median(fit[3] - fit[2])]


def coefficient_held(trial: Trial, columns: Columns) -> bool:
    """The same x and noise about a straight line, whose slope is then known."""
    line = columns | {"y": trial.setting.residuals(columns) + columns["x"]}
    keys = {"family": "gaussian"} if regression_accepts("family", "gaussian") else {}
    results = run(line, [regression(**keys)], seed=trial.number, **declared(columns))
    return holds(records(results, "coefficient", "x"), 1)


def coverage(trial: Trial, *, textbook: bool) -> list[float]:
    columns = trial.setting.sample(trial.rows, trial.rng())
    if trial.setting.quantile:
        return quantile_curve(trial, columns) + [np.nan] * (5 if textbook else 2)
    keys = {"controls": controls} if (controls := [name for name in ("z", "kind") if name in columns]) else {}
    results = run(columns, [curve(**keys)], seed=trial.number, **declared(columns))
    found = mean_curve(trial, columns, results)
    found += [holds(records(results, "gradient_mean"), trial.setting.mean_gradient), coefficient_held(trial, columns)]
    if textbook:
        unaware = {name: values for name, values in columns.items() if name not in ("cluster", "date")}
        results = run(unaware, [curve(**keys, **TEXTBOOK)], seed=trial.number, resamples=TEXTBOOK_RESAMPLES)
        found += mean_curve(trial, columns, results)
    return found


def report(plan: Plan) -> None:
    headings = ["Pointwise", "Simultaneous", "Width", "Mean gradient", "Coefficient"]
    headings += ["Textbook pointwise", "Textbook simultaneous", "Textbook width"] * plan.textbook
    print_headings(["Setting", "Rows", *headings, "Refused"])
    for name, setting in plan.settings.items():
        for rows in (rows for rows in plan.sizes if rows <= setting.most_rows):
            outcomes = plan.outcomes(partial(coverage, textbook=plan.textbook), name, rows)
            figures = zip(headings, means(outcomes, len(headings)), strict=True)
            cells = [decimal(mean) if "width" in heading.lower() else percent(mean) for heading, mean in figures]
            print_row([name, f"{rows:,}", *cells, plan.refused(outcomes)])
