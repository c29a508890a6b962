"""Rows counted by category, as far as privacy lets them be shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from reportgen.analyses.base import Context
from reportgen.analyses.sample import Sample
from reportgen.data.dataset import Column
from reportgen.errors import FitError
from reportgen.results.estimates import Estimate, Variable
from reportgen.results.units import amount
from reportgen.stats.arrays import Index
from reportgen.stats.shares import Share, share

MOST_CATEGORIES = 30


@dataclass(frozen=True)
class Tally:
    """One set of rows, by category."""

    counts: Index
    shares: list[Share]
    estimates: list[Estimate]
    clusters: Index | None


def cut(column: Column, cuts: Sequence[float]) -> Column:
    """Ranges of a number as categories, closed on the right."""
    edges = sorted(set(cuts))
    texts = [amount(f"{edge:,.12g}", column.variable.unit) for edge in edges]
    between = [f"over {low} up to {high}" for low, high in pairwise(texts)]
    levels = (f"up to {texts[0]}", *between, f"over {texts[-1]}")
    variable = Variable(column.variable.name, column.variable.label, type="category")
    return Column(variable, np.searchsorted(edges, column.values).astype(float), levels)


def shown_categories(column: Column, min_group: int | None) -> Column:
    """Those that occur, with the rare ones merged under privacy until the merged one is large enough itself."""
    codes = column.values.astype(np.intp)
    counts = np.bincount(codes, minlength=len(column.levels))
    name = column.variable.name
    if (present := np.count_nonzero(counts)) > MOST_CATEGORIES:
        raise FitError(
            f"'{name}' has {present:,} different values, and a probability table holds {MOST_CATEGORIES}. "
            f"Merge some with 'derive', or set 'columns.{name}.type: number' if it is a number."
        )
    rare = (counts > 0) & (counts < (min_group or 0))
    while 0 < counts[rare].sum() < (min_group or 0):
        rare[np.where(rare | (counts == 0), len(codes) + 1, counts).argmin()] = True
    kept = ~rare & ((counts > 0) | (min_group is None and len(counts) <= MOST_CATEGORIES))
    levels = [level for level, keep in zip(column.levels, kept, strict=True) if keep]
    places = np.where(kept, np.cumsum(kept) - 1, len(levels))
    return Column(column.variable, places[codes].astype(float), (*levels, *["(all others)"] * int(rare.any())))


def count_categories(sample: Sample, y: str, context: Context) -> Tally:
    column = sample.data.columns[y]
    shares, estimates = [], []
    for code, level in enumerate(column.levels):
        has = column.values == code
        found = share(has, sample.dependence.with_block_for(has.astype(float)))
        shares.append(found)
        estimates.append(
            context.estimate(
                "probability", found.value, found.error or None, *found.interval(context.level), term=level
            )
        )
    return Tally(
        np.bincount(column.values.astype(np.intp), minlength=len(shares)), shares, estimates, sample.cluster_values
    )


def safe_to_show(tallies: dict[str, Tally], whole: Tally, min_group: int | None) -> dict[str, Tally]:
    """No small count in a group that is shown, nor in what is left when they are taken from the total."""

    def has_small(counts: Index) -> bool:
        return bool(((counts > 0) & (counts < (min_group or 0))).any())

    shown = {name: tally for name, tally in tallies.items() if not has_small(tally.counts)}
    while shown and has_small(whole.counts - sum(tally.counts for tally in shown.values())):
        del shown[min(shown, key=lambda name: shown[name].counts.sum())]
    return shown
