"""An author's own Markdown, with the estimates that it quotes filled in."""

import math
import re
from typing import Any, cast

from markupsafe import Markup

from reportgen.data.names import listing
from reportgen.errors import OutputError
from reportgen.results.blocks import Section, Table
from reportgen.results.estimates import Estimate, Form, Shown
from reportgen.results.report import Report
from reportgen.spec.quotes import FORMS, PARTS, Quotation, quotations
from reportgen.wording.catalog import say
from reportgen.wording.numbers import estimate_text

# Below the report's own headings, and all of one level, so that the PDF's outline skips none.
HEADING = "h3"


def prose(text: str | None, report: Report, own: str | None = None) -> Markup:
    """Markdown as HTML. Markup in it stays text, and it can load no image."""
    if not text:
        return Markup()
    from markdown_it import MarkdownIt

    sections = {section.analysis: section for section in report.sections}
    quantities = {name: {estimate.quantity for estimate in section.estimates} for name, section in sections.items()}
    for quotation in reversed(list(quotations(text, quantities, own))):
        quoted = _quoted(quotation, sections.get(quotation.analysis))
        text = text[: quotation.start] + quoted + text[quotation.end :]
    markdown = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable(["table", "smartquotes"])
    markdown.disable("image")
    markdown.validateLink = lambda url: bool(re.match("(?i)https?://|mailto:", url))  # type: ignore[method-assign]
    tokens = markdown.parse(text)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = HEADING if own else "h2"
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))


def _quoted(quotation: Quotation, section: Section | None) -> str:
    candidates = [e for e in (section.estimates if section else ()) if e.quantity == quotation.quantity]
    estimate = next((candidate for candidate in candidates if _matches(candidate, quotation)), None)
    if section is None or estimate is None:
        choices = listing([_selectors(candidate) for candidate in candidates], 7) or "none"
        raise OutputError(
            f"the text quotes {quotation.text}, but this run has no such estimate. "
            f"Its '{quotation.quantity}' estimates are: {choices}. Change the quotation, or add to the analysis."
        )
    if estimate.estimate is None:
        return say("quotation.undefined")
    asked = next((name for name in quotation.filters if name in FORMS), None)
    shown = Shown(estimate, Form(cast(Any, asked or _usual_form(estimate, section))))
    if shown.form.transform == "p" or "full" in quotation.filters:
        return estimate_text(shown)
    return say("quotation.part", shown=shown, part=next((name for name in quotation.filters if name in PARTS), None))


def _matches(estimate: Estimate, quotation: Quotation) -> bool:
    wanted = quotation.selectors
    if (estimate.term, estimate.group) != (wanted.get("term"), wanted.get("group")):
        return False
    if isinstance(estimate.at, float | int) and "at" in wanted:
        try:
            return math.isclose(estimate.at, float(wanted["at"]), rel_tol=1e-12)
        except ValueError:
            return False
    return estimate.at == wanted.get("at")


def _selectors(estimate: Estimate) -> str:
    pairs = {"term": estimate.term, "at": estimate.at, "group": estimate.group}
    return " ".join(f"{key}={value}" for key, value in pairs.items() if value is not None) or "one with no selector"


def _usual_form(estimate: Estimate, section: Section) -> str:
    """The form in which the report itself gives an estimate, so that a log is not quoted as if it were an amount."""
    for block in section.blocks:
        for row in block.rows if isinstance(block, Table) else ():
            for cell in row:
                if isinstance(cell, Shown) and cell.estimate.key == estimate.key:
                    return cell.form.transform
    on_logs = any(headline.shown.form.transform == "percent" for headline in section.headlines)
    return "exp" if on_logs and estimate.quantity in ("fit", "band") else "plain"
