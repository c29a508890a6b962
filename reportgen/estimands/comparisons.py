"""y at one level of x less y at another: what a finding states."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen.models.base import Model
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.findings import Followed
from reportgen.results.text import Text
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import Estimates, LinearMap

# A raw figure is told beside the adjusted one if they are apart by this share of it, and by a standard error.
MATERIAL = 0.1


@dataclass(frozen=True)
class Point:
    """A level of a category, or a value of x in its own units that occurs in the data; and y there."""

    x: float | str
    y: Shown


@dataclass(frozen=True)
class Comparison:
    """`end` less `start`, after `allowing` for some things. A direction may be claimed only when it is `clear`."""

    y: Variable
    x: Variable
    of: LinearMap
    found: Estimates
    record: Estimate
    start: Point
    end: Point
    at: Vector  # The two on the model's scale.
    allowing: tuple[str, ...] = ()
    raw: "Comparison | None" = None
    clear: bool = False

    @property
    def p_value(self) -> float:
        return float(self.found.p_values()[0])

    @property
    def shown(self) -> Shown:
        return Shown(self.record, Form.difference(self.y))

    @property
    def about(self) -> dict[str, Any]:
        """What sentences know of it."""
        return {"y": self.y, "x": self.x, "start": self.start.x, "end": self.end.x, "allowing": self.allowing}

    @property
    def label(self) -> Text:
        return Text("comparison.label", **self.about)

    @property
    def differs_from_raw(self) -> bool:
        if self.raw is None:
            return False
        gap = abs(float(self.raw.found.value[0] - self.found.value[0]))
        error = float(np.fmin(self.found.se[0], self.raw.found.se[0]))
        return gap > error and gap > MATERIAL * abs(float(self.found.value[0]))

    def followed(self, controls: tuple[Variable, ...]) -> Followed:
        reference = self.start.x if self.x.type == "category" else None
        name, levels = Text("comparison.name", **self.about), {self.x.name: (self.at[0], self.at[1])}
        return Followed(self.shown, name, measure(self.y, self.x, reference, controls), levels=levels)


def measure(y: Variable, x: Variable, reference: object, controls: tuple[Variable, ...]) -> tuple[object, ...]:
    """What must stay the same for a later run to follow an estimate."""
    held = sorted((control.name, control.log) for control in controls)
    return (y.name, y.log, x.name, x.log, reference, held, *([] if y.event in (None, "1") else [y.event]))


def usual_range(model: Model, along: str, context: Context) -> Vector:
    """The 10th and 90th percentiles of x on the model's scale, or further out if those are one value."""
    x, weights = model.sample.data.columns[along].scaled, model.sample.weights
    if (asked := context.levels.get(along)) and x.min() <= asked[0] and asked[1] <= x.max():
        return np.array(asked)
    for tail in (0.1, 0.01, 0):
        ends: Vector = np.quantile(x, [tail, 1 - tail], method="inverted_cdf", weights=weights)
        if ends[0] < ends[1]:
            break
    return ends


def compare(model: Model, along: str, at: Vector, context: Context, quantity: str = "comparison") -> list[Comparison]:
    """Each of `at` but the first against the first, for a category's codes; or against the one before, for a number."""
    column, y = model.sample.data.columns[along], model.y
    x, predicted, later = column.variable, model.predict(along, at), np.arange(1, len(at))
    earlier = np.zeros_like(later) if column.levels else later - 1
    differences = predicted[later] - predicted[earlier]
    span = y.bounds[1] - y.bounds[0]
    found, levels = replace(model.inference.estimate(differences), bounds=(-span, span)), estimated(model, predicted)
    places: list[Any] = [column.levels[int(code)] for code in at] if column.levels else x.own_units(at).tolist()
    terms = [f"{along}={place}" if column.levels else along for place in places]
    if not column.levels and ((column.values == column.values.min()) | (column.values == column.values.max())).all():
        rows = min(np.count_nonzero(column.values == end) for end in (column.values.min(), column.values.max()))
        found, levels = (replace(each, rows=np.minimum(each.rows, rows)) for each in (found, levels))
    # A record's key holds the place of a value among these, since the value itself moves from night to night.
    order = [None if column.levels else float(place) for place in range(len(at))]
    heights = context.records(f"{quantity}_level", levels, terms=terms, at=order)
    points = [Point(place, Shown(height, Form.level(y))) for place, height in zip(places, heights, strict=True)]
    records = context.records(quantity, found, terms=terms[1:], at=order[1:] if quantity != "comparison" else ())
    return [
        Comparison(y, x, differences[[i]], found[[i]], records[i], points[first], points[i + 1], at[[first, i + 1]])
        for i, first in enumerate(earlier.tolist())
    ]


def comparisons(model: Model, along: str, context: Context, reference: str | None = None) -> list[Comparison]:
    """High x against low, or each level that occurs against the reference."""
    column = model.sample.data.columns[along]
    if not column.levels:
        return compare(model, along, usual_range(model, along, context), context)
    present = np.flatnonzero(np.bincount(column.values.astype(np.intp))).tolist()
    codes = sorted(present, key=lambda code: column.levels[code] != reference)
    return compare(model, along, np.array(codes, float), context) if len(codes) > 1 else []


def estimated(model: Model, predictions: LinearMap) -> Estimates:
    """Values of y, within what y can be. The textbook's methods keep the textbook's limits."""
    found, y = model.inference.estimate(predictions), model.y
    if y.event is not None and np.isfinite(y.bounds[1]):
        return replace(found, value=np.clip(found.value, *y.bounds), bounds=y.bounds)
    return found if model.inference.equal_noise or y.log else replace(found, bounds=y.bounds)
