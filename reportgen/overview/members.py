"""What the overview keeps of each value's report."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np

from reportgen.archive.record import FindingRecord, Glance, Results
from reportgen.data.spans import day_number
from reportgen.stats.arrays import Matrix

MOST_PERIODS = 120


@dataclass(frozen=True)
class Member:
    """One with no `fingerprint` was withheld. `recent` has, by metric, rows of days, values and the two limits."""

    label: str | None  # None where privacy keeps back a value that was never published.
    fingerprint: str | None = None
    glances: tuple[Glance, ...] = ()
    findings: tuple[FindingRecord, ...] = ()
    recent: tuple[tuple[str, Matrix], ...] = ()
    alerted: bool = False

    @classmethod
    def of(cls, label: str, results: Results) -> Self:
        firsts = {each.analysis: each for each in reversed(results.findings)}
        recent = tuple((each.analysis, _recent(results, each.analysis)) for each in results.glances if each.state)
        alerted = any(alert.needs_attention for alert in results.alerts)
        return cls(
            label, results.provenance.fingerprint, results.glances, tuple(firsts.values())[::-1], recent, alerted
        )

    def glance(self, analysis: str) -> Glance | None:
        return next((each for each in self.glances if each.analysis == analysis), None)

    @property
    def outside(self) -> list[Glance]:
        return [each for each in self.glances if each.state not in (None, "normal", "unknown")]

    @property
    def urgency(self) -> tuple[bool, bool, int, int]:
        """Sorts those that need attention first."""
        far = sum(str(each.state).startswith("very") for each in self.outside)
        return self.fingerprint is not None, not self.alerted, -far, -len(self.outside)


def _recent(results: Results, analysis: str) -> Matrix:
    own = [each for each in results.estimates if each.analysis == analysis and each.group is None]
    ranges = {each.at: (each.low, each.high) for each in own if each.quantity == "expected"}
    values = sorted((str(each.at), each.estimate) for each in own if each.quantity == "value")[-MOST_PERIODS:]
    rows = [(day_number(date.fromisoformat(at[:10])), value, *ranges.get(at, (None, None))) for at, value in values]
    return np.array(rows, float).reshape(-1, 4).T
