"""From columns and terms to a design matrix, and from its coefficients back to the terms that people read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.data.dataset import Column, Dataset
from reportgen.errors import FitError
from reportgen.models.terms import Term
from reportgen.results.estimates import Variable
from reportgen.results.text import Text
from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.bases import Polynomial, Spline
from reportgen.stats.least_squares import LeastSquares
from reportgen.stats.support import effective_n

MOST_COLUMNS = 1000
MOST_CELLS = 500_000_000


@dataclass(frozen=True)
class Predictor:
    """The columns of the design that one term makes. A category has `levels`; anything else has a `basis`."""

    term: Term
    variable: Variable
    names: tuple[str, ...]  # As in `results.json`: `educ`, `x^2`, `region=south`.
    labels: tuple[str, ...]  # As a reader sees them.
    basis: Polynomial | Spline | None = None
    levels: tuple[str, ...] = ()
    codes: tuple[int, ...] = ()  # The places of `levels` among all the column's.
    reference: str | None = None  # None when every level has a column, in a model without an intercept.
    start: int = 0

    @property
    def columns(self) -> slice:
        return slice(self.start, self.start + len(self.names))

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

    def group_sizes(self, data: Dataset, weights: Vector | None) -> Vector:
        """The rows that each column picks out. A 0/1 column with three ones is a small group, whatever its type."""
        sizes, weights = np.full(len(self.names), np.inf), np.ones(len(data)) if weights is None else weights
        for each in self.predictors:
            x = data.columns[each.term.column].values
            sides = [x == code for code in each.codes] or [x != x.min(), x != x.max()]
            rows = [effective_n(weights @ side, weights**2 @ side) for side in sides]
            sizes[each.columns] = rows if each.codes else np.min(rows)
        return sizes

    def contrasts(self, fit: LeastSquares) -> Matrix:
        """The contrast of each named coefficient, in raw units and powers; zeros for a dropped one."""
        raw = np.eye(len(self.names))
        for predictor in self.predictors:
            if predictor.basis is not None:
                powers = predictor.basis.raw()
                raw[predictor.columns, predictor.columns] = powers[1:]
                raw[: self.intercept, predictor.columns] = powers[0]
        contrasts = raw @ fit.solver
        dropped = np.delete(np.arange(len(raw)), fit.kept)
        # A kept square has a raw linear part. If the linear column was dropped, its aliases take that part over.
        if contrasts[dropped].any():
            aliases = raw @ fit.aliases
            contrasts -= aliases @ np.linalg.solve(aliases[dropped], contrasts[dropped])
            contrasts[dropped] = 0
        return contrasts


def design(
    data: Dataset,
    terms: Sequence[Term],
    *,
    intercept: bool = True,
    references: Mapping[str, str] | None = None,
) -> Design:
    """Lay out the columns for complete rows. `references` are used where those levels occur."""
    predictors: list[Predictor] = []
    start, has_constant = int(intercept), intercept
    for term in terms:
        column = data.columns[term.column]
        if column.variable.type == "category":
            wanted = (references or {}).get(term.column)
            predictor = _category(term, column, wanted, has_reference=has_constant)
            has_constant = True
        else:
            predictor = _number(term, column, centred=intercept)
        predictors.append(replace(predictor, start=start))
        start += len(predictor.names)
    if start > MOST_COLUMNS or start * len(data) > MOST_CELLS:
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
