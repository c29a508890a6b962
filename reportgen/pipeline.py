"""One report: analyse, protect, compare, word, render. It writes nothing, so it can run on any machine."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from threadpoolctl import threadpool_limits

from reportgen.analyses.registry import analyse, kind_of, pooling
from reportgen.archive.alerts import alerts_of
from reportgen.archive.assembly import printed_provenance, to_results
from reportgen.archive.changes import RunComparison, headlines, protected_history, still_followed
from reportgen.archive.history import History
from reportgen.archive.record import RESULTS, Origin, PastRun, Period, Results
from reportgen.data.dataset import Dataset
from reportgen.data.feed import Window
from reportgen.data.spans import day_date
from reportgen.errors import FitError, SpecError
from reportgen.overview.members import Member
from reportgen.overview.section import overview_section
from reportgen.privacy.filter import protected_account
from reportgen.render.documents import documents
from reportgen.render.history import with_earlier
from reportgen.render.lead import with_page_one, without_repeats
from reportgen.render.links import Links
from reportgen.results.account import Account
from reportgen.results.blocks import Note, Section
from reportgen.results.context import Context, Levels
from reportgen.results.estimates import Variable
from reportgen.results.report import Changes, Report
from reportgen.results.text import Text
from reportgen.spec.files import SpecFile
from reportgen.spec.roles import as_seen_by
from reportgen.stats.resampling import THREADS
from reportgen.wording.catalog import speaking, worded

SIDE_BY_SIDE = range(30_000, 3_000_000)  # Rows. With more, two analyses at once would take too much memory.


@dataclass(frozen=True)
class Task:
    """All that one report is made from. With no `formats`, nothing is rendered."""

    source: SpecFile
    as_of: date
    value: str | None
    dataset: Dataset | None
    earlier: Dataset | None
    all_dates: Dataset | None
    account: Account | None
    origin: Origin
    history: History
    formats: frozenset[str]
    threads: int
    members: tuple[Member, ...] = ()  # For an overview, which is made from these alone.
    links: Links | None = None


@dataclass(frozen=True)
class Product:
    """A report's numbers, and its files by name."""

    results: Results
    files: Mapping[str, bytes]


def make(task: Task) -> Product:
    """Raises a `ReportgenError` if the report cannot be made."""
    spec, folder = task.source.spec, task.source.folder
    coded, history = (_overview(task), task.history) if task.members else _coded_report(task)
    added = filter(None, dict.fromkeys(kind_of(keys).text for keys in spec.analyses.values()))
    with speaking(
        [*added, *spec.theme.text_files(folder)], spec.level, spec.data.row_name if spec.data else "rows", task.as_of
    ):
        report = worded(coded)
        sections = (replace(s, findings=tuple(with_earlier(f, report) for f in s.findings)) for s in report.sections)
        report = replace(report, sections=tuple(sections))
        results = to_results(coded, report, spec, task.value, task.dataset, task.origin, history)
        if not task.formats:
            return Product(results, {})
        files = documents(report, spec.theme, folder, task.formats, task.links)
    results = replace(results, exports=tuple(sorted(name for name in files if name.endswith(".csv"))))
    return Product(results, files | {RESULTS: results.to_json()})


def _overview(task: Task) -> Report:
    spec, name = task.source.spec, str(task.source.spec.for_each)
    by = Variable(name, (spec.columns[name].label if name in spec.columns else None) or name, type="category")
    section = overview_section(task.members, by, Context("overview", level=spec.level))
    title = Text("overview.title", title=spec.title or task.source.name, place=f"{{{name}}}", by=by)
    provenance = printed_provenance(task.origin)
    return Report(
        title,
        task.as_of,
        spec.level,
        (section,),
        None,
        Changes(None),
        provenance,
        min_group=spec.min_group,
        is_overview=True,
    )


def _coded_report(task: Task) -> tuple[Report, History]:
    """The report with codes in place of words, and its history as it may be published."""
    spec, account, history = task.source.spec, task.account, task.history
    with _threads(task.threads):
        rows, notes = _without_strays(task, task.dataset)
        window = account.window if account else None
        sections = [_with_authors_words(each, task, notes) for each in _analyses(task, rows, window)]
        sections = without_repeats([still_followed(section, spec, history) for section in sections])
        earlier, unmade = _window_before(task, sections)
    if spec.min_group:
        history = protected_history(history, headlines(sections, spec), spec.min_group)
        account = account and protected_account(account, spec.min_group)
    changes = RunComparison(spec, task.as_of, sections, task.dataset, task.origin, history, earlier).changes()
    alerts, before = [], history.previous.alerts if history.previous else ()
    for place, section in enumerate(sections):
        alerts += (own := list(alerts_of(spec.analyses[section.analysis], section, before)))
        unjudged = (Note(alert.text or "", caution=True) for alert in own if alert.needs_attention and not alert.fired)
        sections[place] = replace(section, blocks=(*section.blocks, *unjudged))
    report = Report(
        title=spec.title_for(task.source.name, task.value),
        as_of=task.as_of,
        level=spec.level,
        sections=with_page_one(sections, spec.summary),
        account=account,
        changes=replace(changes, notes=changes.notes + unmade),
        provenance=printed_provenance(task.origin),
        alerts=tuple(alerts),
        text=spec.text_for(spec.text, task.value, markdown=True),
        min_group=spec.min_group,
    )
    return report, history


@contextmanager
def _threads(count: int) -> Iterator[None]:
    """BLAS sums in an order that depends on its threads, so it gets one, and resampling gets the cores."""
    token = THREADS.set(count)
    try:
        with threadpool_limits(1, user_api="blas"):
            yield
    finally:
        THREADS.reset(token)


def _without_strays(task: Task, dataset: Dataset | None) -> tuple[Dataset | None, tuple[Note, ...]]:
    """Rows that privacy keeps out of one analysis are kept out of all, or two analyses would differ by just those."""
    spec = task.source.spec
    if dataset is None or spec.min_group is None:
        return dataset, ()
    each = (pooling(keys, spec.min_group).strays(as_seen_by(keys, dataset)) for keys in spec.analyses.values())
    if not (strays := np.any(list(each), axis=0)).any():
        return dataset, ()
    note = Note(Text("privacy.strays", fewest=spec.min_group), place="trust")
    return _without_strays(task, dataset.take(np.flatnonzero(~strays)))[0], (note,)


def _analyses(task: Task, rows: Dataset | None, window: Period | None) -> list[Section]:
    """Side by side when there are rows enough for numpy, which frees the interpreter, to do most of the work."""
    names = list(task.source.spec.analyses)
    if min(task.threads, len(names)) == 1 or rows is None or len(rows) not in SIDE_BY_SIDE:
        return [_analyse(task, name, rows, window, {}) for name in names]
    with ThreadPoolExecutor(2) as pool:
        futures = [pool.submit(copy_context().run, _analyse, task, name, rows, window, {}) for name in names]
        return [future.result() for future in futures]


def _analyse(task: Task, name: str, dataset: Dataset | None, window: Period | None, levels: Levels) -> Section:
    spec, keys = task.source.spec, task.source.spec.analyses[name]
    claims = max(sum(each.claims() for each in spec.analyses.values()), 1)
    context = Context(
        name, None, spec.seed, spec.resamples, spec.level, window, as_of=task.as_of, claims=claims, levels=levels
    )
    if data := spec.data:
        context = replace(context, today_is_partial=data.today == "partial", holidays=data.holidays, events=data.events)
    if keys.looks_back and task.all_dates is not None:
        dataset = task.all_dates
    rows = Dataset({}, np.empty(0, np.intp)) if dataset is None else as_seen_by(keys, dataset)
    try:
        return analyse(keys, rows, context, spec.min_group)
    except (FitError, SpecError) as error:
        raise type(error)(f"analyses.{name}: {error}") from None


def _with_authors_words(section: Section, task: Task, notes: tuple[Note, ...]) -> Section:
    spec, keys = task.source.spec, task.source.spec.analyses[section.analysis]
    return replace(
        section,
        title=spec.text_for(keys.title, task.value, markdown=False) or section.title,
        text=spec.text_for(keys.text, task.value, markdown=True),
        blocks=section.blocks + notes,
    )


def _window_before(task: Task, sections: Sequence[Section]) -> tuple[PastRun | None, tuple[str, ...]]:
    """The same analyses on the window before this one. A fit that fails there does not withhold tonight's report."""
    spec = task.source.spec
    span = spec.data.window if spec.data else None
    if task.earlier is None or span is None:
        return None, ()
    window = Window.ending(span, task.as_of).before(span)
    period, rows = (day_date(window.first), day_date(window.last)), _without_strays(task, task.earlier)[0]
    repeated, notes = [], []
    for section in (section for section in sections if section.headlines):
        levels = {name: pair for each in section.headlines for name, pair in each.levels.items()}
        try:
            repeated.append(_analyse(task, section.analysis, rows, period, levels))
        except FitError:
            notes.append(Text("changes.not_compared", name=section.analysis))
    return PastRun(period[1], period, headlines(repeated, spec), spec.min_group), tuple(notes)
