"""How much y differs with one predictor, and the finding that says so."""

from dataclasses import dataclass, replace
from typing import Any

from reportgen.estimands.gradients import Gradients
from reportgen.estimands.shape import Leg
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.findings import Finding, Followed
from reportgen.results.steps import Step
from reportgen.results.text import Text
from reportgen.stats.estimates import Estimates, LinearMap


@dataclass(frozen=True)
class Effect:
    """A slope, the mean slope of a curve, or a `level` against its `reference`.

    A direction may be claimed only when `clear`. That can be false although the interval leaves out zero, because the
    analysis allows for all the claims that it could have made.
    """

    y: Variable
    x: Variable
    of: LinearMap
    found: Estimates
    record: Estimate
    step: Step | None = None
    level: str | None = None
    reference: str | None = None
    averaged: bool = False
    controls: tuple[Variable, ...] = ()
    raw: "Effect | None" = None  # The same without the controls.
    clear: bool = False
    legs: tuple[Leg, ...] = ()

    @property
    def p_value(self) -> float:
        return float(self.found.p_values()[0])

    @property
    def label(self) -> Text:
        """What is compared with what: `Education +1 year`, `Cut: Ideal against Fair`."""
        return Text("effect.label", **self._about)

    @property
    def shown(self) -> Shown:
        """As a sentence gives it: for one step of x."""
        return Shown(self.record, Form.difference(self.y, self.step.size if self.step else 1))

    def cell(self, quantity: str = "effect") -> Shown:
        """As a table gives it, with a record of its own."""
        return per_step(self.record, self.y, self.step, quantity)

    def followed(self) -> Followed:
        controls = sorted((control.name, control.log) for control in self.controls)
        measure = (self.y.name, self.y.log, self.x.name, self.x.log, self.reference, controls)
        return Followed(self.shown, Text("effect.name", **self._about), measure)

    def finding(self) -> Finding:
        """The shape is told in place of the average when they differ, or when only the shape is clear."""
        value, ways = self.record.estimate or 0, {leg.rises for leg in self.legs}
        ways |= {value > 0} if self.clear else set()
        kind, verbs = ("curve", ("falls", "rises")) if self.level is None else ("level", ("lower", "higher"))
        if self.legs and (len(ways) > 1 or not self.clear):
            code = "turns" if len(self.legs) > 1 else "partly"
        else:
            code = verbs[value > 0] if self.clear else "unclear" if self.record.low is not None else "unknown"
        way = None if not ways else "mixed" if len(ways) > 1 else "up" if True in ways else "down"
        values = self._about | {"effect": self.shown, "raw": self.raw and self.raw.shown, "legs": self.legs}
        return Finding.of(
            f"{kind}.{code}",
            values,
            term=self.x.name if self.level is None else f"{self.x.name}={self.level}",
            clear=bool(ways),
            direction=way,
            p_value=self.p_value,
            lead=self.shown if self.clear else None,
            question=(self.y, self.x, self.level, self.controls, way),
        )

    @property
    def _about(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("y", "x", "step", "level", "reference", "averaged", "controls")}


def mean_slope(gradients: Gradients) -> Effect:
    profile = gradients.profile
    (record,) = profile.context.records("gradient_mean", gradients.mean, terms=[profile.term])
    return Effect(
        profile.y, profile.x, gradients.mean_map, gradients.mean, record, profile.step, averaged=not profile.straight
    )


def per_step(slope: Estimate, y: Variable, step: Step | None, quantity: str = "effect") -> Shown:
    """A slope as the effect of one step, which the record gives in `at`. A level of a category has no step."""
    record = slope.with_numbers(slope.numbers * (step.size if step else 1))
    at = slope.at if slope.at is not None or step is None else step.size
    return Shown(replace(record, quantity=quantity, at=at), Form.difference(y))
