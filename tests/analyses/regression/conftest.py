"""Short ways to run a regression and to look into its section."""

from dataclasses import dataclass

import pytest

from reportgen.analyses.regression.keys import Regression
from reportgen.results.blocks import Export, Section, Table, Verdict


@dataclass
class Outcome:
    section: Section

    def records(self, quantity="coefficient", group=None):
        return {e.term: e for e in self.section.estimates if e.quantity == quantity and e.group == group}

    def blocks(self, kind):
        return [block for block in self.section.blocks if isinstance(block, kind)]

    def table(self, code):
        return next(table for table in self.blocks(Table) if table.title.code == code)

    @property
    def failures(self):
        return {verdict.text.code: verdict.text for verdict in self.blocks(Verdict) if not verdict.passed}

    @property
    def notes(self):
        """The values of each note and failed verdict, by its code."""
        return {text.code: text.values for text in self.section.notes}

    @property
    def rows(self):
        return self.blocks(Export)[0].columns


@pytest.fixture
def regress(analysed):
    def run(data, x, y="y", min_group=None, **keys):
        analysis = Regression(kind="regression", y=y, x=x, **keys)
        return Outcome(analysed(analysis, data, min_group, resamples=399))

    return run
