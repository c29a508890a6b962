"""Where tasks run. Each kind of workers is a context that gives a `Workers`."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import forkserver
from multiprocessing.context import BaseContext
from typing import TYPE_CHECKING, Any

from reportgen.errors import OutputError, ReportgenError, SpecError

if TYPE_CHECKING:
    from reportgen.pipeline import Product, Task

CLUSTER_PATIENCE = 30  # Seconds to wait for a scheduler, for its first worker, and for another once all are lost.

_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Workers:
    """At most `room` tasks are handed over at once, which bounds the rows held in memory."""

    submit: "Callable[[Task], Future[Product | ReportgenError]]"
    room: int


def attempt(task: "Task") -> "Product | ReportgenError":
    """A report, or why there is none."""
    from reportgen.batch.outcomes import expected
    from reportgen.pipeline import make

    try:
        # matplotlib's settings and BLAS's threads belong to the process, and a Dask worker may have several threads.
        with _ONE_AT_A_TIME:
            return make(task)
    except Exception as error:
        return expected(error)


@contextmanager
def this_process() -> Iterator[Workers]:
    """One report at a time. It starts no process, so a script needs no `__main__` guard."""

    def submit(task: "Task") -> "Future[Product | ReportgenError]":
        future: Future[Product | ReportgenError] = Future()
        future.set_result(attempt(task))
        return future

    yield Workers(submit, 1)


@contextmanager
def processes(jobs: int, *, draws: bool) -> Iterator[Workers]:
    """Workers forked from a server, which imports the libraries once while the coordinator reads the data.

    A pool fails all its tasks when one worker dies, so each worker is a pool of its own, minded by a thread.
    """
    context: BaseContext = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["reportgen.batch.preload", *(["reportgen.batch.preload_drawing"] if draws else [])])
    try:
        forkserver.ensure_running()
    except OSError:  # The server's socket lies in TMPDIR, and a socket's path may have only about 100 bytes.
        context = multiprocessing.get_context("spawn")
    pools: dict[int, ProcessPoolExecutor] = {}

    def delegate(task: "Task") -> "Product | ReportgenError":
        minder = threading.get_ident()
        try:
            future = pools[minder].submit(attempt, task)
        except (KeyError, BrokenProcessPool):  # There is no worker yet, or the last one died.
            pools[minder] = ProcessPoolExecutor(1, context, initializer=_serve_the_coordinator)
            future = pools[minder].submit(attempt, task)
        try:
            return future.result()
        except BrokenProcessPool:
            return OutputError("its worker process died, perhaps for lack of memory. Run it again with fewer --jobs.")

    minders = ThreadPoolExecutor(jobs)
    try:
        yield Workers(lambda task: minders.submit(delegate, task), 2 * jobs)
    finally:
        minders.shutdown(wait=False, cancel_futures=True)
        # Workers write nothing, so they need no time to finish.
        for worker in multiprocessing.active_children():
            worker.kill()


def _serve_the_coordinator() -> None:
    """Leave Ctrl-C to the coordinator, and end with it even when it is killed."""

    def end_with_it() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler. Rows travel with the task, and files come back with the result.

    If all workers are lost, the reports that they held are withheld, and the rest are made in this process.
    """
    try:
        from distributed import Client
    except ImportError:
        raise SpecError("--scheduler needs Dask. Install it with: pip install distributed") from None
    try:
        client: Any = Client(address, timeout=CLUSTER_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SpecError(f"--scheduler: no Dask scheduler answers ({error}). Check the address.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CLUSTER_PATIENCE)
        except TimeoutError:
            raise SpecError("--scheduler: the cluster has no workers. Start one with 'dask worker'.") from None
        room, lost = 2 * sum(client.nthreads().values()), threading.Event()
        minders = ThreadPoolExecutor(room)
        try:
            with this_process() as here:
                yield Workers(
                    lambda task: here.submit(task) if lost.is_set() else minders.submit(_minded, client, task, lost),
                    room,
                )
        finally:
            minders.shutdown(wait=False, cancel_futures=True)


def _minded(client: Any, task: "Task", lost: threading.Event) -> "Product | ReportgenError":
    """Dask itself keeps a task for ever, in case a worker comes."""
    try:
        future = client.submit(_attempt_elsewhere, task, pure=False)
        while not lost.is_set():
            with suppress(TimeoutError):
                product: Product | ReportgenError = future.result(timeout=1)
                return product
            client.wait_for_workers(1, timeout=CLUSTER_PATIENCE)
    except Exception as error:
        if client.status == "running" and not isinstance(error, OSError):  # A timeout is an OSError.
            raise
        lost.set()
    return OutputError(
        f"the Dask cluster was lost, or had no worker for {CLUSTER_PATIENCE} seconds. Restart it, and run again."
    )


def _attempt_elsewhere(task: "Task") -> "Product | ReportgenError":
    """The provenance is the coordinator's, so it must be true of this machine too."""
    from reportgen.archive.provenance import theme_digest, versions

    if differing := [name for name, version in versions().items() if task.origin.versions.get(name) != version]:
        return OutputError(f"a Dask worker has another version of {', '.join(differing)}. Install the same on all.")
    with suppress(SpecError):
        if theme_digest(task.source) == task.origin.theme_hash:
            return attempt(task)
    return OutputError("a Dask worker does not see the theme's files. Put them at the same path on every machine.")
