"""`results.json`, format 1. People keep years of these, so a field may be added but never changed or removed."""

import json
import os
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from reportgen.errors import OutputError
from reportgen.results.estimates import Estimate, Form
from reportgen.results.findings import Direction
from reportgen.results.report import Alert, ChangeVerdict

RESULTS = "results.json"

Period = tuple[date, date]
Summary = tuple[int, float | None, float | None]  # How many values a column has, their mean and their spread.
Arrival = Literal["fixed", "recent", "growing"]  # A `recent` feed was current when first seen, but has not grown.


@dataclass(frozen=True)
class NoteRecord:
    """A note that the report prints. One about the whole report has no analysis."""

    analysis: str | None
    text: str
    code: str | None = None
    suspect: bool = False  # It names suspect data.


@dataclass(frozen=True)
class FindingRecord:
    """A finding as the report words it."""

    analysis: str
    code: str
    term: str | None
    clear: bool
    direction: Direction | None
    page_one: bool
    heading: str
    text: str
    rank: int | None = None  # Its place among those that page 1 tells in words, from 0.


@dataclass(frozen=True)
class Glance:
    """An analysis' main figure, for an overview or an index. A metric's has its `state`, and words for its tile."""

    analysis: str
    label: str
    form: Form
    estimate: Estimate | None = None
    state: str | None = None
    value: str = ""
    range: str = ""
    tone: str | None = None


@dataclass(frozen=True)
class Rows:
    """The account of the rows, and enough to count those that the next run adds and drops."""

    source: str
    read: int
    filtered: int
    outside_window: int
    other_reports: int
    kept: int
    dates: Period | None = None
    window: Period | None = None
    per_day: dict[date, int] | None = None
    digest: str | None = None


@dataclass(frozen=True)
class Slice:
    """The rows of one period, or with no dates of the whole table."""

    first: date | None
    last: date | None
    rows: int
    repeats: int | None = None  # Rows that are copies of another.
    twinned: bool = False  # Every row has a copy.
    columns: dict[str, Summary] = field(default_factory=dict)


@dataclass(frozen=True)
class Profile:
    """What a run saw. `held` has the suspect periods as they were before, and `files` stands for those of a glob."""

    basis: str
    periods: tuple[Slice, ...]
    held: tuple[Slice, ...] = ()
    files: tuple[str, ...] = ()
    arrival: Arrival = "fixed"


@dataclass(frozen=True)
class Headline:
    """An estimate that is followed from run to run.

    Two with the same `measure` are of the same columns on the same scale. Two with the same `definition` come from
    analyses with the same keys.
    """

    estimate: Estimate
    measure: str
    definition: str


@dataclass(frozen=True)
class PastRun:
    """The headlines of one date."""

    as_of: date
    window: Period | None
    headlines: tuple[Headline, ...]
    min_group: int | None = None  # The `privacy` that they were rounded for.


@dataclass(frozen=True)
class Movement:
    """A headline now, in the previous run, and in the window before this one."""

    now: Estimate
    before: Estimate | None = None
    earlier: Estimate | None = None
    difference: Estimate | None = None
    verdict: ChangeVerdict | None = None  # None in the runs of earlier versions.


@dataclass(frozen=True)
class Changed:
    """What changed since the previous run."""

    previous: date | None = None
    rows_added: int | None = None
    rows_expired: int | None = None
    data_changed: bool = False
    spec_changed: bool = False
    software_changed: bool = False
    earlier_window: Period | None = None
    headlines: tuple[Movement, ...] = ()
    rows_revised: int | None = None


@dataclass(frozen=True)
class Origin:
    """What the run was made from. Two runs with one `fingerprint` had the same spec, data, date and software."""

    spec: str | None = None
    spec_hash: str | None = None
    git_commit: str | None = None
    git_dirty: bool | None = None
    data_hash: str | None = None
    theme_hash: str | None = None
    seed: int | None = None
    versions: dict[str, str] = field(default_factory=dict)
    fingerprint: str | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Results:
    """The numbers of one report."""

    format: Literal[1]
    title: str
    as_of: date
    value: str | None = None  # Of `for_each`.
    level: float | None = None
    min_group: int | None = None
    findings: tuple[FindingRecord, ...] = ()
    glances: tuple[Glance, ...] = ()
    estimates: tuple[Estimate, ...]
    notes: tuple[NoteRecord, ...]
    alerts: tuple[Alert, ...] = ()
    data: Rows | None = None
    profile: Profile | None = None
    changes: Changed = Changed()
    headlines: tuple[Headline, ...] = ()
    history: tuple[PastRun, ...] = ()
    exports: tuple[str, ...] = ()
    provenance: Origin

    def __repr__(self) -> str:
        return f"<Results of {self.title!r}, {self.as_of}: {len(self.estimates)} estimates, {len(self.notes)} notes>"

    def estimate(
        self,
        analysis: str,
        quantity: str,
        *,
        term: str | None = None,
        at: float | str | None = None,
        group: str | None = None,
    ) -> Estimate:
        """One estimate. Raises `KeyError` if there is none."""
        key = (analysis, group, quantity, term, at)
        for estimate in self.estimates:
            if estimate.key == key:
                return estimate
        known = sorted({f"{estimate.analysis}.{estimate.quantity}" for estimate in self.estimates})
        raise KeyError(f"no {analysis}.{quantity} with {term=}, {at=}, {group=}. There are {', '.join(known)}")

    def to_frame(self) -> pd.DataFrame:
        """The estimates, one to a row."""
        return pd.DataFrame(self.to_dict()["estimates"])

    def to_dict(self) -> dict[str, Any]:
        """The content of `results.json`."""
        content: dict[str, Any] = _adapter().dump_python(self, mode="json", warnings=False, fallback=_python_number)
        return content

    def to_json(self) -> bytes:
        """`results.json`, with one record to a line, for `grep` and `diff`."""
        encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
        entries = []
        for key, value in self.to_dict().items():
            if isinstance(value, list) and value:
                entries.append(f' "{key}": [\n  ' + ",\n  ".join(map(encode, value)) + "\n ]")
            else:
                entries.append(f' "{key}": {encode(value)}')
        return ("{\n" + ",\n".join(entries) + "\n}\n").encode()

    def past_run(self) -> PastRun:
        """This run, as later ones remember it."""
        return PastRun(self.as_of, self.data.window if self.data else None, self.headlines, self.min_group)


def _python_number(number: Any) -> Any:
    return number.item()


@cache
def _adapter() -> TypeAdapter[Results]:
    return TypeAdapter(Results)


def read_results(path: str | os.PathLike[str]) -> Results:
    """Read a `results.json`, or the one in a run's folder."""
    file = Path(path, RESULTS) if Path(path).is_dir() else Path(path)
    try:
        return _adapter().validate_json(file.read_bytes())
    except OSError as error:
        raise OutputError(f"{file}: it cannot be read ({error.strerror}). Name a run's folder.") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise OutputError(f"{file}: it is damaged, or is not in format 1 ({cause}). Name another run.") from None
