"""Whether the values really differ, so that nobody ranks noise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from reportgen.archive.record import Glance
from reportgen.estimands.groups import Measure, pair_p_values
from reportgen.overview.members import Member
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Shown
from reportgen.results.findings import Finding
from reportgen.stats.estimates import Estimates
from reportgen.stats.serial import FEWEST_DATES, effective_rows


def difference(members: Sequence[Member], like: Glance, context: Context, **about: object) -> Finding | None:
    """Pair by pair, allowing for all pairs. Only values that differ from some other are named as the extremes."""
    measures = list((_metrics if like.state else _estimates)(members, like, context))
    if len(measures) < 2:
        return None
    least = pair_p_values(measures).min(axis=1)
    named = sorted(
        (each.record for each, p in zip(measures, least, strict=True) if p < context.claim_alpha),
        key=lambda e: e.estimate or 0,
    )
    values = about | {"name": like.label, "is_metric": bool(like.state)}
    if not named:
        return Finding.of("overview.alike", values, term=like.analysis, p_value=float(least.min()))
    values |= {"lowest": Shown(named[0], like.form), "highest": Shown(named[-1], like.form)}
    return Finding.of(
        "overview.differ", values, term=like.analysis, clear=True, direction="mixed", p_value=float(least.min())
    )


def _measure(record: Estimate, value: float, se: float, df: float) -> Measure:
    return Measure(record, Estimates(*np.array([[value], [se], [df], [df]])))


def _estimates(members: Sequence[Member], like: Glance, context: Context) -> Iterator[Measure]:
    """The interval's width stands for the error, since it holds the allowance for few rows."""
    for member in members:
        own = member.glance(like.analysis)
        if own and (found := own.estimate) and like.estimate and found.key == like.estimate.key:
            value, _, low, high = found.numbers
            if high > low:
                yield _measure(
                    replace(found, group=member.label), value, (high - low) / (2 * ndtri(1 - context.alpha / 2)), 1e6
                )


def _metrics(members: Sequence[Member], like: Glance, context: Context) -> Iterator[Measure]:
    """Each value's mean departure from that of all values in the same period, so that a storm over all is no noise."""
    series = {
        each.label: own
        for each in members
        for name, own in each.recent
        if name == like.analysis and own.shape[1] >= FEWEST_DATES
    }
    if len(series) < 2:
        return
    days = np.unique(np.concatenate([own[0] for own in series.values()]))
    table = np.full((len(series), len(days)), np.nan)
    for row, own in zip(table, series.values(), strict=True):
        row[days.searchsorted(own[0])] = own[1]
    departures = table - np.nanmean(table, axis=0)
    # The departures of k values are tied together, which shrinks their differences' errors by this much.
    tied = np.sqrt(len(series) / (len(series) - 1))
    for (label, own), row in zip(series.items(), departures, strict=True):
        gaps = row[~np.isnan(row)]
        worth = min(len(gaps), effective_rows(np.arange(len(gaps)), gaps))
        record = replace(context, group=label).estimate(
            "mean", own[1].mean(), own[1].std() / np.sqrt(worth), term=like.analysis
        )
        yield _measure(record, gaps.mean(), max(tied * gaps.std(ddof=1) / np.sqrt(worth), 1e-12), max(worth - 1, 2))
