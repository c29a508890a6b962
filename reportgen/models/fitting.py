"""From a formula to a fitted additive model: by QR where nothing is penalised, and by reweighting otherwise."""

from dataclasses import replace

import numpy as np

from reportgen.errors import FitError
from reportgen.models.additive import AdditiveModel
from reportgen.models.design import SEASON, Design, design
from reportgen.models.formula import Formula
from reportgen.models.sample import Sample
from reportgen.results.context import Context
from reportgen.stats.additive.engine import AdditiveEngine
from reportgen.stats.additive.fit import AdditiveFit, fit_additive
from reportgen.stats.additive.penalties import Smooth
from reportgen.stats.additive.quantile import fit_quantile
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.families import BINOMIAL, GAUSSIAN
from reportgen.stats.inference import infer
from reportgen.stats.least_squares import least_squares
from reportgen.stats.linear import LinearEngine
from reportgen.stats.rare_events import PointMass
from reportgen.stats.serial import Serial, Trend

WORTH_REFITTING = 1.2  # A smaller design effect moves no penalty that matters.


def fit_model(sample: Sample, formula: Formula, context: Context) -> AdditiveModel:
    layout, y = design(sample, formula), sample.data.columns[formula.y].scaled
    smooths = [
        Smooth(np.arange(each.start, each.columns.stop)[-each.penalised :], adaptive=each.term.column == formula.focus)
        for each in layout.predictors
        if each.penalised
    ]
    iterated, engine = None, None
    if smooths or formula.family is not GAUSSIAN or formula.quantile is not None:
        _require_rows(sample, formula, len(layout.names) - sum(len(each.columns) for each in smooths))
        engine = _penalised(sample, formula, layout, smooths)
        iterated = engine.fit
    if engine is not None and (smooths or formula.quantile is not None or engine.fit.firth):
        fit, floors = engine.fit, [] if engine.floor is None else [engine.floor]
        means, coordinates = fit.design.sums(sample.prior) / sample.prior.sum(), fit.coordinates
        return _inferred(
            sample, formula, layout, engine, fit.solver, coordinates, means, fit, context, floors, engine.bias
        )
    matrix = layout.matrix(sample.data)
    means, weights, variance = sample.prior @ matrix / sample.prior.sum(), sample.weights, None
    if iterated is not None:
        mean = formula.family.mean(iterated.predictor)
        variance = formula.family.variance(mean)
        weights, working = sample.prior * variance, iterated.predictor + (y - mean) / variance
    found = least_squares(matrix, y if iterated is None else working, weights, overwrite=True)
    _require_rows(sample, formula, found.rank)
    if not found.rank:
        raise FitError("every predictor is zero in every row. Name other columns in 'x'.")
    scale = 1.0 if formula.family is BINOMIAL and sample.weights is None else None
    dependence = sample.dependence.with_block_for(found.residuals)
    linear = LinearEngine(found, dependence, None if found.exact else PointMass.of(y), variance, scale)
    return _inferred(
        sample, formula, layout, linear, found.solver, found.coordinates, means, iterated, context, [], None
    )


def refit_without(model: AdditiveModel, rows: Index) -> AdditiveModel | None:
    """Under a link, with the same penalties. Only its values hold, and they are still averaged over every row."""
    fit, prior = model.iterated, model.sample.prior.copy()
    assert fit is not None
    # Not zero, since the working response is divided by its weight.
    prior[rows] *= 1e-12
    y = model.sample.data.columns[model.y.name].scaled.copy()
    y[rows] = np.average(y, weights=prior)
    if np.ptp(np.delete(y, rows)) == 0:
        return None
    try:
        refit = fit_additive(fit.design, y, prior, model.family, fit.smooths, fit, without=np.empty(0, np.intp))
    except FitError:
        return None
    return replace(model, solver=refit.solver, coordinates=refit.coordinates, iterated=refit, _partials={}, _mixes={})


def _require_rows(sample: Sample, formula: Formula, columns: int) -> None:
    if len(sample.data) <= max(columns, 2):
        raise FitError(
            f"there are too few rows: {len(sample.data):,} complete rows cannot give {columns:,} coefficients and "
            "their errors. Add rows, or use fewer predictors."
        )
    sample.require_varying(formula.y)


def _penalised(sample: Sample, formula: Formula, layout: Design, smooths: list[Smooth]) -> AdditiveEngine:
    """Penalties are chosen as if the rows were independent, and then again for the noise that the residuals show."""
    y, blocks, family = sample.data.columns[formula.y].scaled, layout.blocks(sample.data), formula.family
    along_time = formula.focus is not None and formula.focus == sample.time

    def fitted(smooths: list[Smooth], start: AdditiveFit | None) -> AdditiveEngine:
        if formula.quantile is None:
            fit, prior = fit_additive(blocks, y, sample.prior, family, smooths, start), sample.prior
        else:
            fit, prior = fit_quantile(blocks, y, sample.prior, formula.quantile, smooths)
        # A stretch of a curve along time holds too few blocks to measure them. `Serial` speaks for its noise.
        dependence = (
            sample.by_date if along_time else sample.dependence.with_block_for(fit.scores / np.sqrt(fit.weights))
        )
        if formula.quantile is not None:
            return AdditiveEngine(fit, prior, dependence)
        dispersion = fit.dispersion / prior.mean()
        least = None if family is GAUSSIAN else 1.0 if family is BINOMIAL else min(dispersion, y[y > 0].mean())
        return AdditiveEngine(fit, prior, dependence, PointMass.of(y), least)

    engine = fitted(smooths, None)
    for _ in range(1 if along_time else 2):
        effects = [_design_effect(sample, layout, engine, smooth, along_time=along_time) for smooth in smooths]
        if all(
            abs(np.log(new / old.design_effect)) < np.log(WORTH_REFITTING)
            for new, old in zip(effects, smooths, strict=True)
        ):
            break
        smooths = [replace(smooth, design_effect=effect) for smooth, effect in zip(smooths, effects, strict=True)]
        engine = fitted(smooths, engine.fit)
    return engine


def _design_effect(
    sample: Sample, layout: Design, engine: AdditiveEngine, smooth: Smooth, *, along_time: bool
) -> float:
    """Only the curve that is asked for needs it. A control that follows some of the noise does no harm."""
    if not smooth.adaptive:
        return 1
    if along_time:
        fit = engine.fit
        serial = _serial(sample, layout, fit.coefficients, fit.scores / fit.weights, fit.weights, fit)
        return 1 if serial is None else max(serial.variance / fit.dispersion, 1)
    return (
        1 if engine.dependence.units is None else engine.design_effect(np.append(smooth.columns[0] - 1, smooth.columns))
    )


def _serial(
    sample: Sample, layout: Design, beta: Vector, residuals: Vector, weights: Vector, fit: AdditiveFit | None
) -> Serial | None:
    """For a model with time among its predictors, or one whose clusters leave the dates out."""
    trend = next((each for each in layout.predictors if sample.keeps_time(each.term.column)), None)
    if sample.dates is None or (trend is None and sample.data.cluster in (None, sample.time)):
        return None
    kind: Trend = "none" if trend is None else "spline" if fit is not None and trend.penalised else "line"
    # A smooth trend or season takes in slow noise, so each is put back, to be weighed against that noise.
    slow = [each for each in layout.predictors if each.term.column == SEASON or (each is trend and kind == "spline")]
    if fit is None or not slow:
        return Serial.of(sample.dates, residuals, weights, kind)
    own, season = np.zeros(len(beta)), sample.data.columns.get(SEASON)
    for each in slow:
        own[each.columns] = beta[each.columns]
    return Serial.of(sample.dates, residuals + fit.design.times(own), weights, kind, season.values if season else None)


def _inferred(
    sample: Sample,
    formula: Formula,
    layout: Design,
    engine: LinearEngine | AdditiveEngine,
    solver: Matrix,
    coordinates: Vector,
    means: Vector,
    iterated: AdditiveFit | None,
    context: Context,
    floors: list[Matrix],
    bias: Matrix | None,
) -> AdditiveModel:
    weights = sample.prior if iterated is None else iterated.weights
    residuals = engine.residuals if iterated is None else iterated.scores / weights
    serial = _serial(sample, layout, solver @ coordinates, residuals, weights, iterated)
    inference = infer(
        engine,
        formula.method,
        context.resamples,
        context.rng(),
        serial=serial,
        floors=floors,
        bias=bias,
        shrinkage=engine.shrinkage if bias is not None and isinstance(engine, AdditiveEngine) else None,
    )
    return AdditiveModel(sample, formula, layout, engine, inference, solver, coordinates, means, iterated)
