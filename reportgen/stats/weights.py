"""How many rows a weighted average really rests on."""

import numpy as np
from numpy.typing import ArrayLike

from reportgen.stats.arrays import Vector


def effective_rows(sums: ArrayLike, squares: ArrayLike) -> Vector:
    """Kish's count, from the sums of the weights and of their squares.

    Privacy counts rows in this way, since an average that one heavy row decides gives that row away.
    """
    return np.asarray(np.round(np.square(sums) / np.maximum(squares, np.finfo(float).tiny), 6))
