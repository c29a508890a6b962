"""AR(1) effects of dates, up to a random walk: the noise against which any trend must be judged.

A short series cannot tell its own memory well, and a trend hides it. So errors are worked out at an upper limit for
it, as in Cavanagh, Elliott and Stock (1995).
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from reportgen.stats.additive.bases import PenalisedSpline
from reportgen.stats.additive.penalties import LADDER, Problem, restricted_likelihood
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.covariance import square_root

MOST_CELLS = 130
FEWEST_DATES = 8
MEMORIES = (0, 0.15, 0.3, 0.45, 0.6, 0.7, 0.8, 0.87, 0.92, 0.95, 0.97, 0.985, 0.9999)
WALK_ODDS = 3.0  # The prior weight of a random walk, against 1 for each other memory.
UPPER = 0.85
HARMONICS = 3  # Of the year. Finer detail of the season counts as noise.
FEWEST_EFFECTIVE = 6  # The fewest rows whose ends bound their median at 95%. A walk has no mean to bound.

Trend = Literal["none", "line", "spline"]


@dataclass(frozen=True)
class Serial:
    """Runs of dates are `cells`, and `root` gives the covariance of their mean noise.

    At the noise's likeliest, independent rows of this `variance` would move a slow curve as much.
    """

    cells: Index
    root: Matrix
    variance: float
    remembers: bool  # Whether the dates seem to depend on each other at all.

    @classmethod
    def of(
        cls, dates: Index, values: Vector, weights: Vector, trend: Trend, phase: Vector | None = None
    ) -> Self | None:
        """`dates` are ranks. `values` are residuals, plus the model's own `trend`, and any season by `phase`."""
        mass = np.bincount(dates, weights)
        count, means = len(mass), np.bincount(dates, weights * values) / mass
        change = (
            float(np.average(np.diff(means) ** 2, weights=np.minimum(mass[1:], mass[:-1]))) / 2
            if count >= FEWEST_DATES
            else 0
        )
        if not change > 1e-20 * means.var():
            return None
        length = -(-count // MOST_CELLS)
        cells = np.minimum(np.arange(count) // length, count // length - 1)
        cell_mass = np.bincount(cells, mass)
        series, lags = np.bincount(cells, mass * means) / cell_mass, np.arange(len(cell_mass))
        # The share of the change from date to date that is the rows' own noise, which has no memory.
        own, repeats = float(weights @ (values - means[dates]) ** 2), len(values) - count
        known = min(own / repeats / mass.mean() / change, 0.98) if repeats >= count / 2 else None
        shares = [0, 0.5] if known is None else [1 - min((1 - known) * factor, 1) for factor in (0.4, 1, 2.5)]
        white, candidates = np.diag(mass.mean() / cell_mass), []
        fixed, bends = _trend_columns(len(series), trend)
        if phase is not None:
            turns = (wave(2 * np.pi * order * phase) for order in range(1, HARMONICS + 1) for wave in (np.sin, np.cos))
            waves = np.array([np.bincount(cells[dates], weights * each) / cell_mass for each in turns]).T
            # Only the waves that these dates can tell apart, and never most of what there is to judge by.
            basis, sizes, _ = np.linalg.svd(waves - fixed @ np.linalg.lstsq(fixed, waves)[0], full_matrices=False)
            fixed = np.column_stack([fixed, basis[:, sizes > 0.1 * sizes[0]][:, : len(series) // 4]])
        for memory in MEMORIES:
            shared = _cell_covariance(memory, len(series), length)[np.abs(lags - lags[:, None])] / (1 - memory)
            for share in shares[: 1 if known is None and memory > 0.9 else None]:
                covariance = (1 - share) * shared + share * white
                likelihood, scale = _fit(covariance, series - series.mean(), fixed, bends)
                odds = (WALK_ODDS if memory == MEMORIES[-1] else 1) / (
                    1 if known is None and memory > 0.9 else len(shares)
                )
                candidates.append((likelihood + np.log(odds), scale * covariance, memory))
        line = lags - lags.mean()
        variances = np.array([line @ covariance @ line for _, covariance, _ in candidates])
        order = np.argsort(variances)
        logs = np.array([likelihood for likelihood, *_ in candidates])[order]
        reached = np.cumsum(np.exp(logs - logs.max()))
        middle, upper = order[reached.searchsorted(np.array([0.5, UPPER]) * reached[-1])]
        variance = float(variances[middle] / (line**2 @ (1 / cell_mass)))
        return cls(
            cells[dates], square_root(_anchored(candidates[upper][1])), variance, candidates[middle][2] > MEMORIES[1]
        )


def effective_rows(dates: Index | None, values: Vector) -> float:
    """The most independent rows that these are worth, for their mean. Unbounded if dates do not remember each other."""
    serial = None if dates is None else Serial.of(dates, values - values.mean(), np.ones(len(values)), "none")
    if serial is None or not serial.remembers:
        return np.inf
    pulls = serial.root @ np.bincount(serial.cells) / len(values)
    return max(float(values.var() / (pulls @ pulls)), FEWEST_EFFECTIVE)


def _anchored(covariance: Matrix) -> Matrix:
    """A walk has no level of its own, so its level is taken to vary no more than it does about its mean."""
    means, level = covariance.mean(axis=0), covariance.mean()
    centred = covariance - means - means[:, None] + level
    return covariance if level <= (spread := np.trace(centred) / len(means)) else np.asarray(centred + spread)


def _cell_covariance(memory: float, cells: int, length: int) -> Vector:
    """Between the means of runs of dates, at each lag in runs."""
    offsets = np.arange(1 - length, length)
    lags = np.abs(length * np.arange(cells)[:, None] + offsets)
    return np.asarray(memory**lags @ (length - np.abs(offsets)) / length**2)


def _trend_columns(cells: int, trend: Trend) -> tuple[Matrix, Matrix]:
    time = np.arange(cells, dtype=float)
    basis = PenalisedSpline.over(time, min(cells // 3 + 2, 25)).values(time)
    return np.vstack([np.ones(cells), *basis[: trend != "none"]]).T, basis[1 : None if trend == "spline" else 1].T


def _fit(covariance: Matrix, series: Vector, fixed: Matrix, bends: Matrix) -> tuple[float, float]:
    """The log restricted likelihood, averaged over the smoothness of any trend, and the noise's scale."""
    lower = np.linalg.cholesky(covariance)
    white = np.linalg.solve(lower, np.column_stack([fixed, bends, series]))
    basis, triangle = np.linalg.qr(white[:, : fixed.shape[1]])
    rest = white[:, fixed.shape[1] :] - basis @ (basis.T @ white[:, fixed.shape[1] :])
    values, vectors = np.linalg.eigh(rest[:, :-1].T @ rest[:, :-1])
    rss = float(rest[:, -1] @ rest[:, -1])
    problem = Problem(np.empty(0), np.empty(0), rss, len(series) - fixed.shape[1], None)
    turned, penalties = vectors.T @ (rest[:, -1] @ rest[:, :-1]), values.max(initial=1e-300) * LADDER[:36]
    likelihood, scale = restricted_likelihood(problem, rss, np.maximum(values, 0), turned, penalties)
    volume = np.log(np.diag(lower)).sum() + np.log(np.abs(np.diag(triangle))).sum()
    return float(np.logaddexp.reduce(likelihood) - volume), scale
