"""Estimates quoted in an author's text: `{wage_model.coefficient term=educ | percent}`."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

SELECTORS = ("term", "at", "group")
FORMS = ("percent", "exp", "share", "plain")
PARTS = ("value", "low", "high", "full")

# Code spans, escaped braces and doubled braces are matched first, so that they stay text.
_BRACES = re.compile(r"(`+)[\s\S]*?\1|\\.|\{\{.*?\}\}|\{(?P<name>[\w-]+(?:\.[\w-]+)*)(?P<rest>[\s|][^{}]*)?\}")
_OPTION = re.compile(rf"\s({'|'.join(SELECTORS)})=|\|\s*({'|'.join(FORMS + PARTS)})\b")
_SELECTOR = re.compile(r"(?:^|\s+)(\w+)=(?=\S)")


@dataclass(frozen=True)
class Quotation:
    """One pair of braces, and where it stands in the text."""

    text: str
    start: int
    end: int
    analysis: str
    quantity: str
    selectors: Mapping[str, str]
    filters: tuple[str, ...]
    stray: str  # Words that are neither a selector nor a filter.


def quotations(text: str, quantities: Mapping[str, Collection[str]], own: str | None) -> Iterator[Quotation]:
    """The quotations in a text. In an analysis' own text, a quantity may stand without the analysis' name."""
    for match in _BRACES.finditer(text):
        if match["name"] is None:
            continue
        analysis, _, quantity = match["name"].rpartition(".")
        if not analysis:
            # Other words in braces are the author's own, unless they are all but a quantity's name or act as one.
            alike = difflib.get_close_matches(quantity, quantities.get(own or "", ()), cutoff=0.85)
            if own is None or not (alike or _OPTION.search(match["rest"] or "")):
                continue
            analysis = own
        elif analysis[0].isdigit() and analysis not in quantities:
            continue
        selection, *filters = (part.strip() for part in (match["rest"] or "").split("|"))
        # A term holds '=' itself, as in `term=region=south`, so only a word after a space starts a selector.
        stray, *pairs = _SELECTOR.split(selection)
        selectors = {key: value.strip("\"'") for key, value in zip(pairs[::2], pairs[1::2], strict=True)}
        yield Quotation(match[0], match.start(), match.end(), analysis, quantity, selectors, tuple(filters), stray)


def quotation_errors(text: str, quantities: Mapping[str, frozenset[str]], own: str | None) -> list[str]:
    """What is wrong with the quotations in a text, given the quantities that each analysis can record."""
    errors = []
    for quotation in quotations(text, quantities, own):
        if quotation.analysis not in quantities:
            faults = [_unknown("analysis", quotation.analysis, quantities)]
        elif quotation.quantity not in quantities[quotation.analysis]:
            faults = [_unknown("quantity", quotation.quantity, quantities[quotation.analysis])]
        else:
            faults = [_unknown("selector", key, SELECTORS) for key in quotation.selectors if key not in SELECTORS]
            faults += [_unknown("filter", key, FORMS + PARTS) for key in quotation.filters if key not in FORMS + PARTS]
            if quotation.stray:
                faults.append(f"'{quotation.stray}' needs 'term=', 'at=' or 'group=' before it.")
        errors += [f"in {quotation.text}, {fault}" for fault in faults]
    return errors


def _unknown(kind: str, name: str, known: Collection[str]) -> str:
    if close := difflib.get_close_matches(name, sorted(known), n=1):
        return f"there is no {kind} '{name}'. Did you mean '{close[0]}'?"
    return f"there is no {kind} '{name}'. Choose from {', '.join(sorted(known))}, or type \\{{ to print the brace."
