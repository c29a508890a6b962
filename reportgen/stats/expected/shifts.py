"""Lasting shifts: a scan of the last few periods' mean against a level that was frozen before them (Lai 1995)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from reportgen.stats.arrays import Mask, Vector

LENGTHS = (4, 7, 10)
BASE, FEWEST_BASE = 56, 10  # Periods that make the level.
CLIP = 3.2  # In SDs, so that one wild period is no shift.
FALSE_ALARM = 0.0009  # For each length and side.
MEMORY = 365


@dataclass(frozen=True)
class Shift:
    """It began at the period `start`, and was first evident at `found`."""

    start: int
    found: int
    before: float
    after: float


def lasting_shifts(adjusted: Vector, breaks: Mask) -> list[Shift]:
    """Each is found once, from the periods up to it, and then is the level. So is a known break, without being found.

    A move is judged by the series' own earlier moves of that length, so one that wanders needs a larger one.
    """
    seen = np.flatnonzero(~np.isnan(adjusted))
    y, since, found = adjusted[seen], 0, []
    known, lengths = np.diff(np.cumsum(breaks)[seen], prepend=0) > 0, np.array(LENGTHS)
    moves = np.full((len(y), len(LENGTHS)), np.nan)
    for now in range(len(y)):
        since = now if known[now] else since
        if (first := now + 1 - LENGTHS[-1]) - since < FEWEST_BASE:
            continue
        past, base = y[max(first - 2 * BASE, 0) : first], y[max(first - BASE, since) : first]
        steps = np.abs(np.diff(past))
        jitter = 0.886 * np.minimum(steps, 5 * np.median(steps) or np.inf).mean()
        middle = np.sort(base)[len(base) // 2]
        spread = max(1.25 * np.minimum(np.abs(base - middle), 5 * jitter).mean(), jitter, 1e-9 * abs(middle), 1e-300)
        level = middle + np.clip(base - middle, -CLIP * spread, CLIP * spread).mean()
        recent = np.clip(y[first : now + 1] - level, -CLIP * spread, CLIP * spread)[::-1]
        moves[now] = recent.cumsum()[lengths - 1] / lengths / spread
        earlier = moves[max(first - MEMORY, 0) : first]
        earlier = earlier[~np.isnan(earlier[:, 0])]
        # Until it has shown its own moves, the series is taken to have the memory that its steps suggest.
        memory = np.clip(1 - (jitter / spread) ** 2, 0.2, 0.8)
        formula = np.minimum((1 + memory) / (1 - memory) * (1 / lengths + 1 / len(base)), 1.2)
        usual = np.sqrt(((earlier**2).sum(axis=0) + BASE * formula) / (len(earlier) + BASE))
        z = moves[now] / usual
        if np.abs(z).max() > -stdtrit(len(base) + len(earlier) / 4, FALSE_ALARM) and recent[0] * z.sum() > 0:
            length = int(np.argmax(np.abs(recent.cumsum()) / np.sqrt(np.arange(1, len(recent) + 1)))) + 1
            if length >= 3 and (recent[:length] * z.sum() > 0).mean() >= 0.75:
                since = now + 1 - length
                found.append(Shift(int(seen[since]), int(seen[now]), float(level), float(y[since : now + 1].mean())))
                moves[since : now + 1] = np.nan
    return found
