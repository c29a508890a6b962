"""Reports from Python."""

import os
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from reportgen.archive.record import Results, read_results
from reportgen.batch.calls import FORMATS, cores, parse_formats
from reportgen.batch.coordinator import record_status, run_specs
from reportgen.batch.planning import Options
from reportgen.batch.workers import this_process
from reportgen.errors import ReportgenError, SpecError
from reportgen.spec.files import SpecFile, read_spec, spec_from_mapping

__all__ = ["PartlyWithheld", "Results", "read_results", "run"]


class PartlyWithheld(ReportgenError):
    """Some values of `for_each` got no report. `errors` says why, and `results` holds the others."""

    results: dict[str, Results]
    errors: dict[str, ReportgenError]


def run(
    spec: str | os.PathLike[str] | Mapping[str, Any],
    data: pd.DataFrame | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    as_of: date | str | None = None,
    formats: str | Iterable[str] = FORMATS,
    name: str = "report",
) -> Results | dict[str, Results]:
    """Run a spec, and return its results; with `for_each`, a dict of them by value.

    Args:
        spec: The path of a YAML file, or a mapping with the same keys.
        data: A frame to use in place of the spec's `data.source`.
        out: The folder to publish to. Without it, nothing is rendered or written.
        as_of: The report's date, at which a window ends. Default: today.
        formats: Any of `pdf`, `html` and `json`.
        name: The folder within `out` for a spec that is a mapping.

    Raises:
        ReportgenError: A `SpecError`, `DataError`, `FitError`, `OutputError` or `PartlyWithheld`.
    """
    if data is not None and not isinstance(data, pd.DataFrame):
        raise SpecError(f"'data' must be a pandas DataFrame, not {type(data).__name__}. Name files in the spec.")
    if isinstance(spec, Mapping):
        source = spec_from_mapping(spec, name, has_frame=data is not None)
    elif isinstance(spec, str | os.PathLike):
        source = read_spec(Path(spec), has_frame=data is not None)
    else:
        raise SpecError(f"'spec' must be a path or a mapping, not {type(spec).__name__}.")
    options = Options(
        as_of=_day(as_of),
        out=None if out is None else Path(out),
        formats=frozenset() if out is None else parse_formats(formats),
        jobs=cores(),
        frame=data,
    )
    made = results_of(source, options)
    return made[None] if None in made else {value: results for value, results in made.items() if value is not None}


def results_of(source: SpecFile, options: Options) -> dict[str | None, Results]:
    """The results of each of a spec's reports, made in this process."""
    with this_process() as workers:
        outcomes = list(run_specs([source], options, workers))
    record_status(outcomes, options)
    results = {
        outcome.target.value: outcome.results
        for outcome in outcomes
        if outcome.results and not outcome.target.is_overview
    }
    errors = {o.target.value: o.error for o in outcomes if o.error and o.verb in ("withheld", "invalid")}
    if not errors:
        return results
    text = "\n".join(f"{value}: {error}" for value, error in errors.items())
    if not results:
        first = next(iter(errors.values()))
        raise first if None in errors else type(first)(text)
    partly = PartlyWithheld(text)
    partly.results = {str(value): made for value, made in results.items()}
    partly.errors = {str(value): error for value, error in errors.items()}
    raise partly


def _day(as_of: date | str | None) -> date:
    if isinstance(as_of, datetime):
        return as_of.date()
    try:
        return date.today() if as_of is None else date.fromisoformat(str(as_of))
    except ValueError:
        raise SpecError(f"'as_of' must be a date such as 2027-01-31, but is '{as_of}'.") from None
