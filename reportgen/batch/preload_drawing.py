"""Imported by the server after `preload` when there are pages to draw."""

import gc
from contextlib import suppress

from reportgen.errors import OutputError
from reportgen.render import fonts, pages, pdf

pages.compile_templates()
fonts.embedded_faces(italic=False)
with suppress(OutputError):  # Without Pango, the report that needs it says so.
    pdf.warm_up()
gc.freeze()
