"""A constant boundary for a difference of two adjacent sliding windows that is tested every night."""

import math

from scipy.special import ndtr, ndtri


def crossing_chance(boundary: float, window: int, looks: int) -> float:
    """That |z| ever passes the boundary with no change, by Siegmund's (1985) approximation for discrete looks.

    A step of one day swaps a day at each of three edges, the shared one counting twice, so successive z have
    correlation 1 - 3 / (2 window).
    """
    decay, single = 1.5 / window, 2 * float(ndtr(-boundary))
    half = boundary * math.sqrt(2 * decay) / 2
    overshoot = (float(ndtr(half)) - 0.5) / half / (half * float(ndtr(half)) + _density(half))
    # Pickands' constant over a finite span: its limit, the span itself, is too small for a long window.
    span = boundary**2 * decay * (looks - 1)
    pickands = (2 + span) * float(ndtr(math.sqrt(span / 2))) + math.sqrt(span / math.pi) * math.exp(-span / 4)
    return single * min(1 + (pickands - 1) * overshoot, looks)


def boundary(chance: float, window: int, looks: int) -> float:
    """The z that is passed with this chance over all the looks: the same at each, as Pocock's (1977) is."""
    from scipy.optimize import brentq  # It takes a tenth of a second to load, and only a window needs it.

    return float(brentq(lambda z: crossing_chance(z, window, looks) - chance, -ndtri(chance), 10))


def _density(z: float) -> float:
    return math.exp(-z * z / 2) / math.sqrt(2 * math.pi)


def widening(level: float, chance: float, window: int, looks: int) -> float:
    """The factor that takes the arms of an interval at `level` out to the boundary."""
    return boundary(chance, window, looks) / float(ndtri((1 + level) / 2))
