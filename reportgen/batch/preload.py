"""Imported by the server that workers are forked from, so that each worker starts with the statistics loaded."""

import gc
from importlib import import_module

from reportgen.batch.calls import GARBAGE_THRESHOLD

gc.set_threshold(GARBAGE_THRESHOLD)
for module in ("pipeline", "analyses.curve.section", "analyses.regression.section"):
    import_module(f"reportgen.{module}")
gc.freeze()  # A worker's collections then pass over these objects, and their pages stay shared.
