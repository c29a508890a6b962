"""The keys of `kind: distribution`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reportgen.analyses.base import Analysis
from reportgen.data.dataset import Role


class Distribution(Analysis):
    """Quantiles, box plots and probability tables of one column."""

    kind: Literal["distribution"] = Field(description="The distribution of one column.")
    y: str = Field(description="The column to describe: a number or a category.")
    by: str | None = Field(None, description="Also describe each group of this column, and test whether they differ.")
    probabilities: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(
        (0.1, 0.25, 0.5, 0.75, 0.9),
        min_length=1,
        max_length=101,
        description="The quantiles to report, each from 0 to 1.",
    )
    cuts: tuple[float, ...] = Field(
        (), max_length=20, description="Cut a numeric `y` at these values (closed on the right) for probability tables."
    )

    @model_validator(mode="after")
    def _columns_differ(self) -> Self:
        if self.by == self.y:
            raise ValueError(f"'{self.y}' is both 'y' and 'by'. Name another column to group by")
        return self

    def columns(self) -> dict[str, Role]:
        # Asking for quantiles or cuts says that y is a number, so stray text in it fails the data check.
        roles: dict[str, Role] = {self.y: "number" if self.model_fields_set & {"probabilities", "cuts"} else "any"}
        if self.by is not None:
            roles[self.by] = "category"
        return roles

    def quantities(self) -> frozenset[str]:
        grouped = {"group_p_value", "joint_probability", "group_probability"} if self.by else set()
        return frozenset({"rows", "quantile", "probability", "zero_share", "mean"} | grouped)
