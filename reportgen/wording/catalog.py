"""The sentence for each code, as a Jinja template. Each is compiled when it is first needed."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from jinja2 import DictLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from reportgen.errors import OutputError
from reportgen.results.text import Count, Text
from reportgen.results.walk import Part, rewritten
from reportgen.wording import grammar, numbers, units
from reportgen.wording.reading import Reading

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # Every scalar is text, so `no` stays a word.
_SPARE_SPACE = re.compile(r"(?<=[ \n(])[ \n]+|[ \n]+(?=[.,;)](?: |\n|$))")
WORDING: ContextVar[tuple[tuple[tuple[str, str], ...], float, str, date | None]] = ContextVar(
    "wording", default=((), 0.95, "rows", None)
)


@contextmanager
def speaking(paths: Sequence[Path], level: float, row_name: str = "rows", today: date | None = None) -> Iterator[None]:
    """Within this, the sentences of these files replace ours, later files first. Every sentence knows the rest."""
    try:
        token = WORDING.set((tuple((path.name, path.read_text("utf-8-sig")) for path in paths), level, row_name, today))
    except (OSError, UnicodeError) as error:
        raise OutputError(f"a file of the theme cannot be read ({error}). Templates must be UTF-8.") from error
    try:
        yield
    finally:
        WORDING.reset(token)


def say(code: str, /, **values: Any) -> str:
    """The words for a code and its values, or for a `Text`."""
    if isinstance(code, Text):
        return say(code.code, **code.values)
    own, level, row_name, today = WORDING.get()
    environment, sentences = _environment(own)
    if code in sentences and "{" not in sentences[code]:
        return sentences[code]
    try:
        words = environment.get_template(code).render(
            values, confidence=units.level_text(level), row_name=row_name, today=today
        )
    except OutputError:
        raise
    except Exception as error:  # A user's template can raise anything.
        if not own:
            raise
        raise OutputError(
            f"the words for '{code}' cannot be made ({type(error).__name__}: {error}). It has the values "
            f"{', '.join(values) or 'of none'}: start again from our sentence in templates/text."
        ) from error
    words = _SPARE_SPACE.sub("", words).replace("\n", " ").strip(" ")
    return grammar.opening(words) if code.endswith((".heading", ".text")) else words


def worded(whole: Part) -> Part:
    """A copy with words in place of every `Text`."""
    return rewritten(whole, {Text: say})


def _said(value: object) -> object:
    if isinstance(value, Count):
        return say("count", count=value)
    return say(value) if isinstance(value, Text) else value


def _flattened(tree: object, name: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    if not isinstance(tree, dict):
        raise OutputError(
            f"{name}: {prefix[:-1] or 'the file'} must map each code to its sentence, as ours in templates/text do."
        )
    for key, value in tree.items():
        yield from [(prefix + key, value)] if isinstance(value, str) else _flattened(value, name, f"{prefix}{key}.")


def _parsed(name: str, content: str) -> dict[str, str]:
    try:
        return dict(_flattened(yaml.load(content, _LOADER) or {}, name))
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())
        raise OutputError(
            f"{name}: it is not YAML ({cause}). Put a sentence that starts with a brace in quotes."
        ) from None


@cache
def our_sentences() -> dict[str, str]:
    folder = Path(str(files("reportgen.templates"))) / "text"
    parts = (_parsed(path.name, path.read_text("utf-8")) for path in sorted(folder.glob("*.yaml")))
    return {code: sentence for part in parts for code, sentence in part.items()}


@lru_cache(maxsize=8)
def _environment(own: tuple[tuple[str, str], ...]) -> tuple[ImmutableSandboxedEnvironment, dict[str, str]]:
    sentences = our_sentences() | {code: words for file in own for code, words in _parsed(*file).items()}
    environment = ImmutableSandboxedEnvironment(
        loader=DictLoader(sentences), undefined=StrictUndefined, finalize=_said, cache_size=-1, optimized=False
    )

    def spoken(function: Callable[..., object]) -> Callable[..., object]:
        return lambda *values, **options: _said(function(*map(_said, values), **options))

    filters: dict[str, Callable[..., object]] = {
        "amount": units.amount,
        "plural": units.plural,
        "opening": grammar.opening,
        "first_sentence": grammar.first_sentence,
        "verb": grammar.agreeing,
        "extra": grammar.extra_subject,
        "number": numbers.number_text,
        "percent": numbers.percent_text,
        "about": grammar.round_value,
        "value": grammar.value_text,
        "reading": Reading.of,
        "date": lambda day, **options: say("calendar.date", day=day, **{"short": False, "year": True} | options),
        "listed": lambda items, most=None: say("list", items=[_said(item) for item in items], most=most),
        "rows": lambda count: say("rows", count=count),
    }
    environment.filters |= {name: spoken(function) for name, function in filters.items()}
    environment.tests |= {"counted": units.is_counted, "in_points": units.is_percent, "yes": grammar.is_yes}
    environment.globals["say"] = say
    return environment, sentences
