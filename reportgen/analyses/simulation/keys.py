"""The keys of `kind: simulation`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reportgen.analyses.base import Analysis
from reportgen.analyses.curve.fits import FitKeys, LinearFit, LoessFit
from reportgen.data.dataset import Role
from reportgen.keys import Keys

Study = Literal["bias_variance", "mean_fit", "band", "standard_error", "convergence", "coverage"]
Rows = Annotated[int, Field(ge=20, le=20_000)]
MOST_CELLS = 5_000_000
MOST_FITS = 20_000
_QUANTITIES = {
    "bias_variance": ("squared_bias", "variance", "squared_error"),
    "mean_fit": ("mean_fit",),
    "band": ("sampling_se", "bootstrap_se"),
    "standard_error": ("gradient_se",),
    "convergence": ("point_squared_error",),
    "coverage": tuple(f"{b}_{m}" for b in ("pointwise", "simultaneous", "gradient") for m in ("coverage", "width")),
}


class NoiseKeys(Keys):
    """What is added to the curve."""

    law: Literal["normal", "uniform", "skewed", "heavy"] = Field("normal", description="The shape of the noise.")
    sd: float | str = Field(1.0, description="Its standard deviation: a number, or an expression in `x`.")
    mean: float = Field(0, description="Its mean, which shifts the truth.")


class Simulation(Analysis):
    """Monte Carlo studies of fits to a known curve."""

    kind: Literal["simulation"] = Field(description="A Monte Carlo study.")
    truth: str = Field(description="The true curve, as an expression in `x`.")
    range: tuple[float, float] = Field((0, 1), description="The ends of x.")
    noise: NoiseKeys = Field(NoiseKeys(), description="The noise around the curve.")
    design: Literal["even", "random"] = Field("even", description="Evenly spaced x, or uniform draws in each sample.")
    n: Rows = Field(200, description="The rows in each sample.")
    sizes: tuple[Rows, ...] = Field(
        (50, 200, 800), min_length=2, max_length=8, description="The rows for `standard_error` and `convergence`."
    )
    samples: int = Field(300, ge=20, le=2000, description="How many samples are drawn.")
    fits: dict[str, FitKeys] = Field(
        {"Line": LinearFit(method="linear"), "LOESS": LoessFit.model_validate({})},
        min_length=1,
        max_length=6,
        description="The fits to compare, by name.",
    )
    studies: tuple[Study, ...] = Field(("mean_fit", "bias_variance"), min_length=1, description="What to study.")
    at: float | None = Field(None, description="The x for `convergence`. Default: the middle of the range.")

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        low, high = self.range
        if not 0 < high - low < 1e60:
            raise ValueError("'range' must be finite and rise. Put the lower end first")
        if self.at is not None and not low <= self.at <= high:
            raise ValueError("'at' lies outside 'range'. Choose a point within it")
        growing = {"standard_error", "convergence"} & set(self.studies)
        if (cells := self.samples * (self.n + (sum(self.sizes) if growing else 0))) > MOST_CELLS:
            raise ValueError(f"samples times rows is {cells:,}, past the limit of {MOST_CELLS:,}. Lower either")
        if (work := self.samples * len(self.fits) * (1 + len(self.sizes) * bool(growing))) > MOST_FITS:
            raise ValueError(f"this asks for {work:,} fits, past the limit of {MOST_FITS:,}. Lower 'samples' or 'fits'")
        return self

    def columns(self) -> dict[str, Role]:
        return {}

    def quantities(self) -> frozenset[str]:
        return frozenset(name for study in self.studies for name in _QUANTITIES[study])
