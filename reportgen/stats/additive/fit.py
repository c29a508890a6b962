"""Penalised, iteratively reweighted least squares, which chooses its penalties as it goes (Gu 1992)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.errors import FitError
from reportgen.stats.additive.blocks import BlockDesign
from reportgen.stats.additive.penalties import Penalty, Problem, Profiled, Smooth, choose_penalty
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.families import BINOMIAL, GAUSSIAN, Family

MOST_STEPS = 25  # As in R's glm.
TUNED_STEPS = 8  # After these the penalties are held, since they can otherwise go round in a cycle.
COLLINEAR = 1e-10  # The share of a column's sum of squares that earlier columns must leave unexplained.


@dataclass(frozen=True)
class AdditiveFit:
    """A converged fit. `solver` maps whitened coordinates to coefficients: its outer product inverts X'WX + S.

    Each row's `score` is its prior weight times its residual, and `weights` are its working weights.
    """

    design: BlockDesign
    smooths: tuple[Smooth, ...]
    penalties: tuple[Penalty, ...]
    coefficients: Vector
    solver: Matrix
    live: Index
    predictor: Vector
    weights: Vector
    scores: Vector
    firth: bool = False  # The likelihood had no maximum, so it was penalised by Jeffreys' prior.

    @property
    def coordinates(self) -> Vector:
        return np.asarray(np.linalg.solve(self.solver[self.live], self.coefficients[self.live]))

    @cached_property
    def leverage(self) -> Vector:
        return np.asarray(np.clip(self.weights * self.design.quadratic(self.solver @ self.solver.T), 0, 1))

    @cached_property
    def df_resid(self) -> float:
        return max(len(self.scores) - float(self.leverage.sum()), 1)

    @cached_property
    def dispersion(self) -> float:
        """Pearson's."""
        return float(self.scores @ (self.scores / self.weights)) / self.df_resid


def fit_additive(
    design: BlockDesign,
    y: Vector,
    prior: Vector,
    family: Family,
    smooths: Sequence[Smooth],
    start: AdditiveFit | None = None,
    *,
    without: Index | None = None,
) -> AdditiveFit:
    """Rows have these `prior` weights. With `without`, those columns are left out and `start`'s penalties are kept.

    Where the outcomes are separated, so that some coefficient runs to infinity, Firth's (1993) fit stays finite.
    """
    for firth in (False, True)[bool(start and start.firth) :]:
        if found := _iterate(design, y, prior, family, tuple(smooths), start, without, firth=firth):
            return found
    raise FitError(f"the {family.name} model does not converge. Use fewer predictors, or 'family: gaussian'.")


def step(
    design: BlockDesign,
    problem: Problem,
    smooths: Sequence[Smooth],
    penalties: Sequence[Penalty],
    live: Index,
    *,
    tune: int,
) -> tuple[tuple[Penalty, ...], Matrix]:
    """The penalties after choosing each in turn `tune` times, and the solver that goes with them."""
    whole, found = np.zeros_like(problem.gram), list(penalties)
    for place, smooth in enumerate(smooths):
        own = np.ix_(smooth.columns, smooth.columns)
        if place == len(found):
            found.append(Penalty(1e-4 * np.trace(problem.gram[own]) * np.eye(len(smooth.columns)), np.empty(0), 0))
        whole[own] = found[place].matrix
    for place, smooth in list(enumerate(smooths)) * tune:
        own = np.ix_(smooth.columns, smooth.columns)
        term = Profiled.of(problem, whole, smooth.columns, live)
        found[place] = choose_penalty(problem, term, smooth, float(np.trace(problem.gram[own])))
        whole[own] = found[place].matrix
    system = (problem.gram + whole)[np.ix_(live, live)]
    sizes = np.sqrt(np.diag(system))
    solver = np.zeros((design.shape[1], len(live)))
    solver[live] = (
        np.linalg.inv(np.linalg.cholesky(system / np.outer(sizes, sizes) + 1e-14 * np.eye(len(live)))).T
        / sizes[:, None]
    )
    return tuple(found), solver


def independent_columns(gram: Matrix, smooths: Sequence[Smooth], without: Index | None = None) -> Index:
    """The penalised columns, and each other one that earlier ones do not explain."""
    penalised = [column for smooth in smooths for column in smooth.columns.tolist()]
    free = np.setdiff1d(np.arange(len(gram)), [*penalised, *([] if without is None else without)])
    left, kept = gram[np.ix_(free, free)], []
    for place, column in enumerate(free.tolist()):
        if left[place, place] > COLLINEAR * gram[column, column]:
            kept.append(column)
            left[place:, place:] -= np.outer(left[place:, place], left[place, place:]) / left[place, place]
    return np.setdiff1d([*kept, *penalised], [] if without is None else without).astype(np.intp)


def _iterate(
    design: BlockDesign,
    y: Vector,
    prior: Vector,
    family: Family,
    smooths: tuple[Smooth, ...],
    start: AdditiveFit | None,
    without: Index | None,
    *,
    firth: bool,
) -> AdditiveFit | None:
    linear, usual = family is GAUSSIAN, np.average(y, weights=prior)
    predictor = start.predictor if start and without is None else family.link((y + usual) / 2)
    # What one row weighs, so that the unit of the weights changes nothing.
    unit = float(prior @ prior / prior.sum())
    fit, live, added = start, None, np.zeros(1)
    for count in range(MOST_STEPS * (1 + 7 * firth)):
        mean = family.mean(predictor)
        if firth and count and fit:
            added = fit.leverage * unit / 2
        # Firth's equations are those of data with half of each row's leverage added to each outcome.
        mass = prior + added * (2 if family is BINOMIAL else 0)
        weights, scores = mass * family.variance(mean), prior * y + added - mass * mean
        working = weights * predictor + scores
        gram = design.gram(weights)
        live = independent_columns(gram, smooths, without) if live is None else live
        free = len(live) - sum(len(smooth.columns) for smooth in smooths)
        scale = unit if family is BINOMIAL else None
        problem = Problem(gram, design.sums(working), float(working @ (working / weights)), len(y) - free, scale)
        tune = 0 if without is not None or count >= TUNED_STEPS else min(len(smooths), 3) if linear else 1
        penalties, solver = step(design, problem, smooths, fit.penalties if fit else (), live, tune=tune)
        coefficients = solver @ (problem.moments @ solver)
        move = design.times(coefficients) - predictor
        fit = AdditiveFit(
            design,
            smooths,
            penalties,
            coefficients,
            solver,
            live,
            predictor + move,
            weights,
            scores - weights * move,
            firth,
        )
        if linear or np.abs(move).max() < (1e-2 if smooths else 1e-5 if firth else 1e-7):
            return fit
        # A long Newton step under a log link can overshoot without bound.
        predictor = predictor + np.clip(move, -np.inf if count < 2 else -5, 5)
    return None
