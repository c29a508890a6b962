"""What became of each report."""

import os
import traceback
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Literal

from reportgen.archive.alerts import alert_texts
from reportgen.archive.attention import attention
from reportgen.archive.folders import latest_run
from reportgen.archive.front import Front
from reportgen.archive.record import Results
from reportgen.archive.status import Attempt, Entry, State
from reportgen.errors import ReportgenError, SpecError
from reportgen.wording.catalog import say

Verb = Literal["published", "unchanged", "withheld", "invalid", "too small", "absent"]


class UnexpectedError(ReportgenError):
    """A fault in reportgen or the machine, held so that it fails only its own report."""

    trace = ""


def expected(error: Exception) -> ReportgenError:
    """Any exception as one that can be shown to the user and sent between processes."""
    if isinstance(error, ReportgenError):
        return error
    if isinstance(error, MemoryError):
        return UnexpectedError("there is not enough memory. Lower --jobs, or use fewer rows.")
    fault = UnexpectedError(f"a fault in reportgen ({type(error).__name__}: {error}). --debug shows where it arose.")
    fault.trace = "".join(traceback.format_exception(error))
    fault.__cause__ = error
    return fault


@dataclass(frozen=True)
class Target:
    """One report, or a whole spec when that fails before its reports are known."""

    name: str
    title: str
    folder: str  # Within the output folder.
    value: str | None = None
    path: Path | None = None  # Of the spec.
    private: bool = False
    share: float = 1  # Of its spec's work.
    read_at: float = 0  # When the reading of its data began, in seconds since 1970.
    is_overview: bool = False
    listed: bool = True  # False when the name is not one that this spec may use in the output.


@dataclass(frozen=True)
class Outcome:
    """`run` names the dated folder that holds the results."""

    target: Target
    verb: Verb
    results: Results | None = None
    run: str | None = None
    error: ReportgenError | None = None

    @property
    def messages(self) -> tuple[str, ...]:
        """Why there is no report, or else why it needs attention."""
        return attention(self.results) if self.results else tuple(str(self.error or "").splitlines())

    @property
    def attention(self) -> bool:
        """Whether the report has an alert or suspect data."""
        return bool(self.results and self.messages)

    @property
    def exit_code(self) -> int:
        """That of a call that made only this report."""
        return {"invalid": 2, "withheld": 1}.get(
            self.verb, 3 if self.results and alert_texts(self.results.alerts) else 0
        )


def failure(target: Target, error: Exception) -> Outcome:
    """The outcome of a report that could not be made."""
    return Outcome(target, "invalid" if isinstance(error, SpecError) else "withheld", error=expected(error))


def attempts(outcomes: Iterable[Outcome], out: Path, as_of: date) -> Iterator[Attempt]:
    """The outcomes as the index lists them. Under privacy it names no value that was never published."""
    by_name = defaultdict(list)
    for outcome in outcomes:
        if outcome.target.listed:
            by_name[outcome.target.name].append(outcome)
    for name, own in by_name.items():
        reports, fault = [], None
        for outcome in own:
            target = outcome.target
            is_nameless = target.value is None or (target.private and latest_run(out / target.folder) is None)
            is_nameless &= not target.is_overview
            if outcome.verb in ("withheld", "invalid") and is_nameless:
                title = target.title if target.value is None else name
                fault = Entry(name, None, title, name, _state(outcome), as_of, _fit_to_list(outcome))
            elif outcome.verb not in ("too small", "absent"):
                state, messages = _state(outcome), _fit_to_list(outcome)
                entry = Entry(name, target.value, target.title, target.folder, state, as_of, messages)
                front = Front.of(outcome.run, outcome.results) if outcome.run and outcome.results else None
                reports.append(replace(entry, attention=outcome.attention, front=front))
        yield Attempt(name, as_of, reports, fault)


def _state(outcome: Outcome) -> State:
    states: dict[int, State] = {0: "published", 1: "withheld", 2: "invalid", 3: "alert"}
    return states[outcome.exit_code]


def _fit_to_list(outcome: Outcome) -> tuple[str, ...]:
    """The index is read by more people than the log."""
    if outcome.error and (outcome.target.private or isinstance(outcome.error, UnexpectedError)):
        return (say("index.in_log"),)
    messages, path = outcome.messages, outcome.target.path
    for folder in (path.parent.resolve(), path.parent) if path else ():
        if folder.name:
            messages = tuple(message.replace(f"{folder}{os.sep}", "") for message in messages)
    return messages
