"""Pydantic's errors in the user's terms: one message for each fault, whatever unions it passed through."""

import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from reportgen.spec.schema import Schema, alternatives, choices, describe, model_schema
from reportgen.spec.tree import KeyPath, Problem

_BOUNDS = {"gt": "more than", "ge": "at least", "lt": "less than", "le": "at most"}
_LENGTHS = {"min_length": "at least", "max_length": "at most"}


def suggestion(word: str, known: Collection[str]) -> str:
    """The nearest known word, or else all of them."""
    by_lower_case = {name.lower(): name for name in sorted(known)}
    if close := difflib.get_close_matches(word.lower()[:100], by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[close[0]]}'?"
    return f"Choose from {', '.join(sorted(known))}." if known else "Remove it."


@dataclass(frozen=True)
class _Site:
    """A place in the spec, what was typed there, and the forms that it may take."""

    place: KeyPath
    typed: Any
    forms: list[Schema]
    parent: "_Site | None" = None

    def mappings(self) -> list[Schema]:
        """The forms that are mappings, narrowed to the `kind` or `method` that was typed."""
        forms = [form for form in self.forms if form.get("type") == "object"]
        return [form for form in forms if self.tags(form)] or forms

    def tags(self, form: Schema) -> list[str]:
        typed = self.typed if isinstance(self.typed, dict) else {}
        keys = form.get("properties", {}).items()
        return [
            key["const"] for name, key in keys if "const" in key and typed.get(name, key.get("default")) == key["const"]
        ]

    def keys(self) -> set[str]:
        return {name for form in self.mappings() for name in form.get("properties", {})}

    def child(self, step: str | int) -> "_Site":
        if isinstance(step, int):
            typed = self.typed[step] if step < len(self.typed) else None
            schemas = [form.get("items") for form in self.forms]
            schemas += [item for form in self.forms for item in form.get("prefixItems", [])[step : step + 1]]
        else:
            typed = self.typed.get(step)
            schemas = [
                form.get("properties", {}).get(step, form.get("additionalProperties")) for form in self.mappings()
            ]
        forms = [form for schema in schemas if isinstance(schema, dict) for form in alternatives(schema)]
        return _Site((*self.place, step), typed, forms, self)


def explain(error: ValidationError, content: Any) -> Iterator[Problem]:
    """The faults behind a failed validation of `content`."""
    root = _Site((), content, [model_schema()])
    found = [(_locate(root, details), details) for details in error.errors()]
    above_a_fault = {site.place[:length] for site, _ in found for length in range(len(site.place))}
    with_a_cause = {site.place for site, details in found if not _is_mismatch(details)}
    for site, details in found:
        # Each member of a union complains of a value that was meant for another member.
        if _is_mismatch(details) and site.place in above_a_fault | with_a_cause:
            continue
        # A list whose items failed is also called too short.
        if details["type"] == "too_short" and site.place in above_a_fault:
            continue
        if problem := _problem(site, details):
            yield problem


def _is_mismatch(details: ErrorDetails) -> bool:
    return details["type"].endswith(("_type", "_parsing", "literal_error", "none_required", "int_from_float"))


def _locate(site: _Site, details: ErrorDetails) -> _Site:
    """Follow an error's path, passing over the names of union members that pydantic puts among the keys."""
    tagged = False
    for count, step in enumerate(details["loc"], 1):
        is_last = count == len(details["loc"])
        mappings = site.mappings()
        if not tagged and not is_last and any(step in site.tags(form) for form in mappings):
            tagged = True
        elif isinstance(step, int):
            site = site.child(step) if isinstance(site.typed, list) else site
        elif isinstance(site.typed, dict) and (step in site.typed or (is_last and details["type"] == "missing")):
            site, tagged = site.child(step), False
    return site


def _problem(site: _Site, details: ErrorDetails) -> Problem | None:
    kind, context = details["type"], details.get("ctx", {})
    if kind.startswith("union_tag") and isinstance(site.typed, dict):
        tag = context["discriminator"].strip("'")
        if tag in ("kind", "method"):
            kind, site = "literal_error" if tag in site.typed else "missing", site.child(tag)
    if kind == "extra_forbidden":
        return Problem(site.place, _unknown_key(site))
    if kind == "missing":
        return _missing(site)
    if kind in ("value_error", "assertion_error"):
        text = str(context["error"])
        return Problem(site.place, text if text.endswith((".", "?")) else f"{text}.")
    if kind.endswith(("too_short", "too_long")):
        limit = next(f"{words} {context[name]:,}" for name, words in _LENGTHS.items() if name in context)
        unit = "character" if kind.startswith("string") else "item"
        return Problem(site.place, f"must have {limit} {unit}{'' if limit.endswith(' 1') else 's'}.")
    if bound := next((f"{words} {context[name]:,}" for name, words in _BOUNDS.items() if name in context), None):
        return Problem(site.place, f"must be {bound}, but is {_shown(site.typed)}.")
    if kind == "finite_number":
        return Problem(site.place, f"must be a finite number, but is {_shown(site.typed)}.")
    if kind == "literal_error" or kind.startswith("union_tag") or _is_mismatch(details):
        return Problem(site.place, _mismatch(site))
    return Problem(site.place, f"{details['msg'].rstrip('.')}, but is {_shown(site.typed)}.")


def _unknown_key(site: _Site) -> str:
    assert site.parent is not None
    key, known = str(site.place[-1]), site.parent.keys()
    hint = suggestion(key, known)
    if site.typed is None and ":" in key:
        hint = "Put a space after the colon."
    elif site.typed is None and not hint.endswith("?"):
        hint += " Inside braces, put a value that holds a comma in quotes."
    elif not hint.endswith("?") and (homes := _homes(site.parent, key)):
        hint = f"It belongs {homes[0]}."
    return f"unknown key '{key[:60]}'. {hint}"


def _homes(site: _Site, key: str) -> list[str]:
    """Where a key that is one level too deep or too shallow would be known."""
    homes = [f"under '{name}'" for name in sorted(site.keys()) if key in site.child(name).keys()]  # noqa: SIM118
    outer = site.parent
    while outer is not None:
        if key in outer.keys():  # noqa: SIM118
            homes.append(f"under '{outer.place[-1]}'" if outer.place else "at the top level")
        outer = outer.parent
    return homes


def _missing(site: _Site) -> Problem | None:
    if site.parent is None or site.typed is not None:
        return Problem(site.place, _mismatch(site))
    if isinstance(key := site.place[-1], int):
        return Problem(site.parent.place, f"must be {describe(site.parent.forms)}, but has {len(site.parent.typed)}.")
    known = site.parent.keys()
    is_tag = bool(choices(site.forms))
    if not is_tag and any(
        suggestion(typed, known) == f"Did you mean '{key}'?" for typed in site.parent.typed.keys() - known
    ):
        return None  # It is there, misspelt, and that has its own message.
    return Problem(site.parent.place, f"'{key}' is missing. Add it, as {describe(site.forms)}.")


def _mismatch(site: _Site) -> str:
    if site.typed is None:
        return f"has no value. Give it {describe(site.forms)}, or remove the key."
    text = f"must be {describe(site.forms)}, but is {_shown(site.typed)}."
    if isinstance(site.typed, str) and (hint := suggestion(site.typed, choices(site.forms))).endswith("?"):
        return f"{text} {hint}"
    if site.keys() and not isinstance(site.typed, dict):
        return f"{text} Its keys are {', '.join(sorted(site.keys()))}."
    if isinstance(site.typed, dict) and list(site.typed.values()) == [None]:
        return f"{text} Put text that starts with a brace in quotes."
    return text


def _shown(typed: object) -> str:
    if not isinstance(typed, str):
        return "a list" if isinstance(typed, list) else "a mapping"
    # A database's address may hold a password.
    return "an address" if "://" in typed else repr(typed if len(typed) <= 60 else f"{typed[:57]}...")
