"""Charts as data. Every coordinate is in its variable's own units, and the axis applies any log scale."""

from dataclasses import dataclass
from typing import Literal

from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Matrix, Vector

Emphasis = Literal["main", "second", "faint"]


@dataclass(frozen=True)
class Axis:
    """With `categories`, coordinates are positions 0, 1, ... in that list; on a y axis the first is at the top.

    With `limits`, the drawing says how many points lie outside them. `percent` writes proportions as percentages.
    """

    variable: Variable
    limits: tuple[float, float] | None = None
    categories: tuple[str, ...] = ()
    percent: bool = False


@dataclass(frozen=True)
class Points:
    """Individual rows, however many. `labels` names a few of them by position."""

    x: Vector
    y: Vector
    labels: tuple[tuple[int, str], ...] = ()
    stems: bool = False  # Draw each as a spike from zero.


@dataclass(frozen=True)
class Line:
    """One line, or one for each row of a matrix `y`."""

    x: Vector
    y: Vector | Matrix
    label: str | None = None
    emphasis: Emphasis = "main"


@dataclass(frozen=True)
class Band:
    """A shaded range. Overlapping bands darken, so nested ones read as grades."""

    x: Vector
    low: Vector
    high: Vector
    label: str | None = None
    emphasis: Emphasis = "main"


@dataclass(frozen=True)
class Dots:
    """Summaries, such as bin averages or estimates. Intervals run along x when the y axis has categories."""

    x: Vector
    y: Vector
    low: Vector | None = None
    high: Vector | None = None
    label: str | None = None
    emphasis: Emphasis = "main"


@dataclass(frozen=True)
class Bars:
    """A histogram."""

    edges: Vector
    heights: Vector


@dataclass(frozen=True)
class Boxes:
    """Horizontal box plots, one row for each category: low whisker, the three quartiles, high whisker."""

    summaries: Matrix


@dataclass(frozen=True)
class Rule:
    """A reference line across the panel at one value of the named axis."""

    axis: Literal["x", "y"]
    at: float
    label: str | None = None


Mark = Points | Line | Band | Dots | Bars | Boxes | Rule


@dataclass(frozen=True)
class Panel:
    """Marks on one pair of axes, drawn in order."""

    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    title: str | None = None
