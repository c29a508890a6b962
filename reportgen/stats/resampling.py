"""Resamples as vectors of counts, drawn in batches of bounded size."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from reportgen.stats.arrays import Index
from reportgen.stats.dependence import Dependence

Counts = NDArray[np.uint8]
Result = TypeVar("Result")

_MOST_THREADS = min(os.cpu_count() or 1, 8)
# Threads for one analysis. A batch that runs reports side by side lowers it.
THREADS: ContextVar[int] = ContextVar("threads", default=_MOST_THREADS)

_STRIP = 1 << 14  # Units counted at a time, so that the tally stays in cache.


def in_batches(
    compute: Callable[[int, np.random.Generator], Result], *, resamples: int, batch: int, rng: np.random.Generator
) -> list[Result]:
    """`compute(size, rng)` over batches of at most `batch` resamples.

    Each batch has its own stream, so the number of threads moves no result.
    """
    sizes = [len(part) for part in np.array_split(np.arange(resamples), -(-resamples // max(batch, 1)))]
    streams = [np.random.Generator(np.random.SFC64(seed)) for seed in rng.integers(1 << 63, size=len(sizes))]
    return in_threads(compute, sizes, streams)


def in_threads(compute: Callable[..., Result], *arguments: Iterable[object]) -> list[Result]:
    """The results of `map(compute, *arguments)`, in order."""
    with ThreadPoolExecutor(THREADS.get()) as pool:
        return list(pool.map(compute, *arguments))


def draw_counts(dependence: Dependence, size: int, rng: np.random.Generator) -> Counts:
    """How often each row occurs in each of `size` resamples of rows, whole clusters or moving blocks."""
    if dependence.time is not None and dependence.block > 1:
        drawn = moving_blocks(dependence, size, rng)
        return np.array([np.bincount(ranks, minlength=dependence.rows) for ranks in drawn], np.uint8)[
            :, dependence.time
        ]
    counts = multinomial(dependence.count, size, rng)
    return counts if dependence.clusters is None else counts.take(dependence.clusters, axis=1)


def moving_blocks(dependence: Dependence, size: int, rng: np.random.Generator) -> Index:
    """Ranks in time for `size` series pasted from blocks. Blocks wrap round, so that the ends are drawn as often."""
    rows, block = dependence.rows, dependence.block
    starts = rng.integers(rows, size=(size, -(-rows // block), 1))
    return (starts + np.arange(block)).reshape(size, -1)[:, :rows] % rows


def multinomial(units: int, size: int, rng: np.random.Generator) -> Counts:
    """Counts from drawing `units` times with replacement. A count above 255 has a chance below 1e-500."""
    counts = np.empty((size, units), np.uint8)
    if units <= _STRIP:
        step = _STRIP // units
        for start in range(0, size, step):
            part = counts[start : start + step]
            drawn = rng.integers(units, size=part.shape) + units * np.arange(len(part))[:, None]
            part[:] = np.bincount(drawn.ravel(), minlength=part.size).reshape(part.shape)
        return counts
    # Share the draws among strips first. Within a full strip, raw random bits are already uniform positions.
    starts = np.arange(0, units, _STRIP)
    widths = np.minimum(_STRIP, units - starts)
    for resample, shares in zip(counts, rng.multinomial(units, widths / units, size=size).tolist(), strict=True):
        for start, width, share in zip(starts.tolist(), widths.tolist(), shares, strict=True):
            if width == _STRIP:
                places = rng.bit_generator.random_raw(share // 4 + 1).view(np.uint16)[:share] >> 2
            else:
                places = rng.integers(width, size=share, dtype=np.uint16)
            resample[start : start + width] = np.bincount(places, minlength=width)
    return counts
