"""A whole table in which every row has a twin, in whatever order."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from reportgen.data.dataset import Dataset
from reportgen.results.account import Check
from reportgen.results.text import Count, Text
from reportgen.stats.arrays import Index

FEWEST_DISTINCT = 12  # So many counts are all even by chance once in 4,000 times.


def row_codes(dataset: Dataset) -> Index:
    """Equal for rows that are alike in every column used."""
    frame = pd.DataFrame({name: column.values for name, column in dataset.columns.items()}, copy=False)
    if frame.empty:
        return np.zeros(len(dataset), np.intp)
    return pd.util.hash_pandas_object(frame, index=False).to_numpy().astype(np.intp)


def all_twinned(counts: Index) -> bool:
    """Whether rows that come so many times each are whole copies of a smaller table."""
    return bool(np.gcd.reduce(counts) > 1)


def twinned_table(dataset: Dataset) -> Iterator[Check]:
    """Only a caution, as stacked data are rightly so. A designed grid is so in any columns that hold no measurement."""
    codes = row_codes(dataset)
    # Ids tell pairs apart, unless they were given out as the same rows came again.
    if dataset.ids is not None and not np.array_equal(codes[: len(codes) // 2], codes[len(codes) // 2 :]):
        return
    counts = np.unique(codes, return_counts=True)[1]
    if len(counts) < FEWEST_DISTINCT or not all_twinned(counts):
        return
    measured = (column.values for column in dataset.columns.values() if column.variable.type == "number")
    if np.ptp(counts) or any(len(np.unique(values)) >= FEWEST_DISTINCT for values in measured):
        yield Check(Text("past.twinned", rows=Count(len(dataset))), unusual=True)
