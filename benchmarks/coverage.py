"""How often the default 95% intervals hold the truth, and how wide they are, beside the textbook band.

Usage: python benchmarks/coverage.py [--samples 500] [--rows 100,1000,10000] [--only NAME,NAME] [--no-textbook]
"""

import argparse
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits
from truths import SETTINGS, Setting, dataset

from reportgen.analyses.curve.fitted import curve_sample, fit_curve
from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.registry import analyse
from reportgen.analyses.regression.keys import Regression
from reportgen.models.linear import fit_linear
from reportgen.models.sample import select
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate
from reportgen.stats.arrays import Vector
from reportgen.stats.resampling import THREADS

TEXTBOOK = {"fit": {"span": 0.75}, "inference": "pairs"}
TEXTBOOK_RESAMPLES = 199


@dataclass(frozen=True)
class Trial:
    """One simulated sample."""

    setting: str
    rows: int
    number: int

    def rng(self) -> np.random.Generator:
        return np.random.default_rng([zlib.crc32(self.setting.encode()), self.rows, self.number])


def holds(estimate: Estimate | None, truth: float) -> bool:
    if estimate is None or estimate.low is None or estimate.high is None:
        return False
    return estimate.low <= truth <= estimate.high


def bands(setting: Setting, columns: dict[str, Vector], context: Context, **keys: object) -> list[float]:
    """Pointwise and simultaneous coverage, the median pointwise width, and whether the mean gradient is held."""
    controls = ["z", "kind"] if "z" in columns else []
    curve_keys = Curve.model_validate({"kind": "curve", "y": "y", "x": "x", "controls": controls, **keys})
    curve = fit_curve(curve_keys, curve_sample(curve_keys, dataset(columns)), context)
    # With controls, the curve is for the sample's own mix of them.
    values, truth = curve.profile.values, setting.truth(curve.profile.grid) + np.mean(columns.get("offset", 0.0))
    (low, high), (lowest, highest) = values.interval(context.level), values.interval(context.level, joint=True)
    (mean,) = context.records("gradient_mean", curve.gradients.mean)
    pointwise, joint = np.mean((low <= truth) & (truth <= high)), np.all((lowest <= truth) & (truth <= highest))
    return [pointwise, joint, np.median(high - low), holds(mean, setting.mean_gradient)]


def coverage(trial: Trial, *, textbook: bool) -> list[float]:
    setting, context = SETTINGS[trial.setting], Context("curve", seed=trial.number)
    columns = setting.sample(trial.rows, trial.rng())
    found = bands(setting, columns, context)
    # The same x and noise about a straight line, whose slope is then known.
    linear = columns | {"y": columns["y"] - setting.truth(columns["x"]) - columns.get("offset", 0) + columns["x"]}
    terms = Regression.model_validate({"kind": "regression", "y": "y", "x": "x"}).x
    model = fit_linear(select(dataset(linear), ["y", "x"]), "y", terms, "robust", context)
    found.append(holds(context.records("coefficient", model.coefficients)[1], 1))
    if textbook:
        unaware = {name: values for name, values in columns.items() if name not in ("cluster", "date")}
        found += bands(setting, unaware, Context("curve", None, trial.number, TEXTBOOK_RESAMPLES), **TEXTBOOK)[:3]
    return found


def false_alarms(trial: Trial) -> list[float]:
    """On pure noise: a direction claimed, a bend found, and three groups of unequal size and noise said to differ."""
    setting, rng = SETTINGS[trial.setting], trial.rng()
    columns = setting.sample(trial.rows, rng)
    columns["y"] = columns["y"] - setting.truth(columns["x"])
    context = Context("curve", seed=trial.number)
    section = analyse(Curve(kind="curve", y="y", x="x"), dataset(columns), context)
    bend = next(each.estimate for each in section.estimates if each.quantity == "linearity_p_value")
    columns["kind"] = rng.choice(3, trial.rows, p=[0.5, 0.3, 0.2]).astype(float)
    columns["y"] = columns["y"] * (1 + columns["kind"] / 2)
    gap = analyse(Curve(kind="curve", y="y", x="x", by="kind"), dataset(columns), context).findings[1]
    return [section.findings[0].clear, bend is not None and bend < 0.05, (gap.p_value or 1) < 0.05]


def one_thread() -> None:
    threadpool_limits(1)
    THREADS.set(1)


def table(
    headings: list[str], study: Callable[[Trial], list[float]], cases: Iterable[tuple[str, int]], samples: int
) -> None:
    print("\n| Setting | Rows | " + " | ".join(headings) + " |\n" + "| --- " * (len(headings) + 2) + "|", flush=True)
    with ProcessPoolExecutor(initializer=one_thread) as pool:
        for name, rows in cases:
            trials = [Trial(name, rows, number) for number in range(samples)]
            means = np.mean(list(pool.map(study, trials, chunksize=5)), axis=0)
            cells = [f"{m:.3f}" if "idth" in h else f"{100 * m:.1f}" for h, m in zip(headings, means, strict=True)]
            print(f"| {name} | {rows:,} | " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=500)
    parser.add_argument("--rows", default="100,1000,10000")
    parser.add_argument("--only", default=",".join(SETTINGS))
    parser.add_argument("--no-textbook", action="store_true")
    parser.add_argument("--study", choices=["coverage", "noise", "both"], default="both")
    options = parser.parse_args()
    names, sizes = options.only.split(","), [int(rows) for rows in options.rows.split(",")]
    if options.study != "noise":
        headings = ["Pointwise", "Simultaneous", "Width", "Mean gradient", "Coefficient"]
        headings += [] if options.no_textbook else ["Textbook pointwise", "Textbook simultaneous", "Textbook width"]
        cases = [(name, rows) for name in names for rows in sizes]
        table(headings, partial(coverage, textbook=not options.no_textbook), cases, options.samples)
    if options.study != "coverage":
        noisy = [name for name in ("straight", "fanning", "clustered", "trend") if name in names]
        cases = [(name, rows) for name in noisy for rows in (200, 1000)]
        table(["Direction claimed", "Bend found", "Groups differ"], false_alarms, cases, options.samples)


if __name__ == "__main__":
    main()
