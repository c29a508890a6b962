"""The default curve's error and band width, as ratios to LOESS and to R's mgcv on the same samples and points."""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import truths
from reports import along_x, curve, run
from trials import Plan, Trial, decimal, print_headings, print_row
from truths import Columns, Vector

NAMES = ("peaked", "wavy", "straight", "skewed x", "tied x", "fanning", "kink", "spike")
SETTINGS = {name: truths.SETTINGS[name] for name in NAMES}
SIZES = (200, 2000)
MOST_POINTS = 100  # That `at` takes.


@dataclass(frozen=True)
class Fitted:
    """One sample. The errors and widths are the default's, then LOESS's."""

    columns: Columns
    points: Vector
    truth: Vector
    squared_errors: list[float]
    widths: list[float]


def fitted(trial: Trial) -> Fitted:
    """Both curves are read along the default's drawn grid."""
    columns = trial.setting.sample(trial.rows, trial.rng())
    default = along_x(run(columns, [curve()], seed=trial.number), "fit")
    count = default.shape[1]
    default = default[:, np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(int)]
    points, truth = default[0], trial.setting.truth(default[0])
    loess = along_x(run(columns, [curve(fit="loess", at=points.tolist())], seed=trial.number), "fit")
    fits = [default, np.array([np.interp(points, loess[0], row) for row in loess])]
    errors = [np.mean((fit[1] - truth) ** 2) for fit in fits]
    return Fitted(columns, points, truth, errors, [np.median(fit[3] - fit[2]) for fit in fits])


def mgcv_error(samples: list[Fitted]) -> float:
    """The root mean squared error, or NaN without R."""
    if not shutil.which("Rscript"):
        return np.nan
    rows = [pd.DataFrame({"sample": n, "x": s.columns["x"], "y": s.columns["y"]}) for n, s in enumerate(samples)]
    points = [pd.DataFrame({"sample": n, "x": s.points}) for n, s in enumerate(samples)]
    with tempfile.TemporaryDirectory() as folder:
        pd.concat(rows).to_csv(Path(folder, "rows.csv"), index=False)
        pd.concat(points).to_csv(Path(folder, "points.csv"), index=False)
        subprocess.run(["Rscript", Path(__file__).with_name("mgcv.R"), folder], check=True)
        fits = np.split(np.loadtxt(Path(folder, "fits.txt")), np.cumsum([len(s.points) for s in samples])[:-1])
    return np.sqrt(np.mean([np.mean((fit - s.truth) ** 2) for fit, s in zip(fits, samples, strict=True)]))


def figures(samples: list[Fitted]) -> list[float]:
    if not samples:
        return [np.nan] * 4
    error, loess_error = np.sqrt(np.mean([each.squared_errors for each in samples], axis=0))
    width, loess_width = np.mean([each.widths for each in samples], axis=0)
    return [error, error / loess_error, width / loess_width, error / mgcv_error(samples)]


def report(plan: Plan) -> None:
    print_headings(["Setting", "Rows", "RMSE", "RMSE / LOESS", "Width / LOESS", "RMSE / mgcv", "Refused"])
    ratios: dict[str, list[list[float]]] = {f"{rows:,}": [] for rows in plan.sizes}
    for name in plan.settings:
        for rows in plan.sizes:
            samples = plan.outcomes(fitted, name, rows)
            found = figures(samples)
            ratios[f"{rows:,}"].append(found[1:])
            print_row([name, f"{rows:,}", *map(decimal, found), plan.refused(samples)])
    ratios["all"] = [row for some in ratios.values() for row in some]
    for rows, some in ratios.items():
        print_row(["Geometric mean", rows, "", *map(decimal, np.exp(np.mean(np.log(some), axis=0))), ""])
