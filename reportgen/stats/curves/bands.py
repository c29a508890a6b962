"""Pointwise and simultaneous intervals for linear summaries of a curve."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from reportgen.stats.arrays import Matrix, Vector


@dataclass(frozen=True)
class Summaries:
    """Estimates, their standard errors and degrees of freedom, and simulated errors (draws by summaries)."""

    estimates: Vector
    errors: Vector
    freedom: Vector
    draws: Matrix

    @classmethod
    def joined(cls, parts: Sequence["Summaries"]) -> "Summaries":
        """Side by side. They must come from the same draws."""
        return cls(*(np.hstack([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def margins(self, level: float) -> Vector:
        """Half the width of intervals that each hold their own truth."""
        return np.asarray(stdtrit(self.freedom, (1 + level) / 2) * self.errors)

    def joint_margins(self, level: float) -> Vector:
        """Half the width of a band that holds every truth at once.

        The largest standardised draw gives a normal critical value, which each point turns into Student's.
        """
        critical = float(np.quantile(self._largest, level))
        return self.margins(min(max(2 * float(ndtr(critical)) - 1, level), 1 - 1e-12))

    def joint_p_value(self, rounding: float) -> float:
        """Against all the truths being zero: the level at which the band first leaves out zero."""
        ratios = np.abs(self.estimates) / (self.errors + rounding)
        least = float(stdtr(self.freedom, -ratios).min())
        exceeding = np.count_nonzero(self._largest >= -ndtri(least))
        # Beyond what the draws can resolve, Bonferroni's bound is the sharper.
        return min((exceeding + 1) / (len(self.draws) + 1), 2 * least * len(ratios))

    @cached_property
    def _largest(self) -> Vector:
        inverse = np.divide(1, self.errors, out=np.zeros_like(self.errors), where=self.errors > 0)
        return np.asarray(np.abs(self.draws * inverse).max(axis=1))

    def signs(self, level: float, rounding: float) -> Vector:
        """1 or -1 where the simultaneous band leaves out zero by more than `rounding`, else 0."""
        return np.sign(self.estimates) * (np.abs(self.estimates) > self.joint_margins(level) + rounding)
