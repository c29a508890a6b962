"""Bases whose coefficients are shrunk towards zero: all but the first `free` of them, and all alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.bases import Spline

EVEN_SHARE = 0.3  # Of the knots, so that a long tail of x gets some.
HARMONICS = 12


@dataclass(frozen=True)
class PenalisedSpline:
    """A line, and the bends of a natural cubic spline: each column changes the slope at one knot.

    Shrinking them is a second-difference penalty (Eilers and Marx 1996) that leaves a line free on uneven knots.
    """

    spline: Spline
    centre: float
    sd: float
    free: ClassVar[int] = 1

    @classmethod
    def over(cls, x: Vector, most_knots: int) -> Self:
        """Knots lie at values of x, mostly at its quantiles."""
        ordered = np.sort(x)
        knots = distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        if len(distinct) > most_knots:
            ranks = (ordered.searchsorted(distinct) + ordered.searchsorted(distinct, "right")) / (2 * len(x))
            low, high = ordered[[len(x) // 200, -1 - len(x) // 200]]
            places = (1 - EVEN_SHARE) * ranks + EVEN_SHARE * np.clip((distinct - low) / (high - low or 1), 0, 1)
            knots = np.unique(
                distinct.take(places.searchsorted(np.linspace(places[0], places[-1], most_knots)), mode="clip")
            )
        return cls(Spline(knots), float(x.mean()), float(x.std()))

    @property
    def width(self) -> int:
        return self.spline.width

    def values(self, x: Vector) -> Matrix:
        return np.vstack([self.line(x), self._heights @ self.spline.values(x)])

    def slopes(self, x: Vector) -> Matrix:
        return np.vstack([np.full(len(x), 1 / self.sd), self._heights @ self.spline.slopes(x)])

    def line(self, x: Vector) -> Vector:
        return (x - self.centre) / self.sd

    def raw(self) -> Matrix:
        return np.eye(self.width + 1)[:, 1:]

    @cached_property
    def _heights(self) -> Matrix:
        """Each bend's height at every knot but the first. Being zero at both ends keeps it apart from the line."""
        knots = self.spline.knots - self.spline.knots[0]
        gaps = np.diff(knots) / knots[-1]
        hinges = np.maximum(knots[1:] - knots[1:-1, None], 0) / knots[-1]
        hinges -= hinges[:, -1:] * knots[1:] / knots[-1]
        return np.asarray(hinges / np.sqrt(gaps[1:] + gaps[:-1])[:, None])


@dataclass(frozen=True)
class Season:
    """A cyclic spline of a phase from 0 to 1, as harmonics that are each shrunk by their curvature."""

    free: ClassVar[int] = 0
    width: ClassVar[int] = 2 * HARMONICS

    def values(self, x: Vector) -> Matrix:
        orders = np.arange(1, HARMONICS + 1)[:, None]
        return np.vstack([wave(2 * np.pi * orders * x) / orders**1.5 for wave in (np.sin, np.cos)])

    def raw(self) -> Matrix:
        return np.eye(self.width + 1)[:, 1:]
