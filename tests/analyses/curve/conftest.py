"""Run a curve on arrays, and look up what it found."""

from dataclasses import dataclass

import numpy as np
import pytest

from reportgen.analyses.curve.keys import Curve
from reportgen.results.blocks import Section


@dataclass
class Found:
    section: Section

    def all(self, quantity, group=None):
        return [each for each in self.section.estimates if (each.quantity, each.group) == (quantity, group)]

    def one(self, quantity, at=None, group=None):
        (found,) = [each for each in self.all(quantity, group) if each.at == at]
        return found

    def numbers(self, quantity, field="estimate"):
        return np.array([getattr(each, field) for each in self.all(quantity)])

    @property
    def notes(self):
        """The values of each note and failed verdict, by its code."""
        return {text.code: text.values for text in self.section.notes}


@pytest.fixture
def curve(analysed):
    def run(data, resamples=399, min_group=None, **keys):
        analysis = Curve.model_validate({"kind": "curve", "y": "y", "x": "x", **keys})
        return Found(analysed(analysis, data, min_group, resamples=resamples))

    return run
