"""The studies, each as a finding with its charts and tables."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.curve.records import Records
from reportgen.analyses.simulation.keys import Simulation
from reportgen.analyses.simulation.trials import GRID, Trials, X, Y
from reportgen.results.blocks import Block, Cell, Chart, Method, Section, Table, Verdict
from reportgen.results.charts import Axis, Band, Dots, Line, Panel, Rule
from reportgen.results.estimates import Estimate, Shown, Variable
from reportgen.results.findings import Statement
from reportgen.results.units import level_text
from reportgen.stats.curves.recipe import Recipe
from reportgen.stats.monte_carlo import average, deviation, error_parts

_BANDS = {"pointwise": "At each point", "simultaneous": "Whole curve", "gradient": "Average slope"}
_ENOUGH_SAMPLES = 100
_PARTS = ("Squared bias", "Variance", "Total")
_CHANCE = "Brackets give the Monte Carlo error: what is left to chance with this many samples."


def section(keys: Simulation, context: Context) -> Section:
    """The studies in the spec's order."""
    trials = Trials(keys, context)
    parts = [_STUDIES[study](trials) for study in dict.fromkeys(keys.studies)]
    method = Method(
        f"{keys.samples:,} samples with {keys.design} x and {keys.noise.law} noise. Errors are averaged over "
        f"{GRID} evenly spaced points. Squared bias is corrected for the noise in the average fit."
    )
    verdict = Verdict(
        "Were there enough samples?",
        passed=keys.samples >= _ENOUGH_SAMPLES,
        text=f"With {keys.samples:,} samples, chance leaves a standard error uncertain by about "
        f"{(2 * keys.samples) ** -0.5:.0%}. Each table gives the Monte Carlo error of its own figures.",
    )
    return Section(
        context.analysis,
        tuple(finding for part in parts for finding in part.findings),
        (*(block for part in parts for block in part.blocks), verdict, method),
        records=tuple(record for part in parts for record in part.records),
    )


def _study(heading: str, text: str, *blocks: Block) -> Section:
    return Section("", (Statement(heading, text),), blocks)


def _mean_fit(trials: Trials) -> Section:
    grid, truth = trials.grid, trials.truth(trials.grid)
    panels, records, gaps = [], [], {}
    for name, curves in trials.curves.items():
        marks = (Line(grid, truth, "Truth", "second"), Line(grid, curves.mean(axis=0), "Average fit"))
        panels.append(Panel(Axis(X), Axis(Y), marks, name))
        records += [trials.record("mean_fit", average(c), name, float(x)) for x, c in zip(grid, curves.T, strict=True)]
        gaps[name] = float(np.mean((curves.mean(axis=0) - truth) ** 2))
    reading = "A gap between the lines is an error that the fit makes on average."
    closest = min(gaps, key=gaps.__getitem__)
    misses = ", and ".join(f"by {_figure(gap**0.5)} for {name}" for name, gap in gaps.items())
    text = f"Averaged over {len(curves):,} samples, the fit typically misses the true curve {misses}."
    chart = Chart("The average fit against the truth", reading, tuple(panels), shared=True)
    heading = f"On average, {closest} comes closest to the truth" if len(gaps) > 1 else "The average fit and the truth"
    return replace(_study(heading, text, chart), records=tuple(records))


def _figure(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.10g}"


def _bias_variance(trials: Trials) -> Section:
    truth, names = trials.truth(trials.grid), ("squared_bias", "variance", "squared_error")
    found = {
        name: [trials.record(q, part, name) for q, part in zip(names, error_parts(curves, truth), strict=True)]
        for name, curves in trials.curves.items()
    }
    best = min(found, key=lambda name: found[name][2].estimate or 0)
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (name, part, cell) for name, cells in found.items() for part, cell in zip(_PARTS, cells, strict=True)
    )
    caption = f"Bias is the steady miss, and variance the change from sample to sample. {_CHANCE}"
    table = Table("Average squared error of each fit", ("Fit", "Part", "Error"), rows, caption)
    shares = {name: (bias.estimate or 0) / (total.estimate or 1) for name, (bias, _, total) in found.items()}
    steady = ", and ".join(f"{share:.0%} of the error for {name}" for name, share in shares.items())
    heading = f"In a single sample, {best} errs least" if len(found) > 1 else "Bias and variance"
    return _study(heading, f"A steady miss makes up {steady}. The rest changes from sample to sample.", table)


def _band(trials: Trials) -> Section:
    level, panels, rows, ratios = trials.context.level, [], [], []
    for name, fit in trials.keys.fits.items():
        curve = next(trials.reports(fit))
        grid, own, margins = curve.grid, curve.values.estimates, curve.values.margins(level)
        curves = trials.refit(fit.recipe(), trials.keys.n, grid)[0]
        low, high = np.quantile(curves, [(1 - level) / 2, (1 + level) / 2], axis=0)
        marks = (
            Band(grid, own - margins, own + margins, "Band from one sample"),
            Line(grid, np.vstack([low, high]), "Range over all samples", "second"),
        )
        panels.append(Panel(Axis(X), Axis(Y), marks, name))
        variance, error = error_parts(curves, trials.truth(grid))[1]
        true, claimed = variance**0.5, float(np.sqrt(np.mean(curve.values.errors**2)))
        sampling = trials.record("sampling_se", (true, error / (2 * true) if true else 0), name)
        rows.append((name, trials.context.estimate("bootstrap_se", claimed, term=name), sampling))
        ratios.append(f"{claimed / true:.0%} of the real one for {name}" if true else f"undefined for {name}")
    reading = "The shading should be about as wide as the gap between the lines, though it need not lie on it."
    return _study(
        "What one sample knows of its own error",
        f"The error judged from one sample was {', and '.join(ratios)}.",
        Chart("One sample's band against all samples", reading, tuple(panels), shared=True),
        Table("Typical standard error of the curve", ("Fit", "From one sample", "Over all"), tuple(rows), _CHANCE),
    )


def _dots(x: list[int], found: list[Estimate]) -> Dots:
    return Dots(np.array(x, float), *np.array([(e.estimate, e.low, e.high) for e in found], float).T)


def _by_size(trials: Trials, title: str, label: str, found: dict[str, list[Estimate]]) -> Section:
    sizes = sorted(set(trials.keys.sizes))
    axes = Axis(Variable("n", "Rows in each sample", log=True)), Axis(Variable("error", label))
    dots = {name: _dots(sizes, each) for name, each in found.items()}
    panels = tuple(Panel(*axes, (Rule("y", 0), Line(d.x, d.y, emphasis="faint"), d), name) for name, d in dots.items())
    moves = ", and ".join(f"from {_figure(d.y[0])} to {_figure(d.y[-1])} for {name}" for name, d in dots.items())
    return _study(
        title,
        f"As the rows grow from {sizes[0]:,} to {sizes[-1]:,}, the {label.lower()} goes {moves}.",
        Chart(title, "Lower is more precise. Bars show the Monte Carlo error.", panels, shared=True),
        Table(label, ("Rows", *found), tuple(zip(sizes, *found.values(), strict=True)), _CHANCE),
    )


def _standard_error(trials: Trials) -> Section:
    found = {
        name: [
            trials.record("gradient_se", deviation(trials.refit(fit.recipe(), rows, trials.grid)[1]), name, rows)
            for rows in sorted(set(trials.keys.sizes))
        ]
        for name, fit in trials.keys.fits.items()
    }
    return _by_size(trials, "How more rows steady the average slope", "Standard error of the slope", found)


def _convergence(trials: Trials) -> Section:
    at = np.array([sum(trials.keys.range) / 2 if trials.keys.at is None else trials.keys.at])
    found = []
    for rows in sorted(set(trials.keys.sizes)):
        values = trials.refit(Recipe("loess", min(0.9, 1.8 * rows**-0.25)), rows, at)[0]
        found.append(
            trials.record("point_squared_error", average((values[:, 0] - trials.truth(at)) ** 2), "LOESS", rows)
        )
    title = f"The error at x = {at[0]:g} as rows grow and the span shrinks"
    return _by_size(trials, title, "Mean squared error", {"LOESS": found})


def _coverage(trials: Trials) -> Section:
    level, panels, said = trials.context.level, [], []
    rows: list[tuple[Cell, ...]] = []
    x = trials.draw(trials.keys.n)[0][: 1 if trials.keys.design == "even" else None]
    step = 1e-5 * np.ptp(trials.grid)
    before, after = (np.clip(x + move, *trials.keys.range) for move in (-step, step))
    slope = ((trials.truth(after) - trials.truth(before)) / (after - before)).mean(axis=1)
    for name, fit in trials.keys.fits.items():
        bands, gradients = [], []
        for curve in trials.reports(fit):
            values, mean = curve.values, Records(curve).summaries["gradient_mean"]
            bands.append((curve.grid, values.estimates, values.margins(level), values.joint_margins(level)))
            gradients.append((mean.low, mean.high))
        grid, fitted, single, joint = (np.array(part) for part in zip(*bands, strict=True))
        miss, (low, high) = np.abs(fitted - trials.truth(grid)), np.array(gradients, float).T
        held = ((miss <= single).mean(axis=1), (miss <= joint).all(axis=1), (low <= slope) & (slope <= high))
        widths, shares = (2 * single.mean(axis=1), 2 * joint.mean(axis=1), high - low), []
        for (band, words), hits, width in zip(_BANDS.items(), held, widths, strict=True):
            shares.append(trials.record(f"{band}_coverage", average(hits.astype(float)), name))
            rows.append((name, words, Shown(shares[-1], "share"), trials.record(f"{band}_width", average(width), name)))
        dots = _dots([0, 1, 2], shares)
        axes = (
            Axis(Variable("held", "Held the truth"), percent=True),
            Axis(Variable("band", "", type="category"), categories=tuple(_BANDS.values())),
        )
        panels.append(Panel(*axes, (Rule("x", level), replace(dots, x=dots.y, y=dots.x)), name))
        said.append(f"{held[0].mean():.0%} of points for {name}")
    return _study(
        "How often the bands hold the truth",
        f"The {level_text(level)} band held the truth at {', and '.join(said)}.",
        Chart(
            "Share of samples in which each band held the truth",
            "An honest band's dot is near the line.",
            tuple(panels),
            shared=True,
        ),
        Table("Coverage and width", ("Fit", "Band", "Held the truth", "Width"), tuple(rows), _CHANCE),
    )


_STUDIES = {
    "mean_fit": _mean_fit,
    "bias_variance": _bias_variance,
    "band": _band,
    "standard_error": _standard_error,
    "convergence": _convergence,
    "coverage": _coverage,
}
