"""Hands out tasks, publishes what comes back, and keeps the index."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from itertools import chain
from pathlib import Path

from reportgen.archive.publish import (
    add_run,
    already_published,
    claim,
    note_reading,
    point_latest,
    prune,
    read_later,
    restore_links,
)
from reportgen.archive.record import read_results
from reportgen.archive.status import update_status
from reportgen.archive.writing import locked
from reportgen.batch.outcomes import Outcome, Target, attempts, failure
from reportgen.batch.overviews import Overviews
from reportgen.batch.planning import Options, plan
from reportgen.batch.workers import Workers
from reportgen.errors import OutputError, ReportgenError, SpecError
from reportgen.pipeline import Product, Task
from reportgen.spec.files import SpecFile, read_specs
from reportgen.spec.names import can_name_reports


def run_specs(specs: Sequence[SpecFile | Outcome], options: Options, workers: Workers) -> Iterator[Outcome]:
    """Each report's outcome, as it becomes known, and then each overview's. No failure stops another report."""
    if options.out is not None and options.out.is_dir():
        with suppress(OutputError), locked(options.out):  # Each report then says why it cannot be written.
            restore_links(options.out)
    overviews = Overviews({spec.name: spec for spec in specs if isinstance(spec, SpecFile)}, options)
    plans = ([spec] if isinstance(spec, Outcome) else plan(spec, options, others=len(specs) - 1) for spec in specs)
    yield from map(overviews.noting, _carried_out(chain.from_iterable(plans), options, workers))
    yield from _carried_out(overviews.plan(), options, workers)


def _carried_out(
    steps: Iterable[Outcome | tuple[Target, Task]], options: Options, workers: Workers
) -> Iterator[Outcome]:
    pending: dict[Future[Product | ReportgenError], tuple[Target, Task]] = {}

    def collect(leaving: int) -> Iterator[Outcome]:
        while done := wait(pending, None if len(pending) > leaving else 0, FIRST_COMPLETED).done:
            yield from (_finish(future, *pending.pop(future), options) for future in done)

    for step in steps:
        if isinstance(step, Outcome):
            yield step
            continue
        try:
            if unchanged := _publish(*step, None, options):
                yield unchanged
            else:
                pending[workers.submit(step[1])] = step
        except Exception as error:
            yield failure(step[0], error)
        yield from collect(leaving=workers.room - 1)
    yield from collect(leaving=0)


def _finish(future: Future[Product | ReportgenError], target: Target, task: Task, options: Options) -> Outcome:
    try:
        product = future.result()
    except Exception as error:
        return failure(target, OutputError(f"its worker was lost ({type(error).__name__}). See the worker's log."))
    if isinstance(product, ReportgenError):
        return failure(target, product)
    try:
        return _publish(target, task, product, options) or Outcome(target, "published", product.results)
    except Exception as error:
        return failure(target, error)


def _publish(target: Target, task: Task, product: Product | None, options: Options) -> Outcome | None:
    """Bring a report's folder up to date. With no product, that can be done only if the run is already there.

    It is looked for again once the product is made, since a run at the same moment may have published it meanwhile.
    """
    if options.out is None:
        return None
    folder = options.out / target.folder
    with locked(options.out):
        newer = read_later(folder, task.as_of, target.read_at)
        if found := already_published(folder, task.as_of, task.origin.fingerprint, task.formats):
            run, results = found
            if not newer:
                note_reading(folder / run.name, target.read_at)
        elif product is None:
            return None
        else:
            run, results = add_run(folder, task.as_of, product.files, target.read_at), product.results
            if newer:
                run, results = newer, read_results(folder / newer.name)
        if target.path is not None:
            claim(options.out / target.name, target.path)
        point_latest(folder, run)
        if task.source.spec.keep is not None:
            prune(folder, task.source.spec.keep, run)
    return Outcome(target, "unchanged" if found or newer else "published", results, run.name)


def record_status(outcomes: Iterable[Outcome], options: Options) -> None:
    """Bring `status.json` and `index.html` up to date."""
    if options.out is not None and (made := list(attempts(outcomes, options.out, options.as_of))):
        with locked(options.out):
            update_status(options.out, made)


def read_or_refuse(paths: Sequence[Path]) -> list[SpecFile | Outcome]:
    """Each spec, or the outcome of one that is wrong."""
    specs: list[SpecFile | Outcome] = []
    for path, spec in zip(paths, read_specs(paths), strict=True):
        target = Target(
            path.stem, path.stem, path.stem, path=path, listed=path.is_file() and can_name_reports(path.stem)
        )
        specs.append(failure(target, spec) if isinstance(spec, SpecError) else spec)
    return specs
