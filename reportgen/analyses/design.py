"""From columns and terms to a design matrix, and from its coefficients back to the terms that people read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analyses.terms import Term
from reportgen.data.dataset import Column, Dataset
from reportgen.errors import FitError
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Index, Matrix
from reportgen.stats.bases import Polynomial, Spline
from reportgen.stats.least_squares import LeastSquares

MOST_COLUMNS = 1000
MOST_CELLS = 500_000_000
_POWERS = {power: f"to the power {power}" for power in range(4, 13)} | {2: "squared", 3: "cubed"}


@dataclass(frozen=True)
class Predictor:
    """The columns of the design that one term makes. A category has `levels`; anything else has a `basis`."""

    term: Term
    variable: Variable
    names: tuple[str, ...]  # As in `results.json`: `educ`, `x^2`, `region=south`.
    labels: tuple[str, ...]  # As a reader sees them.
    hidden: tuple[bool, ...]  # The column picks out fewer rows than privacy allows, so no output may name it.
    basis: Polynomial | Spline | None = None
    levels: tuple[str, ...] = ()
    reference: str | None = None  # None when every level has a column, in a model without an intercept.
    reference_hidden: bool = False
    start: int = 0

    @property
    def columns(self) -> slice:
        return slice(self.start, self.start + len(self.names))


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
        return ("Intercept",) * self.intercept + tuple(label for each in self.predictors for label in each.labels)

    @property
    def hidden(self) -> tuple[bool, ...]:
        # The intercept is the fitted value of the reference levels.
        first = (any(each.reference_hidden for each in self.predictors),) * self.intercept
        return first + tuple(hidden for each in self.predictors for hidden in each.hidden)

    @property
    def references(self) -> dict[str, str]:
        """The reference level of each category, by column."""
        return {each.term.column: each.reference for each in self.predictors if each.reference is not None}

    def matrix(self, data: Dataset) -> Matrix:
        """Column-major, with numbers centred and scaled. `data` is the design's own, or some of its rows."""
        columns = np.empty((len(self.names), len(data)))
        columns[: self.intercept] = 1
        for predictor in self.predictors:
            column = data.columns[predictor.term.column]
            if predictor.basis is not None:
                columns[predictor.columns] = predictor.basis.values(column.scaled)
            else:
                codes = np.array([column.levels.index(level) for level in predictor.levels])
                np.equal(codes[:, None], column.values, out=columns[predictor.columns])
        return columns.T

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
    min_group: int | None = None,
    references: Mapping[str, str] | None = None,
) -> Design:
    """Lay out the columns for complete rows. `references` are used where those levels occur."""
    predictors: list[Predictor] = []
    start, has_constant = int(intercept), intercept
    for term in terms:
        column = data.columns[term.column]
        if column.variable.type == "category":
            wanted = (references or {}).get(term.column)
            predictor = _category(term, column, min_group or 0, wanted, has_reference=has_constant)
            has_constant = True
        else:
            predictor = _number(term, column, min_group or 0, centred=intercept)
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


def _number(term: Term, column: Column, min_group: int, *, centred: bool) -> Predictor:
    name, x = term.column, column.scaled
    label = f"{column.variable.label} (log)" if column.variable.log else column.variable.label
    basis: Polynomial | Spline
    if term.spline is None:
        basis = Polynomial.over(x, term.degree, centred=centred)
        parts = [(name, label)] + [
            (f"{name}^{power}", f"{label} {_POWERS[power]}") for power in range(2, term.degree + 1)
        ]
    else:
        basis = Spline.over(x, term.spline)
        parts = [(f"{name}[{knot}]", f"{label}, spline {knot}") for knot in range(1, basis.width + 1)]
    # A 0/1 column with three ones is a small group, whatever its type says.
    hidden = bool(min_group) and any(0 < np.count_nonzero(x != end) < min_group for end in (x.min(), x.max()))
    names, labels = zip(*parts, strict=True)
    return Predictor(term, column.variable, names, labels, (hidden,) * len(names), basis)


def _category(term: Term, column: Column, min_group: int, wanted: str | None, *, has_reference: bool) -> Predictor:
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
    reference = None
    if has_reference:
        large = [level for level, size in sizes.items() if size >= min_group] or list(sizes)
        reference = wanted if wanted in large else large[0]
    levels = tuple(level for level in sizes if level != reference)
    names = tuple(f"{name}={level}" for level in levels)
    labels = tuple(f"{column.variable.label}: {level}" for level in levels)
    hidden = tuple(sizes[level] < min_group for level in levels)
    small = reference is not None and sizes[reference] < min_group
    return Predictor(term, column.variable, names, labels, hidden, None, levels, reference, small)
