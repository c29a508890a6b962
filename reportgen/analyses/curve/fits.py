"""The keys of `fit`: which smoother draws a curve."""

from itertools import pairwise
from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)

from reportgen.keys import Keys
from reportgen.stats.local.recipe import Recipe

MOST_BINS = 200


def _expecting(what: str) -> WrapValidator:
    """One plain message in place of one for each form that a value could have taken."""

    def check(value: object, handler: ValidatorFunctionWrapHandler) -> object:
        try:
            return handler(value)
        except ValidationError:
            raise ValueError(f"must be {what}, but is {value!r}") from None

    return WrapValidator(check)


Size = Annotated[Literal["auto"] | Annotated[float, Field(gt=0)], _expecting("'auto' or a number above 0")]
BinChoice = Annotated[
    Literal["auto"]
    | Annotated[int, Field(ge=1, le=MOST_BINS)]
    | Annotated[tuple[float, ...], Field(max_length=MOST_BINS)],
    _expecting(f"'auto', a count from 1 to {MOST_BINS}, or a list of at most {MOST_BINS} edges"),
]


class SplineFit(Keys):
    """A penalised cubic spline, as smooth as the data allow."""

    method: Literal["spline"] = Field(description="A penalised spline, the default.")

    def recipe(self) -> Recipe:
        """That of the smoother which stands in for it in checks and figures of the residuals."""
        return Recipe()


class LoessFit(Keys):
    """Local polynomials on the nearest rows, equal to R's `loess`."""

    method: Literal["loess"] = Field("loess", description="LOESS, which a `fit` with no `method` is.")
    span: Size = Field("auto", description="The share of the rows in each window. `auto` keeps the band honest.")
    degree: int = Field(2, ge=0, le=2, description="The degree of each local polynomial.")
    surface: Literal["interpolate", "exact"] = Field(
        "interpolate", description="Join fits at a few knots, as R does, or fit at every point that is reported."
    )
    robust: bool = Field(False, description='Give outliers in y less weight, as R\'s `family = "symmetric"` does.')

    def recipe(self) -> Recipe:
        span = None if self.span == "auto" else self.span
        return Recipe("loess", span, self.degree, exact=self.surface == "exact", robust=self.robust)


class LinearFit(Keys):
    """One line or polynomial, by least squares."""

    method: Literal["linear"] = Field(description="A straight line or a polynomial.")
    degree: int = Field(1, ge=1, le=10, description="The degree of the polynomial.")

    def recipe(self) -> Recipe:
        return Recipe("linear", degree=self.degree)


class KernelFit(Keys):
    """Local lines in windows of one width."""

    method: Literal["kernel"] = Field(description="Local linear regression with a fixed bandwidth.")
    bandwidth: Size = Field(
        "auto",
        description="In units of x (of log x on a log scale): the Gaussian's SD, or another kernel's half-width.",
    )
    kernel: Literal["gaussian", "epanechnikov", "tricube", "triangular", "uniform"] = Field(
        "gaussian", description="How weight falls with distance."
    )

    def recipe(self) -> Recipe:
        return Recipe("kernel", None if self.bandwidth == "auto" else self.bandwidth, 1, kernel=self.kernel)


class RegressogramFit(Keys):
    """The mean, or a line, in each bin of x."""

    method: Literal["regressogram"] = Field(description="Bin averages, or a line in each bin.")
    bins: BinChoice = Field(
        "auto", description="A count of quantile bins, or their edges in x's own units. Bins are closed on the right."
    )
    degree: int = Field(0, ge=0, le=1, description="0 for each bin's mean, 1 for a line in each bin.")

    @field_validator("bins")
    @classmethod
    def _edges_rise(cls, bins: object) -> object:
        if isinstance(bins, tuple) and (not bins or any(left >= right for left, right in pairwise(bins))):
            raise ValueError("the edges must rise from first to last. List each once, in order")
        return bins

    def recipe(self) -> Recipe:
        return Recipe("regressogram", None if self.bins == "auto" else self.bins, self.degree)


def _with_method(fit: object) -> object:
    if isinstance(fit, str):
        return {"method": fit}
    return {"method": "loess"} | fit if isinstance(fit, dict) else fit


_AnyFit = SplineFit | LoessFit | LinearFit | KernelFit | RegressogramFit
FitKeys = Annotated[
    Annotated[_AnyFit, Field(discriminator="method")],
    BeforeValidator(
        _with_method, json_schema_input_type=Literal["spline", "loess", "linear", "kernel", "regressogram"] | _AnyFit
    ),
]
