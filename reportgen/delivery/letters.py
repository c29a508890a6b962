"""What is said to a reader: page 1 of a report, a notice that there is none, or a problem."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2

from reportgen.archive.folders import OVERVIEW, latest_run
from reportgen.archive.provenance import digest
from reportgen.archive.record import read_results
from reportgen.archive.status import Entry
from reportgen.errors import OutputError
from reportgen.wording.catalog import say


@dataclass(frozen=True)
class Letter:
    """Letters on one `topic` are versions of one thing, and `content` tells them apart. `values` fill a template."""

    topic: tuple[str, str, date]
    content: str
    subject: str
    values: dict[str, Any]
    pdf: Path | None = None
    pdf_name: str = ""

    def body(self, suffix: str, *, corrected: bool, accent: str = "") -> str:
        blank = {"findings": (), "tiles": (), "flags": (), "lines": (), "closing": ""}
        return _template(suffix).render(
            blank | self.values, corrected=corrected, accent=accent, subject=self.subject, say=say
        )

    def heading(self, *, corrected: bool) -> str:
        return say("mail.corrected", subject=self.subject) if corrected else self.subject


def report_letter(out: Path, entry: Entry) -> Letter:
    """Its content is its numbers and findings, so that a new recipient or logo is no correction."""
    if (run := latest_run(out / entry.folder)) is None:
        raise OutputError(f"{entry.folder} has no latest report. Run it again.")
    results, pdf = read_results(out / entry.folder / run.name), out / entry.folder / run.name / "report.pdf"
    told = sorted((each for each in results.findings if each.rank is not None), key=lambda each: each.rank or 0)
    told = told or [each for each in results.findings if each.page_one]
    values = {
        "title": results.title,
        "day": results.as_of,
        "findings": told,
        "tiles": [each for each in results.glances if each.state],
        "flags": [each for each in entry.messages if not (told and each.startswith(told[0].heading))],
        "closing": say(
            "mail.closing",
            has_pdf=pdf.is_file(),
            tested=any(each.clear for each in told if not each.code.startswith(("metric.", "why.", "overview."))),
        ),
    }
    subject = say("mail.subject", title=results.title, finding=told[0].heading if told else None)
    name = entry.folder.replace(f"/{OVERVIEW}", "").replace("/", "-")
    content = digest(results.estimates, [(each.heading, each.text) for each in told[:1]], entry.messages)
    return Letter(
        ("report", entry.folder, results.as_of),
        content,
        subject,
        values,
        pdf if pdf.is_file() else None,
        f"{name}-{results.as_of}.pdf",
    )


def notice(entry: Entry) -> Letter:
    """It gives no cause, which may quote another value's rows."""
    day = entry.as_of if entry.state == "absent" and entry.as_of else entry.attempted
    about = {"title": entry.title, "day": entry.attempted, "ended": entry.state == "absent"}
    return Letter(
        ("notice", entry.folder, day),
        "",
        say("mail.withheld.subject", **about),
        about | {"lines": [say("mail.withheld.line", **about)]},
    )


def problem(name: str, day: date, kind: str, lines: list[str]) -> Letter:
    about = {"title": name, "day": day, "lines": lines}
    return Letter((f"{kind} {digest(lines)}", name, day), "", say(f"mail.problem.{kind}", **about), about)


@cache
def _template(suffix: str) -> jinja2.Template:
    source = (resources.files("reportgen.templates") / f"mail.{suffix}").read_text("utf-8")
    environment = jinja2.Environment(autoescape=suffix == "html", undefined=jinja2.StrictUndefined, trim_blocks=True)
    return environment.from_string(source)
