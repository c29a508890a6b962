"""The share of rows that have some property, when rows may come in clusters or blocks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, chdtrc, chdtri, fdtrc, ndtri, stdtrit

from reportgen.stats.arrays import Index, Mask, Vector
from reportgen.stats.dependence import Dependence

AMPLE = 5  # Cochran's least expected count for the chi-squared law.
SHUFFLES = 2_000
FEWEST_BEYOND = 5  # With fewer shuffles beyond the statistic, their count says little about the tail.


@dataclass(frozen=True)
class Share:
    """`effective_n` is how many independent rows would give the same precision."""

    value: float
    effective_n: float
    df: float
    scores: Vector | None = None  # Each unit's contribution, when there are units.
    sizes: Index | None = None  # Each unit's rows.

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
    return Share(value, float(effective_n), max(float(carrying) - 1, 1), scores, sizes)


def homogeneity(shares: Sequence[Share]) -> float:
    """The p-value that groups, which have no unit in common, all have one share: Pearson's test on effective rows."""
    values = np.array([each.value for each in shares])
    if len(shares) < 2 or values.min() == values.max():
        return 1.0
    trials, df = _pooled_trials(shares)
    pooled, free = float(np.average(values, weights=trials)), len(shares) - 1
    statistic = float(trials @ (values - pooled) ** 2 / (pooled * (1 - pooled)))
    rarer = min(pooled, 1 - pooled)
    if trials.min() * rarer < AMPLE:
        shuffled = _shuffled(statistic, trials, rarer)
        if np.isinf(df):
            return shuffled
        # Few events and few units each lengthen the tail, so the two allowances are made in turn.
        statistic = min(statistic, float(chdtri(free, shuffled)))
    return float(chdtrc(free, statistic) if np.isinf(df) else fdtrc(free, df, statistic / free))


def _pooled_trials(shares: Sequence[Share]) -> tuple[Vector, float]:
    """Each group's effective rows under one correlation within units (after Rao and Scott), and its degrees of freedom.

    A group's own design effect is too noisy: it is smallest just where the group has few events by chance.
    """
    rows = np.array([each.effective_n if each.sizes is None else each.sizes.sum() for each in shares], np.float64)
    pooled = np.average([each.value for each in shares], weights=rows)
    mates = np.zeros(len(shares))
    excess = if_alike = df = 0.0
    for at, each in enumerate(shares):
        if each.sizes is None or each.scores is None:
            continue
        sizes = each.sizes.astype(np.float64)
        parts, pairs = sizes / rows[at], sizes * (sizes - 1)
        mates[at] = pairs.sum() / rows[at]
        if parts.max() < 1:
            # What a unit's variance adds to the squared residuals, given that the group's share is estimated.
            kept = 1 - 2 * parts + parts @ parts
            residuals = each.scores * (rows[at] - sizes)
            excess += residuals @ residuals / (pooled * (1 - pooled)) - kept @ sizes
            if_alike += kept @ pairs
            # Satterthwaite's count, for residuals whose variance grows with the square of a unit's size.
            df += (parts @ parts) ** 2 / np.sum(parts**4) - 1
    if not if_alike:
        # With nothing to show how alike a unit's rows are, each unit counts once.
        return rows / (1 + mates), np.inf
    return rows / (1 + max(excess / if_alike, 0) * mates), max(df, 1)


def _shuffled(statistic: float, trials: Vector, pooled: float) -> float:
    """The tail when the events are dealt out at random. Rare events skew it more than a mean and variance can tell."""
    rows = np.maximum(np.rint(trials), 1).astype(np.int64)
    events = max(1, round(pooled * rows.sum()))
    pooled = events / rows.sum()
    # A fixed seed makes the p-value a function of the counts alone.
    hits = np.random.default_rng(0).multivariate_hypergeometric(rows, events, SHUFFLES)
    null = ((hits - pooled * rows) ** 2 / rows).sum(axis=1) / (pooled * (1 - pooled))
    beyond = np.count_nonzero(null >= statistic * (1 - 1e-9))
    counted = float((beyond + 1) / (SHUFFLES + 1))
    if beyond >= FEWEST_BEYOND or np.isclose(null.min(), null.max()):
        return counted
    # Further out, a chi-squared law with the same three moments takes over.
    skew = max(float(np.mean((null - null.mean()) ** 3) / null.std() ** 3), np.sqrt(8 / len(rows)))
    free = 8 / skew**2
    return min(counted, float(chdtrc(free, free + (statistic - null.mean()) / null.std() * np.sqrt(2 * free))))
