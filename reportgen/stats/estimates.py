"""Quantities of interest before and after inference: the two types that every model speaks in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from reportgen.stats.arrays import Index, Mask, Matrix, Vector
from reportgen.stats.families import Family


@dataclass(frozen=True)
class LinearMap:
    """Quantities, and how each moves with a model's coefficients (`jacobian`: quantities by coefficients).

    With a `link`, they are means whose intervals are made on its scale.
    """

    value: Vector
    jacobian: Matrix
    link: Family | None = None

    @classmethod
    def stacked(cls, maps: Sequence["LinearMap"]) -> Self:
        return cls(np.concatenate([each.value for each in maps]), np.vstack([each.jacobian for each in maps]))

    def __getitem__(self, chosen: Index | Mask | slice | list[int]) -> "LinearMap":
        return LinearMap(self.value[chosen], self.jacobian[chosen], self.link)

    def __sub__(self, other: "LinearMap") -> "LinearMap":
        return LinearMap(self.value - other.value, self.jacobian - other.jacobian)

    def __truediv__(self, divisors: Vector) -> "LinearMap":
        return LinearMap(self.value / divisors, self.jacobian / divisors[:, None])

    def average(self, weights: Vector) -> "LinearMap":
        shares = weights[None] / weights.sum()
        return LinearMap(shares @ self.value, shares @ self.jacobian)


@dataclass(frozen=True)
class Estimates:
    """Numbers with their errors. An error that the data cannot give is NaN."""

    value: Vector
    se: Vector
    df: Vector
    rows: Vector  # The effective number of rows behind each, which privacy reads.
    draws: Matrix | None = None  # Simulated errors, draws by estimates, for statements about all of them at once.
    limits: tuple[Vector, Vector] | None = None  # For intervals that are not Student's, at the report's level.
    link: Family | None = None
    bounds: tuple[float, float] = (-np.inf, np.inf)  # What the truth can be.
    slack: Vector | float = 0  # Estimated bias, by which a band for a whole curve is widened (Sun and Loader 1994).

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, chosen: Index | Mask | slice | list[int]) -> "Estimates":
        draws = None if self.draws is None else self.draws[:, chosen]
        limits = None if self.limits is None else (self.limits[0][chosen], self.limits[1][chosen])
        value, se, df, rows = (each[chosen] for each in (self.value, self.se, self.df, self.rows))
        return Estimates(value, se, df, rows, draws, limits, self.link, self.bounds)

    def with_se(self, se: Vector) -> Self:
        """With other standard errors, to which the draws are scaled."""
        factors = np.divide(se, self.se, out=np.ones_like(se), where=self.se > 0)
        return replace(self, se=se, draws=None if self.draws is None else self.draws * factors)

    def interval(self, level: float, *, joint: bool = False) -> tuple[Vector, Vector]:
        """Intervals that each hold their own truth or, if `joint`, all hold theirs at once (the sup-t band)."""
        if joint:
            # The largest standardised draw gives a normal critical value, which each point turns into Student's.
            level = min(max(2 * float(ndtr(np.quantile(self._largest, level))) - 1, level), 1 - 1e-12)
        elif self.limits is not None:
            return self.limits
        margins = stdtrit(self.df, (1 + level) / 2) * self.se + joint * self.slack
        low, high = self.value - margins, self.value + margins
        if (family := self.link) is not None:
            reach = margins / family.variance(self.value)
            low, high = (family.mean(family.link(self.value) + side * reach) for side in (-1, 1))
        least, most = self.bounds
        return np.minimum(np.maximum(low, least), self.value), np.maximum(np.minimum(high, most), self.value)

    def p_values(self, *, joint: bool = False) -> Vector:
        """Against zero, and 1 where there is no error. If `joint`, each allows for all the others."""
        ratios = np.divide(np.abs(self.value), self.se, out=np.where(self.value == 0, 0, np.inf), where=self.se != 0)
        alone: Vector = np.nan_to_num(2 * stdtr(self.df, -ratios), nan=1)
        if not joint:
            return alone
        exceeding = len(self._largest) - self._largest.searchsorted(-ndtri(alone / 2))
        # Beyond what the draws can resolve, Bonferroni's bound is the sharper.
        bonferroni = np.minimum(alone * len(self), 1)
        simulated = np.where(exceeding > 0, (exceeding + 1) / (len(self._largest) + 1), bonferroni)
        return np.asarray(np.clip(simulated, alone, bonferroni))

    @cached_property
    def _largest(self) -> Vector:
        assert self.draws is not None
        standard = np.divide(self.draws, self.se, out=np.zeros_like(self.draws), where=self.se > 0)
        return np.sort(np.abs(standard).max(axis=1))


def holm_cutoff(p_values: Vector, alpha: float, others: int = 0) -> float:
    """The p-values below this may be claimed, with a chance of `alpha` that any claim is false (Holm 1979).

    `others` are further claims that share the chance and are judged elsewhere.
    """
    cutoffs = alpha / (len(p_values) + others - np.arange(len(p_values)))
    stopped = np.flatnonzero(np.sort(p_values) >= cutoffs)
    return float(cutoffs[stopped[0] if stopped.size else -1]) if len(p_values) else 0.0
