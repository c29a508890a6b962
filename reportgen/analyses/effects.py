"""Effects and levels in the reader's terms: per natural step of x, and as percentages where y is on a log scale."""

from collections.abc import Sequence

import numpy as np

from reportgen.results.blocks import Cell
from reportgen.results.charts import Axis, Dots, Emphasis
from reportgen.results.estimates import Estimate, Shown, Variable
from reportgen.results.steps import Step
from reportgen.results.units import amount, plural
from reportgen.stats.arrays import Matrix


def step_text(step: Step) -> str:
    """`+10 years`, `+10%`."""
    count = f"{step.count:,.0f}" if step.count >= 1 else f"{step.count:g}"
    # A step in a column of percentages is in points. One on a log scale is a true percentage.
    return "+" + amount(count, step.unit, difference=step.size == step.count)


def own_units(values: Matrix, variable: Variable) -> Matrix:
    """Undo a log scale. The bound keeps a hopeless interval drawable."""
    return np.exp(np.clip(values, -300, 300)) if variable.log else values


def with_unit(text: str, unit: str | None) -> str:
    return f"{text} ({plural(unit)})" if unit else text


def per_step(estimate: Estimate, step: Step | None, quantity: str = "effect") -> Estimate:
    """A slope as the effect of one step, which the record gives in `at`. A level of a category has no step."""
    size = 1.0 if step is None else step.size
    numbers = (None if n is None else n * size for n in (estimate.estimate, estimate.se, estimate.low, estimate.high))
    return Estimate(
        estimate.analysis, estimate.group, quantity, estimate.term, None if step is None else size, *numbers
    )


def difference_cell(difference: Estimate, y: Variable) -> Cell:
    return Shown(difference, "percent") if y.log else difference


def difference_label(y: Variable) -> str:
    """The heading of a column of `difference_cell`s."""
    return with_unit(f"Difference in {y.phrase}", None if y.log else y.unit)


def difference_axis(y: Variable) -> Axis:
    return Axis(Variable(y.name, f"Difference in {y.phrase}", None if y.log else y.unit), percent=y.log)


def category_axis(label: str, categories: Sequence[str]) -> Axis:
    return Axis(Variable("", label, type="category"), categories=tuple(categories))


def interval_dots(
    estimates: Sequence[Estimate | None],
    y: Variable,
    *,
    differences: bool,
    offset: float = 0,
    label: str | None = None,
    emphasis: Emphasis = "main",
) -> Dots:
    """One dot with its interval for each category that has an estimate. Open ends of an interval stop at the dot."""
    numbers: Matrix = np.array([(None,) * 3 if e is None else (e.estimate, e.low, e.high) for e in estimates], float)
    places = np.flatnonzero(~np.isnan(numbers[:, 0]))
    numbers = np.where(np.isnan(numbers), numbers[:, :1], numbers)[places]
    numbers = own_units(numbers, y) - (differences and y.log)
    return Dots(numbers[:, 0], np.add(places, offset, dtype=float), numbers[:, 1], numbers[:, 2], label, emphasis)
