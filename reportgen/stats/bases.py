"""Well-conditioned columns for a numeric predictor: orthogonal polynomials and natural splines."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.least_squares import COLLINEAR


@dataclass(frozen=True)
class Polynomial:
    """Polynomials made by a three-term recurrence, so that they are orthogonal over the data however skewed it is.

    Uncentred ones have no constant term, for a model without an intercept.
    """

    centred: bool
    steps: tuple[tuple[float, float, float], ...]  # Next = ((x - shift) * last - pull * the one before) * gain.

    @classmethod
    def over(cls, x: Vector, degree: int, *, centred: bool) -> Self:
        """Powers beyond what the distinct values of x can carry become columns of zeros."""
        before, last = np.zeros(1), np.ones(1)
        steps: list[tuple[float, float, float]] = []
        size = 0.0
        for power in range(degree):
            shift = float(np.mean(x * last**2)) if centred or power else 0.0
            pull = size if centred or power > 1 else 0.0
            column = (x - shift) * last - pull * before
            size = float(np.sqrt(column @ column / len(x)))
            spent = size <= max(COLLINEAR * pull, 4 * np.finfo(float).eps * abs(shift))
            steps.append((shift, pull, 0.0 if spent else 1 / size))
            if spent:
                break
            before, last = last, column / size
        return cls(centred, (*steps, *[(0.0, 0.0, 0.0)] * (degree - len(steps))))

    @property
    def width(self) -> int:
        return len(self.steps)

    def values(self, x: Vector) -> Matrix:
        """One row for each polynomial."""
        columns = np.empty((self.width, len(x)))
        before, last = np.zeros(1), np.ones(1)
        for column, (shift, pull, gain) in zip(columns, self.steps, strict=True):
            column[:] = ((x - shift) * last - pull * before) * gain
            before, last = last, column
        return columns

    def slopes(self, x: Vector) -> Matrix:
        """The derivatives of `values`."""
        columns = np.empty((self.width, len(x)))
        before, last = np.zeros(1), np.zeros(1)
        lower = [np.ones(1), *self.values(x)[:-1]]
        for column, value, (shift, pull, gain) in zip(columns, lower, self.steps, strict=True):
            column[:] = (value + (x - shift) * last - pull * before) * gain
            before, last = last, column
        return columns

    def raw(self) -> Matrix:
        """Each polynomial as a column of coefficients of 1, x, x^2 and so on."""
        columns = np.eye(self.width + 1)
        before, last = np.zeros(self.width + 1), columns[0]
        for column, (shift, pull, gain) in zip(columns[1:], self.steps, strict=True):
            if gain:
                column[:] = (np.roll(last, 1) - shift * last - pull * before) * gain
            before, last = last, column
        return columns[1:].T


@dataclass(frozen=True)
class Spline:
    """Natural cubic splines, each 1 at one knot and 0 at the others; all are 0 at the first knot.

    They span the same curves as R's `ns`, and a coefficient is the curve's height at a knot above the first.
    """

    knots: Vector

    @classmethod
    def over(cls, x: Vector, df: int) -> Self:
        """Knots at evenly spaced quantiles; of the distinct values, when ties make some coincide."""
        places = np.linspace(0, 1, df + 1)
        knots = np.quantile(x, places)
        if not (np.diff(knots) > 0).all():
            distinct = np.unique(x)
            knots = np.quantile(distinct, places) if len(distinct) > df else distinct
        return cls(knots if len(knots) > 1 else knots[0] + np.array([0, max(1, abs(knots[0]))]))

    @property
    def width(self) -> int:
        return len(self.knots) - 1

    def values(self, x: Vector) -> Matrix:
        """One row for each spline. x lies within the knots."""
        piece, offset = self._place(x)
        return np.array(
            [a[piece] + offset * (b[piece] + offset * (c[piece] + offset * d[piece])) for a, b, c, d in self._cubics()]
        )

    def slopes(self, x: Vector) -> Matrix:
        """The derivatives of `values`."""
        piece, offset = self._place(x)
        return np.array([b[piece] + offset * (2 * c[piece] + 3 * offset * d[piece]) for _, b, c, d in self._cubics()])

    def raw(self) -> Matrix:
        """Splines are reported as they are, and have no constant term."""
        return np.eye(self.width + 1)[:, 1:]

    def _place(self, x: Vector) -> tuple[np.ndarray, Vector]:
        piece = np.searchsorted(self.knots[1:-1], x)
        return piece, x - self.knots[piece]

    def _cubics(self) -> Matrix:
        """By spline, power of the distance from a piece's first knot, and piece."""
        gaps = np.diff(self.knots)
        heights = np.eye(len(self.knots))[1:]
        chords = np.diff(heights) / gaps
        bends = np.zeros_like(heights)
        if self.width > 1:
            system = np.diag(2 * (gaps[:-1] + gaps[1:])) + np.diag(gaps[1:-1], 1) + np.diag(gaps[1:-1], -1)
            bends[:, 1:-1] = np.linalg.solve(system, 6 * np.diff(chords).T).T
        slopes = chords - gaps * (2 * bends[:, :-1] + bends[:, 1:]) / 6
        return np.stack([heights[:, :-1], slopes, bends[:, :-1] / 2, np.diff(bends) / (6 * gaps)], axis=1)
