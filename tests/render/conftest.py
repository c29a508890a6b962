"""Reports built by hand, so that these tests depend on no analysis."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from reportgen.data.dataset import Column, Dataset
from reportgen.estimands.claims import Claim
from reportgen.estimands.comparisons import Comparison, Point
from reportgen.estimands.profile import Profile
from reportgen.models.fitting import fit_model
from reportgen.models.formula import Formula
from reportgen.models.sample import select
from reportgen.models.terms import Term
from reportgen.render.lead import with_page_one
from reportgen.results.account import Account, Check
from reportgen.results.blocks import Chart, Method, Note, Section, Table, Verdict
from reportgen.results.charts import Axis, Band, Dots, Line, Panel, Points
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.report import Changes, Provenance, Report
from reportgen.stats.estimates import Estimates, LinearMap
from reportgen.wording.catalog import worded

WAGE, EDUCATION = Variable("wage", "Hourly wage", "$"), Variable("educ", "Education", "years")


def _estimate(value, se, quantity="gradient_mean", **keys):
    return Estimate(
        "pay", keys.pop("group", None), quantity, **keys, estimate=value, se=se, low=value - 2 * se, high=value + 2 * se
    )


def _profile(y, x, ys, xs, *, bent=False):
    data = Dataset({y.name: Column(y, ys), x.name: Column(x, xs)}, np.arange(1, len(xs) + 1))
    formula = Formula(y.name, (Term.of(x.name),), smooth=frozenset([x.name] * bent), focus=x.name)
    return Profile(fit_model(select(data, [y.name, x.name]), formula, Context("pay")), x.name, Context("pay"))


def _effect(record, y=WAGE, x=EDUCATION, ends=(8, 16), base=5, **fields):
    value, se = record.numbers[:2, None]
    found = Estimates(value, se, np.array([1000.0]), np.array([200.0]))
    heights = (_estimate(height, float(se[0]), "comparison_level") for height in (base, base + float(value[0])))
    start, end = (Point(at, Shown(height, Form.level(y))) for at, height in zip(ends, heights, strict=True))
    comparison = Comparison(
        y, x, LinearMap(value, np.ones((1, 1))), found, record, start, end, np.arange(2.0), **fields
    )
    if x.type == "category":
        return Claim(comparison)
    return Claim(comparison, _profile(y, x, np.tile([5.0, 6.0], 20), np.repeat(np.arange(1.0, 21), 2)))


def _report(y=WAGE, x=EDUCATION, blocks=(), **changes):
    rng = np.random.default_rng(0)
    rows, grid = rng.uniform(0, 18, 200), np.linspace(0, 18, 50)
    marks = (
        Points(rows, 2 + 0.66 * rows + rng.normal(0, 1, 200)),
        Band(grid, 1.5 + 0.66 * grid, 2.5 + 0.66 * grid, "95% range"),
        Line(grid, 2 + 0.66 * grid, "Fit"),
        Dots(grid[::10], 2.1 + 0.66 * grid[::10], label="Averages"),
    )
    effect = _effect(_estimate(0.664, 0.09), y, x)
    usual = (
        Chart(f"{y.label} by {x.label}", "The line is the fit.", (Panel(Axis(x), Axis(y), marks),)),
        Table("Slopes", ("Slope", "Estimate"), (("Mean", effect.comparison.record),)),
        Note("A note in the body."),
        Verdict("Is it straight?", True, "Nearly."),
        Method("Least squares."),
    )
    report = Report(
        title="Returns to schooling",
        as_of=date(2027, 1, 2),
        level=0.95,
        sections=(
            Section("pay", (effect.finding(0.05),), (*usual, *blocks), headlines=(effect.comparison.followed(()),)),
        ),
        account=Account("wages.csv", "ab12", 210, 200, filtered=10, checks=(Check("All numbers are numbers."),)),
        changes=Changes(None),
        provenance=Provenance("wages.yaml", "cd34", None, None, "ab12", 0, (("reportgen", "0.1.0"),)),
    )
    report = replace(report, **changes)
    return worded(replace(report, sections=with_page_one(report.sections)))


@pytest.fixture(scope="session")
def effect():
    """Makes a claim from the record of a difference. y is `base` at the first of the two `ends` of x."""
    return _effect


@pytest.fixture(scope="session")
def profile():
    """Fits a line, or a spline, to the values of two variables."""
    return _profile


@pytest.fixture(scope="session")
def estimate():
    """Makes an estimate whose interval is two standard errors each way."""
    return _estimate


@pytest.fixture(scope="session")
def report():
    """Makes a report of one section, with these blocks added and these fields changed."""
    return _report
