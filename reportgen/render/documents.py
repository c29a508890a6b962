"""A report as files."""

from collections.abc import Collection
from pathlib import Path

from reportgen.errors import OutputError
from reportgen.render.exports import csv_file
from reportgen.results.blocks import Export
from reportgen.results.report import Report
from reportgen.spec.theme import Theme

# Page 1 is planned from an estimate of its height. If it still runs over, it is planned again with this much less room.
MARGINS_OF_ERROR = (0, 100, 300, 1000)


def documents(report: Report, theme: Theme, folder: Path, formats: Collection[str]) -> dict[str, bytes]:
    """The content of each file, by name. `folder` is the spec's, which the theme's paths start from."""
    files = _pages(report, theme, folder, formats) if "html" in formats or "pdf" in formats else {}
    for section in report.sections:
        for block in section.blocks:
            if isinstance(block, Export):
                files[f"{section.analysis}-{block.name}.csv"] = csv_file(block)
    return files


def _pages(report: Report, theme: Theme, folder: Path, formats: Collection[str]) -> dict[str, bytes]:
    from reportgen.render import printer
    from reportgen.render.pages import Pages

    pages = Pages(report, theme, folder)
    printing = printer.submit(pages.for_print(MARGINS_OF_ERROR[0])) if "pdf" in formats else None
    # With a second process, the PDF is being laid out meanwhile.
    files = {"report.html": pages.for_screen().encode()} if "html" in formats else {}
    if printing is None:
        return files
    pdf = printing()
    for margin in MARGINS_OF_ERROR[1:]:
        pdf = pdf or printer.submit(pages.for_print(margin))()
    if pdf is None:
        raise OutputError("the summary does not fit on page 1. Shorten the title, or what the theme's templates add.")
    return files | {"report.pdf": pdf}
