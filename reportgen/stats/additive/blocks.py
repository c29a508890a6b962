"""A design matrix that is never formed. Most columns take few values, so sums over rows are counts of those values.

This is the method of Wood, Li, Shaddick and Augustin (2017).
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.sorted_sample import Sorted

LEVELS = 400  # The values that a spline's bends are read at. Its line is exact.


@dataclass(frozen=True)
class Lookup:
    """Some `columns` of the design. Row i holds `table[index[i]]` in them."""

    columns: Index
    index: Index
    table: Matrix


def discretised(x: Vector) -> tuple[Index, Vector]:
    """Each row's narrow bin, and the mean x of each."""
    axis = Sorted(np.sort(x))
    starts = axis.bin_starts(LEVELS)
    first = axis.x[starts]
    index = first.searchsorted(x, "right") - 1
    return index, first + np.bincount(index, x - first[index]) / np.diff(starts, append=len(x))


@dataclass(frozen=True)
class BlockDesign:
    """`dense` holds the `exact` columns, one to a row. Weights and other vectors have one entry for each row."""

    exact: Index
    dense: Matrix
    lookups: tuple[Lookup, ...]

    @property
    def shape(self) -> tuple[int, int]:
        return self.dense.shape[1], len(self.exact) + sum(len(each.columns) for each in self.lookups)

    def times(self, coefficients: Vector) -> Vector:
        """X b."""
        found: Vector = coefficients[self.exact] @ self.dense
        for each in self.lookups:
            found += (each.table @ coefficients[each.columns])[each.index]
        return found

    def sums(self, weights: Vector) -> Vector:
        """X'w."""
        found = np.empty(self.shape[1])
        found[self.exact] = self.dense @ weights
        for each in self.lookups:
            found[each.columns] = np.bincount(each.index, weights, len(each.table)) @ each.table
        return found

    def unit_sums(self, units: Index, weights: Vector) -> Matrix:
        """X'w for each unit's rows alone."""
        count = int(units.max()) + 1
        found = np.empty((count, self.shape[1]))
        for column, values in zip(self.exact, self.dense, strict=True):
            found[:, column] = np.bincount(units, values * weights, count)
        for each in self.lookups:
            found[:, each.columns] = _pair_sums(units, count, each, weights)
        return found

    def gram(self, weights: Vector) -> Matrix:
        """X'WX."""
        gram, weighted = np.empty((self.shape[1],) * 2), self.dense * weights
        gram[np.ix_(self.exact, self.exact)] = weighted @ self.dense.T
        for each in self.lookups:
            size = len(each.table)
            gram[np.ix_(each.columns, each.columns)] = (
                each.table.T * np.bincount(each.index, weights, size) @ each.table
            )
            cross = np.array([np.bincount(each.index, row, size) for row in weighted]).reshape(-1, size) @ each.table
            gram[np.ix_(self.exact, each.columns)], gram[np.ix_(each.columns, self.exact)] = cross, cross.T
        for one, other in combinations(self.lookups, 2):
            cross = one.table.T @ _pair_sums(one.index, len(one.table), other, weights)
            gram[np.ix_(one.columns, other.columns)], gram[np.ix_(other.columns, one.columns)] = cross, cross.T
        return gram

    def quadratic(self, matrix: Matrix) -> Vector:
        """The diagonal of X M X', for a symmetric M."""
        found: Vector = np.einsum("cr,cr->r", matrix[np.ix_(self.exact, self.exact)] @ self.dense, self.dense)
        for each in self.lookups:
            found += np.vecdot(each.table @ matrix[np.ix_(each.columns, each.columns)], each.table)[each.index]
            for values, cross in zip(self.dense, matrix[np.ix_(self.exact, each.columns)] @ each.table.T, strict=True):
                found += values * (2 * cross)[each.index]
        for one, other in combinations(self.lookups, 2):
            found += (2 * one.table @ matrix[np.ix_(one.columns, other.columns)] @ other.table.T)[
                one.index, other.index
            ]
        return found

    def rows(self, chosen: Index | slice) -> Matrix:
        """These rows of X, column-major."""
        dense = self.dense[:, chosen]
        found = np.empty((self.shape[1], dense.shape[1]))
        found[self.exact] = dense
        for each in self.lookups:
            for column, values in zip(each.columns, each.table.T, strict=True):
                found[column] = values[each.index[chosen]]
        return found.T


def _pair_sums(index: Index, count: int, other: Lookup, weights: Vector) -> Matrix:
    """The weighted sums of a lookup's columns, for each value of an index."""
    size = len(other.table)
    if count * size > len(index) * len(other.columns):
        return np.array([np.bincount(index, values[other.index] * weights, count) for values in other.table.T], float).T
    return np.bincount(index * size + other.index, weights, count * size).reshape(count, size) @ other.table
