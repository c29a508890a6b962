"""What every kind of analysis has in common."""

from abc import abstractmethod
from typing import ClassVar, Self

from pydantic import Field, model_validator

from reportgen.data.dataset import Role
from reportgen.keys import Keys

COMPARED = ("comparison", "comparison_level", "stretch", "stretch_level")
# What a finding on a link can record.
FINDING_QUANTITIES = (
    *COMPARED,
    "raw_comparison",
    "adjusted_fit",
    "adjusted_band",
    "adjusted_bin_mean",
    "zero_share",
    "mean",
)


class Threshold(Keys):
    """An alert on one estimate."""

    quantity: str = Field(description="The `quantity` of the estimate, as in `results.json`.")
    term: str | None = Field(None, description="Its `term`, for a coefficient.")
    at: float | str | None = Field(None, union_mode="left_to_right", description="Its `at` value.")
    group: str | None = Field(None, description="Its group under `by`. Default: all rows together.")
    above: float | None = Field(None, description="Fire when the estimate is above this.")
    below: float | None = Field(None, description="Fire when the estimate is below this.")

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.above is None and self.below is None:
            raise ValueError("an alert needs a threshold. Add 'above' or 'below'")
        return self


class Analysis(Keys):
    """The keys of a kind of analysis."""

    looks_back: ClassVar[bool] = False  # Whether its recipe gets the rows before the window too.
    by_period: ClassVar[frozenset[str]] = frozenset()  # Quantities whose alerts watch the latest period by default.

    title: str | None = Field(None, description="A short name for the section, shown above its finding.")
    text: str | None = Field(None, description="Your own Markdown for the section. It can quote estimates.")
    alert: Threshold | tuple[Threshold, ...] = Field((), description="One threshold on an estimate, or a list.")

    @property
    def thresholds(self) -> tuple[Threshold, ...]:
        """The alerts, however many were written."""
        return tuple(each for each in self._alerts if isinstance(each, Threshold))

    @property
    def alerts_on_unusual(self) -> bool:
        return any(isinstance(each, str) for each in self._alerts)

    @property
    def _alerts(self) -> tuple[object, ...]:
        return self.alert if isinstance(self.alert, tuple) else (self.alert,)

    def claims(self) -> bool:
        """Whether it can claim a link or a difference, and so shares the report's chance of a false claim."""
        return getattr(self, "by", None) is not None

    @abstractmethod
    def columns(self) -> dict[str, Role]:
        """The columns that the analysis reads, and what each must be."""

    @abstractmethod
    def quantities(self) -> frozenset[str]:
        """The `quantity` names that it can record, against which alerts and quotations are checked."""
