"""The settings that an analysis runs under, and the naming of its estimates as records."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from reportgen.results.estimates import Estimate, Series, Variable, defined
from reportgen.stats.arrays import Matrix, Vector
from reportgen.stats.estimates import Estimates

Levels = Mapping[str, tuple[float, float]]  # For a column, the two values to compare, on the model's scale.


@dataclass(frozen=True)
class Context:
    """For one analysis, or one of its groups. `prefix` goes before each quantity, as `raw_` does."""

    analysis: str
    group: str | None = None
    seed: int = 0
    resamples: int = 1999
    level: float = 0.95
    window: tuple[date, date] | None = None
    prefix: str = ""
    as_of: date | None = None
    today_is_partial: bool = True
    holidays: str | None = None
    events: Mapping[date, str] = field(default_factory=dict)
    claims: int = 1  # The analyses of the report that can claim something, which share one chance of a false claim.
    levels: Levels = field(default_factory=dict)  # Of x, to compare in place of its own.

    @property
    def alpha(self) -> float:
        return 1 - self.level

    @property
    def claim_alpha(self) -> float:
        return self.alpha / self.claims

    def rng(self) -> np.random.Generator:
        """Seeded by name, so that reordering a spec or changing `--jobs` moves no number."""
        digest = hashlib.sha256(json.dumps([self.analysis, self.group]).encode()).digest()
        return np.random.default_rng([self.seed, int.from_bytes(digest[:16])])

    def estimate(
        self,
        quantity: str,
        *numbers: float | None,
        term: str | None = None,
        at: float | str | None = None,
        rows: float = 0,
    ) -> Estimate:
        """A record of an estimate and, if known, its error and limits. Privacy needs the `rows` behind it."""
        value, se, low, high = map(defined, (*numbers, None, None, None, None)[:4])
        return Estimate(self.analysis, self.group, self.prefix + quantity, term, at, value, se, low, high, float(rows))

    def records(
        self,
        quantity: str,
        found: Estimates,
        *,
        terms: Sequence[str | None] = (),
        at: Sequence[float | str | None] = (),
    ) -> list[Estimate]:
        """One record for each estimate, with its interval."""
        blank = [None] * len(found)
        each = zip(self._numbers(found).T.tolist(), terms or blank, at or blank, found.rows, strict=True)
        return [
            self.estimate(quantity, *numbers, term=term, at=place, rows=rows) for numbers, term, place, rows in each
        ]

    def series(
        self, quantity: str, found: Estimates, x: Variable, at: Vector, *, term: str | None = None, joint: bool = False
    ) -> Series:
        """Estimates along x, which is given on the model's scale."""
        name = self.estimate(quantity, term=term)
        return Series(name, x, x.own_units(at), self._numbers(found, joint=joint), found.rows)

    def _numbers(self, found: Estimates, *, joint: bool = False) -> Matrix:
        return np.array([found.value, found.se, *found.interval(self.level, joint=joint)])
