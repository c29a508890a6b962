"""Condense sorted rows to a few points that give the same sums, for every resample at once.

The rows are cut into panels. On a panel, any polynomial of modest degree is a mix of its values at a few Chebyshev
nodes, so a sum over the panel's rows equals a sum over those nodes with suitable weights. One matrix product per panel
finds these weights for a whole batch of resamples.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.polynomial import chebyshev

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.resampling import Counts
from reportgen.stats.sorted_sample import SortedSample


@dataclass(frozen=True)
class NodeSums:
    """For each resample and node: how many rows it stands for, their weight, and their weighted total of y."""

    count: Matrix
    weight: Matrix
    total: Matrix


class Panels:
    """Sums are exact for functions that are polynomials of degree below `nodes` between any two `cuts`."""

    def __init__(self, sample: SortedSample, cuts: Vector, nodes: int) -> None:
        x, rows = sample.x, len(sample)
        regular = np.arange(0, rows, max(math.isqrt(2 * rows), 2 * nodes))
        self.sample = sample
        edges = np.unique(np.concatenate([regular, x.searchsorted(cuts, "right"), [rows]]))
        self.edges = _split_at_gaps(x, edges.tolist(), nodes)
        self.low, self.high = x[self.edges[:-1]], x[self.edges[1:] - 1]
        first, last = sample.axis.distinct.searchsorted([self.low, self.high])
        # A panel with few distinct values has those values as its nodes, and is exact for any function.
        self.literal = last - first < nodes
        standard = chebyshev.chebpts1(nodes)
        self._to_nodes = np.linalg.inv(chebyshev.chebvander(standard, nodes - 1))
        self._nodes = [
            sample.axis.distinct[start : end + 1] if literal else low + (high - low) * (standard + 1) / 2
            for literal, start, end, low, high in zip(self.literal, first, last, self.low, self.high, strict=True)
        ]
        self.x = np.concatenate(self._nodes)
        sizes = [len(each) for each in self._nodes]
        self.panel = np.repeat(np.arange(len(sizes)), sizes)
        self.first_node = np.cumsum(sizes) - sizes

    def tally(self, counts: Counts) -> NodeSums:
        """Condense a batch of resamples."""
        sample = self.sample
        kinds = 3 if sample.weighted else 2
        sums = np.empty((kinds, len(counts), len(self.x)))
        for panel, (start, end) in enumerate(pairwise(self.edges.tolist())):
            nodes, x, weights = self._nodes[panel], sample.x[start:end], sample.weights[start:end]
            columns = np.empty((kinds, len(nodes), end - start))
            if self.literal[panel]:
                columns[0] = nodes[:, None] == x
            else:
                _fill_chebyshev(columns[0], (x - x[0]) * (2 / (x[-1] - x[0])) - 1)
            if sample.weighted:
                np.multiply(columns[0], weights, out=columns[1])
            np.multiply(columns[-2], sample.y[start:end], out=columns[-1])
            found = counts[:, start:end].astype(float) @ columns.reshape(-1, end - start).T
            found = found.reshape(len(counts), kinds, -1).transpose(1, 0, 2)
            first = self.first_node[panel]
            sums[:, :, first : first + len(nodes)] = found if self.literal[panel] else found @ self._to_nodes
        return NodeSums(sums[0], sums[-2], sums[-1])


def _fill_chebyshev(rows: Matrix, x: Vector) -> None:
    """As `chebvander` does, but in place and at a third of its cost, which every panel of every batch pays."""
    rows[0], rows[1], twice = 1, x, 2 * x
    for before, last, row in zip(rows, rows[1:], rows[2:], strict=False):
        np.multiply(last, twice, out=row)
        row -= before


def _split_at_gaps(x: Vector, edges: list[int], nodes: int) -> Index:
    """Nodes spread over an outlier's gap would lose the detail of the rows on its near side to rounding."""
    waiting = list(pairwise(edges))
    while waiting:
        start, end = waiting.pop()
        if end - start > nodes:
            gaps = np.diff(x[start:end])
            widest = int(gaps.argmax())
            if gaps[widest] > (x[end - 1] - x[start]) / 4:
                edges.append(start + widest + 1)
                waiting += [(start, edges[-1]), (edges[-1], end)]
    return np.sort(edges)
