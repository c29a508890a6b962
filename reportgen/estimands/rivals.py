"""Other explanations of a link, which a finding must survive: bends in the other columns, the calendar, and groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import chdtrc

from reportgen.data.dataset import Column
from reportgen.errors import FitError
from reportgen.models.additive import AdditiveModel
from reportgen.models.base import Model
from reportgen.models.design import SEASON
from reportgen.models.fitting import fit_model
from reportgen.models.formula import Formula
from reportgen.models.sample import Sample
from reportgen.models.terms import Term
from reportgen.results.context import Context
from reportgen.results.estimates import Variable
from reportgen.results.text import Text
from reportgen.stats.arrays import Index, Vector
from reportgen.stats.expected.calendar import PER_YEAR
from reportgen.stats.serial import FEWEST_DATES

WEEKDAY = "(weekday)"
YEAR = PER_YEAR["day"]
SEASONS_SEEN = 1.5  # Years. In fewer, the trend's own spline follows the season.
MOST_BENT = 12
SCREEN = 0.1  # A generous p-value: a column that passes is only tried as a spline.
FALSE_BENDS = 1.2  # Among many columns, the most that may be expected to pass it by chance.
EVIDENCE = 1.5  # The log of the restricted likelihood ratio at which it stays one.


@dataclass(frozen=True)
class Adjusted:
    """The model that findings come from, and the `rivals` that it allows for beyond the spec's own columns."""

    model: Model
    rivals: tuple[str, ...] = ()


def adjusted(base: Model, formula: Formula, asked: Sequence[str], by: str | None, context: Context) -> Adjusted:
    """`base` is the spec's own model, which stands if no rival applies. `asked` are the columns it has findings on."""
    sample, named = base.sample, [term.column for term in formula.terms]
    added = dict(_rivals(sample, named, asked, by))
    straight = [term.column for term in formula.terms if term.may_bend and sample.is_numeric(term.column)]
    straight = [name for name in straight if name not in formula.smooth]
    bent = _screened(base, straight) if isinstance(base, AdditiveModel) else straight
    columns = {**sample.data.columns, **added}
    trends = {name for name in added if columns[name].variable.type != "category"}
    terms = (*formula.terms, *(Term.of(name) for name in added))
    wider = replace(sample, data=replace(sample.data, columns=columns))
    method = formula.method if formula.method == "classical" else "robust"
    while added or bent:
        smooth = formula.smooth | trends | set(bent)
        try:
            model = fit_model(
                wider, replace(formula, terms=terms, smooth=smooth, method=method, intercept=True), context
            )
        except FitError:
            break  # Too few rows to allow for more.
        supported = [name for name in bent if _evidence(model, name) > EVIDENCE]
        if supported == bent:
            labels = (Text("rivals.trend") if name == sample.time else columns[name].variable for name in added)
            return Adjusted(model, tuple(each if isinstance(each, str) else _phrase(each) for each in labels))
        bent = supported
    return Adjusted(base)


def _phrase(variable: Variable) -> str:
    return variable.label if isinstance(variable.label, Text) else variable.phrase


def _rivals(sample: Sample, named: Sequence[str], asked: Sequence[str], by: str | None) -> Iterator[tuple[str, Column]]:
    """One that fixes a column of the model is that column under another name, and no rival to it."""
    columns = sample.data.columns

    def fixes(codes: Index, names: Sequence[str]) -> bool:
        return any(_is_function_of(columns[name].values, codes) for name in names if name != sample.time)

    if by is not None:
        groups = np.nan_to_num(columns[by].values, nan=len(columns[by].levels))
        if not fixes(groups.astype(np.intp), named):
            yield by, replace(columns[by], values=groups, levels=(*columns[by].levels, "(missing)"))
    if sample.time is None:
        return
    moments = columns[sample.time].values
    days = np.floor(moments).astype(np.intp)
    distinct = days.min() + np.flatnonzero(np.bincount(days - days.min()))
    if len(distinct) < FEWEST_DATES:
        return
    months = distinct.astype("datetime64[D]").astype("datetime64[M]").astype(np.intp)[distinct.searchsorted(days)]
    years = np.ptp(distinct) / YEAR
    monthly = [name for name in named if fixes(months % 12, [name])]
    is_time = [
        name for name in asked if fixes(months // 12 - months.min() // 12, [name]) or _is_clock(columns[name], moments)
    ]
    if sample.time not in named and not is_time and not (set(monthly) & set(asked) and years < SEASONS_SEEN):
        yield sample.time, columns[sample.time]
    if (
        years >= SEASONS_SEEN
        and len(np.unique(months % 12)) > 1
        and not monthly
        and not fixes(_day_of_year(days), asked)
    ):
        yield SEASON, Column(Variable(SEASON, Text("rivals.season")), moments / YEAR % 1)
    weekdays = (days + 3) % 7
    if np.median(np.diff(distinct)) == 1 and len(distinct) >= 21 and not fixes(weekdays, named):
        variable = Variable(WEEKDAY, Text("rivals.weekday"), type="category")
        yield WEEKDAY, Column(variable, weekdays.astype(float), tuple("1234567"))


def _day_of_year(days: Index) -> Index:
    dates = days.astype("datetime64[D]")
    return np.asarray(dates - dates.astype("datetime64[Y]")).astype(np.intp)


def _is_clock(column: Column, moments: Vector) -> bool:
    """Such as a count of days or of weeks: it steps by whole, equal amounts as time goes on."""
    if column.variable.type == "category" or abs(np.corrcoef(column.values, moments)[0, 1]) < 0.99:
        return False
    steps = np.abs(np.diff(column.values[np.argsort(moments, kind="stable")]))
    return bool(np.allclose(steps[steps > 0], steps.max()) or abs(np.corrcoef(column.values, moments)[0, 1]) > 1 - 1e-9)


def _is_function_of(values: Vector, codes: Index) -> bool:
    last = np.empty(codes.max() + 1)
    last[codes] = values
    return bool((last[codes] == values).all() and np.ptp(values) > 0)


def _screened(base: AdditiveModel, names: Sequence[str]) -> list[str]:
    """The columns along whose ranks the residuals wave, by a score test that allows for uneven noise."""
    scores, p_values = base.sample.prior * base.engine.residuals, {}
    for name in names if base.residual_squares > 1e-18 * base.total_squares else ():
        x = base.sample.data.columns[name].scaled
        edges = np.unique(
            np.quantile(x[:: max(len(x) // 20_000, 1)], np.linspace(0, 1, 48, endpoint=False), method="lower")
        )
        bins = np.maximum(edges.searchsorted(x, "right") - 1, 0)
        counts, variances = np.bincount(bins), np.bincount(bins, scores**2)
        if len(counts) > 2:
            waves = legvander((2 * np.cumsum(counts) - counts) / len(x) - 1, min(4, len(counts) - 1))[:, 1:]
            line = np.column_stack([np.ones(len(counts)), np.bincount(bins, x - x.mean()) / counts / x.std()])
            waves -= line @ np.linalg.solve(line.T * counts @ line, line.T * counts @ waves)
            # Pooled with the mean square, since one wild row would otherwise hide the bend that it belongs to.
            variance = waves.T * (variances + counts * variances.sum() / len(x)) / 2 @ waves
            totals = np.bincount(bins, scores) @ waves
            statistic = totals @ np.linalg.pinv(variance, 1e-6, hermitian=True) @ totals
            p_values[name] = (
                float(chdtrc(np.linalg.matrix_rank(variance, rtol=1e-6, hermitian=True), statistic)),
                -statistic,
            )
    chosen = sorted(
        (name for name, (p, _) in p_values.items() if p < min(SCREEN, FALSE_BENDS / len(names))),
        key=p_values.__getitem__,
    )[:MOST_BENT]
    return [name for name in names if name in chosen]


def _evidence(model: AdditiveModel, name: str) -> float:
    penalised = [each.term.column for each in model.design.predictors if each.penalised]
    return model.iterated.penalties[penalised.index(name)].evidence if model.iterated and name in penalised else 0
