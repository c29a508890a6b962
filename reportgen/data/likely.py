"""Guesses for a first spec: which column is the outcome, and which others go with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.data.fields import Field

# Words for what people set out to explain, the surest first.
OUTCOMES = (
    "y target outcome response",
    "churn churned attrition default defaulted survived died converted fraud readmitted cancelled canceled late",
    "price revenue sales salary wage wages pay earnings profit amount cost charges spend tip delay ridership riders",
    "score rating yield demand orders visits count total income value duration mpg",
)
SUMMED = frozenset({"revenue", "sales", "profit", "amount", "spend", "orders", "visits", "count", "total", "units"})
CALENDAR = re.compile(
    r"(?i)^(x|age|year|yr|month|day|week|hour|minute|lat|latitude|lon|long|longitude|zip)$|date|time$"
)
DERIVED = 0.97  # A rank correlation so high is the outcome under another name.


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column that reads without a fault."""

    name: str
    field: Field
    rows: int  # With a value.
    distinct: int

    @property
    def words(self) -> list[str]:
        return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name).lower())


def likely_outcome(columns: Sequence[Candidate], file_name: str) -> Candidate:
    """By its name; else the last measured column if the table ends on it, else the first."""

    def score(column: Candidate) -> float:
        words, is_number = column.words, column.field.type == "number"
        ranks = [
            rank
            for rank, some in enumerate(OUTCOMES)
            if set(words if rank else [column.name.lower()]) & set(some.split())
        ]
        named = max((4 - rank for rank in ranks if rank != 1 or column.distinct == 2), default=0)
        named *= not {"not", "previous", "prior", "id"} & set(words)
        in_file = bool(words) and len(words[-1]) > 2 and words[-1] in file_name.lower()
        if not is_number and column.distinct > 2:
            return -2
        if named:
            return 1 + named + in_file - 0.2 * len(words)
        values = column.field.values[~np.isnan(column.field.values)]
        if (
            not is_number
            or column.distinct <= min(10, column.rows / 2)
            or CALENDAR.search(column.name)
            or (np.diff(values) == 1).all()
        ):
            return 1.5 * (in_file and column.distinct == 2) - 1 + 0.5 * is_number
        return 1.5 * in_file

    return max(columns, key=score)


def by_relevance(outcome: Candidate, others: Sequence[Candidate]) -> dict[Candidate, float]:
    """Each with the share of the outcome's ranks that it explains beyond chance, with numbers cut into fifths."""
    step = len(outcome.field.values) // 20_000 + 1
    ranks = pd.Series(outcome.field.values[::step]).rank()

    def explained(column: Candidate) -> float:
        own = pd.Series(column.field.values[::step])
        if column.field.type != "category" and column.distinct > 5:
            if abs(np.nan_to_num(ranks.corr(own.rank()))) > DERIVED and len(others) > 3:
                return -1
            own = (own.rank(pct=True) * 5).apply(np.ceil)
        return float(
            np.nan_to_num(ranks.groupby(own).transform("mean").var() / ranks.var() - 2 * own.nunique() / len(own))
        )

    shares = {column: round(explained(column), 6) for column in others}
    return dict(sorted(shares.items(), key=lambda pair: -pair[1]))
