"""Which rows may share their noise. Every interval, test and cross-validation works from this."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from reportgen.stats.arrays import Index, Vector

FEWEST_BLOCKS = 8


@dataclass(frozen=True)
class Dependence:
    """Rows are independent, in `clusters` numbered from 0 without gaps, or serial, with a rank in `time`.

    Serial rows are treated as independent only when `block` or more apart. Where the clusters are runs of dates,
    `dates` has the rank of each row's own.
    """

    rows: int
    clusters: Index | None = None
    time: Index | None = None
    block: int = 1
    dates: Index | None = None

    @cached_property
    def units(self) -> Index | None:
        """Each row's cluster or block of time; None when every row stands alone."""
        if self.time is None:
            return self.clusters
        return self.time * (self.rows // self.block) // self.rows if self.block > 1 else None

    @cached_property
    def count(self) -> int:
        """How many independent units there are."""
        return self.rows if self.units is None else int(self.units.max()) + 1

    @cached_property
    def in_time_order(self) -> bool:
        """Whether the rows, as they stand, run with time or against it."""
        return self.moments is not None and abs(np.corrcoef(self.moments, np.arange(self.rows))[0, 1]) > 0.99

    @property
    def moments(self) -> Index | None:
        """Each row's place in the series, where there is one."""
        return self.dates if self.time is None else self.time

    def reordered(self, order: Index) -> Self:
        """The same dependence after a permutation of the rows."""
        return replace(
            self,
            clusters=None if self.clusters is None else self.clusters[order],
            time=None if self.time is None else self.time[order],
            dates=None if self.dates is None else self.dates[order],
        )

    def with_block_for(self, residuals: Vector) -> Self:
        """Serial rows get blocks long enough for these residuals' memory; others are returned as they are."""
        if self.time is None:
            return self
        series = np.empty(self.rows)
        series[self.time] = residuals - residuals.mean()
        return replace(self, block=_block_length(series))


@dataclass(frozen=True)
class LongRun:
    """The variance per row of a long sum, its degrees of freedom, and the rows that tell as much as a lone one."""

    variance: float
    df: float
    cost: float


def long_run(residuals: Vector, used: float) -> LongRun:
    """From residuals in time order, about a trend that took `used` degrees of freedom.

    The lag-1 correlation is filtered out first (Andrews and Monahan 1992), so that short blocks catch what is left.
    """
    rows = len(residuals)
    memory = float(residuals[1:] @ residuals[:-1]) / (float(residuals @ residuals) or 1)
    # Fitting the trend, and the lag itself, both pull this correlation down.
    memory = float(np.clip(memory + ((1 + memory) * used + 2 * memory) / rows, 0, 1 - 2 / rows))
    filtered = residuals[1:] - memory * residuals[:-1]
    blocks = min(max(len(filtered) // _block_length(filtered), round(4 * used)), len(filtered))
    sums = np.add.reduceat(filtered, np.arange(blocks) * len(filtered) // blocks)
    df_resid = max(blocks - used, 1)
    variance = float(sums @ sums) / len(filtered) * blocks / df_resid / (1 - memory) ** 2
    df = 1 / (1 / df_resid + 2 * (1 + memory) / (1 - memory) / rows)
    return LongRun(variance, max(df, 1), (1 + memory**2) / (1 - memory**2))


def _block_length(series: Vector) -> int:
    """Blocks lose about reach / length of the variance, where reach is the mean lag of the autocorrelation."""
    rows, total = len(series), series @ series
    longest = max(1, rows // FEWEST_BLOCKS)
    if total == 0:
        return 1
    # Reading the decay at several lags finds a slow component that white noise hides at lag 1.
    decay = 0.0
    for lag in (2**power for power in range(longest.bit_length())):
        correlation = float(series[lag:] @ series[:-lag] / total)
        if lag > 1 and correlation < 3 * np.sqrt((1 + decay**2) / (1 - decay**2) / rows):
            break
        # Residuals understate the correlation, so lag 1 is read one standard error high.
        correlation += 1 / np.sqrt(rows) if lag == 1 else 0
        decay = min(max(decay, max(correlation, 0) ** (1 / lag)), 0.9999)
    return _length_for(decay, rows)


def run_length(means: Vector) -> int:
    """How many neighbouring dates to treat as one cluster: 1, unless their means plainly move together.

    The memory is read from changes over one date and over two, which a slow trend leaves alone.
    """
    if len(means) < 2 * FEWEST_BLOCKS:
        return 1
    one, two = (float(np.var(means[lag:] - means[:-lag])) for lag in (1, 2))
    memory = two / one - 1 if one > 0 else 0
    # Noise that each date has to itself hides part of the memory, so it is read high.
    return _length_for(min(memory + 0.1, 0.99), len(means)) if memory > 2.5 / np.sqrt(len(means)) else 1


def _length_for(decay: float, rows: int) -> int:
    reach = 2 * decay / (1 - decay**2)
    return int(np.clip(np.ceil(2.5 * (reach**2 * rows) ** (1 / 3)), 1, max(1, rows // FEWEST_BLOCKS)))
