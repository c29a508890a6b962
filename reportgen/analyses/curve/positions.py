"""Where along x a curve is drawn and read, on the model's scale and in the column's own units."""

import math
from datetime import UTC, datetime, timedelta

import numpy as np

from reportgen.errors import FitError
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Vector
from reportgen.stats.scatter import Sorted

GRID_POINTS = 100
_EPOCH = datetime(1970, 1, 1)


def grid(axis: Sorted, fewest: int = 0) -> Vector:
    """Even steps across sorted x, stopping where the rows thin out and leaving `fewest` rows at or beyond each end."""
    x, rows = axis.x, len(axis)
    scarce = np.median(axis.ties) / 20
    most, run = int(0.025 * rows), max(5, rows // 500)
    reach = 0.15 * (x[rows - 1 - most] - x[most])
    cuts = []
    for end in (x, x[::-1]):
        outer = np.arange(most)
        spans = np.abs(end[outer + run] - end[outer])
        # The very last rows must also be about as dense as their neighbours, or the fit there is an extrapolation.
        nearby = np.abs(end[outer + rows // 10] - end[outer]) * run / max(rows // 10, 1)
        dense = (spans <= reach) & ((spans <= 3 * nearby) | (outer >= rows // 200))
        dense &= x.searchsorted(end[outer], "right") - x.searchsorted(end[outer]) > scarce
        cuts.append(max(int(dense.argmax()) if dense.any() else most, fewest - 1))
    low, high = x[min(cuts[0], rows - 1)], x[max(rows - 1 - cuts[1], 0)]
    if low >= high and fewest:
        raise FitError(
            f"too few rows for a curve that shows no group smaller than {fewest}. Lower 'privacy.min_group'."
        )
    return np.unique(np.linspace(low, high, GRID_POINTS) if low < high else np.linspace(x[0], x[-1], GRID_POINTS))


def as_number(variable: Variable, point: float | str) -> float:
    """A value from the spec in the column's own units: days, for a date."""
    if isinstance(point, str) != (variable.type == "date"):
        form = "dates, as YYYY-MM-DD" if variable.type == "date" else "numbers"
        raise FitError(f"'at' has {point}, but '{variable.name}' holds {form}. Write 'at' in the same way.")
    if not isinstance(point, str):
        return point
    moment = datetime.fromisoformat(point)
    return ((moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment) - _EPOCH) / timedelta(days=1)


def on_scale(variable: Variable, number: float) -> float:
    """A value in the column's own units, on the model's scale."""
    if not variable.log:
        return number
    return float(np.log(np.array([number]))[0]) if number > 0 else -math.inf


def recorded(variable: Variable, number: float) -> float | str:
    """A value in the column's own units, as a record's `at`."""
    if variable.type != "date":
        return number
    return (_EPOCH + timedelta(seconds=round(number * 86400, 3))).isoformat().removesuffix("T00:00:00")
