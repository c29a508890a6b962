"""The name and the units that a report gives one of its records."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from reportgen.analyses.base import Analysis
from reportgen.results.blocks import Section
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.text import Text
from reportgen.results.walk import found_in

_SLOPES = {"slope", "coefficient", "gradient_mean", "raw_gradient_mean", "gradient_median", "gradient_at_mean"}
_LEVELS = {"fit", "band", "adjusted_fit", "adjusted_band", "bin_mean", "quantile_fit", "value", "expected"}
_SPREADS = {"sigma", "gradient_sd", "gradient_iqr"}
_SHARES = {"r_squared", "importance", "zero_share"}
# One unit of a logarithm means nothing to a reader.
_TENTH_MORE = math.log(1.1)


@dataclass(frozen=True)
class Subject:
    """What an alert is about."""

    name: str
    form: Form

    @classmethod
    def bare(cls, estimate: Estimate) -> Self:
        """For the alert of an old run, whose labels are not kept."""
        return cls(Text("alert.record", e=estimate), Form())


def subject_of(estimate: Estimate, analysis: Analysis, section: Section) -> Subject:
    """Columns are taken from the section, where they have their labels and the scale on which they were fitted."""
    parts = (section.findings, section.headlines, section.blocks)
    columns = {each.name: each for each in reversed(list(found_in(parts, (Variable,)))) if each.name}
    y, x, by = (_column(getattr(analysis, key, None), columns) for key in ("y", "x", "by"))
    term, equals, level = (estimate.term or "").partition("=")
    own = columns.get(term)
    x = own or x
    texts = list(_texts(parts))
    metric = next((text for text in texts if text.code == "metric.name"), None)
    is_slope = estimate.quantity in _SLOPES and not equals and x is not None and (own is not None or not term)
    references = (t.values["reference"] for t in texts if t.code == "slope.label" and t.values["x"].name == term)
    values: dict[str, Any] = {
        "e": estimate,
        "y": y,
        "x": x,
        "term": _labelled(estimate.term or "", columns),
        "level": own.named(level) if own and equals else None,
        "reference": next(references, None),
        "is_slope": is_slope,
        "day": _day(estimate.at),
    }
    if metric is not None and estimate.quantity != "rows":
        name = Text("alert.metric", **values, name=metric, period=getattr(_lead(section), "values", {}).get("period"))
    else:
        name = _comparison_name(estimate, section) or Text("alert.estimate", **values)
    if estimate.group is not None:
        name = Text("alert.in_group", name=name, group=by.named(estimate.group) if by else estimate.group)
    if is_slope and y and x:
        return Subject(name, Form.difference(y, _TENTH_MORE if x.log else 1))
    return Subject(name, _form(estimate, y, section))


def _lead(section: Section) -> str | None:
    return section.findings[0].heading if section.findings else None


def _form(estimate: Estimate, y: Variable | None, section: Section) -> Form:
    quantity = estimate.quantity
    if quantity in _SHARES or quantity.endswith("p_value"):
        return Form("share" if quantity in _SHARES else "p")
    if y and quantity == "coefficient":
        return Form.level(y) if estimate.term == "intercept" else Form.difference(y)
    if y and quantity in _SPREADS:
        return Form() if y.log else Form.difference(y)
    printed = found_in((section.findings, section.headlines, section.blocks), (Shown,))
    if shown := next((each for each in printed if each.estimate.quantity == quantity), None):
        return replace(shown.form, factor=1)
    return Form.level(y) if y and quantity in _LEVELS else Form()


def _comparison_name(estimate: Estimate, section: Section) -> Text | None:
    """A group's comparison is made between the same two values as that of all rows."""
    if estimate.quantity != "comparison":
        return None
    for each in section.headlines:
        if each.shown.estimate.key[2:] == estimate.key[2:] and isinstance(each.name, Text):
            return Text("alert.named", name=each.name)
    return None


def _column(name: object, columns: dict[str, Variable]) -> Variable | None:
    return columns.get(name, Variable(name, name)) if isinstance(name, str) else None


def _texts(whole: object) -> Iterator[Text]:
    for text in found_in(whole, (Text,)):
        yield text
        yield from _texts(tuple(text.values.values()))


def _labelled(term: str, columns: dict[str, Variable]) -> str:
    name, equals, level = term.partition("=")
    if equals and name in columns:
        return f"{columns[name].phrase} {columns[name].named(level)}"
    return re.sub(r"\w+", lambda word: columns[word[0]].phrase if word[0] in columns else word[0], term)


def _day(at: float | str | None) -> date | None:
    try:
        return date.fromisoformat(at) if isinstance(at, str) else None
    except ValueError:
        return None
