"""YAML text as plain mappings, lists and text, with the line of every key."""

from dataclasses import dataclass, field
from typing import Any

import yaml

MOST_DEPTH = 20
MOST_VALUES = 50_000  # Counted with aliases written out.

KeyPath = tuple[str | int, ...]

_STANDARD_TAGS = {
    f"tag:yaml.org,2002:{name}"
    for name in ("str", "int", "float", "bool", "null", "timestamp", "map", "seq", "merge", "value", "yaml")
}
_QUOTE = "Put a value in quotes if it holds ': ' or starts with a sign such as {, [, *, &, !, % or @."


@dataclass(frozen=True)
class Problem:
    """One fault in a spec. Its line is that of its place, unless it is given."""

    place: KeyPath
    text: str
    line: int | None = None


class Unreadable(Exception):
    """The text has a fault that hides any others."""

    def __init__(self, text: str, line: int) -> None:
        self.problem = Problem((), text, line)


@dataclass
class Tree:
    """Scalars stay as they were typed, since only a field knows whether `010` or `no` is text."""

    content: Any = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    _values: int = 0

    def line(self, problem: Problem) -> int:
        """The line of a problem's key, or of the nearest mapping that is there."""
        places = (problem.place[:length] for length in range(len(problem.place), 0, -1))
        return problem.line or next((self.lines[place] for place in places if place in self.lines), 1)

    def plain(self, node: yaml.Node, place: KeyPath) -> Any:
        """The content of a node."""
        line = node.start_mark.line + 1
        self._values += 1
        if len(place) > MOST_DEPTH or self._values > MOST_VALUES:
            limits = f"{MOST_DEPTH} levels or {MOST_VALUES:,} values"
            raise Unreadable(f"the spec, with its aliases written out, has more than {limits}. Simplify it.", line)
        if node.tag not in _STANDARD_TAGS:
            self.problems.append(Problem(place, f"'{node.tag}' is a YAML tag, and specs take none. {_QUOTE}", line))
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        if isinstance(node, yaml.SequenceNode):
            self.lines.update({(*place, index): item.start_mark.line + 1 for index, item in enumerate(node.value)})
            return [self.plain(item, (*place, index)) for index, item in enumerate(node.value)]
        # In a list, as in `missing: [null]`, the word itself is meant.
        in_list = bool(place) and isinstance(place[-1], int)
        is_null = node.tag.endswith(":null") and node.value in ("", "~", "null")
        return None if is_null and not in_list else _text(node)

    def _mapping(self, node: yaml.MappingNode, place: KeyPath) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                self.problems.append(Problem(place, f"a key must be plain text. {_QUOTE}", line))
            elif key.tag.endswith(":merge"):
                merged = self._merged(value, place, line) | merged
            elif (name := _text(key)) in own:
                text = f"'{name}' is given twice, first on line {self.lines[*place, name]}. Remove or rename one."
                self.problems.append(Problem(place, text, line))
            else:
                self.lines[*place, name] = line
                own[name] = self.plain(value, (*place, name))
        return merged | own

    def _merged(self, node: yaml.Node, place: KeyPath, line: int) -> dict[str, Any]:
        content = self.plain(node, (*place, "<<"))
        mappings = content if isinstance(content, list) else [content]
        if not all(isinstance(mapping, dict) for mapping in mappings):
            self.problems.append(Problem(place, "'<<' merges mappings only. Give it the alias of one.", line))
            return {}
        return {key: value for mapping in reversed(mappings) for key, value in mapping.items()}


class _Loader(yaml.SafeLoader):
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise Unreadable(f"the spec is nested more than {MOST_DEPTH} levels deep. Simplify it.", self.line + 1)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


def parse(text: str) -> Tree:
    """Raises `Unreadable` unless the text is one YAML document."""
    try:
        node = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise Unreadable("this is not plain text. Save the spec as text, with no control characters.", line) from None
    if node is None:
        raise Unreadable("the spec is empty. 'reportgen init DATA_FILE' prints one to start from.", 1)
    tree = Tree()
    tree.content = tree.plain(node, ())
    return tree


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> Unreadable:
    assert error.problem_mark is not None
    line = error.problem_mark.line + 1
    if text[error.problem_mark.index :].startswith("\t"):
        return Unreadable("YAML allows no tab here. Use spaces.", line)
    if error.problem == "but found another document":
        return Unreadable("a file holds one spec. Move what follows '---' to a file of its own.", line)
    begun = f", {error.context} from line {error.context_mark.line + 1}" if error.context and error.context_mark else ""
    return Unreadable(
        f"this is not valid YAML ({error.problem}{begun}). Check indentation and brackets. {_QUOTE}", line
    )


def _text(node: yaml.Node) -> str:
    # JSON escapes a character beyond 16 bits as two halves, which PyYAML leaves apart.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
