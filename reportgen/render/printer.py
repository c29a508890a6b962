"""A second process, which loads WeasyPrint and matplotlib while this one reads and fits, and then makes the PDF."""

import gc
import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from reportgen.render.pdf import print_pdf, rehearse

# The way to the second process, while it waits for a report.
_idle: list[Connection] = []


def start_early() -> None:
    """Start the second process. Call this before any heavy import or thread, and only with a core to spare."""
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=_serve, args=(theirs, ours), daemon=True).start()
    theirs.close()
    _idle.append(ours)


def submit(wording: object, *arguments: object) -> Callable[[], bytes | None]:
    """Begin a PDF from the `WORDING` and the arguments of `Pages`. The function returned gives it, if it was made."""
    if not _idle:
        return lambda: None
    connection = _idle.pop()
    with suppress(OSError):  # If the process has gone, receiving fails too.
        connection.send((wording, arguments))

    def result() -> bytes | None:
        try:
            answer: bytes = connection.recv()
        except (EOFError, OSError):
            return None
        _idle.append(connection)
        return answer

    return result


def _serve(connection: Connection, parents_end: Connection) -> None:
    # With no copy of the other end left here, this process sees the pipe close however its parent dies.
    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    with suppress(Exception):  # The parent then makes the PDF, meets the same fault, and has someone to tell.
        rehearse()
        from reportgen.render.pages import Pages, compile_templates
        from reportgen.wording.catalog import WORDING

        compile_templates()
        while True:
            wording, arguments = connection.recv()
            WORDING.set(wording)
            connection.send(print_pdf(Pages(*arguments).for_print()))
