"""Outcomes that are mostly one value, such as yes or no, or spending that is usually zero."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.arrays import Vector


@dataclass(frozen=True)
class Atom:
    """The `value` that half the rows or more hold, and the typical `distance` of the others from it."""

    value: float
    distance: float

    @classmethod
    def of(cls, y: Vector) -> "Atom | None":
        middle = [(len(y) - 1) // 2, len(y) // 2]
        for value in np.partition(y, middle)[middle].tolist():
            others = len(y) - np.count_nonzero(y == value)
            if 0 < others <= len(y) / 2:
                return cls(value, float(np.sqrt(np.sum((y - value) ** 2) / others)))
        return None

    def unseen_variance(self, fitted: Vector, leverage: Vector) -> Vector:
        """What a row's variance lacks where its window holds almost no other value, and so shows no scatter.

        The window is taken to hold two more rows of each kind, as in Agresti and Coull's interval.
        """
        share = np.minimum(np.abs(fitted - self.value) / self.distance, 1)
        rows = 1 / np.clip(np.abs(leverage), 1e-12, 1)
        adjusted = (share * rows + 2) / (rows + 4)
        return np.asarray(self.distance**2 * np.maximum(adjusted * (1 - adjusted) - share * (1 - share), 0))
