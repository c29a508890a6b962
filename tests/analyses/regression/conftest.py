"""Short ways to run a regression and to look into its section."""

from dataclasses import dataclass

import pytest

from reportgen.analyses.base import Context
from reportgen.analyses.regression.keys import Regression
from reportgen.results.blocks import Export, Section, Table, Verdict


@dataclass
class Outcome:
    section: Section

    def records(self, quantity="coefficient", group=None):
        return {e.term: e for e in self.section.estimates if e.quantity == quantity and e.group == group}

    def blocks(self, kind):
        return [block for block in self.section.blocks if isinstance(block, kind)]

    def table(self, title):
        return next(table for table in self.blocks(Table) if table.title.startswith(title))

    @property
    def failures(self):
        return [verdict.text for verdict in self.blocks(Verdict) if not verdict.passed]

    @property
    def notes(self):
        return " ".join(self.section.notes)

    @property
    def rows(self):
        return self.blocks(Export)[0].columns


@pytest.fixture
def regress():
    def run(data, x, y="y", min_group=None, **keys):
        analysis = Regression(kind="regression", y=y, x=x, **keys)
        section = analysis.run(data, Context("a", resamples=399, min_group=min_group))
        assert {estimate.quantity for estimate in section.estimates} <= analysis.quantities()
        return Outcome(section)

    return run
