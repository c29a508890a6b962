"""One report: analyse, compare, render. It writes nothing, so it can run in any process on any machine."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from threadpoolctl import threadpool_limits

from reportgen.analyses.base import Context
from reportgen.archive.alerts import alert_texts, judge
from reportgen.archive.assembly import printed_provenance, to_results
from reportgen.archive.changes import Comparison, headlines
from reportgen.archive.history import History
from reportgen.archive.record import RESULTS, Origin, PastRun, Results
from reportgen.data.dataset import Dataset
from reportgen.data.feed import Window
from reportgen.data.spans import day_date
from reportgen.errors import FitError, SpecError
from reportgen.results.account import Account
from reportgen.results.blocks import Note, Section
from reportgen.results.report import Alert, Report
from reportgen.spec.files import SpecFile
from reportgen.spec.model import Spec
from reportgen.spec.roles import as_seen_by
from reportgen.stats.resampling import THREADS


@dataclass(frozen=True)
class Task:
    """All that one report is made from. With no `formats`, nothing is rendered."""

    source: SpecFile
    as_of: date
    value: str | None
    dataset: Dataset | None
    earlier: Dataset | None
    account: Account | None
    origin: Origin
    history: History
    formats: frozenset[str]
    threads: int


@dataclass(frozen=True)
class Product:
    """A report's numbers, and its files by name."""

    results: Results
    files: Mapping[str, bytes]


def make(task: Task) -> Product:
    """Raises a `ReportgenError` if the report cannot be made."""
    spec = task.source.spec
    with _threads(task.threads):
        sections = tuple(_analyse(spec, name, task.dataset) for name in spec.analyses)
        earlier, notes = _window_before(task, sections)
    changes = Comparison(spec, task.as_of, sections, task.dataset, task.origin, task.history, earlier).changes()
    alerts = {section.analysis: tuple(judge(spec.analyses[section.analysis], section)) for section in sections}
    report = Report(
        title=spec.title_for(task.source.name, task.value),
        as_of=task.as_of,
        level=spec.level,
        sections=tuple(_worded(section, task, alerts[section.analysis]) for section in sections),
        account=task.account,
        changes=replace(changes, notes=changes.notes + notes),
        provenance=printed_provenance(task.origin),
        alerts=tuple(alert for own in alerts.values() for alert in own),
        text=spec.text_for(spec.text, task.value, markdown=True),
        min_group=spec.min_group,
    )
    results = to_results(report, spec, task.value, task.dataset, task.origin, task.history)
    if not task.formats:
        return Product(results, {})

    from reportgen.render.documents import documents

    files = documents(report, spec.theme, task.source.folder, task.formats)
    results = replace(results, exports=tuple(sorted(name for name in files if name.endswith(".csv"))))
    return Product(results, files | {RESULTS: results.to_json()})


@contextmanager
def _threads(count: int) -> Iterator[None]:
    """BLAS sums in an order that depends on its threads, so it gets one, and resampling gets the cores."""
    token = THREADS.set(count)
    try:
        with threadpool_limits(1, user_api="blas"):
            yield
    finally:
        THREADS.reset(token)


def _analyse(spec: Spec, name: str, dataset: Dataset | None) -> Section:
    analysis = spec.analyses[name]
    context = Context(name, seed=spec.seed, resamples=spec.resamples, level=spec.level, min_group=spec.min_group)
    rows = Dataset({}, np.empty(0, np.intp)) if dataset is None else as_seen_by(analysis, dataset)
    try:
        return analysis.run(rows, context)
    except (FitError, SpecError) as error:
        raise type(error)(f"analyses.{name}: {error}") from None


def _worded(section: Section, task: Task, alerts: tuple[Alert, ...]) -> Section:
    """With the author's title and text, and a caution for each alert that could not be judged."""
    spec = task.source.spec
    analysis = spec.analyses[section.analysis]
    unjudged = alert_texts(alert for alert in alerts if not alert.fired)
    return replace(
        section,
        title=spec.text_for(analysis.title, task.value, markdown=False) or section.title,
        text=spec.text_for(analysis.text, task.value, markdown=True),
        blocks=(*section.blocks, *(Note(text, caution=True) for text in unjudged)),
    )


def _window_before(task: Task, sections: tuple[Section, ...]) -> tuple[PastRun | None, tuple[str, ...]]:
    """The same analyses on the window before this one. A fit that fails there does not withhold tonight's report."""
    spec = task.source.spec
    span = spec.data.window if spec.data else None
    if task.earlier is None or span is None or len(task.earlier) < (spec.min_group or 1):
        return None, ()
    repeated, notes = [], []
    for name in (section.analysis for section in sections if section.headlines):
        try:
            repeated.append(_analyse(spec, name, task.earlier))
        except FitError:
            notes.append(f"The analysis '{name}' cannot be made on the window before this one, so it is not compared.")
    window = Window.ending(span, task.as_of).before(span)
    first, last = day_date(window.first), day_date(window.last)
    return PastRun(last, (first, last), headlines(repeated, spec)), tuple(notes)
