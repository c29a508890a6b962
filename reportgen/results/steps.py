"""The difference in x by which an effect is told: one year, 100 miles, 10% more."""

import math
from dataclasses import dataclass

from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Vector

_PERIODS = ((365.25, "year"), (30.4375, "month"), (7.0, "week"), (1.0, "day"), (1 / 24, "hour"), (1 / 1440, "minute"))


@dataclass(frozen=True)
class Step:
    """`size` is on the model's scale, so a slope times `size` is the effect of `count` `unit`s more."""

    size: float
    count: float
    unit: str | None


def natural_step(x: Variable, values: Vector) -> Step:
    """A round step that is common between rows. A column of two values steps from one to the other."""
    if x.log:
        return Step(math.log(1.1), 10, "%")
    low, high = values.min(), values.max()
    reach = 2 * float((high - low if ((values == low) | (values == high)).all() else values.std()) or 1)
    if x.type == "date":
        days, name = next((period for period in _PERIODS if period[0] <= reach), (1 / 86400, "second"))
        return Step(days, 1, name)
    count = 10.0 ** math.floor(math.log10(reach))
    return Step(count, count, x.unit)


def smaller(x: Variable, step: Step) -> Step:
    """The next round step down."""
    if x.type == "date" and (period := next((each for each in _PERIODS if each[0] < step.size), None)):
        return Step(period[0], 1, period[1])
    return Step(math.log1p(step.count / 1000) if x.log else step.size / 10, step.count / 10, step.unit)
