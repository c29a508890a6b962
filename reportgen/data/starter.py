"""A first spec for a data file: short, commented, and sure to run as it is."""

import json
import re
from datetime import date
from pathlib import Path

import numpy as np

from reportgen.data.fields import Cells, Field
from reportgen.data.keys import DataKeys, Spelling
from reportgen.data.likely import SUMMED, Candidate, by_relevance, likely_outcome
from reportgen.data.names import find, listing, suggestion
from reportgen.data.sources.files import WORKBOOKS, read_source
from reportgen.data.sources.table import RawTable
from reportgen.data.spans import day_date
from reportgen.data.totals import find_totals
from reportgen.errors import DataError

ID_NAME = re.compile(r"(?i)^(.*[ _.])?(id|key|name|code|no|index|rownames?)$|^unnamed")
YAML_WORDS = ("null", "true", "false", "yes", "no", "on", "off")
CURVE_ROWS = 30
CURVE_VALUES = 10
MOST_GROUPS = 8
MOST_SHARES = 20
MOST_PREDICTORS = 4
MOST_DRIVERS, MOST_DRIVER_GROUPS = 3, 60
FEWEST_DATES = 14


def starter_spec(path: Path, y: str | None = None) -> str:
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
    outcome = _asked(y, usable, table) if y else likely_outcome([*measures, *categories], path.name)
    dated = next((c for c in usable if c.field.type == "date" and len(_days(c)) >= FEWEST_DATES), None)
    factors = [
        c
        for c in usable
        if c is not outcome
        and (c in measures or (c.field.type == "category" and c.distinct <= min(MOST_DRIVER_GROUPS, rows / 10)))
    ]
    factors = list(shares := by_relevance(outcome, factors[:200]))
    analyses, used = _analyses(outcome, [each for each in factors if shares[each] > 0] or factors, ~totals)
    if dated is not None:
        lines += _window(dated)
        analyses = [*_metrics(outcome, factors, dated), *(line for line in analyses if "distribution" not in line)]
    lines += [
        "columns:  # The names that readers see. Add a unit as in {label: Delay, unit: min}.",
        *(f"  {_scalar(each.name)}: {{label: {_scalar(_label(each.name))}}}" for each in (outcome, *used)),
        f"# Numeric columns: {listing([_scalar(column.name) for column in measures], 12) or 'none'}.",
        "analyses:",
        *analyses,
    ]
    return "\n".join(lines) + "\n"


def _asked(y: str, usable: list[Candidate], table: RawTable) -> Candidate:
    fit = [
        each
        for each in usable
        if each.field.type == "number" or (each.field.type == "category" and each.distinct <= MOST_SHARES)
    ]
    if not (places := find(y, [each.name for each in fit])):
        hint = suggestion(y, [each.name for each in fit])
        raise DataError(f"{table.name}: --y needs a column of numbers or a few categories, and '{y}' is none. {hint}")
    return fit[places[0]]


def _label(name: str) -> str:
    words = re.sub(r"[_.]+|(?<=[a-z])(?=[A-Z][a-z])", " ", name).split() or [name]
    text = " ".join(word.lower() if word.istitle() else word for word in words)
    return text[0].upper() + text[1:]


def _days(column: Candidate) -> np.ndarray:
    return np.unique(np.floor(column.field.values[~np.isnan(column.field.values)]))


def _window(dated: Candidate) -> list[str]:
    """A window ends today, so on a file that ended long ago it would leave no rows."""
    days = _days(dated)
    gap, last = np.median(np.diff(days)), day_date(days[-1])
    window = f"window: {'90 days' if gap <= 3 else '52 weeks' if gap < 28 else '3 years'}"
    is_live = (date.today() - last).days <= 2.5 * gap + 3
    note = f"# {window}  # For a live feed. These rows end on {last}."
    return [f"  date: {_scalar(dated.name)}", f"  {window}  # The rows up to today." if is_live else f"  {note}"]


def _metrics(outcome: Candidate, factors: list[Candidate], dated: Candidate) -> list[str]:
    groups = [_scalar(each.name) for each in factors if each.field.type == "category"][:MOST_DRIVERS]
    drivers, lines = f", drivers: [{', '.join(groups)}]" if groups else "", []
    if outcome.field.type == "number" or outcome.distinct == 2:
        is_summed = outcome.field.type == "number" and (
            SUMMED & set(outcome.words) or outcome.rows == len(_days(dated))
        )
        keys = f"y: {_scalar(outcome.name)}{', statistic: sum' if is_summed else ''}{drivers}"
        lines.append(f"  latest: {{kind: metric, {keys}, alert: unusual}}  # Was the last period normal, and why?")
    if not lines or np.ptp(np.unique(np.floor(dated.field.values), return_counts=True)[1]):
        lines.append(f"  volume: {{kind: metric{drivers}}}  # The number of rows.")
    return lines


def _analyses(outcome: Candidate, factors: list[Candidate], rows: np.ndarray) -> tuple[list[str], list[Candidate]]:
    """And the columns that they use."""
    y = _scalar(outcome.name)
    groups = [c for c in factors if c.field.type == "category" and c.distinct <= MOST_GROUPS][:1]
    by = f", by: {_scalar(groups[0].name)}" if groups else ""
    lines = [f"  spread: {{kind: distribution, y: {y}{by}}}  # What is typical, and how far it varies."]
    if outcome.field.type == "category" and outcome.distinct > 2:
        return lines, groups
    predictors: list[Candidate] = []
    for column in factors[: 4 * MOST_PREDICTORS]:  # Bounds the work on a wide table.
        levels = sum(c.distinct for c in (*predictors, column) if c.field.type == "category")
        if len(predictors) < MOST_PREDICTORS and _can_be_fitted([outcome, *predictors, column], rows, 10 * levels):
            predictors.append(column)
    axes = (c for c in predictors if c.field.type == "number" and c.distinct >= CURVE_VALUES)
    if x := next((c for c in axes if _can_be_fitted([outcome, c], rows, CURVE_ROWS)), None):
        lines.insert(0, f"  trend: {{kind: curve, y: {y}, x: {_scalar(x.name)}}}  # How y changes along x.")
    if predictors:
        names = ", ".join(_scalar(column.name) for column in predictors)
        lines.append(f"  model: {{kind: regression, y: {y}, x: [{names}]}}  # Each x, with the others held equal.")
    return lines, [*predictors, *(c for c in groups if c not in predictors)]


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


def _sheet(path: Path) -> list[str]:
    if path.suffix.lower() not in WORKBOOKS or not path.is_file():
        return []
    from reportgen.data.sources.sheets import fullest_sheet

    return [f"  sheet: {_scalar(fullest_sheet(path))}"]


def _scalar(text: str) -> str:
    """Text as YAML reads it back, quoted only when it must be."""
    plain = re.fullmatch(r"[A-Za-z_][\w./-]*( [\w./-]+)*", text) and text.lower() not in YAML_WORDS
    return text if plain else json.dumps(text, ensure_ascii=not text.isprintable())
