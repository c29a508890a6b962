"""Imported by the server that workers are forked from, so that each worker starts with the statistics loaded."""

import gc

import reportgen.pipeline  # noqa: F401
from reportgen.batch.calls import GARBAGE_THRESHOLD

gc.set_threshold(GARBAGE_THRESHOLD)
gc.freeze()  # A worker's collections then pass over these objects, and their pages stay shared.
