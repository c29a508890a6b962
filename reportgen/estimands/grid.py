"""Where along x a curve is drawn and read, on the model's scale and in the column's own units."""

from datetime import UTC, datetime, timedelta

import numpy as np

from reportgen.errors import FitError
from reportgen.results.estimates import EPOCH, Variable
from reportgen.stats.arrays import Vector
from reportgen.stats.sorted_sample import Sorted

GRID_POINTS = 100


def grid(axis: Sorted) -> Vector:
    """Even steps across sorted x, stopping where the rows thin out."""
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
        cuts.append(int(dense.argmax()) if dense.any() else most)
    low, high = x[cuts[0]], x[rows - 1 - cuts[1]]
    return np.unique(np.linspace(low, high, GRID_POINTS) if low < high else np.linspace(x[0], x[-1], GRID_POINTS))


def as_number(variable: Variable, point: float | str) -> float:
    """A value from the spec in the column's own units: days, for a date."""
    if isinstance(point, str) != (variable.type == "date"):
        form = "dates, as YYYY-MM-DD" if variable.type == "date" else "numbers"
        raise FitError(f"'at' has {point}, but '{variable.name}' holds {form}. Write 'at' in the same way.")
    if not isinstance(point, str):
        return point
    moment = datetime.fromisoformat(point)
    return ((moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment) - EPOCH) / timedelta(days=1)


def on_scale(variable: Variable, numbers: list[float]) -> Vector:
    """Values in the column's own units, on the model's scale."""
    with np.errstate(divide="ignore"):
        return np.log(np.maximum(numbers, 0.0)) if variable.log else np.array(numbers, float)
