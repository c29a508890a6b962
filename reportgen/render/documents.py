"""A report as files."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from reportgen.render import printer
from reportgen.render.exports import csv_file
from reportgen.render.links import Links
from reportgen.render.pdf import print_pdf
from reportgen.results.blocks import Export
from reportgen.results.report import Report
from reportgen.spec.theme import Theme

MOST_ROWS_SENT = 2_000_000  # Bounds memory: the second process gets a copy of every point in the charts.


def documents(
    report: Report, theme: Theme, folder: Path, formats: Collection[str], links: Links | None = None
) -> dict[str, bytes]:
    """The content of each file, by name. `folder` is the spec's, which the theme's paths start from."""
    files = _pages(report, theme, folder, formats, links) if "html" in formats or "pdf" in formats else {}
    for section in report.sections:
        for block in section.blocks:
            if isinstance(block, Export):
                files[f"{section.analysis}-{block.name}.csv"] = csv_file(block)
    return files


def _pages(
    report: Report, theme: Theme, folder: Path, formats: Collection[str], links: Links | None
) -> dict[str, bytes]:
    from reportgen.wording.catalog import WORDING

    is_sent = "pdf" in formats and (report.account is None or report.account.kept <= MOST_ROWS_SENT)
    printed = printer.submit(WORDING.get(), report, theme, folder) if is_sent else lambda: None

    from reportgen.render.pages import Pages  # Only now, so that the second process need not wait for matplotlib.

    pages = cache(lambda: Pages(report, theme, folder))
    files = {"report.html": pages().for_screen(links).encode()} if "html" in formats else {}
    if "pdf" in formats:
        files["report.pdf"] = printed() or print_pdf(pages().for_print())
    return files
