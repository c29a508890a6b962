"""The share of rows that have some property, when rows may come in clusters or blocks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, fdtrc, ndtri, stdtrit

from reportgen.stats.arrays import Mask, Vector
from reportgen.stats.dependence import Dependence


@dataclass(frozen=True)
class Share:
    """`effective_n` is how many independent rows would give the same precision."""

    value: float
    effective_n: float
    df: float
    scores: Vector | None = None  # Each unit's contribution, when there are units.

    @property
    def error(self) -> float:
        return float(np.sqrt(self.value * (1 - self.value) / self.effective_n))

    def trials(self, level: float) -> float:
        """`effective_n`, less what is lost by estimating it from few units (Korn and Graubard 1998)."""
        if self.scores is None:
            return self.effective_n
        return float(self.effective_n * (ndtri((1 + level) / 2) / stdtrit(self.df, (1 + level) / 2)) ** 2)

    def interval(self, level: float) -> tuple[float, float]:
        """Clopper and Pearson's, which stays honest for rare events and for none at all."""
        trials, tail = self.trials(level), (1 - level) / 2
        hits, misses = self.value * trials, (1 - self.value) * trials
        low = betaincinv(hits, misses + 1, tail) if hits else 0.0
        return float(low), float(betaincinv(hits + 1, misses, 1 - tail) if misses else 1.0)


def share(has: Mask | Vector, dependence: Dependence) -> Share:
    """The mean of values from 0 to 1, with the jackknife's variance over units."""
    rows, value, units = len(has), float(has.mean()), dependence.units
    if units is None:
        return Share(value, rows, max(rows - 1, 1))
    sizes = np.bincount(units)
    scores = (np.bincount(units, has) - value * sizes) / (rows - sizes)
    variance = scores @ scores * (1 - 1 / len(sizes))
    carrying = rows**2 / (sizes @ sizes)
    # With nothing to show how alike a unit's rows are, each unit counts once.
    effective_n = rows / max(1, rows * variance / has.var()) if has.min() < has.max() else carrying
    return Share(value, float(effective_n), max(float(carrying) - 1, 1), scores)


def homogeneity(shares: Sequence[Share]) -> float:
    """The p-value that all are one share, by Pearson's chi-squared on effective sizes (Rao and Scott 1981).

    Its law is matched to the statistic's exact variance (Haldane 1937), which few expected events make much larger.
    """
    values, sizes = np.array([(each.value, each.effective_n) for each in shares]).T
    pooled, df = values @ sizes / sizes.sum(), len(shares) - 1
    if not (noise := pooled * (1 - pooled)):
        return 1.0
    excess = max(1 / noise - 6, 0) * ((1 - sizes / sizes.sum()) ** 2 / sizes).sum()
    scale, known = 1 + excess / (2 * df), sum(each.df for each in shares)
    return float(fdtrc(df / scale, known, sizes @ (values - pooled) ** 2 / noise / df))
