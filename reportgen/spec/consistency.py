"""Faults that lie between keys, each of which is right alone."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path

from reportgen.analyses.base import Analysis, Threshold
from reportgen.spec.model import Spec
from reportgen.spec.names import folded
from reportgen.spec.problems import suggestion
from reportgen.spec.quotes import quotation_errors
from reportgen.spec.theme import Theme
from reportgen.spec.tree import KeyPath, Problem


def inconsistencies(spec: Spec, folder: Path | None, *, has_source: bool, whole: bool) -> Iterator[Problem]:
    """Unless the spec is `whole`, it lacks the analyses that failed, and quotations cannot be judged."""
    if spec.reads_rows() and not has_source:
        yield Problem(("data",), "the analyses need rows. Name them, as in 'data: {source: sales.csv}'.")
    if whole and spec.for_each and not spec.reads_rows():
        yield Problem(("for_each",), "no analysis reads data, so every report would be the same. Remove it.")
    for word in re.findall(r"(?<!\{)\{(\w+)\}", spec.title or ""):
        if spec.for_each not in (None, word) and difflib.get_close_matches(word.lower(), [spec.for_each.lower()]):
            yield Problem(("title",), f"'{{{word}}}' is not the 'for_each' column. Write '{{{spec.for_each}}}'.")
    if folder is not None:
        yield from _missing_files(spec.theme, folder)

    texts: list[tuple[KeyPath, str | None, str | None]] = [(("text",), spec.text, None)]
    seen: dict[str, str] = {}
    for name, analysis in spec.analyses.items():
        place = ("analyses", name)
        texts.append(((*place, "text"), analysis.text, name))
        if (twin := seen.setdefault(folded(name), name)) != name:
            yield Problem(place, f"differs from '{twin}' only by case, so their files would collide. Rename one.")
        if analysis.looks_back and spec.data is not None and spec.data.date is None:
            yield Problem(place, "a metric needs to know each row's date. Add 'data.date' with that column's name.")
        if spec.privacy and getattr(analysis, "export_rows", False):
            yield Problem((*place, "export_rows"), "writes single rows, which 'privacy' forbids. Remove one of them.")
        for threshold in analysis.thresholds:
            index = analysis.alert.index(threshold) if isinstance(analysis.alert, tuple) else 0
            alert = (*place, "alert", index) if isinstance(analysis.alert, tuple) else (*place, "alert")
            yield from (Problem((*alert, key), text) for key, text in _alert_faults(threshold, analysis))
    if whole:
        quantities = {name: analysis.quantities() for name, analysis in spec.analyses.items()}
        for where, text, own in texts:
            yield from (Problem(where, error) for error in quotation_errors(text or "", quantities, own))


def _missing_files(theme: Theme, folder: Path) -> Iterator[Problem]:
    for path in theme.files(folder):
        if not path.is_file():
            key = "logo" if theme.logo and path == folder / theme.logo else "templates"
            lack = "there is no such file" if key == "logo" else "there is no such folder, or it holds no template"
            yield Problem(("theme", key), f"{lack}: '{getattr(theme, key)}'. Paths are relative to the spec.")


def _alert_faults(threshold: Threshold, analysis: Analysis) -> Iterator[tuple[str, str]]:
    """What can be known without data. Levels and groups are known only when the report is made."""
    quantity, term = threshold.quantity, threshold.term
    if quantity not in analysis.quantities():
        yield "quantity", f"this analysis records no '{quantity}'. {suggestion(quantity, analysis.quantities())}"
        return
    if threshold.group is not None and getattr(analysis, "by", None) is None:
        yield "group", "this analysis has no groups. Add 'by', or remove 'group'."
    if quantity == "coefficient":
        terms = ["intercept", *(name for name in analysis.columns() if name != getattr(analysis, "y", None))]
        if term is None:
            yield "quantity", f"an alert on a coefficient needs its 'term'. Choose from {', '.join(terms)}."
        elif not any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", term) for name in terms):
            yield "term", f"this analysis has no term '{term}'. {suggestion(term, terms)}"
    key = {"fit": "at", "slope": "at", "quantile": "probabilities"}.get(quantity, "")
    if (listed := getattr(analysis, key, None)) is not None:
        if threshold.at is None:
            yield "quantity", f"there is a '{quantity}' at several values. Add 'at' to the alert."
        elif isinstance(threshold.at, float) and threshold.at not in listed:
            yield "at", f"there is no '{quantity}' at {threshold.at:g}. Add that value to the analysis' '{key}'."
