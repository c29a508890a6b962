"""Lasting shifts: a likelihood-ratio scan for a step in AR(1) noise, from a level frozen before it (Lai 1995)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from reportgen.stats.arrays import Mask, Vector

LENGTHS = np.arange(4, 11)
BASE, FEWEST_BASE = 84, 10  # Periods that make the level.
CLIP = 3.2  # In SDs, so that one wild period is no shift.
FALSE_ALARM = 0.0006  # For each length and side.
AGAIN = 1.5  # A further step the same way needs more evidence, since it may be the rest of the last.
MEMORY = 365
PRIOR = 30  # Periods' worth of belief in an autocorrelation of a half.
APART = 6  # Periods after which serial noise has died away.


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
    y, since, found = adjusted[seen], 0, list[Shift]()
    known = np.diff(np.cumsum(breaks)[seen], prepend=0) > 0
    moves = np.full(len(y), np.nan)
    for now in range(len(y)):
        since = now if known[now] else since
        if (first := now + 1 - int(LENGTHS[-1])) - since < FEWEST_BASE:
            continue
        past, base = y[max(first - MEMORY, 0) : first], y[max(first - BASE, since) : first]
        middle = np.sort(base)[len(base) // 2]
        spread, memory = _noise(past, max(1e-9 * abs(middle), 1e-150))
        level = middle + np.clip(base - middle, -CLIP * spread, CLIP * spread).mean()
        recent = np.clip((y[first - 1 : now + 1] - level) / spread, -CLIP, CLIP)[::-1]
        z = _steps(recent, memory, len(base))
        moves[now], best = z[-1], int(np.abs(z).argmax())
        earlier = moves[max(first - MEMORY, 0) : first]
        earlier = earlier[~np.isnan(earlier)]
        usual = np.sqrt(max((earlier @ earlier + BASE) / (len(earlier) + BASE), 1))
        if found and now - since < BASE and z[best] * (found[-1].after - found[-1].before) > 0:
            usual *= AGAIN
        if abs(z[best]) / usual > -stdtrit(len(past) / 2, FALSE_ALARM):
            length, along = int(LENGTHS[best]), recent * np.sign(z[best])
            # A spell that is already passing has not lasted.
            if (along[:2] > 0.5).all() and (along[:length] > 0.5).mean() >= 0.75:
                since = now + 1 - length
                found.append(Shift(int(seen[since]), int(seen[now]), float(level), float(y[since : now + 1].mean())))
    return found


def _noise(past: Vector, least: float) -> tuple[float, float]:
    """The SD and autocorrelation, from differences, which earlier shifts and wild periods barely touch."""
    sizes = (np.abs(past[lag:] - past[:-lag]) for lag in (1, APART))
    near, far = (np.mean(np.minimum(each, 5 * np.sort(each)[len(each) // 2] or np.inf) ** 2) / 2 for each in sizes)
    variance = max(near, far, least**2)
    # A short past cannot show that there is no memory.
    memory = (len(past) * (1 - near / variance) + PRIOR / 2) / (len(past) + PRIOR)
    return float(np.sqrt(variance)), float(min(memory, 0.8))


def _steps(recent: Vector, memory: float, base: int) -> Vector:
    """The z of a step that began each of LENGTHS ago, by generalised least squares. `recent` has the latest first."""
    shocks, kept = recent[:-1] - memory * recent[1:], 1 - memory
    weight = 1 + (LENGTHS - 1) * kept**2
    step = (shocks[LENGTHS - 1] + kept * shocks.cumsum()[LENGTHS - 2]) / weight
    return np.asarray(step / np.sqrt((1 - memory**2) * (1 / weight + 1 / (base * kept**2))))
