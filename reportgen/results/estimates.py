"""Numbers, and the columns that they describe."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from reportgen.stats.arrays import Matrix, Vector

EPOCH = datetime(1970, 1, 1)
EstimateKey = tuple[str, str | None, str, str | None, float | str | None]


@dataclass(frozen=True)
class Variable:
    """How a column is named and measured. Dates are held as days since 1970-01-01."""

    name: str
    label: str
    unit: str | None = None
    type: Literal["number", "date", "category"] = "number"
    log: bool = False
    event: str | None = None  # The value that is counted, once the column has been made into a rate.
    bounds: tuple[float, float] = (-math.inf, math.inf)  # What it can be, in its own units.
    good: Literal["up", "down"] | None = None
    is_year: bool = False
    labels: tuple[tuple[str, str], ...] = ()  # Of its levels, where they have any.

    @property
    def phrase(self) -> str:
        """The label in mid-sentence. `Weekly wage` loses its capital; `GDP` and `New York rent` keep theirs."""
        first, *others = self.label.split(" ")
        plain = first[1:].islower() and not any(len(word) > 1 and word.istitle() for word in others)
        return self.label[0].lower() + self.label[1:] if plain and self.label != self.name else self.label

    def named(self, level: str) -> str:
        """The label of one of its levels."""
        return dict(self.labels).get(level, level)

    def own_units(self, values: Matrix) -> Matrix:
        """Undo a log scale."""
        return Form.level(self).apply(values)

    def recorded(self, number: float) -> float | str:
        """A value in the column's own units, as a record's `at`."""
        if self.type != "date":
            return number
        return (EPOCH + timedelta(seconds=round(number * 86400, 3))).isoformat().removesuffix("T00:00:00")


@dataclass(frozen=True)
class Estimate:
    """One record of `results.json`. An undefined number is None, never NaN.

    `at` is in the column's own units, and is ISO text for a date. Under `scale: log`, fits, coefficients and
    gradients are on the log scale.
    """

    analysis: str
    group: str | None
    quantity: str
    term: str | None = None
    at: float | str | None = None
    estimate: float | None = None
    se: float | None = None
    low: float | None = None
    high: float | None = None
    rows: Annotated[float, Field(exclude=True)] = field(default=0, compare=False, repr=False)  # Behind it, for privacy.

    @property
    def key(self) -> EstimateKey:
        """What identifies this estimate within a run, and from night to night."""
        return (self.analysis, self.group, self.quantity, self.term, self.at)

    @property
    def numbers(self) -> Vector:
        """The estimate, its error and its limits, with NaN for an undefined one."""
        return np.array([self.estimate, self.se, self.low, self.high], float)

    def with_numbers(self, numbers: Vector) -> "Estimate":
        value, se, low, high = map(defined, numbers.tolist())
        return replace(self, estimate=value, se=se, low=low, high=high)


@dataclass(frozen=True, eq=False)
class Series:
    """The records of one quantity along x. `numbers` has a row each for estimates, errors and the two limits."""

    name: Estimate  # Its `at` and numbers are unused.
    x: Variable
    at: Vector  # In x's own units.
    numbers: Matrix
    rows: Vector
    smooth: bool = True  # Whether values between the points lie on the line that joins them.

    def records(self) -> Iterator[Estimate]:
        for at, numbers, rows in zip(self.at.tolist(), self.numbers.T.tolist(), self.rows.tolist(), strict=True):
            value, se, low, high = map(defined, numbers)
            if value is not None:
                yield Estimate(*self.name.key[:4], self.x.recorded(at), value, se, low, high, rows)


@dataclass(frozen=True)
class Value:
    """A plain number in a column's own units, such as the x at which a curve is read."""

    number: float
    variable: Variable


@dataclass(frozen=True)
class Form:
    """How records are put in the reader's terms, after being multiplied by `factor`.

    `exp` undoes a log scale, `percent` turns a log difference into an exact relative one, `share` marks a proportion
    and `p` a p-value. `percent` and `share` are written as percentages.
    """

    transform: Literal["plain", "exp", "percent", "share", "p"] = "plain"
    unit: str | None = None
    is_difference: bool = False
    factor: float = 1
    is_year: bool = False
    is_whole: bool = False  # Only whole numbers can occur.

    @classmethod
    def level(cls, y: Variable) -> "Form":
        """For a value of y on the model's scale."""
        return cls("exp" if y.log else "plain" if y.event is None else "share", y.unit, is_year=y.is_year)

    @classmethod
    def difference(cls, y: Variable, factor: float = 1) -> "Form":
        """For a difference in y on the model's scale."""
        return cls("percent", None, True, factor) if y.log else cls(cls.level(y).transform, y.unit, True, factor)

    @property
    def is_percent(self) -> bool:
        return self.transform in ("percent", "share")

    def apply(self, values: Matrix) -> Matrix:
        """The bound keeps a hopeless interval drawable."""
        values = values if self.factor == 1 else values * self.factor
        if self.transform not in ("exp", "percent"):
            return values
        return np.asarray((np.exp if self.transform == "exp" else np.expm1)(np.clip(values, -300, 300)))


@dataclass(frozen=True)
class Shown:
    """An estimate in the reader's terms."""

    estimate: Estimate
    form: Form = Form()

    @property
    def numbers(self) -> Vector:
        """Limits are transformed exactly, and the error by the local slope."""
        own, numbers = self.estimate.numbers, self.form.apply(self.estimate.numbers)
        if self.form.transform in ("exp", "percent"):
            numbers[1] = own[1] * self.form.factor * (numbers[0] + (self.form.transform == "percent"))
        return numbers


def defined(number: float | None) -> float | None:
    """None in place of a number that is not finite."""
    return None if number is None or not math.isfinite(number) else float(number)
