"""What every kind of analysis has in common."""

import hashlib
import json
import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from reportgen.data.dataset import Dataset, Role
from reportgen.keys import Keys
from reportgen.results.blocks import Section
from reportgen.results.estimates import Estimate

Inference = Literal["pairs", "wild", "residual", "parametric", "jackknife", "classical", "robust"]


@dataclass(frozen=True)
class Context:
    """The settings that one analysis, or one of its groups, runs under."""

    analysis: str
    group: str | None = None
    seed: int = 0
    resamples: int = 1999
    level: float = 0.95
    min_group: int | None = None  # When set, no output shows a single row or a group smaller than this.

    def rng(self) -> np.random.Generator:
        """Seeded by name, so that reordering a spec or changing `--jobs` moves no number."""
        digest = hashlib.sha256(json.dumps([self.analysis, self.group]).encode()).digest()
        return np.random.default_rng([self.seed, int.from_bytes(digest[:16])])

    def estimate(
        self,
        quantity: str,
        estimate: float | None,
        se: float | None = None,
        low: float | None = None,
        high: float | None = None,
        *,
        term: str | None = None,
        at: float | str | None = None,
    ) -> Estimate:
        """A record of this analysis and group. Numbers that are not finite become undefined."""
        numbers = (None if n is None or not math.isfinite(n) else float(n) for n in (estimate, se, low, high))
        return Estimate(self.analysis, self.group, quantity, term, at, *numbers)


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
    """A kind of analysis. Its fields are its YAML keys."""

    title: str | None = Field(None, description="A short name for the section, shown above its finding.")
    text: str | None = Field(None, description="Your own Markdown for the section. It can quote estimates.")
    alert: Threshold | tuple[Threshold, ...] = Field((), description="One threshold on an estimate, or a list.")

    @property
    def thresholds(self) -> tuple[Threshold, ...]:
        """The alerts, however many were written."""
        return self.alert if isinstance(self.alert, tuple) else (self.alert,)

    @abstractmethod
    def columns(self) -> dict[str, Role]:
        """The columns that the analysis reads, and what each must be."""

    @abstractmethod
    def quantities(self) -> frozenset[str]:
        """The `quantity` names that it can record, against which alerts and quotations are checked."""

    @abstractmethod
    def run(self, dataset: Dataset, context: Context) -> Section:
        """Compute the section. Implementations import their statistics here, which keeps `check` quick."""
