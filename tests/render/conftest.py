"""Reports built by hand, so that these tests depend on no analysis."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from reportgen.estimands.slopes import Effect
from reportgen.render.lead import with_page_one
from reportgen.results.account import Account, Check
from reportgen.results.blocks import Chart, Method, Note, Section, Table, Verdict
from reportgen.results.charts import Axis, Band, Dots, Line, Panel, Points
from reportgen.results.estimates import Estimate, Variable
from reportgen.results.report import Changes, Provenance, Report
from reportgen.results.steps import natural_step
from reportgen.stats.estimates import Estimates, LinearMap
from reportgen.wording.catalog import worded

WAGE, EDUCATION = Variable("wage", "Hourly wage", "$"), Variable("educ", "Education", "years")


def _estimate(value, se, quantity="gradient_mean", **keys):
    return Estimate(
        "pay", keys.pop("group", None), quantity, **keys, estimate=value, se=se, low=value - 2 * se, high=value + 2 * se
    )


def _effect(record, y=WAGE, x=EDUCATION, spread=2, **fields):
    value, se = record.numbers[:2, None]
    found = Estimates(value, se, np.array([1000.0]), np.array([200.0]))
    step = None if x.type == "category" else natural_step(x, np.array([-1, 0, 1]) * spread * 1.5**0.5)
    return Effect(y, x, LinearMap(value, np.ones((1, 1))), found, record, step, **{"clear": True} | fields)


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
        Table("Slopes", ("Slope", "Estimate"), (("Mean", effect.record),)),
        Note("A note in the body."),
        Verdict("Is it straight?", True, "Nearly."),
        Method("Least squares."),
    )
    report = Report(
        title="Returns to schooling",
        as_of=date(2027, 1, 2),
        level=0.95,
        sections=(Section("pay", (effect.finding(),), (*usual, *blocks), headlines=(effect.followed(),)),),
        account=Account("wages.csv", "ab12", 210, 200, filtered=10, checks=(Check("All numbers are numbers."),)),
        changes=Changes(None),
        provenance=Provenance("wages.yaml", "cd34", None, None, "ab12", 0, (("reportgen", "0.1.0"),)),
    )
    report = replace(report, **changes)
    return worded(replace(report, sections=with_page_one(report.sections)))


@pytest.fixture(scope="session")
def effect():
    """Makes a clear effect from a record. `spread` is the SD of x."""
    return _effect


@pytest.fixture(scope="session")
def estimate():
    """Makes an estimate whose interval is two standard errors each way."""
    return _estimate


@pytest.fixture(scope="session")
def report():
    """Makes a report of one section, with these blocks added and these fields changed."""
    return _report
