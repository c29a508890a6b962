"""Looking through, and rewriting, the nested records of a report."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from reportgen.results.text import Text

Part = TypeVar("Part")


def found_in(whole: object, kinds: tuple[type[Part], ...]) -> Iterator[Part]:
    """Every part of one of these kinds, in order."""
    if isinstance(whole, kinds):
        yield whole
    elif isinstance(whole, tuple):
        for part in whole:
            yield from found_in(part, kinds)
    elif isinstance(whole, Text) or is_dataclass(whole):
        yield from found_in(tuple(_members(whole).values()), kinds)


def rewritten(whole: Part, rules: Mapping[type, Callable[[Any], object]]) -> Part:
    """A copy in which each part whose type has a rule is what the rule makes of it."""
    if rule := rules.get(type(whole)):
        return cast(Part, rule(whole))
    if isinstance(whole, tuple):
        return cast(Part, tuple(rewritten(part, rules) for part in whole))
    if not (isinstance(whole, Text) or is_dataclass(whole)):
        return whole
    members = {name: rewritten(part, rules) for name, part in _members(whole).items()}
    return cast(Part, Text(whole.code, **members) if isinstance(whole, Text) else replace(cast(Any, whole), **members))


def _members(whole: Any) -> Mapping[str, object]:
    return whole.values if isinstance(whole, Text) else {each.name: getattr(whole, each.name) for each in fields(whole)}
