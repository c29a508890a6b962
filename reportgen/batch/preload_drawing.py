"""Imported by the server that workers are forked from, so that each worker starts ready to draw."""

import reportgen.pipeline
import reportgen.render.pages  # noqa: F401
