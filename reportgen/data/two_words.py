"""Reading an outcome: numbers if it is numbers, and otherwise a category of two words."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from reportgen.data.arrow import among, to_vector
from reportgen.data.cells.advice import is_no_value
from reportgen.data.cells.parsed import MISSING_WORDS
from reportgen.data.fields import Fault, Field
from reportgen.data.names import quoted
from reportgen.data.prepare import Preparation
from reportgen.stats.arrays import Mask


def read_outcome(prepared: Preparation, name: str, meeting: Mask) -> Field:
    """The two commonest words among the rows that meet `where` are the values. A row with any other is at fault."""
    own, cells = prepared.keys_of(name), prepared.cells(name)[0]
    if own.implied_type == "number" or (own.implied_type is None and cells.outcome_type() == "number"):
        return prepared.field(name, "number")
    field = prepared.field(name, "category")
    if own.listed is None:
        field = _tidied(field)
    labels, values = field.labels, field.values
    assert labels is not None
    if len(labels) <= 2:
        return field
    counts = np.bincount(values[meeting & ~np.isnan(values)].astype(np.intp), minlength=len(labels))
    two = np.sort(np.argsort(-counts, kind="stable")[:2])
    first, second = map(quoted, labels.take(two).to_pylist())

    def cell(row: int) -> str:
        return quoted(labels[int(values[row])].as_py())

    def remedy(row: int) -> str:
        blank = is_no_value(labels[int(values[row])].as_py())
        listed = f"list {cell(row)} under 'columns.{name}.missing', " if blank else ""
        return (
            f"An outcome needs numbers or two values, and this also has {first} and {second}. "
            f"Fix the data, {listed}or make two values with 'data.derive'"
        )

    fault = Fault(
        ~np.isnan(values) & ~np.isin(values, two),
        lambda row: f"'{name}' must be a number, but is {cell(row)}",
        remedy,
    )
    recoded = np.select([values == two[0], values == two[1]], [0.0, 1.0], np.nan)
    return Field("category", recoded, labels.take(two), (*field.faults, fault))


def _tidied(field: Field) -> Field:
    """As among numbers, NA is missing and TRUE is true. `None` beside one other word is an answer."""
    assert field.labels is not None
    lowered = pc.utf8_lower(field.labels)
    absent = among(lowered, MISSING_WORDS)
    if np.count_nonzero(~absent) < 2:
        absent &= ~among(lowered, ("none",))
    truths = (absent | among(lowered, ("true", "false"))).all()
    texts = lowered if truths and len(lowered.unique()) < len(lowered) else field.labels
    labels = texts.filter(~absent).unique().sort()
    if len(labels) == len(field.labels):
        return field
    positions = np.append(to_vector(pc.index_in(texts, value_set=labels)), np.nan)
    return replace(field, labels=labels, values=positions[np.fmin(field.values, len(texts)).astype(np.intp)])
