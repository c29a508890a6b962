"""The keys of `kind: curve`."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from reportgen.analyses.base import COMPARED, FINDING_QUANTITIES, Analysis
from reportgen.analyses.curve.fits import FitKeys, SplineFit
from reportgen.data.dataset import Role
from reportgen.estimands.gradients import SUMMARIES
from reportgen.keys import Keys
from reportgen.models.outcome import FAMILY, FamilyName
from reportgen.models.terms import Terms
from reportgen.stats.inference import InferenceMethod

Figure = Literal["graded", "refits", "means", "variance", "prediction"]
Point = Annotated[float | str, Field(union_mode="left_to_right")]


class GradientKeys(Keys):
    """How a curve's gradients are taken and summarised."""

    method: Literal["slope", "difference"] = Field("slope", description="The local slope, or a central difference.")
    step: float | None = Field(None, gt=0, description="The width of the difference, in units of x (or of log x).")
    over: Literal["rows", "gaps"] = Field(
        "rows", description="Summarise the gradient at each row, or the rise across each gap between distinct x."
    )

    @model_validator(mode="after")
    def _step_goes_with_difference(self) -> Self:
        if self.method == "difference" and self.step is None:
            raise ValueError("'method: difference' needs a width. Add 'step'")
        if self.method == "slope" and self.step is not None:
            raise ValueError("'step' is the width of a difference. Add 'method: difference', or remove 'step'")
        return self


class Curve(Analysis):
    """y against x as a smooth curve, with bands and a table of its gradients."""

    kind: Literal["curve"] = Field(description="A curve through y against one x.")
    y: str = Field(description="The column to explain.")
    x: str = Field(description="The column along the curve: a number or a date.")
    fit: FitKeys = Field(SplineFit(method="spline"), description="The smoother. Default: a penalised spline.")
    inference: InferenceMethod = Field(
        "wild", description="How intervals are made. `classical` and `robust` (HC3) are for `spline` and `linear`."
    )
    at: Annotated[
        tuple[Point, ...],
        Field(max_length=100),
        BeforeValidator(lambda at: at if isinstance(at, list | tuple) else [at], Point | list[Point]),
    ] = Field((), description="Values of x at which to tabulate the fit and its slope; dates as YYYY-MM-DD.")
    gradients: GradientKeys = Field(default_factory=GradientKeys, description="How gradients are taken.")
    controls: Terms = Field(
        (), description="Columns to hold equal, written as a regression's predictors are. Numbers may bend."
    )
    family: FamilyName = Field("auto", description=FAMILY)
    quantiles: tuple[Annotated[float, Field(gt=0, lt=1)], ...] = Field(
        (), max_length=5, description="Also fit these quantiles of y against x, such as `[0.9]`."
    )
    by: str | None = Field(
        None, description="Also fit each group of this column, and test whether their slopes differ."
    )
    weights: str | None = Field(None, description="A column of weights. Rows with a weight of zero are left out.")
    compare_fits: bool = Field(False, description="Add a table of other smoothers' errors, in and out of sample.")
    figures: tuple[Figure, ...] = Field(
        (),
        description="Extra figures: `graded` bands, `refits` over the band, histograms of the `means` at `at`, "
        "the local `variance`, and `prediction` intervals.",
    )

    @field_validator("at")
    @classmethod
    def _points_are_numbers_or_dates(cls, at: tuple[float | str, ...]) -> tuple[float | str, ...]:
        for point in at:
            if isinstance(point, str):
                try:
                    datetime.fromisoformat(point)
                except ValueError:
                    raise ValueError(f"'{point}' is neither a number nor a date. Write dates as YYYY-MM-DD") from None
        return tuple(dict.fromkeys(at))

    @model_validator(mode="after")
    def _choices_fit_together(self) -> Self:
        named = [self.y, self.x, *(term.column for term in self.controls), *([self.by] if self.by else [])]
        if twice := [name for name in named if named.count(name) > 1]:
            raise ValueError(f"'{twice[0]}' has two parts among 'y', 'x', 'controls' and 'by'. Give it one")
        if self.inference in ("classical", "robust") and not self.is_additive:
            raise ValueError(f"'inference: {self.inference}' is for 'spline' and 'linear'. Use 'wild', the default")
        if self.family in ("binomial", "poisson") and not self.is_additive:
            raise ValueError(f"'family: {self.family}' is for 'spline' and 'linear'. Remove 'fit' or 'family'")
        if self.fit.method == "regressogram" and self.gradients != GradientKeys():
            raise ValueError(
                "differences of a regressogram are zero inside bins and huge at their edges. Remove 'gradients': "
                "slopes are then taken between bin centres, or within bins at 'degree: 1'"
            )
        return self

    @property
    def is_additive(self) -> bool:
        return self.fit.method in ("spline", "linear")

    def claims(self) -> bool:
        return True

    def columns(self) -> dict[str, Role]:
        roles: dict[str, Role] = {self.y: "outcome", self.x: "axis"}
        roles |= {term.column: term.role for term in self.controls}
        if self.by is not None:
            roles[self.by] = "category"
        if self.weights is not None:
            roles[self.weights] = "number"
        return roles

    def quantities(self) -> frozenset[str]:
        names = {"rows", "fit", "band", "bin_mean", "slope", "slope_band", "trend_slope", "trend_band", "effect"}
        names |= {*SUMMARIES, "gradient_at_mean", "linearity_p_value", *FINDING_QUANTITIES}
        optional = {
            ("slope_effect",): bool(self.at),
            ("raw_gradient_mean", "raw_fit", "raw_band", "raw_bin_mean"): bool(self.controls),
            tuple(f"quantile_{name}" for name in ("fit", "band", "crossing", *COMPARED)): bool(self.quantiles),
            ("group_p_value", "gradient_shared"): bool(self.by),
            ("prediction", "prediction_band"): "prediction" in self.figures,
            ("graded_band",): "graded" in self.figures,
            ("local_sd",): "variance" in self.figures,
            ("error_in_sample", "error_out_of_sample"): self.compare_fits,
        }
        return frozenset(names | {name for some, recorded in optional.items() if recorded for name in some})
