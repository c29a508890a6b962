"""Where PDFs are made: in this process, or in a second one that loads WeasyPrint while this one reads and fits."""

import gc
import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from reportgen.errors import OutputError
from reportgen.render.pdf import Job, print_pdf, rehearse

# The way to the second process, while it waits for a job.
_idle: list[Connection] = []


def start_early() -> None:
    """Start the second process. Call this before any heavy import or thread, and only with a core to spare."""
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=_serve, args=(theirs, ours), daemon=True).start()
    theirs.close()
    _idle.append(ours)


def submit(job: Job) -> Callable[[], bytes]:
    """Begin a job. The function returned gives the PDF."""
    if not _idle:
        return lambda: print_pdf(job)
    connection = _idle.pop()
    with suppress(OSError):  # If the process has gone, receiving fails too.
        connection.send(job)

    def result() -> bytes:
        try:
            answer: bytes | OutputError = connection.recv()
        except (EOFError, OSError):
            return print_pdf(job)
        _idle.append(connection)
        if isinstance(answer, OutputError):
            raise answer
        return answer

    return result


def _serve(connection: Connection, parents_end: Connection) -> None:
    # With no copy of the other end left here, this process sees the pipe close however its parent dies.
    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    with suppress(OutputError):  # It comes up again with the job, which has someone to tell.
        rehearse()
    with suppress(EOFError, OSError):
        while True:
            job = connection.recv()
            try:
                connection.send(print_pdf(job))
            except OutputError as error:
                connection.send(error)
