"""The keys of `kind: regression`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from reportgen.analyses.base import FINDING_QUANTITIES, Analysis
from reportgen.data.dataset import Role
from reportgen.models.outcome import FAMILY, FamilyName
from reportgen.models.terms import Terms
from reportgen.stats.inference import InferenceMethod


class Regression(Analysis):
    """Several predictors together, with like-for-like effects and influence diagnostics."""

    kind: Literal["regression"] = Field(description="A linear or generalised linear model.")
    y: str = Field(description="The column to explain.")
    x: Terms = Field(description="The predictors: column names, `{column: c, degree: 3}` or `{column: c, spline: 4}`.")
    controls: Terms = Field((), description="Columns that are held equal, and are never a finding. Numbers may bend.")
    family: FamilyName = Field("auto", description=FAMILY)
    cases: dict[str, dict[str, str]] = Field(
        {}, max_length=50, description="Named cases to predict, each with its value of some or all of the columns."
    )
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
        predictors = [term.column for term in (*self.x, *self.controls)]
        if twice := [name for name in predictors if predictors.count(name) > 1]:
            raise ValueError(f"'{twice[0]}' is in both 'x' and 'controls'. Remove it from one")
        for name, case in self.cases.items():
            if unknown := [column for column in case if column not in predictors]:
                raise ValueError(
                    f"the case '{name}' has '{unknown[0]}', which is not in the model. Use {', '.join(predictors)}"
                )
        if not self.x:
            raise ValueError("'x' is empty. List at least one predictor")
        if self.y in predictors:
            raise ValueError(f"'{self.y}' is both 'y' and a predictor. Remove it from 'x'")
        if self.by in (self.y, self.weights, *predictors) and self.by is not None:
            raise ValueError(f"'{self.by}' is constant within each group of 'by', so it cannot be in the model too")
        return self

    def claims(self) -> bool:
        return True

    def columns(self) -> dict[str, Role]:
        roles: dict[str, Role] = {self.y: "outcome", **{term.column: term.role for term in (*self.x, *self.controls)}}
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
        names |= {"link_coefficient", "importance", "fit", "band", "bin_mean", *FINDING_QUANTITIES}
        if any(term.curved for term in self.x):
            names |= {"gradient_mean", "raw_gradient_mean", "gradient_shared"}
        if self.cases:
            names |= {"case_mean", "case_range"}
        return frozenset(names | ({"group_p_value"} if self.by else set()))
