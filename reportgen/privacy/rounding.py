"""Figures rounded so coarsely that no row follows from them, nor from the difference between two nights' figures."""

from dataclasses import replace

import numpy as np

from reportgen.results.estimates import Estimate, Series
from reportgen.results.marks import Histogram
from reportgen.stats.arrays import Index, Matrix, Vector

# One row moves an estimate by about se / sqrt(rows) for each SD of its y. A step of so many such moves leaves that y
# anywhere within two SDs of any guess.
ROW_MOVES = 4
P_VALUES = np.array([0.001, 0.01, 0.05, 0.1, 0.5, 1])  # A finer p-value would give back its statistic.
POSITIONS = 40  # About the most along a curve.
BY_PERIOD = ("value", "expected")


def round_step(size: Vector | float) -> Vector:
    """The least 1, 2 or 5 times a power of ten that is at least so large."""
    power = 10.0 ** np.floor(np.log10(np.maximum(size, 1e-300)))
    return np.asarray(power * np.array([1, 2, 5, 10])[np.searchsorted([1, 2, 5], size / power * (1 - 1e-9))])


def rounded_count(count: float, min_group: int) -> int:
    return min_group * int(count / min_group + 0.5)


def rounded_estimate(estimate: Estimate, min_group: int) -> Estimate:
    if estimate.estimate is None:
        return estimate
    if estimate.quantity == "rows":
        return replace(estimate, estimate=float(rounded_count(estimate.estimate, min_group)))
    if f"_{estimate.quantity}".endswith("_p_value"):
        return replace(estimate, estimate=float(P_VALUES[P_VALUES.searchsorted(estimate.estimate)]))
    return estimate.with_numbers(_rounded(estimate.numbers[:, None], np.array([estimate.rows]))[:, 0])


def rounded_series(series: Series, min_group: int, taken: set[object]) -> Series:
    """At round values of x that are not `taken`. Rounding errors would average out along a curve, so one keeps only
    the points that it needs to be drawn to within its own rounding (Douglas and Peucker 1973).
    """
    at, numbers, rows = series.at, series.numbers, series.rows
    # A period's date is the calendar's, and tells nothing of any row.
    if len(at) and series.name.quantity not in BY_PERIOD:
        steps = round_step(at / 10 if series.x.log else np.ptp(at) / POSITIONS or abs(at[0]) / 10)
        places, first = np.unique(_multiples(at, steps), return_index=True)
        if series.smooth:
            places = places[(at[0] <= places) & (places <= at[-1])]
            places = places[[series.x.recorded(place) not in taken for place in places.tolist()]]
            scale = np.log if series.x.log else np.asarray
            numbers = np.array([np.interp(scale(places), scale(at), each) for each in numbers])
            rows = np.minimum(rows[at.searchsorted(places)], rows[at.searchsorted(places, "right") - 1])
        else:
            numbers, rows = numbers[:, first], rows[first]
        at = places
    kept = shown = np.flatnonzero(rows >= min_group)
    if series.smooth and len(shown):
        x, steps = np.log(at) if series.x.log else at, _steps(numbers, rows)
        runs = np.split(shown, np.flatnonzero(np.diff(shown) > 1) + 1)
        # The hidden point after each run but the last leaves a gap in the drawing.
        kept = np.concatenate(
            [[*run[_needed(x[run], numbers[0, run], numbers[1, run], steps[run])], run[-1] + 1] for run in runs]
        )[:-1]
    numbers = np.where(rows >= min_group, _rounded(numbers, rows), np.nan)
    return replace(series, at=at[kept], numbers=numbers[:, kept], rows=rows[kept])


def rounded_histogram(bars: Histogram, min_group: int) -> Histogram:
    """Neighbours are merged until few rows are in bars too small to show."""
    edges, rows = bars.edges, bars.rows
    while len(rows) > 3 and rows[rows < min_group].sum() > rows.sum() / 10:
        width = np.log(edges[1] / edges[0]) if edges[0] > 0 and not np.allclose(np.diff(edges, 2), 0) else None
        beyond = edges[-1] * np.exp(width) if width else 2 * edges[-1] - edges[-2]
        edges, rows = np.append(edges, beyond)[::2], np.add.reduceat(rows, np.arange(0, len(rows), 2))
    counts = np.array([rounded_count(each, min_group) * (each >= min_group) for each in rows], float)
    first, last = np.flatnonzero(counts)[[0, -1]] if counts.any() else (0, -1)
    total = rounded_count(bars.total, min_group) or 1
    return Histogram(edges[first : last + 2], counts[first : last + 1], total)


def _steps(numbers: Matrix, rows: Vector) -> Vector:
    """Never finer than a third of the error. A figure with none is rounded by its own size."""
    value, se, low, high = numbers
    error = np.where(se > 0, se, np.fmax(high - value, value - low) / 2)
    rows = np.maximum(rows, 1)
    by_error, by_size = np.maximum(1 / 3, ROW_MOVES / np.sqrt(rows)), np.clip(ROW_MOVES / rows, 0.01, 0.2)
    return round_step(np.nan_to_num(np.where(error > 0, error * by_error, np.abs(value) * by_size)))


def _rounded(numbers: Matrix, rows: Vector) -> Matrix:
    """Limits follow from the rounded estimate, so they tell nothing more of it, and widen by its rounding error."""
    (value, se, low, high), steps = numbers, _steps(numbers, rows)
    centre = _multiples(value, steps)
    below, above = (
        np.ceil(np.hypot(reach, steps / 2) / steps) * steps * (reach > 0) for reach in (value - low, high - value)
    )
    # A limit does not cross 0 or 1, which bound a size or a share and decide a direction.
    bottom = np.where(low >= 0, np.maximum(centre - below, 0), centre - below)
    top = np.minimum(centre + above, np.select([high <= 0, high <= 1], [0, np.maximum(centre, 1)], np.inf))
    error = np.maximum(_multiples(se, steps / 2), steps / 2 * (se > 0))
    return _tidy(np.array([centre, error, bottom, top]), steps)


def _multiples(values: Vector, steps: Vector) -> Vector:
    return _tidy(np.round(values / steps) * steps, steps)


def _tidy(values: Matrix, steps: Vector) -> Matrix:
    """0.3 in place of 0.30000000000000004."""
    scale = 10.0 ** np.clip(2 - np.floor(np.log10(steps)), 0, 22)
    return np.asarray(np.round(values * scale) / scale + 0.0)


def _needed(x: Vector, y: Vector, se: Vector, steps: Vector) -> Index:
    """The points that give the curve to half a step, and the width of its band to about a third."""
    kept, se = np.unique([0, len(x) // 2, len(x) - 1]), np.where(se > 0, se, steps)
    while True:
        curve, width = (np.abs(np.interp(x, x[kept], each[kept]) - each) for each in (y, se))
        if (misses := np.maximum(2 * curve / steps, 3 * width / se)).max() <= 1:
            return kept
        kept = np.union1d(kept, misses.argmax())
