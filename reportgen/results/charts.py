"""Charts as data. Every coordinate is in its variable's own units, and the axis applies any log scale."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from reportgen.results.estimates import Form, Variable
from reportgen.stats.arrays import Matrix, Vector

Emphasis = Literal["main", "second", "faint", "alarm"]


@dataclass(frozen=True)
class Axis:
    """With `categories`, coordinates are positions 0, 1, ... in that list; on a y axis the first is at the top.

    With `limits`, the drawing says how many points lie outside them. `percent` writes proportions as percentages.
    """

    variable: Variable
    limits: tuple[float, float] | None = None
    categories: tuple[str, ...] = ()
    percent: bool = False

    @classmethod
    def of(cls, y: Variable, limits: tuple[float, float] | None = None) -> "Axis":
        """For values of an outcome."""
        return cls(y, limits, percent=y.event is not None)

    @classmethod
    def titled(cls, label: str, form: Form | None = None) -> "Axis":
        """For numbers that are no column's."""
        return cls(Variable("", label, form.unit if form else None), percent=bool(form and form.is_percent))

    @classmethod
    def listing(cls, categories: Iterable[str]) -> "Axis":
        return cls(Variable("", "", type="category"), categories=tuple(categories))


class Source(Protocol):
    """Records, and how to draw them."""

    def mark(self) -> "Mark": ...


@dataclass(frozen=True)
class Sourced:
    """A mark with no `source` is not made from records, so privacy cannot vouch for it."""

    source: Source | None = field(default=None, kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class Points(Sourced):
    """Individual rows, however many. `labels` names a few of them by position."""

    x: Vector
    y: Vector
    labels: tuple[tuple[int, str], ...] = ()
    stems: bool = False  # Draw each as a spike from zero.


@dataclass(frozen=True)
class Line(Sourced):
    """One line, or one for each row of a matrix `y`."""

    x: Vector
    y: Vector | Matrix
    label: str | None = None
    emphasis: Emphasis = "main"


@dataclass(frozen=True)
class Band(Sourced):
    """A shaded range. Overlapping bands darken, so nested ones read as grades."""

    x: Vector
    low: Vector
    high: Vector
    label: str | None = None
    emphasis: Emphasis = "main"
    steps: bool = False  # Each range holds for its own x alone.


@dataclass(frozen=True)
class Dots(Sourced):
    """Summaries, such as bin averages or estimates. Intervals run along x when the y axis has categories."""

    x: Vector
    y: Vector
    low: Vector | None = None
    high: Vector | None = None
    label: str | None = None
    emphasis: Emphasis = "main"


@dataclass(frozen=True)
class Bars(Sourced):
    """A histogram."""

    edges: Vector
    heights: Vector


@dataclass(frozen=True)
class Strips(Sourced):
    """Horizontal bars from zero to `x`, for the categories at `y`."""

    x: Vector
    y: Vector


@dataclass(frozen=True)
class Boxes(Sourced):
    """Horizontal box plots, one row for each category: low whisker, the three quartiles, high whisker."""

    summaries: Matrix


@dataclass(frozen=True)
class Rule(Sourced):
    """A reference line across the panel at one value of the named axis."""

    axis: Literal["x", "y"]
    at: float
    label: str | None = None


Mark = Points | Line | Band | Dots | Bars | Strips | Boxes | Rule


@dataclass(frozen=True)
class Panel:
    """Marks on one pair of axes, drawn in order."""

    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    title: str | None = None
