"""Datasets made from arrays, so that analyses are tested without the readers."""

import numpy as np
import pyarrow as pa
import pytest

from reportgen.data.dataset import Column, Dataset
from reportgen.results.estimates import Variable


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
def rng():
    return np.random.default_rng(0)
