"""The rows that carry an estimate: how many they are, and the degrees of freedom that they give it.

To first order every estimate is a weighted sum of y. Its weights are called pulls here: estimates by rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reportgen.stats.arrays import Index, Matrix, Vector

# Rows are sampled by leverage, which keeps about this many for each degree of freedom of the fit.
ROWS_PER_PARAMETER = 60
FEWEST_SAMPLED = 1000
MOST_UNITS = 2000  # Further clusters are pooled, which bounds the memory and costs almost no precision.
# Edgeworth's expansion fails when a few rows carry an estimate, so skewness adds at most this to 1 / df.
MOST_SKEW = 0.1
# Below this, Student's tails already outweigh any skewness or uneven noise.
FEWEST_DISCOUNTED = 2.5


def effective_n(sums: ArrayLike, squares: ArrayLike) -> Vector:
    """Kish's count, from the sums of some weights and of their squares."""
    return np.asarray(np.round(np.square(sums) / np.maximum(squares, np.finfo(float).tiny), 6))


@dataclass(frozen=True)
class Support:
    """A sample of a fit's `rows`, each standing for `count` of them, with a working model of their noise."""

    rows: Index
    count: Vector
    inflation: Vector  # How many times a row's leave-out variance exceeds its noise's.
    noise: Vector  # Its SD, in any scale.
    squared_skewness: float  # Of a unit's noise.
    starts: Index | None  # With clusters, where each begins among the rows.
    correlation: float  # Between two rows of one cluster.
    most: float
    cost: float = 1  # The rows of a series that tell as much as a lone one.

    @classmethod
    def of(
        cls, leverage: Vector, residuals: Vector, units: Index | None, most: float, noise: Vector | None = None
    ) -> Self:
        """The rows are a systematic sample with probabilities proportional to leverage, so no rare level is missed."""
        size = np.abs(leverage) + 1 / len(leverage)
        probabilities = np.minimum(size * max(ROWS_PER_PARAMETER, FEWEST_SAMPLED / size.sum()), 1)
        rows = np.arange(len(size))
        if len(size) > FEWEST_SAMPLED:
            reached = np.cumsum(probabilities)
            rows = np.unique(reached.searchsorted(np.arange(0.5, reached[-1])))
        count = 1 / probabilities[rows] if len(rows) < len(size) else np.ones(len(rows))
        room = 1 - leverage[rows]
        inflation = np.divide(1, room, out=np.zeros_like(room), where=room > 1e-9)
        errors, own = (residuals, np.ones(len(rows))) if noise is None else (residuals / noise, noise[rows])
        if units is None:
            return cls(rows, count, inflation, own, _squared_skewness(errors), None, 0, most)
        order = np.argsort(units[rows], kind="stable")
        starts = np.unique(units[rows[order]], return_index=True)[1]
        sums, sizes = np.bincount(units, errors), np.bincount(units)
        squares, pairs = float(errors @ errors), float(sizes @ (sizes - 1.0))
        correlation = (sums @ sums - squares) / pairs / (squares / len(units)) if pairs and squares else 0.0
        # Where the fit leaves each cluster a sum of zero, any skewness is that of rounding.
        skewness = _squared_skewness(sums / np.sqrt(sizes)) if sums @ sums > 1e-20 * squares else 0.0
        alike = float(np.clip(correlation, 0, 1))
        return cls(rows[order], count[order], inflation[order], own[order], skewness, starts, alike, most)

    def effective_rows(self, pulls: Matrix) -> Vector:
        """So many rows of equal weight would hide any one of them as well."""
        sizes = np.abs(_relative(pulls))
        return effective_n(sizes @ self.count, np.square(sizes) @ self.count)

    def df(self, pulls: Matrix) -> Vector:
        """Satterthwaite's degrees of freedom for a sandwich variance: about the units that carry it, less one.

        They are worked out under equal noise (Bell and McCaffrey 2002), with one correlation within clusters (Imbens
        and Kolesar 2016), and then lowered where the noise is larger on the rows that count most, or skewed. Either
        makes the standard error small in just the samples whose estimate is furthest off.
        """
        pulls = _relative(pulls)
        even = np.clip((self._units(pulls)[0] - 1) / self.cost, 1, self.most)
        units, asymmetry = self._units(pulls * (self.noise / self.noise.mean()))
        # By Edgeworth's expansion, an estimate's squared skewness acts as that much more 1 / df. It is doubled because
        # samples understate skewness.
        skew = np.minimum(2 * self.squared_skewness * asymmetry, MOST_SKEW)
        lowered = 1 / (1 / np.minimum(even, np.maximum(units, 1)) + skew)
        return np.asarray(np.maximum(lowered, np.minimum(even, FEWEST_DISCOUNTED)))

    def _units(self, pulls: Matrix) -> tuple[Vector, Vector]:
        """The effective number of units, and the estimate's squared skewness if each unit's were 1."""
        shares, totals, count = pulls * pulls * self.inflation, pulls, self.count
        if self.starts is not None:
            within, totals = (np.add.reduceat(each * count, self.starts, axis=1) for each in (shares, pulls))
            shares, count = (1 - self.correlation) * within + self.correlation * totals**2, np.ones(len(self.starts))
        variance = shares @ count + 1e-50
        return effective_n(variance, shares**2 @ count), (np.copysign(shares**1.5, totals) @ count) ** 2 / variance**3


def _squared_skewness(errors: Vector) -> float:
    """Less the 6 / n that symmetric noise gives by chance."""
    squares = errors * errors
    variance = float(squares.mean())
    skewness = float(squares @ errors) / len(errors) / variance**1.5 if variance > 1e-200 else 0.0
    return max(skewness**2 - 6 / len(errors), 0)


def _relative(pulls: Matrix) -> Matrix:
    """Scaled so that fourth powers neither overflow nor vanish."""
    return np.asarray(pulls / np.maximum(np.abs(pulls).max(axis=1, keepdims=True), 1e-300))
