"""Datasets made from arrays, so that analyses are tested without the readers."""

import re

import numpy as np
import pyarrow as pa
import pytest

from reportgen.analyses.registry import analyse
from reportgen.data.dataset import Column, Dataset
from reportgen.render.charts.figures import chart_view
from reportgen.results.blocks import Chart, Export
from reportgen.results.context import Context
from reportgen.results.estimates import Variable
from reportgen.wording.catalog import worded


def _dataset(cluster=None, date=None, ids=None, log=(), dates=(), **arrays):
    """Text arrays and the cluster become categories. Each label is the column's name in capitals."""
    columns = {}
    for name, values in arrays.items():
        values = np.asarray(values)
        if name in dates or name == date:
            columns[name] = Column(Variable(name, name.upper(), type="date"), values.astype(float))
        elif values.dtype.kind in "UO" or name == cluster:
            levels, codes = np.unique(values, return_inverse=True)
            variable = Variable(name, name.upper(), type="category")
            columns[name] = Column(variable, codes.astype(float), tuple(map(str, levels)))
        else:
            columns[name] = Column(Variable(name, name.upper(), log=name in log), values.astype(float))
    return Dataset(columns, np.arange(1, len(values) + 1), None if ids is None else pa.array(ids), cluster, date)


@pytest.fixture
def dataset():
    return _dataset


@pytest.fixture
def analysed():
    """Run an analysis, and check that it declares all that it records and has words for all that it says."""

    def run(keys, data, min_group=None, **settings):
        section = analyse(keys, data, Context("a", **settings), min_group)
        assert {each.quantity for each in section.estimates} <= keys.quantities()
        assert "Text(" not in repr([each.text for each in worded(section).findings])
        return section

    return run


@pytest.fixture
def prints_nan():
    """NaN in a mark's coordinates is a gap, so such a chart is judged as it is drawn."""

    def check(section):
        suspects = (each for each in worded(section).blocks if not isinstance(each, Export) and "nan" in repr(each))
        return any(
            not isinstance(each, Chart) or re.search(r"\bnan\b", repr((each.title, chart_view(each, "#336699"))))
            for each in suspects
        )

    return check


@pytest.fixture
def rng():
    return np.random.default_rng(0)
