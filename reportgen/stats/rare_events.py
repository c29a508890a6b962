"""Outcomes that are mostly one value, such as yes or no, or spending that is usually zero."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.support import effective_n

ENOUGH_EVENTS = 10  # The textbook's condition for a normal approximation to the binomial.


@dataclass(frozen=True)
class PointMass:
    """Half the rows or more hold one value. `distance` is the root mean square of the others' distance from it."""

    distance: float

    @classmethod
    def of(cls, y: Vector) -> "PointMass | None":
        middle = [(len(y) - 1) // 2, len(y) // 2]
        for value in np.partition(y, middle)[middle].tolist():
            others = len(y) - np.count_nonzero(y == value)
            if 0 < others <= len(y) / 2:
                return cls(float(np.sqrt(np.sum((y - value) ** 2) / others)))
        return None

    def least_errors(self, se: Vector, pulls: Matrix, count: Vector) -> Vector:
        """Thirty rows without an event have no scatter, yet are no proof that events do not occur there.

        Such rows are taken to hold two more of each kind (Agresti and Coull 1998), fading to none at `ENOUGH_EVENTS`.
        """
        length = np.maximum(np.sqrt(np.square(pulls) @ count), 1e-150)
        rows = effective_n(1, (pulls / length[:, None]) ** 4 @ count + 1e-50)
        events = (se / (self.distance * length)) ** 2 * rows
        added = np.clip(4 * (1 - events / ENOUGH_EVENTS), 0, 2)
        share = np.minimum((events + added) / (rows + 2 * added), 0.5)
        return np.asarray(np.maximum(se, self.distance * length * np.sqrt(share * (1 - share))))
