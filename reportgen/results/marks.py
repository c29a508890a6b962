"""Marks that are made from records, so that what is drawn is what is recorded, before privacy and after it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.results.charts import Band, Bars, Boxes, Dots, Emphasis, Line, Rule, Strips
from reportgen.results.estimates import Estimate, Form, Series, Shown
from reportgen.stats.arrays import Vector


@dataclass(frozen=True)
class Trace:
    """A series as a line or dots through its estimates, or as a band between its limits."""

    series: Series
    style: Literal["line", "dots", "band", "steps"]
    form: Form
    label: str | None = None
    emphasis: Emphasis = "main"

    def mark(self) -> Line | Dots | Band:
        x, (value, _, low, high) = self.series.at, self.form.apply(self.series.numbers)
        if self.style in ("band", "steps"):
            return Band(x, low, high, self.label, self.emphasis, self.style == "steps", source=self)
        return (Line if self.style == "line" else Dots)(x, value, label=self.label, emphasis=self.emphasis, source=self)


@dataclass(frozen=True)
class Intervals:
    """One dot with its interval for each category that has an estimate. Open ends of an interval stop at the dot."""

    shown: tuple[Shown | None, ...]
    offset: float = 0
    label: str | None = None
    emphasis: Emphasis = "main"

    def mark(self) -> Dots:
        numbers = np.array([each.numbers if each else np.full(4, np.nan) for each in self.shown])
        places = np.flatnonzero(~np.isnan(numbers[:, 0]))
        value, _, low, high = np.where(np.isnan(numbers), numbers[:, :1], numbers)[places].T
        return Dots(value, np.add(places, self.offset, dtype=float), low, high, self.label, self.emphasis, source=self)


@dataclass(frozen=True)
class Parts:
    """One bar for each category that has an estimate."""

    shown: tuple[Shown | None, ...]

    def mark(self) -> Strips:
        dots = Intervals(self.shown).mark()
        return Strips(dots.x, dots.y, source=self)


@dataclass(frozen=True)
class Given:
    """A rule at a value that the spec gives, and so tells nothing of any row."""

    axis: Literal["x", "y"]
    at: float
    label: str

    def mark(self) -> Rule:
        return Rule(self.axis, self.at, self.label, source=self)


@dataclass(frozen=True)
class Quartiles:
    """Box plots from five quantiles each. A whisker without its quantile stops at the box."""

    boxes: tuple[tuple[Estimate | None, ...], ...]

    def mark(self) -> Boxes:
        numbers = np.array([[each and each.estimate for each in box] for box in self.boxes], float)
        numbers[:, [0, 4]] = np.where(np.isnan(numbers[:, [0, 4]]), numbers[:, [1, 3]], numbers[:, [0, 4]])
        return Boxes(numbers, source=self)


@dataclass(frozen=True)
class Marker:
    """A rule at an estimate."""

    axis: Literal["x", "y"]
    shown: Shown
    label: str | None = None

    def mark(self) -> Rule:
        return Rule(self.axis, float(self.shown.numbers[0]), self.label, source=self)


@dataclass(frozen=True)
class Histogram:
    """The `rows` between each pair of edges, drawn as shares of a `total`."""

    edges: Vector
    rows: Vector
    total: float = 1

    def mark(self) -> Bars:
        return Bars(self.edges, self.rows / self.total, source=self)
