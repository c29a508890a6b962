"""What an analysis found, as numbers. Templates put it into words."""

from dataclasses import dataclass
from typing import Literal

from reportgen.results.estimates import Estimate, Variable


@dataclass(frozen=True)
class Effect:
    """How much y differs with x: per unit of x (of log x on a log scale), or at `level` against `reference`.

    A direction may be claimed only when `clear`. That can be false although the interval leaves out zero, because
    the analysis allows for all the claims that it could have made.
    """

    y: Variable
    x: Variable
    estimate: Estimate
    clear: bool
    spread: float | None = None  # The SD of x in its own units, from which a natural step is chosen.
    level: str | None = None
    reference: str | None = None
    averaged: bool = False  # The mean slope of a curve that is not straight.
    controls: tuple[Variable, ...] = ()
    raw: Estimate | None = None  # The same effect without the controls.


@dataclass(frozen=True)
class Stretch:
    """A range of x, in its own units, over which the simultaneous band of the slope gives one verdict."""

    direction: Literal["rises", "falls", "unclear"]
    start: float
    end: float


@dataclass(frozen=True)
class Shape:
    """Where a curve rises and falls. The stretches are in order and cover the drawn curve."""

    effect: Effect
    stretches: tuple[Stretch, ...]


@dataclass(frozen=True)
class Typical:
    """The middle of a distribution, in the column's own units."""

    y: Variable
    median: Estimate
    lower_quartile: Estimate
    upper_quartile: Estimate


@dataclass(frozen=True)
class GroupGap:
    """Whether groups differ at all: in the effect of `x` when it is given, else in the level of y.

    Levels are on the log scale when y is. `p_value` is the test of no difference.
    """

    y: Variable
    by: Variable
    p_value: Estimate
    clear: bool
    lowest: Estimate
    highest: Estimate
    x: Variable | None = None
    spread: float | None = None


@dataclass(frozen=True)
class Statement:
    """A finding with no estimate behind it."""

    heading: str
    text: str


Finding = Effect | Shape | Typical | GroupGap | Statement
