"""Rows that were loaded twice: a file, a whole table, a date or part of one."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from reportgen.data.fields import Fault
from reportgen.data.periods import ACCEPT, COINCIDENCE, Anomaly, Periods
from reportgen.data.sources.table import RawTable
from reportgen.data.spans import day_date
from reportgen.stats.arrays import Mask, Vector

Hashes = NDArray[np.uint64]

FEWEST_ROWS = 5  # Shorter files can be alike by chance.
FEWEST_VALUES = 10
RELOADED_SHARE = 0.1
RARE_TWINS = 0.002


def copied_files(table: RawTable) -> Iterator[Fault]:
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


def row_hashes(columns: Iterable[Vector], rows: int) -> Hashes:
    """Equal for rows that are alike in all of these columns."""
    hashes = np.zeros(rows, np.uint64)
    for values in columns:
        hashes = hash_array(hash_array(hashes) + np.where(np.isnan(values), np.nan, values).view(np.uint64))
    return hashes


def repeated_throughout(periods: Periods, hashes: Hashes) -> Mask:
    """The periods whose rows are two or more copies of one set."""
    _, firsts, repeats = np.unique(hashes + periods.of_row.astype(np.uint64), return_index=True, return_counts=True)
    copies = np.zeros(len(periods.days), np.intp)
    np.gcd.at(copies, periods.of_row[firsts], repeats)
    return copies > 1


def doubled_periods(periods: Periods, hashes: Hashes, *, has_ids: bool) -> Iterator[Anomaly]:
    """Periods in which every row has an exact twin, where rows are too varied for that to be chance."""
    hashes = hash_array(hashes + periods.of_row.astype(np.uint64) + np.uint64(1))
    parity = np.zeros(len(periods.days), np.uint64)
    np.bitwise_xor.at(parity, periods.of_row, hashes)
    paired = parity == 0
    if not (paired & periods.judged).any():
        yield from () if has_ids else _partly_doubled(periods, hashes)
        return
    _, firsts, repeats = np.unique(hashes, return_index=True, return_counts=True)
    period = periods.of_row[firsts]
    if paired.mean() < 0.5:
        twins, remedy = repeats[~paired[period] & (periods.counts[period] > 1)] % 2 == 0, ACCEPT
    elif has_ids or np.mean(hashes[1:] == hashes[:-1]) > 0.4:
        return  # Pairs are the nature of some feeds, such as double-entry books.
    else:
        twins, remedy = repeats > 2, "If rows come in pairs, name a 'data.id' that tells them apart"
    sure = ((twins.sum() + 1) / (len(twins) + 2)) ** np.bincount(period) < COINCIDENCE
    if (found := np.flatnonzero(paired & periods.judged & sure)).size:
        at = found[-1]
        text = periods.text("doubled", at)
        yield Anomaly(periods.days[found], text, f"Remove the copies. {remedy}")


def _partly_doubled(periods: Periods, hashes: Hashes) -> Iterator[Anomaly]:
    """A load that broke off and began again repeats a run of rows in order. Rows alike by chance come in any order."""
    starts = np.flatnonzero(hashes[1:] != hashes[:-1])
    steps = hash_array(hashes[starts]) + hashes[starts + 1]
    distinct, repeats = np.unique(steps, return_counts=True)
    if not FEWEST_ROWS <= np.count_nonzero(repeats > 1) <= RELOADED_SHARE * len(hashes):
        return
    twins = (
        np.bincount(periods.of_row[starts[np.isin(steps, distinct[repeats == 2])]], minlength=len(periods.days)) // 2
    )
    many = twins >= np.maximum(FEWEST_ROWS, RELOADED_SHARE * periods.counts)
    # Twins by chance grow with the square of a period's rows.
    chance = (twins[~many].sum() + 1) / max(1, np.square(periods.counts[~many]).sum()) * periods.counts
    if (found := np.flatnonzero(many & (chance < RARE_TWINS) & periods.judged)).size:
        at = found[-1]
        text = periods.text("partly_doubled", at)
        yield Anomaly(periods.days[found], text, f"Remove the copies. {ACCEPT}")


def frozen_periods(periods: Periods, hashes: Hashes) -> Iterator[Anomaly]:
    """The newest periods, if they repeat the one before under a new date, in a feed that never did. A snapshot can."""
    sums = np.zeros(len(periods.days), np.uint64)
    np.add.at(sums, periods.of_row, hashes)
    same = sums[1:] == sums[:-1]
    changed = np.flatnonzero(~same)
    if not same[-1] or len(changed) < FEWEST_VALUES or same[: changed[-1]].any() or periods.counts[-1] < FEWEST_ROWS:
        return
    text = periods.text("frozen", -1, since=day_date(periods.days[changed[-1] + 1]))
    yield Anomaly(periods.days[-1:], text)
