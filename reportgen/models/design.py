"""From columns and terms to a design matrix, and from its coefficients back to the terms that people read."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.data.dataset import Column, Dataset
from reportgen.errors import FitError
from reportgen.models.formula import Formula
from reportgen.models.sample import Sample
from reportgen.models.terms import Term
from reportgen.results.estimates import Variable
from reportgen.results.text import Text
from reportgen.stats.additive.bases import PenalisedSpline, Season
from reportgen.stats.additive.blocks import BlockDesign, Lookup, discretised
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.bases import Polynomial, Spline
from reportgen.stats.least_squares import LeastSquares
from reportgen.stats.support import effective_n

MOST_COLUMNS = 1000
MOST_CELLS = 500_000_000
FOCUS_KNOTS, CONTROL_KNOTS = 40, 16
ROWS_PER_KNOT = 3
SEASON = "(season)"


@dataclass(frozen=True)
class Predictor:
    """The columns of the design that one term makes. A category has `levels`; anything else has a `basis`."""

    term: Term
    variable: Variable
    names: tuple[str, ...]  # As in `results.json`: `educ`, `x^2`, `region=south`.
    labels: tuple[str, ...]  # As a reader sees them.
    basis: Polynomial | Spline | PenalisedSpline | Season | None = None
    levels: tuple[str, ...] = ()
    codes: tuple[int, ...] = ()  # The places of `levels` among all the column's.
    reference: str | None = None  # None when every level has a column, in a model without an intercept.
    start: int = 0

    @property
    def columns(self) -> slice:
        return slice(self.start, self.start + len(self.names))

    @property
    def penalised(self) -> int:
        """How many of its columns, the last ones, are shrunk."""
        return self.basis.width - self.basis.free if isinstance(self.basis, PenalisedSpline | Season) else 0

    def slopes(self, x: Vector) -> Matrix:
        assert isinstance(self.basis, Polynomial | Spline | PenalisedSpline)
        return self.basis.slopes(x)

    def values(self, x: Vector) -> Matrix:
        """Its columns, one to a row, at these values on the model's scale or these codes of levels."""
        return np.equal.outer(self.codes, x).astype(float) if self.basis is None else self.basis.values(x)


@dataclass(frozen=True)
class Design:
    """The intercept, if any, then each predictor's columns in the spec's order."""

    predictors: tuple[Predictor, ...]
    intercept: bool

    @property
    def names(self) -> tuple[str, ...]:
        return ("intercept",) * self.intercept + tuple(name for each in self.predictors for name in each.names)

    @property
    def labels(self) -> tuple[str, ...]:
        return (Text("term.intercept"),) * self.intercept + tuple(
            label for each in self.predictors for label in each.labels
        )

    def predictor(self, column: str) -> Predictor:
        return next(each for each in self.predictors if each.term.column == column)

    @property
    def references(self) -> dict[str, str]:
        """The reference level of each category, by column."""
        return {each.term.column: each.reference for each in self.predictors if each.reference is not None}

    def matrix(self, data: Dataset) -> Matrix:
        """Column-major, with numbers centred and scaled. `data` is the design's own, or some of its rows."""
        columns = np.empty((len(self.names), len(data)))
        columns[: self.intercept] = 1
        for predictor in self.predictors:
            columns[predictor.columns] = predictor.values(data.columns[predictor.term.column].scaled)
        return columns.T

    def blocks(self, data: Dataset) -> BlockDesign:
        """The same matrix, with categories and penalised columns as small tables."""
        exact, dense, lookups = [0] * self.intercept, [np.ones((int(self.intercept), len(data)))], []
        for each in self.predictors:
            x, columns = data.columns[each.term.column].scaled, np.arange(each.start, each.columns.stop)
            free = 0 if each.basis is None else len(columns) - each.penalised
            exact += columns[:free].tolist()
            if free:
                dense.append(each.basis.line(x)[None] if isinstance(each.basis, PenalisedSpline) else each.values(x))
            if free < len(columns):
                index, values = (x.astype(np.intp), np.arange(x.max() + 1)) if each.basis is None else discretised(x)
                lookups.append(Lookup(columns[free:], index, each.values(values)[free:].T))
        return BlockDesign(np.array(exact, np.intp), np.vstack(dense), tuple(lookups))

    def group_sizes(self, data: Dataset, weights: Vector | None) -> Vector:
        """The rows that each column picks out. A 0/1 column with three ones is a small group, whatever its type."""
        sizes, weights = np.full(len(self.names), np.inf), np.ones(len(data)) if weights is None else weights
        for each in self.predictors:
            x = data.columns[each.term.column].values
            sides = [x == code for code in each.codes] or [x != x.min(), x != x.max()]
            rows = [effective_n(weights @ side, weights**2 @ side) for side in sides]
            sizes[each.columns] = rows if each.codes else np.min(rows)
        return sizes

    def contrasts(self, solver: Matrix, fit: LeastSquares | None) -> Matrix:
        """The contrast of each named coefficient, in raw units and powers; zeros for a dropped one."""
        raw = np.eye(len(self.names))
        for predictor in self.predictors:
            if predictor.basis is not None:
                powers = predictor.basis.raw()
                raw[predictor.columns, predictor.columns] = powers[1:]
                raw[: self.intercept, predictor.columns] = powers[0]
        contrasts = raw @ solver
        if fit is None:
            return contrasts
        dropped = np.delete(np.arange(len(raw)), fit.kept)
        # A kept square has a raw linear part. If the linear column was dropped, its aliases take that part over.
        if contrasts[dropped].any():
            aliases = raw @ fit.aliases
            contrasts -= aliases @ np.linalg.solve(aliases[dropped], contrasts[dropped])
            contrasts[dropped] = 0
        return contrasts


def design(sample: Sample, formula: Formula) -> Design:
    """Lay out the columns."""
    data, intercept = sample.data, formula.intercept
    predictors: list[Predictor] = []
    start, has_constant = int(intercept), intercept
    for term in formula.terms:
        column = data.columns[term.column]
        if column.variable.type == "category":
            wanted = formula.references.get(term.column)
            predictor = _category(term, column, wanted, has_reference=has_constant)
            has_constant = True
        elif term.column in formula.smooth and np.ptp(column.values) > 0:
            # A trend must take up all that is slow in time, or what is left of it would pass for a link.
            fine = term.column in (formula.focus, sample.time)
            predictor = _smooth(term, column, FOCUS_KNOTS if fine else CONTROL_KNOTS)
        else:
            predictor = _number(term, column, centred=intercept)
        predictors.append(replace(predictor, start=start))
        start += len(predictor.names)
    if start > MOST_COLUMNS or (start - sum(each.penalised for each in predictors)) * len(data) > MOST_CELLS:
        widest = max(predictors, key=lambda predictor: len(predictor.names))
        raise FitError(
            f"the model has {start:,} columns and {len(data):,} rows, and the limits are {MOST_COLUMNS:,} columns and "
            f"{MOST_CELLS:,} cells. Use fewer predictors or levels: "
            f"'{widest.term.column}' makes {len(widest.names):,} columns."
        )
    return Design(tuple(predictors), intercept)


def _number(term: Term, column: Column, *, centred: bool) -> Predictor:
    name, x, variable = term.column, column.scaled, column.variable
    basis = Polynomial.over(x, term.degree, centred=centred) if term.spline is None else Spline.over(x, term.spline)
    places = range(1, basis.width + 1)
    names = (f"{name}[{place}]" if term.spline else f"{name}^{place}" if place > 1 else name for place in places)
    labels = (Text("term.spline" if term.spline else "term.power", x=variable, place=place) for place in places)
    return Predictor(term, variable, tuple(names), tuple(labels), basis)


def _smooth(term: Term, column: Column, knots: int) -> Predictor:
    name, x = term.column, column.scaled
    basis = Season() if name == SEASON else PenalisedSpline.over(x, min(knots, max(len(x) // ROWS_PER_KNOT, 3)))
    names = (name, *(f"{name}[{place}]" for place in range(1, basis.width)))
    return Predictor(term, column.variable, names, (column.variable.label,) * len(names), basis)


def _category(term: Term, column: Column, wanted: str | None, *, has_reference: bool) -> Predictor:
    name, rows = term.column, len(column.values)
    if term.curved:
        raise FitError(f"'{name}' is a category, so it takes no 'degree' or 'spline'. List it by name alone.")
    counts: Index = np.bincount(column.values.astype(np.intp), minlength=len(column.levels))
    sizes = {level: count for level, count in zip(column.levels, counts.tolist(), strict=True) if count}
    if len(sizes) > max(10, rows / 2):
        raise FitError(
            f"'{name}' has {len(sizes):,} different values in {rows:,} rows, so it names rows rather than groups them. "
            f"Leave it out, or set 'columns.{name}.type: number' if it is a number."
        )
    reference = (wanted if wanted in sizes else next(iter(sizes))) if has_reference else None
    codes = {level: code for code, level in enumerate(column.levels) if level in sizes and level != reference}
    names = tuple(f"{name}={level}" for level in codes)
    labels = tuple(Text("term.level", x=column.variable, level=level) for level in codes)
    return Predictor(term, column.variable, names, labels, None, tuple(codes), tuple(codes.values()), reference)
