"""A report as files."""

from collections.abc import Collection
from pathlib import Path

from reportgen.render.exports import csv_file
from reportgen.results.blocks import Export
from reportgen.results.report import Report
from reportgen.spec.theme import Theme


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
    printing = printer.submit(pages.for_print()) if "pdf" in formats else None
    # With a second process, the PDF is being laid out meanwhile.
    files = {"report.html": pages.for_screen().encode()} if "html" in formats else {}
    return files | {"report.pdf": printing()} if printing else files
