"""A coefficient or mean gradient, as the difference in y for one step of x."""

from dataclasses import dataclass, replace

from reportgen.estimands.comparisons import measure
from reportgen.estimands.gradients import Gradients
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.findings import Followed
from reportgen.results.steps import Step
from reportgen.results.text import Text
from reportgen.stats.estimates import Estimates, LinearMap


@dataclass(frozen=True)
class Slope:
    """A line's, the mean of a curve's (`averaged`), or a `level`'s against its `reference`."""

    y: Variable
    x: Variable
    of: LinearMap
    found: Estimates
    record: Estimate
    step: Step | None = None
    level: str | None = None
    reference: str | None = None
    averaged: bool = False
    raw: "Slope | None" = None  # The same without the other columns.
    clear: bool = False

    @property
    def label(self) -> Text:
        """`Education +1 year`, `Cut: Ideal against Fair`."""
        return Text(
            "slope.label", x=self.x, step=self.step, level=self.level, reference=self.reference, averaged=self.averaged
        )

    def cell(self, quantity: str = "effect") -> Shown:
        """As a table gives it, with a record of its own."""
        return per_step(self.record, self.y, self.step, quantity)

    def followed(self, controls: tuple[Variable, ...]) -> Followed:
        """For a report whose history holds it."""
        shown = Shown(self.record, Form.difference(self.y, self.step.size if self.step else 1))
        name = Text("slope.name", y=self.y, controls=controls, **self.label.values)
        return Followed(shown, name, measure(self.y, self.x, self.reference, controls), only_if_held=True)


def mean_slope(gradients: Gradients) -> Slope:
    profile = gradients.profile
    (record,) = profile.context.records("gradient_mean", gradients.mean, terms=[profile.term])
    return Slope(
        profile.y, profile.x, gradients.mean_map, gradients.mean, record, profile.step, averaged=not profile.straight
    )


def per_step(slope: Estimate, y: Variable, step: Step | None, quantity: str = "effect") -> Shown:
    """A slope as the effect of one step, which the record gives in `at`. A level of a category has no step."""
    record = slope.with_numbers(slope.numbers * (step.size if step else 1))
    at = slope.at if slope.at is not None or step is None else step.size
    return Shown(replace(record, quantity=quantity, at=at), Form.difference(y))
