"""Numbers, and the columns that they describe."""

from dataclasses import dataclass
from typing import Literal

EstimateKey = tuple[str, str | None, str, str | None, float | str | None]


@dataclass(frozen=True)
class Variable:
    """How a column is named and measured. Dates are held as days since 1970-01-01."""

    name: str
    label: str
    unit: str | None = None
    type: Literal["number", "date", "category"] = "number"
    log: bool = False

    @property
    def phrase(self) -> str:
        """The label in mid-sentence. `Weekly wage` loses its capital; `GDP` and `New York rent` keep theirs."""
        first, *others = self.label.split(" ")
        plain = first[1:].islower() and not any(len(word) > 1 and word.istitle() for word in others)
        return self.label[0].lower() + self.label[1:] if plain and self.label != self.name else self.label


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

    @property
    def key(self) -> EstimateKey:
        """What identifies this estimate within a run, and from night to night."""
        return (self.analysis, self.group, self.quantity, self.term, self.at)


@dataclass(frozen=True)
class Value:
    """A plain number in a column's own units, such as the x at which a curve is read."""

    number: float
    variable: Variable


@dataclass(frozen=True)
class Shown:
    """An estimate that a table shows in the reader's terms.

    `exp` undoes a log scale, `percent` turns a log difference into an exact percentage, `share` writes a proportion
    as a percentage, and `p` marks a p-value.
    """

    estimate: Estimate
    form: Literal["exp", "percent", "share", "p"]
