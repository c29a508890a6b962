"""Errors for a y of two values, where the rows that carry an estimate hold almost none of one of them."""

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.least_squares import LeastSquares, slabs

FEWEST_EVENTS = 3


def allowing_for_unseen(errors: Vector, fit: LeastSquares, contrasts: Matrix, y: Vector) -> Vector:
    """Thirty rows without an event have no scatter, yet are no proof that events do not occur there.

    Such rows are taken to hold two more of each value, as in Agresti and Coull's interval. Other errors are unchanged.
    """
    low, high = y.min(), y.max()
    if fit.exact or not ((y == low) | (y == high)).all():
        return errors
    lengths = np.maximum(np.linalg.norm(contrasts, axis=1), np.finfo(float).tiny)
    directions = contrasts / lengths[:, None]
    second, fourth = np.zeros((2, len(contrasts)))
    for slab in slabs(fit.rows, fit.rank):
        squares = np.square(directions @ fit.basis[slab].T * (1 if fit.roots is None else fit.roots[slab]))
        second += squares.sum(axis=1)
        fourth += np.vecdot(squares, squares)
    live = second > 0
    rows = second[live] ** 2 / fourth[live]
    unit = (high - low) * lengths[live] * np.sqrt(second[live])
    events = (errors[live] / unit) ** 2 * rows
    share = np.minimum((events + 2) / (rows + 4), 0.5)
    floors = np.zeros_like(errors)
    floors[live] = np.where(events < FEWEST_EVENTS, unit * np.sqrt(share * (1 - share)), 0)
    return np.maximum(errors, floors)
