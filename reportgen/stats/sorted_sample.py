"""Rows sorted by x, and the fine bins that stand in for them wherever a sum over rows is all that matters."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.dependence import Dependence
from reportgen.stats.support import effective_n

FINE_BINS = 1000


@dataclass(frozen=True)
class Sorted:
    """Values of x in order, and their ties."""

    x: Vector

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def starts(self) -> Index:
        """The first row of each distinct value."""
        return np.flatnonzero(np.concatenate([[True], self.x[1:] != self.x[:-1]]))

    @cached_property
    def distinct(self) -> Vector:
        """Each value once."""
        return self.x if len(self.starts) == len(self.x) else self.x[self.starts]

    @cached_property
    def most_tied(self) -> int:
        """The rows at the commonest value."""
        return int(self.ties.max())

    @property
    def ties(self) -> Index:
        """The rows at each distinct value."""
        return np.diff(self.starts, append=len(self.x))

    def distance_to_nearest(self, at: Vector, count: int | Index) -> Vector:
        """From each point to the last of its `count` nearest rows, by bisection on the window's first row."""
        x = self.x
        low, high = np.zeros(len(at), np.intp), np.broadcast_to(len(x) - count, len(at))
        while (low < high).any():
            middle = (low + high) // 2
            later = (low < high) & (at - x[middle] > x.take(middle + count, mode="clip") - at)
            low, high = np.where(later, middle + 1, low), np.where(later, high, middle)
        return np.maximum(at - x[low], x[low + count - 1] - at)

    def bin_starts(self, count: int, cuts: Vector | None = None) -> Index:
        """The first rows of about `count` bins that never split a tie, and that end at each of `cuts`."""
        x = self.x
        if len(self.starts) <= count:
            return self.starts
        # Bins of equal size resolve the bulk, and bins of equal width resolve the tails.
        by_size = x[np.linspace(0, len(x) - 1, count * 3 // 4).astype(np.intp)]
        by_width = np.linspace(x[0], x[-1], count // 4)
        ends = np.concatenate([by_size, by_width, [] if cuts is None else cuts])
        alone = by_size[1:][by_size[1:] == by_size[:-1]]
        starts = np.unique(np.concatenate([[0], x.searchsorted(ends, "right"), x.searchsorted(alone)]))
        return starts[starts < len(x)]


@dataclass(frozen=True)
class Bins:
    """Runs of sorted rows, each with its mean x, its weight and its weighted total of y."""

    starts: Index
    sizes: Index
    x: Vector
    weight: Vector
    total: Vector

    @property
    def of_rows(self) -> Index:
        """Each row's bin."""
        return np.repeat(np.arange(len(self.x)), self.sizes)

    def sums(self, rows: Vector | Matrix) -> Matrix:
        """Add up values that run along the last axis, one for each row."""
        return np.add.reduceat(rows, self.starts, axis=-1)

    def per_row(self, values: Vector) -> Vector:
        """Give each row its bin's value."""
        return np.repeat(values, self.sizes)

    def at_rows(self, values: Matrix, rows: Index | slice) -> Matrix:
        """Give only these rows their bins' values, which run along the last axis."""
        owners = self.of_rows[rows] if isinstance(rows, slice) else self.starts.searchsorted(rows, "right") - 1
        return values.take(owners, axis=-1)

    def by_unit(self, units: Index, count: int, rows: Vector) -> Matrix:
        """Add up one value for each row, by unit and bin."""
        cells = units * len(self.x) + self.of_rows
        return np.bincount(cells, rows, count * len(self.x)).reshape(count, -1).astype(float, copy=False)


@dataclass(frozen=True)
class SortedSample:
    """y against sorted x."""

    axis: Sorted
    y: Vector
    weights: Vector
    dependence: Dependence

    @classmethod
    def sort(cls, x: Vector, y: Vector, weights: Vector | None, dependence: Dependence) -> tuple[Self, Index]:
        """The sample, and the order in which it holds the given rows. Weights are scaled to a mean of 1."""
        order = np.argsort(x)
        axis = Sorted(x[order])
        if len(axis.starts) < len(x):
            # Quicksort's order of ties varies with the processor, and the resamples would vary with it.
            ties = np.repeat(axis.starts, axis.ties) * len(x)
            order = np.sort(ties + order) - ties
        scaled = np.broadcast_to(1.0, len(x)) if weights is None else weights[order] / weights.mean()
        return cls(axis, y[order], scaled, dependence.reordered(order)), order

    def __len__(self) -> int:
        return len(self.y)

    @property
    def x(self) -> Vector:
        """In rising order."""
        return self.axis.x

    @cached_property
    def weighted(self) -> bool:
        """Whether any weight differs from 1."""
        return bool((self.weights != 1).any())

    @cached_property
    def effective_rows(self) -> float:
        """So many rows of equal weight would be as precise."""
        return float(effective_n(self.weights.sum(), self.weights @ self.weights)) if self.weighted else len(self)

    @cached_property
    def fine(self) -> Bins:
        """Bins far narrower than any smoother's window. With few distinct x, they lose nothing."""
        return self.binned(self.axis.bin_starts(FINE_BINS))

    def binned(self, starts: Index) -> Bins:
        """The bins that begin at these rows."""
        sizes = np.diff(starts, append=len(self))
        weight = np.add.reduceat(self.weights, starts)
        first = self.x[starts]
        # Measured from each bin's first x, so that a bin of ties keeps its exact value.
        beyond = np.add.reduceat((self.x - np.repeat(first, sizes)) * self.weights, starts)
        x = first + np.divide(beyond, weight, out=np.zeros_like(beyond), where=weight > 0)
        return Bins(starts, sizes, x, weight, np.add.reduceat(self.weights * self.y, starts))

    def with_y(self, y: Vector) -> Self:
        """The same rows with another outcome."""
        return replace(self, y=y)
