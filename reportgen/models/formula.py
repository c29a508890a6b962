"""What to fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reportgen.models.terms import Term
from reportgen.stats.families import GAUSSIAN, Family
from reportgen.stats.inference import InferenceMethod


@dataclass(frozen=True)
class Formula:
    """The columns in `smooth` are penalised splines. `focus` is the one whose own curve is wanted, with more knots.

    `references` name the level that each category is measured against, where it occurs. With a `quantile`, that is
    fitted in place of the mean.
    """

    y: str
    terms: tuple[Term, ...]
    method: InferenceMethod = "robust"
    family: Family = GAUSSIAN
    smooth: frozenset[str] = frozenset()
    focus: str | None = None
    intercept: bool = True
    references: Mapping[str, str] = field(default_factory=dict)
    quantile: float | None = None
