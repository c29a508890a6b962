"""The command line: arguments, progress and exit codes."""

import gc
import io
import os
import sys

from reportgen.batch.calls import GARBAGE_THRESHOLD

BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> None:
    """Set the process up for one short job, and run the command."""
    # BLAS gets one thread in any case. Saying so before it loads spares starting the rest, here and in every worker.
    os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))
    # Workers would otherwise import a `statistics.py` that lies in the working folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    gc.set_threshold(GARBAGE_THRESHOLD)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A spec, a schema or Markdown, whatever the locale.

    from reportgen.cli.commands import commands

    try:
        commands(prog_name="reportgen")
    finally:
        gc.freeze()  # Spares the interpreter its last collections.
