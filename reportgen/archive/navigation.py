"""The links between the pages of an output folder. None names another value, or depends on another's fate tonight."""

from collections.abc import Collection
from datetime import date
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from reportgen.archive.folders import LATEST, OVERVIEW, Run, standing_runs
from reportgen.render.links import Links

PAGE = "report.html"
NIGHTS = 7


def anchor(folder: str) -> str:
    """The id of a report in the index. With a closing slash, that of all the reports of a spec."""
    return "of-" + quote(folder)


def nights_before(folder: Path, day: date) -> list[Run]:
    """The last run of each of the latest dates that have a page, newest first."""
    last_of = {run.as_of: run for run in standing_runs(folder) if run.as_of < day}
    return list(islice((run for run in reversed(last_of.values()) if (folder / run.name / PAGE).is_file()), NIGHTS))


def links(out: Path | None, folder: str, as_of: date, formats: Collection[str], *, pruned: bool) -> Links | None:
    """Nights that will be `pruned` are reached through the index, since a published page is never rewritten."""
    if out is None or "html" not in formats:
        return None
    name, _, value = folder.partition("/")
    index, nights = "../" * (3 if value else 2) + "index.html", nights_before(out / folder, as_of)
    return Links(
        index,
        pdf="report.pdf" if "pdf" in formats else None,
        overview=f"../../{OVERVIEW}/{LATEST}/{PAGE}" if value not in ("", OVERVIEW) else None,
        siblings=f"{index}#{anchor(name + '/')}" if value else None,
        archive=f"{index}#{anchor(folder)}" if nights and pruned else None,
        nights=() if pruned else tuple((run.as_of, f"../{run.name}/{PAGE}") for run in nights),
    )
