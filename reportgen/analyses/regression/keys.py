"""The keys of `kind: regression`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from reportgen.analyses.base import Analysis
from reportgen.data.dataset import Role
from reportgen.models.terms import Terms
from reportgen.stats.inference import InferenceMethod


class Regression(Analysis):
    """Least squares on several predictors, with like-for-like effects and influence diagnostics."""

    kind: Literal["regression"] = Field(description="A linear model.")
    y: str = Field(description="The column to explain.")
    x: Terms = Field(description="The predictors: column names, `{column: c, degree: 3}` or `{column: c, spline: 4}`.")
    intercept: bool = Field(True, description="Whether the model has a constant term.")
    weights: str | None = Field(None, description="A column of weights. Rows with a weight of zero are left out.")
    inference: InferenceMethod = Field(
        "robust", description="How intervals are made. `robust` is HC3, or its equal for clusters and series."
    )
    by: str | None = Field(None, description="Also fit each group of this column, and compare the first predictor.")
    export_rows: bool = Field(False, description="Write each row's fit and influence to `<analysis>-rows.csv`.")
    figures: tuple[Literal["dfbetas", "without_row"], ...] = Field(
        (),
        description="Extra figures: `dfbetas` by term, and the line with and `without_row` (the most influential).",
    )

    @model_validator(mode="after")
    def _columns_have_one_job(self) -> Self:
        predictors = [term.column for term in self.x]
        if not predictors:
            raise ValueError("'x' is empty. List at least one predictor")
        if self.y in predictors:
            raise ValueError(f"'{self.y}' is both 'y' and a predictor. Remove it from 'x'")
        if self.by in (self.y, self.weights, *predictors) and self.by is not None:
            raise ValueError(f"'{self.by}' is constant within each group of 'by', so it cannot be in the model too")
        return self

    def columns(self) -> dict[str, Role]:
        roles: dict[str, Role] = {self.y: "number", **{term.column: term.role for term in self.x}}
        if self.weights is not None:
            roles[self.weights] = "number"
        if self.by is not None:
            roles[self.by] = "category"
        return roles

    def quantities(self) -> frozenset[str]:
        names = {
            "rows",
            "sigma",
            "r_squared",
            "effect_without",
            "coefficient",
            "raw_coefficient",
            "effect",
            "raw_effect",
        }
        if any(term.curved for term in self.x):
            names |= {"gradient_mean", "raw_gradient_mean", "gradient_shared"}
        if len(self.x) == 1 or "gradient_mean" in names:
            names |= {"fit", "band", "bin_mean"}
        return frozenset(names | ({"group_p_value"} if self.by else set()))
