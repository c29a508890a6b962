"""How far each smooth term is shrunk: by restricted likelihood (REML), averaged over the penalties that it allows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector

LADDER = np.exp(np.arange(3, -24, -0.5))  # Penalties, as multiples of the term's largest eigenvalue.
ANCHOR = 0.15  # Degrees of freedom's worth of belief that a stretch bends as much as the whole curve does.
REACH = 1.6  # Knots over which a stretch's bending is pooled.
ADAPTATIONS = 4
STIFFER = 1.3  # REML overfits a little, so the likelihood is tempered (Kim and Gu 2004).


@dataclass(frozen=True)
class Problem:
    """A weighted least-squares problem, as X'WX, X'Wz and z'Wz. `df` is the rows less the unpenalised columns."""

    gram: Matrix
    moments: Vector
    total: float
    df: float
    scale: float | None  # The variance of the noise, if the family fixes it.


@dataclass(frozen=True)
class Smooth:
    """The penalised `columns` of one term. Dependence makes its noise count `design_effect` times."""

    columns: Index
    adaptive: bool = False
    design_effect: float = 1


@dataclass(frozen=True)
class Penalty:
    """A term's penalty matrix, how its coefficients would move with other penalties, and the log odds that it bends."""

    matrix: Matrix
    spread: Matrix
    evidence: float


@dataclass(frozen=True)
class Profiled:
    """The problem for one term's coefficients, with all the others refitted."""

    gram: Matrix
    moments: Vector
    rss: float

    @classmethod
    def of(cls, problem: Problem, penalty: Matrix, own: Index, live: Index) -> Self:
        others = np.setdiff1d(live, own)
        cross = np.column_stack([problem.gram[np.ix_(others, own)], problem.moments[others]])
        explained = cross.T @ np.linalg.solve((problem.gram + penalty)[np.ix_(others, others)], cross)
        gram, moments = problem.gram[np.ix_(own, own)] - explained[:-1, :-1], problem.moments[own] - explained[:-1, -1]
        return cls(gram, moments, problem.total - float(explained[-1, -1]))


def choose_penalty(problem: Problem, term: Profiled, smooth: Smooth, largest: float) -> Penalty:
    """An adaptive term lets each stretch bend as far as its own data ask, so that a kink does not roughen the rest.

    `largest` bounds the eigenvalues of the term's own X'WX, below which what the other terms leave is rounding.
    """
    count = len(term.moments)
    sizes, distances = np.ones(count), np.subtract.outer(np.arange(count), np.arange(count)) / REACH
    nearby = np.exp(-0.5 * distances**2)
    for remaining in range(ADAPTATIONS * smooth.adaptive, -1, -1):
        values, vectors = np.linalg.eigh(term.gram * np.outer(sizes, sizes))
        values = np.maximum(values, 1e-13 * largest)
        turned, penalties = vectors.T @ (sizes * term.moments), max(values[-1], 1e-6 * largest) * LADDER
        likelihood, noise = restricted_likelihood(
            problem, term.rss, values, turned, penalties, STIFFER * smooth.design_effect
        )
        weights = np.exp(likelihood - likelihood.max())
        weights /= weights.sum()
        each = turned / (values + penalties[:, None])
        shrinkage = weights @ (1 / (values + penalties[:, None]))
        if remaining:
            # The update of Fellner and Schall, within a moving window: squared bends over their degrees of freedom.
            bends, df = sizes * (vectors @ (weights @ each)), vectors**2 @ (values * shrinkage)
            usual = (bends @ bends + noise * np.exp(-weights @ np.log(penalties))) / (df.sum() + 1)
            sizes = np.sqrt((nearby @ bends**2 / usual + ANCHOR) / (nearby @ df + ANCHOR))
    # The average of these fits is itself a ridge fit, with its own penalty in each direction.
    matrix = vectors * np.maximum(1 / shrinkage - values, penalties[-1]) @ vectors.T / np.outer(sizes, sizes)
    spread = np.sqrt(weights)[:, None] * (each - weights @ each) @ vectors.T * sizes
    return Penalty(matrix, spread[weights > 1e-6], float(likelihood.max() - likelihood[0]))


def restricted_likelihood(
    problem: Problem, rss: float, values: Vector, turned: Vector, penalties: Vector, design_effect: float = 1
) -> tuple[Vector, float]:
    """Its log at each penalty, in the basis where X'WX has these eigenvalues; and the noise's variance at the best."""
    left = np.maximum(rss - (turned**2 / (values + penalties[:, None])).sum(axis=1), 1e-13 * problem.total + 1e-300)
    misfit = problem.df * np.log(left) if problem.scale is None else left / problem.scale
    likelihood = -(misfit / design_effect + np.log1p(values / penalties[:, None]).sum(axis=1)) / 2
    return likelihood, design_effect * (problem.scale or float(left[likelihood.argmax()]) / problem.df)
