"""A model's predictions and slopes along one predictor."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.estimands.comparisons import estimated
from reportgen.estimands.grid import grid
from reportgen.models.base import Model
from reportgen.results.context import Context
from reportgen.results.estimates import Series, Variable
from reportgen.results.steps import Step, natural_step, smaller
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import Estimates, LinearMap
from reportgen.stats.sorted_sample import SortedSample
from reportgen.stats.support import effective_n

FEWEST_IN_BIN = 5
ROWS_PER_BIN = 15
LARGEST_STEP = 0.2  # In log y, or in a share. Compounding so much adds a tenth to it.


@dataclass(frozen=True)
class Profile:
    """All x is on the model's scale. With a `width`, slopes are central differences across that much of it."""

    model: Model
    along: str
    context: Context
    term: str | None = None  # For the records, when a model has several profiles.
    width: float | None = None

    @property
    def x(self) -> Variable:
        return self.model.sample.data.columns[self.along].variable

    @property
    def y(self) -> Variable:
        return self.model.y

    @property
    def rows(self) -> SortedSample:
        return self.model.partial(self.along)

    @property
    def straight(self) -> bool:
        return self.model.is_straight(self.along)

    @cached_property
    def grid(self) -> Vector:
        return grid(self.rows.axis)

    @cached_property
    def step(self) -> Step:
        """A local slope holds only nearby, so a curve's step is cut until no slope would be compounded over it."""
        step = natural_step(self.x, self.model.sample.data.columns[self.along].values)
        if not self.straight and (self.y.log or self.y.event is not None):
            steepest = np.abs(self.model.evaluate(self.along, self.grid, slope=True)).max()
            while steepest * step.size > LARGEST_STEP:
                step = smaller(self.x, step)
        return step

    @cached_property
    def values(self) -> Estimates:
        """On the grid."""
        return self.predictions(self.grid)

    @cached_property
    def slopes(self) -> Estimates:
        """On the grid."""
        return self.model.inference.estimate(self.slope(self.grid))

    @cached_property
    def fit(self) -> Series:
        return self.series("fit", self.values)

    @cached_property
    def band(self) -> Series:
        return self.series("band", self.values, joint=True)

    def renamed(self, prefix: str) -> "Profile":
        """The same, for records beside another profile's."""
        return replace(self, context=replace(self.context, prefix=prefix))

    def predictions(self, at: Vector) -> Estimates:
        return estimated(self.model, self.model.predict(self.along, at))

    def slope(self, at: Vector) -> LinearMap:
        return self.model.slope(self.along, at) if self.width is None else self.chord(*self.around(at, self.width))

    def chord(self, start: Vector, end: Vector) -> LinearMap:
        """The slope of the line between two points of the curve."""
        return (self.model.predict(self.along, end) - self.model.predict(self.along, start)) / (end - start)

    def off_line(self, at: Vector) -> Estimates:
        """How far the curve at these points lies from the line that fits them best."""
        heights, line = self.model.predict(self.along, at), np.linalg.qr(np.vander(at - at.mean(), 2))[0]
        rest = np.eye(len(at)) - line @ line.T
        return self.model.inference.estimate(LinearMap(rest @ heights.value, rest @ heights.jacobian))

    def around(self, at: Vector, width: float) -> tuple[Vector, Vector]:
        """A difference stops at the end of the data."""
        return np.maximum(at - width / 2, self.rows.x[0]), np.minimum(at + width / 2, self.rows.x[-1])

    def series(self, quantity: str, found: Estimates, *, joint: bool = False) -> Series:
        """Estimates on the grid, as records."""
        return self.context.series(quantity, found, self.x, self.grid, term=self.term, joint=joint)

    def bin_means(self, most: int) -> Series:
        """The rows summed up in bins along the drawn curve, with no model."""
        rows, grid, starts = self.rows, self.grid, self.rows.axis.starts
        if len(starts) > most or len(rows) < FEWEST_IN_BIN * len(starts):
            count = int(np.clip(len(rows) // ROWS_PER_BIN, 3, most))
            by_size = rows.x[np.linspace(0, len(rows), count, endpoint=False).astype(np.intp)]
            # With rows enough, even steps keep a long tail of x from being summed up in one dot.
            edges = np.linspace(grid[0], grid[-1], count + 1)[1:-1] if len(rows) >= 1000 else by_size
            starts = np.unique(np.append(0, rows.x.searchsorted(edges)))
        bins = rows.binned(starts)
        means, sizes = bins.total / bins.weight, effective_n(bins.weight, bins.sums(rows.weights**2))
        se = np.sqrt(bins.sums(rows.weights * (rows.y - bins.per_row(means)) ** 2) / bins.weight / sizes)
        kept = (bins.sizes >= FEWEST_IN_BIN) & (grid[0] <= bins.x) & (bins.x <= grid[-1])
        numbers = np.vstack([means, se, np.full((2, len(se)), np.nan)])[:, kept]
        name = self.context.estimate("bin_mean", term=self.term)
        return Series(name, self.x, self.x.own_units(bins.x[kept]), numbers, sizes[kept], smooth=False)
