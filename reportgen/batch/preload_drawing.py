"""Imported by the server that workers are forked from, so that each worker starts ready to draw."""

from contextlib import suppress

import reportgen.pipeline  # noqa: F401
from reportgen.errors import OutputError
from reportgen.render import pages, pdf

pages.warm_up()
with suppress(OutputError):  # Without Pango, the report that needs it says so.
    pdf.warm_up()
