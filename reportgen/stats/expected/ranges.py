"""The range of each period, from the series' own earlier errors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.expected.calendar import BESIDE, HOLIDAY, Calendar, Period
from reportgen.stats.expected.filters import JUMP, one_step

Scale = Literal["amount", "count", "share"]
Transform = tuple[Callable[[Matrix], Matrix], Callable[[Matrix], Matrix]]

FEWEST_ERRORS: dict[Period, int] = {"day": 10, "week": 5, "month": 5}
FAST, SLOW, FAST_SHARE = 6, 90, 0.45  # Half-lives of the scale of errors, in periods.
CLIP = 4.0  # A wild period counts for no more than so many scales.
WILDEST = 20.0  # In scales. The first error after a constant past is otherwise without bound, and so is the tail.
TYPE_PRIOR, ODD_PRIOR = 10, 6  # Periods' worth of belief that a weekday, or a holiday, errs as others do.
TAIL_PRIOR = 50  # Periods' worth of belief in Student's tails.
FAR_PRIOR = 400  # The same, for the limits of the exceptional.
EXCEPTIONAL = 1.48  # Times the 95% reach.
FROM_ROWS = 0.6  # The share of a usual period's noise that is taken to shrink with its rows.
CHOOSY = 20  # How sharply the better-scoring scales are preferred.
DF = 12
MARGIN = 1.04  # Past errors understate those to come, since what they taught is already in the fit.


@dataclass(frozen=True)
class Expected:
    """NaN where there is too little history. Beyond `floor` and `ceiling` a period is exceptional.

    `adjusted` are the values free of the calendar.
    """

    centre: Vector
    low: Vector
    high: Vector
    floor: Vector
    ceiling: Vector
    adjusted: Vector


def expected(values: Vector, calendar: Calendar, scale: Scale, level: float, rows: Vector | None = None) -> Expected:
    """`rows` are given where fewer of them make a value noisier. No period's result depends on a later one."""
    seen, found = np.flatnonzero(~np.isnan(values)), np.full((6, len(values)), np.nan)
    if len(seen) <= FEWEST_ERRORS[calendar.period]:
        return Expected(*found)
    y, noise = values[seen], np.ones(len(values))
    if rows is not None:
        usual = np.exp(_past_mean(np.log(rows[seen]), 30))
        noise[seen[1:]] = 1 - FROM_ROWS + FROM_ROWS * (usual / rows[seen])[1:]
    scales = _transforms(y, scale)
    turned = np.array([forward(values) for forward, _ in scales])
    forecasts, each = one_step(turned, calendar, noise), []
    for (_, back), own, centre, effect in zip(scales, turned, forecasts.centre, forecasts.calendar, strict=True):
        reach = _reach((own - centre)[seen], forecasts.shape[seen], calendar.types[seen], calendar.period, level)
        each.append(back(np.vstack([centre[seen], centre[seen] + reach, (own - effect)[seen]])))
    found[:, seen] = _within_bounds(
        _blended(np.array(each), y, level), y, scale, level, None if rows is None else rows[seen]
    )
    return Expected(*found)


def _transforms(y: Vector, scale: Scale) -> list[Transform]:
    """From the plain scale to nearly the log. Their unit is set by the first values, so that it never moves."""
    if scale == "share":
        return [
            (lambda p: np.arcsin(np.sqrt(p)), lambda z: np.sin(np.clip(z, 0, np.pi / 2)) ** 2),
            (lambda p: np.arctanh(0.98 * (2 * p - 1)), lambda z: (np.tanh(z) / 0.98 + 1) / 2),
        ]
    first = np.abs(y[y != 0][:1])
    unit = float(np.abs(y[:5]).mean() or first.sum() or 1)

    def bent(knee: float) -> Transform:
        return lambda v: np.arcsinh(v / knee), lambda z: knee * np.sinh(np.clip(z, -200, 200))

    return [(lambda v: v / unit, lambda z: z * unit), bent(unit), bent(max(unit / 30, scale == "count"))]


def _past_mean(values: Vector, halflife: float) -> Vector:
    return np.asarray(pd.Series(values).ewm(halflife=halflife).mean().shift())


def _reach(errors: Vector, shape: Vector, types: Index, period: Period, level: float) -> Matrix:
    """From the centre to the range's limits, and to those of the exceptional."""
    sized = np.where(shape < JUMP / 3, errors / np.sqrt(shape), np.nan)
    known = np.cumsum(~np.isnan(sized)) - ~np.isnan(sized)
    rough = np.asarray(pd.Series(np.abs(sized)).rolling(60, min_periods=3).quantile(0.8).shift()) / 1.28
    sizes = np.fmin(np.abs(sized), np.where(rough > 0, CLIP * rough, np.inf)) + 0 * sized
    factor, slow = np.ones(len(errors)), _past_mean(sizes, SLOW)
    with np.errstate(invalid="ignore", divide="ignore"):
        for kind in np.unique(types) if period == "day" else ():
            own, odd = types == kind, kind in (HOLIDAY, BESIDE)
            ratios = np.minimum((np.abs(sized) if odd else sizes)[own] / slow[own], 8)
            total, count = (np.cumsum(each) - each for each in (np.nan_to_num(ratios), ~np.isnan(ratios)))
            prior = ODD_PRIOR if odd else TYPE_PRIOR
            factor[own] = (total + prior) / (count + prior)
        sizes = sizes / factor
        steady, unit = _past_mean(sizes, SLOW), 1.25 * factor
        scale = unit * (FAST_SHARE * _past_mean(sizes, FAST) + (1 - FAST_SHARE) * steady)
        standard = pd.Series(np.where(known >= FEWEST_ERRORS[period], sized / scale, np.nan)).replace(
            [np.inf, -np.inf], np.nan
        )
    tails, count = (
        np.array([[1 - level], [1 + level]]) / 2,
        np.minimum(np.maximum(known - FEWEST_ERRORS[period], 0), 730),
    )
    df = np.clip(0.8 * known, 2, DF)
    standard = standard.clip(-WILDEST, WILDEST)
    own = np.nan_to_num([standard.rolling(730, min_periods=1).quantile(tail).shift() for tail in tails[:, 0]])
    limits = (count * own + TAIL_PRIOR * stdtrit(df, tails)) / (count + TAIL_PRIOR)
    far = EXCEPTIONAL * stdtrit(df, 0.9995) / stdtrit(DF, 0.9995) * stdtrit(DF, 0.975) / stdtrit(df, 0.975)
    # A quiet fortnight narrows the range, but is no reason to raise an alarm sooner.
    # Nor is a tail that is short by chance, and one that is long by chance should not hide a wild period.
    steadier = (count * own + FAR_PRIOR * stdtrit(df, tails)) / (count + FAR_PRIOR)
    beyond = steadier * far * ndtri(0.975) / ndtri(tails[1]) * np.maximum(unit * steady, scale)
    return np.where(
        known >= FEWEST_ERRORS[period], np.vstack([MARGIN * limits * scale, beyond]) * np.sqrt(shape), np.nan
    )


def _blended(each: Matrix, y: Vector, level: float) -> Matrix:
    """The scales' limits, weighted by their past interval scores (Gneiting and Raftery 2007)."""
    low, high = each[:, 1], each[:, 2]
    scores = high - low + 2 / (1 - level) * (np.maximum(low - y, 0) + np.maximum(y - high, 0))
    best = scores.min(axis=0)
    ratios = np.log(np.minimum((scores + 1e-300) / (best + 1e-300), 20))
    past = np.nan_to_num([_past_mean(own, SLOW) for own in ratios])
    weights = np.exp(-CHOOSY * (past - past.min(axis=0)))
    # A limit on a log scale can be huge, and would swamp a mean however small its weight.
    middle = np.median(each, axis=0)
    room = 3 * np.abs(middle - middle[0]) + (middle[2] - middle[1])
    each = np.where(np.isnan(room), each, np.clip(each, middle - room, middle + room))
    return np.asarray((weights[:, None] * each).sum(axis=0) / weights.sum(axis=0))


def _within_bounds(found: Matrix, y: Vector, scale: Scale, level: float, rows: Vector | None) -> Matrix:
    """No range is narrower than chance alone makes it, however even the past has been."""
    centre, z = found[0], np.array([[-1], [1]]) * np.array([ndtri((1 + level) / 2), 3.4])[:, None, None]
    chance = 1e-9 * np.abs(centre)
    if scale == "share" and rows is not None:
        padded = (np.clip(centre, 0, 1) * rows + 1) / (rows + 2)
        chance = np.sqrt(padded * (1 - padded) / rows)
    elif scale == "count":
        chance = np.sqrt(np.clip(centre, 0.5, 3)) * np.where(centre < 30, 1, 0.5)
    least = centre + z.reshape(4, 1) * chance
    found[[1, 3]], found[[2, 4]] = np.minimum(found[[1, 3]], least[[0, 2]]), np.maximum(found[[2, 4]], least[[1, 3]])
    found[0] = np.where(np.isnan(found[1]), np.nan, centre)
    lowest = np.where(np.append(0, np.minimum.accumulate(y)[:-1]) >= 0, 0, -np.inf)
    found[:3] = np.clip(found[:3], lowest, 1 if scale == "share" else np.inf)
    if scale == "count":
        found[1:3] = np.round(found[1:3])
    return found
