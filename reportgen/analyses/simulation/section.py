"""The studies, each as a finding with its charts and tables."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.simulation.keys import Simulation
from reportgen.analyses.simulation.trials import GRID, Trials, X, Y
from reportgen.data.dataset import Dataset
from reportgen.results.blocks import Block, Cell, Chart, Method, Section, Table, Verdict
from reportgen.results.charts import Axis, Band, Dots, Line, Panel, Rule
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.findings import Finding
from reportgen.results.marks import Intervals
from reportgen.results.text import Text
from reportgen.stats.local.recipe import Recipe
from reportgen.stats.monte_carlo import average, deviation, error_parts

BANDS = ("pointwise", "simultaneous", "gradient")
PARTS = ("squared_bias", "variance", "squared_error")
ENOUGH_SAMPLES = 100  # A coverage of 95% is then known to about 2 points.


def simulation_section(keys: Simulation, dataset: Dataset, context: Context) -> Section:
    """The studies in the spec's order."""
    trials = Trials(keys, context)
    method = Method(
        Text("simulation.method", samples=keys.samples, design=keys.design, law=keys.noise.law, points=GRID)
    )
    verdict = Verdict.of("simulation.samples", keys.samples >= ENOUGH_SAMPLES, samples=keys.samples)
    studies = sum((_STUDIES[study](trials) for study in dict.fromkeys(keys.studies)), Section(context.analysis))
    return studies + Section(context.analysis, blocks=(verdict, method))


def _study(name: str, *blocks: Block, **values: object) -> Section:
    return Section("", (Finding.of(f"simulation.{name}", values),), blocks)


def _chart(name: str, panels: list[Panel], **values: object) -> Chart:
    return Chart(
        Text(f"simulation.{name}.chart", **values), Text(f"simulation.{name}.reading"), tuple(panels), shared=True
    )


def _table(name: str, columns: tuple[str, ...], rows: list[tuple[Cell, ...]]) -> Table:
    headings = (Text("table.fit"), *(Text(f"simulation.{name}.{column}") for column in columns))
    return Table(Text(f"simulation.{name}.table"), headings, tuple(rows), Text(f"simulation.{name}.caption"))


def _mean_fit(trials: Trials) -> Section:
    grid, truth = trials.grid, trials.truth(trials.grid)
    panels, records, gaps = [], [], {}
    for name, curves in trials.curves.items():
        mean = Line(grid, curves.mean(axis=0), Text("simulation.mean_fit.average"))
        panels.append(
            Panel(Axis(X), Axis(Y), (Line(grid, truth, Text("simulation.mean_fit.truth"), "second"), mean), name)
        )
        records += [trials.record("mean_fit", average(c), name, float(x)) for x, c in zip(grid, curves.T, strict=True)]
        gaps[name] = float(np.sqrt(np.mean((mean.y - truth) ** 2)))
    about = {"best": min(gaps, key=gaps.__getitem__), "fits": tuple(gaps.items()), "samples": trials.keys.samples}
    return replace(_study("mean_fit", _chart("mean_fit", panels), **about), records=tuple(records))


def _bias_variance(trials: Trials) -> Section:
    truth = trials.truth(trials.grid)
    found = {
        name: [
            trials.record(quantity, part, name)
            for quantity, part in zip(PARTS, error_parts(curves, truth), strict=True)
        ]
        for name, curves in trials.curves.items()
    }
    rows: list[tuple[Cell, ...]] = [
        (name, Text(f"simulation.bias_variance.{cell.quantity}"), cell)
        for name, cells in found.items()
        for cell in cells
    ]
    shares = tuple((name, (bias.estimate or 0) / (total.estimate or 1)) for name, (bias, _, total) in found.items())
    best = min(found, key=lambda name: found[name][2].estimate or 0)
    return _study("bias_variance", _table("bias_variance", ("part", "error"), rows), best=best, fits=shares)


def _band(trials: Trials) -> Section:
    level, panels, ratios = trials.context.level, [], []
    rows: list[tuple[Cell, ...]] = []
    for name, fit in trials.keys.fits.items():
        profile = next(trials.reports(fit)).profile
        grid, curves = profile.grid, trials.refit_keys(fit, trials.keys.n, profile.grid)[0]
        marks = (
            Band(grid, *profile.values.interval(level), Text("simulation.band.own")),
            Line(
                grid,
                np.quantile(curves, [(1 - level) / 2, (1 + level) / 2], axis=0),
                Text("simulation.band.all"),
                "second",
            ),
        )
        panels.append(Panel(Axis(X), Axis(Y), marks, name))
        variance, error = error_parts(curves, trials.truth(grid))[1]
        true, claimed = variance**0.5, float(np.sqrt(np.mean(profile.values.se**2)))
        sampling = trials.record("sampling_se", (true, error / (2 * true) if true else 0), name)
        rows.append((name, trials.context.estimate("bootstrap_se", claimed, term=name), sampling))
        ratios.append((name, claimed / true if true else None))
    return _study("band", _chart("band", panels), _table("band", ("one", "many"), rows), fits=tuple(ratios))


def _dots(x: list[int], found: list[Estimate]) -> Dots:
    return Dots(np.array(x, float), *np.array([(e.estimate, e.low, e.high) for e in found], float).T)


def _by_size(trials: Trials, study: str, found: dict[str, list[Estimate]], **values: object) -> Section:
    sizes, label = sorted(set(trials.keys.sizes)), Text(f"simulation.{study}.measure")
    axes = Axis(Variable("n", Text("simulation.rows"), log=True)), Axis.titled(label)
    dots = {name: _dots(sizes, each) for name, each in found.items()}
    panels = [Panel(*axes, (Rule("y", 0), Line(d.x, d.y, emphasis="faint"), d), name) for name, d in dots.items()]
    rows = tuple(zip(sizes, *found.values(), strict=True))
    table = Table(label, (Text("table.rows"), *found), rows, Text("simulation.chance"))
    moves = tuple((name, float(d.y[0]), float(d.y[-1])) for name, d in dots.items())
    return _study(
        study, _chart(study, panels, **values), table, sizes=tuple(sizes), fits=moves, measure=label, **values
    )


def _standard_error(trials: Trials) -> Section:
    found = {
        name: [
            trials.record("gradient_se", deviation(trials.refit_keys(fit, rows, trials.grid)[1]), name, rows)
            for rows in sorted(set(trials.keys.sizes))
        ]
        for name, fit in trials.keys.fits.items()
    }
    return _by_size(trials, "standard_error", found)


def _convergence(trials: Trials) -> Section:
    at = np.array([sum(trials.keys.range) / 2 if trials.keys.at is None else trials.keys.at])
    found = []
    for rows in sorted(set(trials.keys.sizes)):
        # The span shrinks while its rows grow, so that bias and variance both vanish.
        values = trials.refit(Recipe("loess", min(0.9, 1.8 * rows**-0.25)), rows, at)[0]
        found.append(
            trials.record("point_squared_error", average((values[:, 0] - trials.truth(at)) ** 2), "LOESS", rows)
        )
    return _by_size(trials, "convergence", {"LOESS": found}, at=float(at[0]))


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
            values = curve.profile.values
            bands.append((curve.profile.grid, *values.interval(level), *values.interval(level, joint=True)))
            gradients.append(np.concatenate(curve.gradients.mean.interval(level)))
        grid, low, high, lowest, highest = (np.array(part) for part in zip(*bands, strict=True))
        truth, (least, most) = trials.truth(grid), np.array(gradients).T
        pointwise, joint = (low <= truth) & (truth <= high), (lowest <= truth) & (truth <= highest)
        held = (pointwise.mean(axis=1), joint.all(axis=1), (least <= slope) & (slope <= most))
        widths, shares = ((high - low).mean(axis=1), (highest - lowest).mean(axis=1), most - least), []
        names = [Text(f"simulation.coverage.{band}") for band in BANDS]
        for band, label, hits, width in zip(BANDS, names, held, widths, strict=True):
            shares.append(Shown(trials.record(f"{band}_coverage", average(hits.astype(float)), name), Form("share")))
            rows.append((name, label, shares[-1], trials.record(f"{band}_width", average(width), name)))
        axes = Axis.titled(Text("simulation.coverage.held"), Form("share")), Axis.listing(names)
        panels.append(Panel(*axes, (Rule("x", level), Intervals(tuple(shares)).mark()), name))
        said.append((name, float(held[0].mean())))
    table = _table("coverage", ("band", "held", "width"), rows)
    return _study("coverage", _chart("coverage", panels), table, fits=tuple(said))


_STUDIES = {
    "mean_fit": _mean_fit,
    "bias_variance": _bias_variance,
    "band": _band,
    "standard_error": _standard_error,
    "convergence": _convergence,
    "coverage": _coverage,
}
