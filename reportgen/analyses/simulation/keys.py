"""The keys of `kind: simulation`."""

from typing import Literal

from pydantic import Field

from reportgen.analyses.base import Analysis, Context
from reportgen.data.dataset import Dataset, Role
from reportgen.errors import SpecError
from reportgen.results.blocks import Section


class Simulation(Analysis):
    """Monte Carlo studies of fits to a known curve."""

    kind: Literal["simulation"] = Field(description="A Monte Carlo study.")

    def columns(self) -> dict[str, Role]:
        return {}

    def quantities(self) -> frozenset[str]:
        return frozenset()

    def run(self, dataset: Dataset, context: Context) -> Section:
        raise SpecError("'kind: simulation' is not available yet.")
