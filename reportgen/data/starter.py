"""A first spec for a data file: short, commented, and sure to run as it is."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reportgen.data.fields import Cells, Field
from reportgen.data.keys import DataKeys, Spelling
from reportgen.data.names import listing
from reportgen.data.sources.files import WORKBOOKS, read_source
from reportgen.data.sources.table import RawTable
from reportgen.data.totals import find_totals
from reportgen.errors import DataError

ID_NAME = re.compile(r"(?i)^(.*[ _.])?(id|key|name|code|no|index|rownames?)$|^unnamed")
YAML_WORDS = ("null", "true", "false", "yes", "no", "on", "off")
CURVE_ROWS = 30
CURVE_VALUES = 10
MOST_GROUPS = 8
MOST_SHARES = 20
MOST_PREDICTORS = 3


@dataclass(frozen=True)
class Candidate:
    """A column that reads without a fault."""

    name: str
    field: Field
    rows: int  # With a value.
    distinct: int


def starter_spec(path: Path) -> str:
    """A spec for this file or glob, to be saved in the folder from which `path` leads to it."""
    table = read_source(DataKeys(source=str(path)), Path(), None)
    if not len(table):
        raise DataError(f"{table.name}: there are no rows below the header. Name a file with data.")
    cells = table.cells
    fields = {name: Cells(name, cells[name], Spelling(), table.decimal).read("any") for name in cells.column_names}
    numbers = [field.values for field in fields.values() if field.type == "number"]
    totals, _ = find_totals(table, numbers, np.ones(len(table), np.bool_), "drop")
    faults = {name: _first_fault(table, field, ~totals) for name, field in fields.items()}
    sound = [_candidate(name, field, ~totals) for name, field in fields.items() if not faults[name]]
    rows = int((~totals).sum())
    label = next((column for column in sound if _is_label(column, rows)), None)
    usable = [
        column for column in sound if column.distinct > 1 and column.rows > rows / 2 and not _is_label(column, rows)
    ]
    measures = [column for column in usable if column.field.type == "number" and not ID_NAME.search(column.name)]
    problems = [problem for problem in faults.values() if problem]
    categories = [column for column in usable if column.field.type == "category" and column.distinct <= MOST_SHARES]
    if not measures and (problems or not categories):
        nothing = f"{table.name}: no column holds numbers that vary, or a few categories. A report needs one."
        raise DataError("\n".join(problems) or nothing)
    lines = [
        f"title: {_scalar(re.sub(r'[{}*?]', '', path.name.partition('.')[0]).replace('_', ' ').strip() or 'Report')}",
        "data:",
        f"  source: {_scalar(path.as_posix())}  # Relative to this spec.",
        *_sheet(path),
        *([f"  id: {_scalar(label.name)}  # Names rows in diagnostics and messages."] if label else []),
        *(
            [f"  totals: drop  # Row {totals.argmax() + 1} looks like totals. If it is data, write keep."]
            if totals.any()
            else []
        ),
        *(f"  # Not used: {problem}" for problem in problems[:3]),
    ]
    if dates := [column for column in usable if column.field.type == "date"]:
        lines += [
            "  # For a nightly report on recent rows:",
            f"  # date: {_scalar(dates[0].name)}",
            "  # window: 90 days",
        ]
    outcome = next((column for column in measures if column.name.lower() == "y"), None)
    outcome = outcome or next((column for column in measures if _is_measured(column)), [*measures, *categories][0])
    lines += [
        "columns:  # The names that readers see. Add a unit as in {label: Delay, unit: min}.",
        f"  {_scalar(outcome.name)}: {{label: {_scalar(outcome.name.replace('_', ' '))}}}",
        f"# Numeric columns: {listing([_scalar(column.name) for column in measures], 12) or 'none'}.",
        "analyses:",
        *_analyses(outcome, [column for column in measures if column is not outcome], usable, ~totals),
    ]
    return "\n".join(lines) + "\n"


def _analyses(outcome: Candidate, measures: list[Candidate], usable: list[Candidate], rows: np.ndarray) -> list[str]:
    y = _scalar(outcome.name)
    most = min(MOST_GROUPS, outcome.rows / 10)
    groups = [c for c in usable if c.field.type == "category" and c.distinct <= most and c is not outcome]
    by = f", by: {_scalar(groups[0].name)}" if groups else ""
    lines = [f"  spread: {{kind: distribution, y: {y}{by}}}  # Typical values, and how far they vary."]
    if outcome.field.type == "category":
        return lines
    predictors: list[Candidate] = []
    for column in measures[: 4 * MOST_PREDICTORS]:  # Bounds the work on a wide table.
        if len(predictors) < MOST_PREDICTORS and _can_be_fitted([outcome, *predictors, column], rows):
            predictors.append(column)
    axes = [*predictors, *(column for column in usable if column.field.type == "date")]
    if x := next(
        (c for c in axes if c.distinct >= CURVE_VALUES and _can_be_fitted([outcome, c], rows, CURVE_ROWS)), None
    ):
        lines.insert(0, f"  trend: {{kind: curve, y: {y}, x: {_scalar(x.name)}}}  # How y changes along x.")
    if predictors:
        names = ", ".join(_scalar(column.name) for column in predictors)
        lines.append(f"  model: {{kind: regression, y: {y}, x: [{names}]}}  # Each x, with the others held equal.")
    return lines


def _can_be_fitted(columns: list[Candidate], rows: np.ndarray, fewest: int = 0) -> bool:
    """Whether enough rows have them all, and none is made of the others."""
    values = np.array([column.field.values[rows] for column in columns])
    values = values[:, ~np.isnan(values).any(axis=0)]
    if values.shape[1] < max(fewest, 3 * len(columns)) or (np.ptp(values, axis=1) == 0).any():
        return False
    return bool(np.linalg.eigvalsh(np.corrcoef(values))[0] > 1e-6)


def _candidate(name: str, field: Field, rows: np.ndarray) -> Candidate:
    values = field.values[rows & ~np.isnan(field.values)]
    return Candidate(name, field, len(values), len(np.unique(values)))


def _first_fault(table: RawTable, field: Field, rows: np.ndarray) -> str | None:
    for fault in field.faults:
        if (at := np.flatnonzero(fault.rows & rows)).size:
            return " ".join(
                f"{table.place(int(at[0]))}: {fault.problem(int(at[0]))}. {fault.remedy(int(at[0]))}.".split()
            )
    return None


def _is_label(column: Candidate, rows: int) -> bool:
    return column.distinct == rows and (column.field.type == "category" or bool(ID_NAME.search(column.name)))


def _is_measured(column: Candidate) -> bool:
    """A year, a counter or a code makes a poor outcome."""
    values = column.field.values[~np.isnan(column.field.values)]
    is_calendar = re.search(r"(?i)^(x|year|month|day|week|hour)$|date|time$", column.name)
    return column.distinct > min(CURVE_VALUES, column.rows / 2) and not is_calendar and not (np.diff(values) == 1).all()


def _sheet(path: Path) -> list[str]:
    if path.suffix.lower() not in WORKBOOKS or not path.is_file():
        return []
    from reportgen.data.sources.sheets import fullest_sheet

    return [f"  sheet: {_scalar(fullest_sheet(path))}"]


def _scalar(text: str) -> str:
    """Text as YAML reads it back, quoted only when it must be."""
    plain = re.fullmatch(r"[A-Za-z_][\w./-]*( [\w./-]+)*", text) and text.lower() not in YAML_WORDS
    return text if plain else json.dumps(text, ensure_ascii=not text.isprintable())
