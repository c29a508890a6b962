"""The keys of `kind: simulation`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from reportgen.analyses.base import Analysis, Context
from reportgen.analyses.curve.fits import FitKeys
from reportgen.data.dataset import Dataset, Role
from reportgen.keys import Keys
from reportgen.results.blocks import Section


class NoiseKeys(Keys):
    """What is added to the curve."""

    law: Literal["normal", "uniform", "skewed", "heavy"] = Field("normal", description="The shape of the noise.")
    sd: float | str = Field(1, description="Its standard deviation: a number, or an expression in `x`.")
    mean: float = Field(0, description="Its mean, which shifts the truth.")


class Simulation(Analysis):
    """Monte Carlo studies of fits to a known curve."""

    kind: Literal["simulation"] = Field(description="A Monte Carlo study.")
    truth: str = Field(description="The true curve, as an expression in `x`.")
    range: tuple[float, float] = Field((0, 1), description="The ends of x, which is evenly spaced.")
    noise: NoiseKeys = Field(NoiseKeys(), description="The noise around the curve.")
    n: int = Field(200, ge=20, le=5000, description="The rows in each sample.")
    samples: int = Field(300, ge=20, le=2000, description="How many samples are drawn.")
    fits: dict[str, FitKeys] = Field(min_length=1, max_length=6, description="The fits to compare, by name.")

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if self.range[0] >= self.range[1]:
            raise ValueError("'range' must rise. Put the lower end first")
        for name, fit in self.fits.items():
            if getattr(fit, "robust", False) or any(
                getattr(fit, k, 0) == "auto" for k in ("span", "bandwidth", "bins")
            ):
                raise ValueError(f"the fit '{name}' needs a number for its span, bandwidth or bins, and no 'robust'")
        return self

    def columns(self) -> dict[str, Role]:
        return {}

    def quantities(self) -> frozenset[str]:
        return frozenset({"squared_bias", "variance", "squared_error"})

    def run(self, dataset: Dataset, context: Context) -> Section:
        from reportgen.analyses.simulation.section import section

        return section(self, context)
