"""A bank of robust Kalman filters (Harvey 1989): a level, a damped slope, a passing spell, and the calendar.

Filters differ in how fast the level moves, and each runs on several scales of y. All variances are in units of the
noise's, so the scales share one covariance.
"""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.expected.calendar import PER_YEAR, Calendar

# The variance of a step of the level, of the slope and of the spell; and whether there is a yearly season.
BANK = np.array(
    [
        (0.001, 1e-6, 0, 0),
        (0.002, 1e-6, 1, 0),
        (0.03, 1e-5, 0.2, 0),
        (0.15, 1e-4, 1, 0),
        (1, 1e-2, 0, 0),
        (0.002, 1e-6, 0.3, 1),
        (0.05, 1e-4, 0.5, 1),
    ]
)
LEVEL, SLOPE, SPELL, CALENDAR = 0, 1, 2, slice(3, None)
SPELL_MEMORY, SLOPE_MEMORY = 0.6, 0.995
DRIFT = 2e-6  # Of each calendar effect in one period, as a share of its prior variance.
HUBER = 2.5  # Standard errors beyond which a period pulls no harder.
RUN = 3  # So many far periods on one side are a new level.
JUMP = 200.0  # The level's variance at a break.
FORGET = 0.99  # Of a filter's record, each period.
SHARPNESS = 0.5


@dataclass(frozen=True)
class Forecasts:
    """One step ahead, by scale and period. `shape` is the variance, in units of that of an ordinary period."""

    centre: Matrix
    calendar: Matrix
    shape: Vector


def one_step(values: Matrix, calendar: Calendar, noise: Vector) -> Forecasts:
    """`values` has a row for each scale, and NaN in a hole. `noise` is each period's own, relative to the usual."""
    scales, periods = values.shape
    design = np.column_stack([np.ones(periods), np.zeros(periods), np.ones(periods), calendar.columns])
    priors = np.where(calendar.yearly, BANK[:, 3:], 1) * calendar.priors
    steps, diagonal = np.column_stack([BANK[:, :3], DRIFT * priors]), np.arange(design.shape[1])
    slope = 1e-3 if calendar.period == "day" else 0.1
    cov = np.zeros((len(BANK), len(diagonal), len(diagonal)))
    cov[:, diagonal, diagonal] = np.column_stack([np.full((len(BANK), 2), (1e4, slope)), BANK[:, 2], priors])
    state, seen = np.zeros((scales, len(BANK), len(diagonal))), ~np.isnan(values[0])
    state[..., LEVEL] = values[:, seen.argmax(), None]
    squares, volumes, count, run = np.zeros((scales, len(BANK))), np.zeros(len(BANK)), 0.0, 0
    centres, effects = np.empty((2, periods, scales, len(BANK)))
    variances, records = np.empty((periods, len(BANK))), np.zeros((periods, scales, len(BANK)))
    for now, row in enumerate(design):
        if calendar.breaks[now]:
            cov[:, LEVEL, LEVEL] += JUMP
        pulls, centres[now] = cov @ row, state @ row
        effects[now] = centres[now] - state[..., LEVEL] - state[..., SPELL]
        variance = variances[now] = pulls @ row + noise[now]
        if count:
            records[now] = count * np.log(squares + 1e-300) + volumes
        if seen[now]:
            errors = values[:, now, None] - centres[now]
            own, far = errors**2 / variance, 0.0
            if count > 5:
                ratios = own / (squares / count + 1e-300)
                # The scale on which the period is least strange decides, so that all keep one covariance.
                far, own = (
                    np.sqrt(np.minimum(ratios.min(axis=0), 1e12)),
                    np.where(squares > 0, np.minimum(own, 9 * squares / count), own),
                )
                side = int(np.sign(errors[0, 0])) * (far[:3].min() > 2.5)
                run = run + side if side * run >= 0 and side else side
            if abs(run) >= RUN:
                cov[:, LEVEL, LEVEL] += JUMP
                pulls, variance, far, run = cov @ row, variance + JUMP, 0.0, 0
            elif variance[0] < JUMP:
                squares, volumes, count = (
                    FORGET * squares + own,
                    FORGET * volumes + np.log(variance),
                    FORGET * count + 1,
                )
            # What is not known of the calendar takes its share of a surprise in full. Only the noise is taken as wild.
            gain = pulls / (variance + noise[now] * (np.maximum(far / HUBER, 1) ** 2 - 1))[:, None]
            state += errors[..., None] * gain
            cov -= gain[:, :, None] * pulls[:, None]
        _advance(state, cov)
        cov[:, diagonal, diagonal] += steps
    young = np.arange(periods) < 1.1 * PER_YEAR[calendar.period]
    records = np.where(young[:, None, None] & (BANK[:, 3] > 0), np.inf, records)
    weights = np.exp(-SHARPNESS / 2 * (records - records.min(axis=2, keepdims=True)))
    weights /= weights.sum(axis=2, keepdims=True)
    ordinary = 1 + 2 * np.sqrt(BANK[:, 0]) + BANK[:, 2]
    shape = (weights.mean(axis=1) * variances / ordinary).sum(axis=1)
    return Forecasts((weights * centres).sum(axis=2).T, (weights * effects).sum(axis=2).T, shape)


def _advance(state: Matrix, cov: Matrix) -> None:
    for each in (state, cov, cov.swapaxes(1, 2)):
        each[..., LEVEL] += each[..., SLOPE]
        each[..., SLOPE:3] *= (SLOPE_MEMORY, SPELL_MEMORY)
