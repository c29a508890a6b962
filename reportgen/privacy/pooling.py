"""No analysis sees a small group, so none can name one, or leave one as the difference of its other figures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from reportgen.data.dataset import Column, Dataset, Role
from reportgen.stats.arrays import Index, Mask

POOL = "(all others)"


@dataclass(frozen=True)
class Pooling:
    """For an analysis that reads these columns. A row counts only if the analysis can use it."""

    roles: Mapping[str, Role]
    outcome: str | None
    weights: str | None
    min_group: int

    def strays(self, dataset: Dataset) -> Mask:
        """The rows of small groups that are too few even together. Leaving out an outcome would distort its share."""
        found = np.zeros(len(dataset), bool)
        for name, codes, counts in self._categories(dataset):
            small = counts < self.min_group
            if name != self.outcome and 0 < counts[:-1][small[:-1]].sum() < self.min_group:
                found |= np.append(small[:-1], False)[codes]
            if self.roles[name] == "category" and 0 < counts[-1] < self.min_group:
                found |= codes == len(counts) - 1
        return found

    def pooled(self, dataset: Dataset) -> tuple[Dataset, list[Column]]:
        """Small levels as one, with the next smallest until that is large enough; and the columns that changed."""
        changed = []
        for name, codes, counts in self._categories(dataset):
            column, counts = dataset.columns[name], counts[:-1]
            small = counts < self.min_group
            while 0 < counts[small].sum() < self.min_group and not small.all():
                small[np.where(small, len(codes) + 1, counts).argmin()] = True
            if small.any():
                levels = [level for level, hidden in zip(column.levels, small, strict=True) if not hidden]
                places = np.where(small, len(levels) if counts[small].any() else np.nan, np.cumsum(~small) - 1)
                changed.append(
                    replace(
                        column,
                        values=np.append(places, np.nan)[codes],
                        levels=(*levels, *[POOL] * bool(counts[small].any())),
                    )
                )
        columns = {**dataset.columns, **{column.variable.name: column for column in changed}}
        return replace(dataset, columns=columns), [column for column in changed if POOL in column.levels]

    def _categories(self, dataset: Dataset) -> Iterator[tuple[str, Index, Index]]:
        """Each category's codes and counts. The last code is for a missing value."""
        needed = filter(None, (*self.roles, dataset.cluster or dataset.date))
        known = {name: ~np.isnan(dataset.columns[name].values) for name in needed}
        if self.weights is not None:
            known[self.weights] = dataset.columns[self.weights].values > 0
        for name in self.roles:
            if (column := dataset.columns[name]).variable.type == "category":
                usable = np.all(
                    [np.ones(len(dataset), bool), *(own for other, own in known.items() if other != name)], axis=0
                )
                codes = np.nan_to_num(column.values, nan=len(column.levels)).astype(np.intp)
                yield name, codes, np.bincount(codes[usable], minlength=len(column.levels) + 1)
