"""Reading a spec, with all its errors at once."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit
from pydantic import ValidationError

from reportgen.errors import SpecError
from reportgen.spec.consistency import inconsistencies
from reportgen.spec.model import Spec
from reportgen.spec.names import can_name_reports, folded
from reportgen.spec.places import MOST_BYTES
from reportgen.spec.problems import explain
from reportgen.spec.tree import Problem, Tree, Unreadable, parse

MOST_PROBLEMS = 50


@dataclass(frozen=True)
class SpecFile:
    """A valid spec, and where it came from."""

    spec: Spec
    name: str  # The file's name without its suffix, which names the output folder.
    folder: Path  # What the spec's paths are relative to.
    digest: str
    path: Path | None = None

    def __post_init__(self) -> None:
        if not can_name_reports(self.name):
            where = self.path or "spec"
            raise SpecError(f"{where}: '{self.name}' cannot name a folder. Rename it, with letters, digits, - and _.")


def read_specs(paths: Sequence[Path]) -> Iterator[SpecFile | SpecError]:
    """Each spec or its faults. Specs of one name would share an output folder, so none of them is taken."""
    counts = Counter(folded(path.stem) for path in paths if path.is_file())
    for path in paths:
        try:
            spec = read_spec(path)
            if counts[folded(path.stem)] > 1:
                twin = next(other for other in paths if other != path and folded(other.stem) == folded(path.stem))
                raise SpecError(f"{path}: it has the same name as {twin}, so their reports would collide. Rename one.")
        except SpecError as error:
            yield error
        except Exception as error:  # No spec may stop the others, whatever it holds.
            yield SpecError(f"{path}: the spec cannot be checked ({type(error).__name__}: {error}).")
        else:
            yield spec


def read_spec(path: Path, *, has_frame: bool = False) -> SpecFile:
    """Raises a `SpecError` that lists every fault."""
    raw = read_bytes(path)
    spec = parse_spec(raw, str(path), path.parent, has_frame=has_frame)
    return SpecFile(spec, path.stem, path.parent.absolute(), hashlib.sha256(raw).hexdigest(), path)


def read_bytes(path: Path) -> bytes:
    """A spec's file, or enough of it to see that it is too long."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except IsADirectoryError:
        raise SpecError(f"{path}: this is a folder, with no spec to run. Name a .yaml or .yml file.") from None
    except OSError as error:
        raise SpecError(f"{path}: the spec cannot be read ({error.strerror}). Check its path.") from None


def spec_from_mapping(mapping: Mapping[str, Any], name: str, *, has_frame: bool = False) -> SpecFile:
    """A spec given from Python. It is read as if typed, and its paths are relative to the working folder."""

    def plain(value: object) -> object:
        if isinstance(value, Mapping):
            return dict(value)
        return value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, range) else str(value)

    try:
        raw = json.dumps(mapping, default=plain).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise SpecError(f"spec: it must be made of mappings, lists, text and numbers ({error}).") from None
    spec = parse_spec(raw, "spec", Path(), has_frame=has_frame, lines=False)
    return SpecFile(spec, name, Path.cwd(), hashlib.sha256(raw).hexdigest())


def parse_spec(raw: bytes, label: str, folder: Path | None, *, has_frame: bool = False, lines: bool = True) -> Spec:
    """Raises a `SpecError` with one line for each fault, each starting with `label`.

    The theme's files are looked for in `folder`, if one is given.
    """
    if len(raw) > MOST_BYTES:
        raise SpecError(f"{label}: a spec may have at most {MOST_BYTES:,} bytes. Name a spec, not a data file.")
    try:
        tree = parse((raw and UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup) or "")
    except Unreadable as error:
        raise _refusal(label, Tree(), [error.problem], lines) from None
    if not isinstance(tree.content, dict):
        text = "a spec is a mapping with the keys 'title', 'data' and 'analyses'. 'reportgen init' prints one."
        raise _refusal(label, tree, [Problem((), text)], lines)
    problems = tree.problems
    try:
        spec, whole = Spec.model_validate(tree.content), True
    except ValidationError as error:
        problems += explain(error, tree.content)
        spec, whole = _sound_part(tree.content, error), False
    names_no_source = spec.data is None or spec.data.source is None
    # A `data` that failed, or was misspelt, has its message already.
    has_source = has_frame or not names_no_source or not whole
    problems += inconsistencies(spec, folder, has_source=has_source, whole=len(spec.analyses) == _count(tree.content))
    if problems:
        raise _refusal(label, tree, problems, lines)
    return spec


def _count(content: dict[str, Any]) -> int | None:
    return len(content["analyses"]) if isinstance(content.get("analyses"), dict) else None


def _sound_part(content: dict[str, Any], error: ValidationError) -> Spec:
    """The spec without the keys and analyses that failed, so that faults between the rest are found at once."""
    failed = {details["loc"][: 2 if details["loc"][:1] == ("analyses",) else 1] for details in error.errors()}
    sound = {key: value for key, value in content.items() if (key,) not in failed}
    analyses = {name: keys for name, keys in sound.get("analyses", {}).items() if ("analyses", name) not in failed}
    with suppress(ValidationError):
        return Spec.model_validate(sound | {"analyses": analyses})
    return Spec.model_construct(analyses={})


def _refusal(label: str, tree: Tree, problems: list[Problem], lines: bool) -> SpecError:
    messages = []
    for problem in sorted(dict.fromkeys(problems), key=tree.line):
        place = problem.place[:-1] if problem.text.startswith("unknown key") else problem.place
        key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place).removeprefix(".")
        messages.append(
            ": ".join(
                filter(
                    None, [f"{label}:{tree.line(problem)}" if lines else label, key, problem.text.replace("\n", " ")]
                )
            )
        )
    if len(messages) > MOST_PROBLEMS:
        messages[MOST_PROBLEMS:] = [f"{label}: and {len(messages) - MOST_PROBLEMS:,} more."]
    return SpecError("\n".join(messages))
