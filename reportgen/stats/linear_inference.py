"""Standard errors and degrees of freedom for any contrasts of a least squares fit."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, stdtrit

from reportgen.stats.arrays import Index, Mask, Matrix, Vector
from reportgen.stats.deletions import Deletions, largest
from reportgen.stats.least_squares import LEVERAGE_TOLERANCE, LeastSquares, slabs
from reportgen.stats.linear_bootstrap import pairs_replicates, residual_replicates, wild_replicates

EQUAL_NOISE = frozenset({"classical", "residual", "parametric"})  # Methods that take all rows to be alike and apart.


@dataclass(frozen=True)
class Uncertainty:
    """One entry for each contrast. An error that the data cannot give is NaN."""

    estimates: Vector
    errors: Vector
    degrees: Vector
    failed: Index  # Resamples in which the contrast could not be estimated.

    def split(self, sizes: list[int]) -> list["Uncertainty"]:
        """Consecutive runs of contrasts."""
        parts = [slice(end - size, end) for size, end in zip(sizes, np.cumsum(sizes), strict=True)]
        return [Uncertainty(self.estimates[p], self.errors[p], self.degrees[p], self.failed[p]) for p in parts]

    def margins(self, level: float) -> Vector:
        """Half the width of each interval."""
        margins: Vector = stdtrit(self.degrees, (1 + level) / 2) * self.errors
        return margins

    def p_values(self, dimensions: Vector | int = 1) -> Vector:
        """Against zero; with Scheffe's allowance when a contrast is one of all that so many dimensions hold."""
        ratios = np.divide(self.estimates, self.errors, out=np.zeros_like(self.errors), where=self.errors > 0)
        p_values: Vector = fdtrc(dimensions, self.degrees, ratios**2 / dimensions)
        return np.where((self.errors == 0) & (self.estimates != 0), 0, p_values)


def infer(
    deletions: Deletions, contrasts: Matrix, method: str, *, resamples: int, rng: np.random.Generator
) -> Uncertainty:
    """By one of the spec's `inference` methods. Those in `EQUAL_NOISE` ignore clusters and blocks."""
    fit = deletions.fit
    estimates, failed = contrasts @ fit.coordinates, np.zeros(len(contrasts), np.intp)
    if method in EQUAL_NOISE or fit.exact:
        degrees = np.full(len(contrasts), float(fit.rows - fit.rank))
        if fit.exact:
            # A coefficient of 1e-17 is rounding, and would differ between machines.
            estimates[
                np.abs(estimates) < 1e-15 * np.linalg.norm(fit.coordinates) * np.linalg.norm(contrasts, axis=1)
            ] = 0
            errors = np.zeros(len(contrasts))
        elif method == "classical":
            errors = np.sqrt(fit.variance) * np.linalg.norm(contrasts, axis=1)
        elif method == "residual":
            errors = (residual_replicates(fit, resamples, rng) @ contrasts.T).std(axis=0, ddof=1)
        else:
            # Refitting to normal noise moves the coordinates by exactly such draws, whatever the number of rows.
            moves = rng.normal(scale=np.sqrt(fit.variance), size=(resamples, fit.rank))
            errors = (moves @ contrasts.T).std(axis=0, ddof=1)
        return Uncertainty(estimates, errors, degrees, failed)
    squares, totals, degrees, alone = _sandwich(deletions, contrasts)
    degrees = _allowing_for_noise(fit, contrasts, degrees)
    count = deletions.count
    if method == "robust":
        errors = np.sqrt(squares)
    elif method == "jackknife":
        errors = np.sqrt(np.maximum(squares - totals**2 / count, 0) * (count - 1) / count)
    elif method == "wild":
        errors = (wild_replicates(deletions, resamples, rng) @ contrasts.T).std(axis=0, ddof=1)
    else:
        replicates = np.ma.masked_invalid(pairs_replicates(deletions, contrasts, resamples, rng))
        failed = resamples - replicates.count(axis=0)
        errors = replicates.std(axis=0, ddof=1).filled(np.nan) * np.sqrt(count / (count - 1))
        errors[failed > resamples / 2] = np.nan
    return Uncertainty(estimates, np.where(alone, np.nan, errors), degrees, failed)


def _sandwich(deletions: Deletions, contrasts: Matrix) -> tuple[Vector, Vector, Vector, Mask]:
    """Each contrast's sum of squared shifts, sum of shifts and degrees of freedom, and whether it rests on one unit.

    The degrees of freedom are Satterthwaite's for the sum of squared shifts under equal noise (Bell and McCaffrey
    2002): about the number of units that really carry the contrast.
    """
    squares, totals, mean, variance, fixed = np.zeros((5, len(contrasts)))
    for batch in deletions.batches:
        pulls, inflation = batch.pulls(contrasts), batch.inflation
        shifts = np.einsum("ckg,kg->cg", pulls, batch.residuals * inflation)
        squares += np.vecdot(shifts, shifts)
        totals += shifts.sum(axis=1)
        pulls *= pulls
        expected = np.einsum("ckg,kg->cg", pulls, inflation)
        mean += expected.sum(axis=1)
        variance += np.vecdot(expected, expected)
        if not inflation.all():
            fixed += pulls[:, inflation == 0].sum(axis=1)
    few = np.flatnonzero(mean**2 < 200 * variance)
    variance[few] += _overlap(deletions, contrasts[few])
    degrees = np.divide(mean**2, variance, out=np.ones_like(mean), where=variance > 0)
    most = max(1, min(deletions.count - 1, deletions.fit.rows - deletions.fit.rank))
    alone = fixed > 1e3 * LEVERAGE_TOLERANCE * np.vecdot(contrasts, contrasts)
    return squares, totals, np.clip(degrees, 1, most), alone


def _overlap(deletions: Deletions, contrasts: Matrix) -> Vector:
    """The sum of squared covariances between different units' shifts. Only units of high leverage add to it."""
    overlap = np.zeros(len(contrasts))
    if not len(contrasts):
        return overlap
    chosen = np.zeros(deletions.count, bool)
    chosen[largest(deletions.leverages(), 128)] = True
    bases, inflations, sizes = [], [], []
    for batch in deletions.batches:
        if (own := chosen[batch.units]).any():
            bases.append(batch.basis[:, :, own].T.reshape(-1, deletions.fit.rank))
            inflations.append(batch.inflation[:, own].T.ravel())
            sizes += [len(batch.leverage)] * int(own.sum())
    basis, starts = np.concatenate(bases), np.cumsum(sizes) - sizes
    for place, weights in enumerate((contrasts @ basis.T) * np.concatenate(inflations)):
        directions = np.add.reduceat(basis * weights[:, None], starts)
        covariances = directions @ directions.T
        np.fill_diagonal(covariances, 0)
        overlap[place] = np.vdot(covariances, covariances)
    return overlap


def _allowing_for_noise(fit: LeastSquares, contrasts: Matrix, degrees: Vector) -> Vector:
    """Fewer degrees of freedom where the noise is larger on the rows that count most, or lopsided.

    Either makes the standard error small in just the samples whose estimate is furthest off.
    """
    room = 1 - fit.leverage
    stretch = np.divide(1, np.sqrt(room), out=np.zeros_like(room), where=room > 0)
    noise = fit.residuals * stretch
    size = np.abs(noise)
    if not (usual := size.mean()):
        return degrees
    # A rough, smooth model of the noise's size: linear in the predictors, and rising with distance from their centre.
    spreads = fit.basis @ ((size - usual) @ fit.basis) + usual
    distance = np.sqrt(fit.leverage)
    distance -= distance.mean()
    distance -= fit.basis @ (distance @ fit.basis)
    spreads += distance * (max(distance @ size, 0) / (distance @ distance + 1e-12))
    np.maximum(spreads, usual / 2, out=spreads)
    noise /= spreads
    skewness = (noise * noise) @ noise / (noise @ noise) ** 1.5 * np.sqrt(fit.rows)
    spreads *= stretch / usual
    directions = contrasts / np.maximum(np.linalg.norm(contrasts, axis=1, keepdims=True), np.finfo(float).tiny)
    second, third, fourth = np.full((3, len(contrasts)), 1e-50)
    for slab in slabs(fit.rows, fit.rank):
        terms = directions @ fit.basis[slab].T
        terms *= spreads[slab]
        squares = terms * terms
        second += squares.sum(axis=1)
        third += np.vecdot(squares, terms)
        fourth += np.vecdot(squares, squares)
    # By Edgeworth's expansion an estimate's squared skewness acts as that much more 1 / degrees. It is doubled because
    # samples understate skewness, and bounded because the expansion fails when a few rows carry the estimate.
    lopsided = np.minimum(2 * skewness**2 * third**2 / second**3, 0.1)
    allowed: Vector = np.maximum(1 / (np.maximum(1 / degrees, fourth / second**2) + lopsided), np.minimum(degrees, 2.5))
    return allowed


def holm_cutoff(p_values: Vector, alpha: float, others: int = 0) -> float:
    """The p-values below this may be claimed, with a chance of `alpha` that any claim is false (Holm 1979).

    `others` are further claims that share the chance and are judged elsewhere.
    """
    cutoffs = alpha / (len(p_values) + others - np.arange(len(p_values)))
    stopped = np.flatnonzero(np.sort(p_values) >= cutoffs)
    return float(cutoffs[stopped[0] if stopped.size else -1]) if len(p_values) else 0.0
