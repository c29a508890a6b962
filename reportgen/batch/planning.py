"""From specs to tasks. Each source is read once, however many reports it feeds."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import pandas as pd

from reportgen.archive.folders import LATEST, OVERVIEW, latest_run, value_folders
from reportgen.archive.history import History, read_history
from reportgen.archive.navigation import links
from reportgen.archive.past import Past, remembered
from reportgen.archive.profile import Slicer
from reportgen.archive.provenance import report_origin, spec_origin
from reportgen.archive.publish import require_own
from reportgen.archive.record import Origin
from reportgen.batch.outcomes import Outcome, Target, failure
from reportgen.data.load import Part, load
from reportgen.errors import DataError, SpecError
from reportgen.pipeline import Task
from reportgen.spec.files import SpecFile


@dataclass(frozen=True)
class Options:
    """What a call asks for. With no `out`, nothing is read from or written to an output folder."""

    as_of: date
    out: Path | None = None
    formats: frozenset[str] = frozenset()
    jobs: int = 1
    frame: pd.DataFrame | None = None


def load_parts(source: SpecFile, options: Options) -> list[Part]:
    """The checked rows of each report."""
    spec = source.spec
    if not spec.reads_rows():
        return [Part(None)]
    look_back = any(analysis.looks_back for analysis in spec.analyses.values())
    parts = load(
        spec.data,
        spec.columns,
        spec.roles(),
        folder=source.folder,
        as_of=options.as_of,
        for_each=spec.for_each,
        frame=options.frame,
        look_back=look_back,
    )
    if all(_is_too_small(part, spec.min_group) for part in parts):
        raise DataError(f"no report would have the {spec.min_group} rows that 'privacy.min_group' asks for. Add data.")
    return parts


def _is_too_small(part: Part, min_group: int | None) -> bool:
    return part.dataset is not None and len(part.dataset) < (min_group or 0)


def plan(source: SpecFile, options: Options, others: int) -> Iterator[Outcome | tuple[Target, Task]]:
    """A task for each report, or the reason why it has none. `others` counts the specs that share the cores."""
    spec, out, name = source.spec, options.out, source.name
    whole = Target(
        name, spec.title or name, name, path=source.path, private=spec.privacy is not None, read_at=time.time()
    )
    try:
        if out is not None and source.path is not None:
            require_own(out / name, source.path)
    except SpecError as error:
        yield failure(replace(whole, listed=False), error)
        return
    try:
        origin, parts = spec_origin(source), load_parts(source, options)
        values = [part.value for part in parts if part.value is not None]
        folders = value_folders(values, out / name) if out else dict(zip(values, values, strict=True))
    except Exception as error:
        yield failure(whole, error)
        return
    threads = max(1, options.jobs // (others + len(parts)))
    for part in parts:
        folder = name if part.value is None else f"{name}/{folders[part.value]}"
        title = spec.title_for(name, part.value)
        target = replace(whole, title=title, folder=folder, value=part.value, share=1 / len(parts))
        if part.error is not None:
            yield failure(target, part.error)
        elif _is_too_small(part, spec.min_group):
            # Leaving out a small value is what the spec asks for, and no failure.
            yield Outcome(target, "too small", error=DataError("it has fewer rows than 'privacy.min_group'."))
        else:
            try:
                yield target, _task(source, origin, part, folder, options, threads)
            except Exception as error:
                yield failure(target, error)
    if out is not None:
        yield from _absent(whole, out, {OVERVIEW, *folders.values()}, options.as_of)


def _absent(whole: Target, out: Path, present: set[str], as_of: date) -> Iterator[Outcome]:
    """The values that had a report on an earlier date."""
    for folder in sorted(link.parent for link in (out / whole.name).glob(f"*/{LATEST}")):
        if folder.name not in present and (run := latest_run(folder)) and run.as_of < as_of:
            gone = DataError("the data no longer give this report, so it is stale. Remove its folder to retire it.")
            yield Outcome(replace(whole, folder=f"{whole.name}/{folder.name}", share=0), "absent", error=gone)


def _task(source: SpecFile, origin: Origin, part: Part, folder: str, options: Options, threads: int) -> Task:
    window = part.account.window if part.account else None
    history = read_history(options.out / folder, options.as_of, window) if options.out else History()
    account, spec, previous = part.account, source.spec, history.previous
    if account is not None and part.dataset is not None:
        before = remembered(previous, spec, origin.spec_hash)
        account, profile = Past(spec, options.as_of, part, account, Slicer(part.dataset), previous, before).judged()
        history = replace(history, profile=profile)
    return Task(
        source=source,
        as_of=options.as_of,
        value=part.value,
        dataset=part.dataset,
        earlier=part.earlier,
        all_dates=part.all_dates,
        account=account,
        # Without what the history adds, so that a rerun stays unchanged when older runs come or go.
        origin=report_origin(origin, options.as_of, part.value, part.account, part.earlier, part.all_dates),
        history=history,
        formats=options.formats,
        threads=threads,
        links=links(options.out, folder, options.as_of, options.formats, pruned=spec.keep is not None),
    )
