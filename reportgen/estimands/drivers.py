"""A metric's change between two periods, split by the groups of a column (Kitagawa 1955)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtr

from reportgen.data.dataset import Column
from reportgen.models.tally import Tally
from reportgen.stats.arrays import Index, Matrix, Vector

PAST = 120  # Earlier changes by which a group's is judged.
FEWEST_PAST = 4
BASELINE = 6  # Earlier periods, one lag apart, that make a group's usual level.
MATERIAL = 0.15  # Of the change: what a group must have made beyond its share.
BLANK = "(blank)"


@dataclass(frozen=True)
class Split:
    """Arrays have a row for each pair of periods one lag apart, the latest last, and a column for each group."""

    tally: Tally
    column: Column
    latest: int

    @cached_property
    def groups(self) -> tuple[str, ...]:
        """Rows with no group are one too, or the parts would not add up."""
        return (*self.column.levels, BLANK)

    @cached_property
    def cells(self) -> tuple[Matrix, Matrix]:
        """Before and after: the statistic, its numerator and its denominator."""
        tally, lag, count = self.tally, self.tally.timeline.lag, len(self.groups)
        first = max(self.latest - PAST - lag, 0)
        rows = np.flatnonzero((tally.places >= first) & (tally.places <= self.latest))
        codes = np.fmin(self.column.values[rows], count - 1).astype(np.intp)
        table = tally.take(rows).table((tally.places[rows] - first) * count + codes, (self.latest + 1 - first) * count)
        table = table.reshape(3, -1, count)
        return table[:, self.pairs - lag - first], table[:, self.pairs - first]

    @cached_property
    def pairs(self) -> Index:
        """The later period of each pair that has both its values."""
        lag, values = self.tally.timeline.lag, self.tally.values
        later = np.arange(max(self.latest - PAST, lag), self.latest + 1)
        return later[~np.isnan(values[later] - values[later - lag])]

    @cached_property
    def counts(self) -> tuple[Index, ...]:
        """Each group's rows in the two latest periods."""
        periods = (self.tally.places == place for place in (self.latest - self.tally.timeline.lag, self.latest))
        codes = (np.fmin(self.column.values[rows], len(self.groups) - 1).astype(np.intp) for rows in periods)
        return tuple(np.bincount(each, minlength=len(self.groups)) for each in codes)

    @cached_property
    def changes(self) -> Vector:
        return np.asarray(self.tally.values[self.pairs] - self.tally.values[self.pairs - self.tally.timeline.lag])

    @cached_property
    def parts(self) -> tuple[Vector, Matrix, Matrix]:
        """Volume, and each group's mix and rate. A group in one period only has the same rate in the other."""
        (_, s0, n0), (_, s1, n1) = self.cells
        with np.errstate(invalid="ignore", divide="ignore"):
            r0, r1 = np.where(n0 != 0, s0 / n0, np.nan), np.where(n1 != 0, s1 / n1, np.nan)
            r0, r1 = (np.nan_to_num(np.where(np.isnan(own), other, own)) for own, other in ((r0, r1), (r1, r0)))
            t0, t1 = n0.sum(axis=1, keepdims=True), n1.sum(axis=1, keepdims=True)
            w0, w1 = np.where(t0 != 0, n0 / t0, n1 / t1), np.where(t1 != 0, n1 / t1, n0 / t0)
            overall = (w0 * r0 + w1 * r1).sum(axis=1, keepdims=True) / 2
            # Under `per`, a group can have a numerator and no denominator.
            loose = np.nan_to_num((s1 * (n1 == 0)) / t1 - (s0 * (n0 == 0)) / t0)
        mix, rate = (
            np.nan_to_num((w1 - w0) * ((r0 + r1) / 2 - overall)),
            np.nan_to_num((w0 + w1) / 2 * (r1 - r0)) + loose,
        )
        if not self.tally.is_total:
            return np.zeros(len(mix)), mix, rate
        return np.nan_to_num((t1 - t0) * overall)[:, 0], mix * (t0 + t1) / 2, rate * (t0 + t1) / 2

    @cached_property
    def contributions(self) -> Matrix:
        """They add up to the change. For a statistic that cannot be split, they are each group's own move."""
        if self.tally.is_total or not self.tally.adds_up:
            return np.asarray(self.cells[1][0] - self.cells[0][0])
        return self.parts[1] + self.parts[2]

    @cached_property
    def excess(self) -> Matrix:
        """What each group made beyond what its size would give it, had all moved together."""
        (v0, _, n0), (v1, _, n1) = self.cells
        sizes = np.abs(v0) + np.abs(v1) if self.tally.is_total else np.abs(n0) + np.abs(n1)
        shares = sizes / np.maximum(sizes.sum(axis=1, keepdims=True), 1e-300)
        if self.tally.is_total:
            return np.asarray(self.contributions - shares * self.contributions.sum(axis=1, keepdims=True))
        if self.tally.adds_up:
            return np.asarray(self.contributions - shares * self.parts[2].sum(axis=1, keepdims=True))
        return np.asarray(np.nan_to_num(self.contributions - self.changes[:, None]) * shares)

    @cached_property
    def p_values(self) -> Vector:
        """That a group's excess is like its own earlier ones. It is 1 unless it pushed the way the total went."""
        now, change, lag = self.excess[-1], self.changes[-1], self.tally.timeline.lag
        if len(self.pairs) <= FEWEST_PAST:
            return np.ones(len(now))
        # Busy periods make totals noisier and averages steadier.
        rows = np.maximum(self.tally.rows[self.pairs] + self.tally.rows[self.pairs - lag], 1)[:, None]
        noise = rows ** (0.5 if self.tally.is_total else -0.5)
        # Half of a change's noise is the earlier period's. Tapered sums of changes compare with a mean of several.
        steps = (self.pairs[:, None] - self.pairs) / lag
        taper = np.where((steps >= 0) & (steps % 1 == 0), np.maximum(1 - steps / BASELINE, 0), 0)
        # The change alone is still tested, for a group that has come back from an odd period.
        tails = [_tail(each * np.sign(change) / noise) for each in (self.excess, taper @ self.excess)]
        pushed = (now * np.sign(change) > MATERIAL * abs(change)) & (self.contributions[-1] * change > 0)
        return np.where(pushed, np.minimum(2 * np.minimum(*tails), 1), 1)

    @cached_property
    def present(self) -> Index:
        """The groups with rows in either of the latest two periods, those that pushed hardest first."""
        found = np.flatnonzero(self.counts[0] + self.counts[1])
        return found[
            np.argsort(-np.nan_to_num(self.contributions[-1, found]) * (np.sign(self.changes[-1]) or 1), kind="stable")
        ]

    @property
    def reversed(self) -> bool:
        """Simpson's paradox: every group moved one way, and the total the other."""
        moves = (self.cells[1][0] - self.cells[0][0])[-1]
        moves = moves[~np.isnan(moves)]
        return not self.tally.is_total and len(moves) > 1 and bool((moves * self.changes[-1] < 0).all())


def _tail(moves: Matrix) -> Vector:
    """The chance of a move as high as the last row's, by the rows before."""
    now, squares = moves[-1], moves[:-1] ** 2
    # A group that seldom moves has shown its scale in few periods: Satterthwaite's count of them.
    df = np.clip(2 * squares.sum(axis=0) ** 2 / np.maximum((squares**2).sum(axis=0), 1e-300), 1.5, len(squares))
    scale = np.maximum(np.sqrt(squares.mean(axis=0)), 1e-3 * np.abs(now).max() + 1e-300)
    return np.asarray(stdtr(df, -now / scale))


def ranked(splits: list[Split], alpha: float) -> tuple[list[Split], int | None]:
    """The driver whose group stands out most comes first, with that group if any. All share one chance (Bonferroni)."""

    def p_value(split: Split) -> float:
        return min(float(split.p_values.min() * len(split.present) * len(splits)), alpha)

    order = sorted(splits, key=lambda each: (p_value(each) >= alpha, not each.reversed, p_value(each)))
    return order, int(order[0].p_values.argmin()) if p_value(order[0]) < alpha else None
