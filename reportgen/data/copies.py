"""Whole files that were loaded twice. `periods` finds the same of single dates."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from reportgen.data.dataset import Dataset
from reportgen.data.fields import Fault
from reportgen.data.sources.table import Table
from reportgen.results.account import Check

FEWEST_ROWS = 5  # Shorter files can be alike by chance.
FEWEST_VALUES = 10
GLANCE = 1_000


def copied_files(table: Table) -> Iterator[Fault]:
    """The rows of each file in a glob that has the same bytes as an earlier one, such as `sales (1).csv`."""
    rows = np.zeros(len(table) if table.copies else 0, np.bool_)
    for (name, _), (start, end) in zip(table.files, pairwise([*table.starts, len(table)]), strict=False):
        rows[start:end] = name in table.copies and end - start >= FEWEST_ROWS
    if rows.any():
        yield Fault(
            rows,
            lambda row: f"this file is an exact duplicate of {table.copies[table.file_of(row)[0]]}",
            lambda _: "Was it loaded twice? Remove the copy, or narrow the glob",
        )


def repeated_half(dataset: Dataset) -> Iterator[Check]:
    """A caution if the second half of the rows repeats the first. Stacked data can do so rightly, in a few columns."""
    half, odd = divmod(len(dataset), 2)
    columns = [column.values for column in dataset.columns.values()]
    if odd or not any(len(set(values[:GLANCE][~np.isnan(values[:GLANCE])])) >= FEWEST_VALUES for values in columns):
        return
    for size in (min(half, GLANCE), half):
        if not all(np.array_equal(values[:size], values[half : half + size], equal_nan=True) for values in columns):
            return
    text = f"The last {half:,} rows are exact duplicates of the first {half:,}, in every column used."
    yield Check("Repeated rows", f"{text} If they were loaded twice, every range here is too narrow.", unusual=True)
