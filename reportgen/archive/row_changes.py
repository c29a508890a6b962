"""The rows that came and went between two runs, counted without storing any row."""

import hashlib
from datetime import date

import numpy as np
import pandas as pd

from reportgen.archive.provenance import digest
from reportgen.archive.record import Rows
from reportgen.data.dataset import Dataset
from reportgen.data.spans import day_date
from reportgen.results.account import Account


def count_rows(account: Account, dataset: Dataset, min_group: int | None) -> Rows:
    """The record of a run's rows. Under privacy it has nothing from which to count single ones."""
    return Rows(
        account.source,
        account.read,
        account.filtered,
        account.outside_window,
        account.other_reports,
        account.kept,
        account.dates,
        account.window,
        None if min_group else _per_day(dataset),
        _leading_digest(dataset) if dataset.date is None and not min_group else None,
    )


def _per_day(dataset: Dataset) -> dict[date, int] | None:
    if dataset.date is None:
        return None
    counts = pd.Series(np.floor(dataset.columns[dataset.date].values)).value_counts().sort_index()
    return dict(zip(map(day_date, counts.index), counts.tolist(), strict=True))


def _leading_digest(dataset: Dataset, rows: int | None = None) -> str:
    """Of the first `rows` rows. Levels that only other rows hold do not affect it."""
    hashed = hashlib.sha256()
    for name, column in sorted(dataset.columns.items()):
        values = column.values[:rows]
        if column.levels:
            codes = np.array([int(digest(level)[:12], 16) for level in column.levels] + [-1])
            values = codes[np.nan_to_num(values, nan=-1).astype(np.intp)]
        hashed.update(name.encode())
        hashed.update(np.ascontiguousarray(values).data)
    return hashed.hexdigest()


def row_changes(before: Rows, as_of: date, dataset: Dataset) -> tuple[int, int, int] | None:
    """Rows added, expired and revised since the run of `as_of`, or None when counts cannot tell.

    A row is revised when it comes to, or goes from, a day that was over and that both runs cover.
    """
    now = _per_day(dataset)
    if now and before.per_day:
        gains = {day: now.get(day, 0) - before.per_day.get(day, 0) for day in now.keys() | before.per_day.keys()}
        first, last, oldest = min(before.per_day), max(before.per_day), min(now)
        added = sum(
            gain for day, gain in gains.items() if gain > 0 and (not first <= day <= last or day == last == as_of)
        )
        expired = -sum(gain for day, gain in gains.items() if gain < 0 and day <= oldest)
        return added, expired, sum(map(abs, gains.values())) - added - expired
    if now is not None and before.dates is not None:
        added = max(sum(count for day, count in now.items() if day > before.dates[1]), len(dataset) - before.kept)
        return added, before.kept + added - len(dataset), 0
    if before.digest == _leading_digest(dataset, before.kept):
        return len(dataset) - before.kept, 0, 0
    return None
