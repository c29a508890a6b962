"""Rows that add up other rows. One that is named a total and is the sum is dropped; a doubtful one is refused."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reportgen.data.fields import Fault
from reportgen.data.sources.table import RawTable
from reportgen.stats.arrays import Index, Mask, Vector

ROUNDING = 2e-3  # A printed total is often of the unrounded figures.
EXACT = 1e-5  # With no label to go by, allow only for the last printed digit.
FEWEST_TERMS = 4  # With fewer, one unnamed row equals the sum of the rest by chance.
LONG_TABLE = 20
MOST_CANDIDATES = 20_000  # Bounds the work. So many labels are a category.


@np.errstate(over="ignore", invalid="ignore")
def find_totals(
    table: RawTable, numbers: Sequence[Vector], wanted: Mask, choice: str | None
) -> tuple[Mask, tuple[Fault, ...]]:
    """Among the wanted rows, those to drop as totals, and the fault of those that may be totals."""
    sure, doubtful = np.zeros(len(table), np.bool_), np.zeros(len(table), np.bool_)
    if choice == "keep":
        return sure, ()
    named, maybe = table.named_total, table.maybe_total
    # A report on the rows named "Total" alone mixes nothing.
    if named.size and wanted[named].sum() == wanted.sum():
        return sure, ()
    doubtful[named] = True
    for start, end in pairwise([*table.starts, len(table)]):
        columns = [values[start:end] for values in numbers]
        own_named, own_maybe = (rows[(rows >= start) & (rows < end)] - start for rows in (named, maybe))
        if own_named.size:
            sure[start + own_named] = _sums_up(columns, own_maybe, ROUNDING)[np.isin(own_maybe, own_named)] | _sums_up(
                columns, own_named, ROUNDING
            )
        if own_maybe.size and (adding := _sums_up(columns, own_maybe, EXACT, means=True)).mean() >= 0.8:
            doubtful[start + own_maybe[adding]] = True
        doubtful[start + _unnamed_totals(columns, end - start)] = True
    if not doubtful.any():
        return sure, ()
    if choice == "drop":
        return (sure | doubtful) & wanted, ()
    fault = Fault(
        doubtful & ~sure,
        lambda _: "this looks like a totals row, which would distort every fit",
        lambda _: "Remove it, or set 'data.totals' to 'drop' or 'keep'",
    )
    return sure & wanted, (fault,) if fault.rows.any() else ()


def _sums_up(columns: Sequence[Vector], rows: Index, tolerance: float, *, means: bool = False) -> Mask:
    """Whether, in any column, each of these rows is the sum of the others: all, or the run just above or below it."""
    found = np.zeros(len(rows), np.bool_)
    for values in columns if len(rows) <= MOST_CANDIDATES else ():
        terms = np.nan_to_num(values)
        terms[rows] = 0
        running = np.concatenate([[0], np.cumsum(terms)])
        runs = np.diff(running[np.concatenate([[0], rows, [len(values)]])])
        lengths = np.diff(np.concatenate([[-1], rows, [len(values)]])) - 1
        sums = [np.where(lengths[side] > 1, runs[side], np.nan) for side in (slice(-1), slice(1, None))]
        for total in (*sums, running[-1]):
            found |= np.isclose(values[rows], total, rtol=tolerance, atol=0) & (values[rows] != 0)
        if means and (count := np.isfinite(np.delete(values, rows)).sum()):
            found |= np.isclose(values[rows], running[-1] / count, rtol=ROUNDING, atol=0) & (rows >= len(values) - 3)
    return found


def _unnamed_totals(columns: Sequence[Vector], rows: int) -> Index:
    """The first or last row, if it is the sum of the rest in one column, and their sum or mean in any other."""
    found = []
    for row, rest in ((0, slice(1, None)), (rows - 1, slice(-1))) if rows > FEWEST_TERMS else ():
        filled = [(values[row], values[rest]) for values in columns if not np.isnan(values[row])]
        if not any(_is_sum(value, terms) for value, terms in filled):
            continue
        # In a long table no real row is the sum of the rest by chance, whatever its other columns hold.
        if rows > LONG_TABLE or all(_is_summary(value, terms) for value, terms in filled):
            found.append(row)
    return np.array(found, np.intp)


def _is_sum(value: float, terms: Vector) -> bool:
    if (np.abs(terms) >= abs(value)).any():
        return False
    return bool(np.isclose(value, np.nansum(terms), rtol=EXACT, atol=0) and (np.abs(terms) > 0).sum() >= FEWEST_TERMS)


def _is_summary(value: float, terms: Vector) -> bool:
    total, count = np.nansum(terms), max(1, (~np.isnan(terms)).sum())
    return bool(np.isclose(value, [total, total / count], rtol=5 * ROUNDING, atol=0).any())
