"""Rewrites a checked expression where DuckDB's answer is not the one that an analyst means."""

import re
from functools import lru_cache

import duckdb
import pyarrow as pa

from reportgen.data.cells.parsed import MISSING_WORDS
from reportgen.data.limits import MOST_EXPRESSION_CHARACTERS
from reportgen.data.syntax import Node, columns_in, connect, node_of, operands, sql_of
from reportgen.errors import SpecError

ROW = "number of the row"
INSTANT = "{} as an instant"  # The twin of a column of times that were written with their offsets.

COMPARISONS = {
    "COMPARE_EQUAL": "=",
    "COMPARE_NOTEQUAL": "<>",
    "COMPARE_LESSTHAN": "<",
    "COMPARE_LESSTHANOREQUALTO": "<=",
    "COMPARE_GREATERTHAN": ">",
    "COMPARE_GREATERTHANOREQUALTO": ">=",
    "COMPARE_DISTINCT_FROM": "IS DISTINCT FROM",
    "COMPARE_NOT_DISTINCT_FROM": "IS NOT DISTINCT FROM",
}
MATCHES = frozenset(
    "COMPARE_EQUAL COMPARE_IN ~~ ~~* contains starts_with ends_with prefix suffix regexp_matches "  # noqa: SIM905
    "regexp_full_match".split()
)
MISMATCHES = frozenset({"COMPARE_NOTEQUAL", "COMPARE_NOT_IN", "!~~", "!~~*"})
BY_POSITION = frozenset({"row_number", "lag", "lead", "ntile", "first_value", "last_value", "nth_value"})
WHOLE = frozenset({"tinyint", "smallint", "integer", "bigint", "hugeint"})
FLOATING = frozenset({"float", "double"})
DAY = re.compile(r"\s*\d{4}[-/]\d\d?[-/]\d\d?\s*")
WHOLE_DAYS = re.compile(
    r"to_(day|week|month|quarter|year)s\(.*|CAST\('(\s*-?\d+ *(day|week|month|year)s?)+' AS .*", re.I
)
GROWTH = 10  # How much longer than the longest expression its rewriting may be.


@lru_cache(maxsize=256)
def meant(sql: str, schema: pa.Schema, condition: bool, missing: tuple[str, ...]) -> str:
    """The SQL to run over such columns. A `condition` chooses rows; `missing` has the spec's words for a blank."""
    with connect() as connection:
        rewriter = _Rewriter(connection, schema, missing)
        root = rewriter.rewritten(node_of(connection, sql), condition)
        if rewriter.type(root) in ("decimal", "hugeint"):
            # By way of text, since the direct cast can miss the nearest double.
            root = rewriter.fill("_0::VARCHAR::DOUBLE", root)
        return rewriter.sql(root)


def _name(node: Node) -> str:
    return str(node.get("function_name", "").lower() or node["type"])


def _text(node: Node) -> str | None:
    literal = node.get("literal", {"kind": "NULL_LITERAL"})
    return None if literal["kind"] == "NULL_LITERAL" else str(literal["text"])


def _substituted(value: object, columns: dict[str, Node]) -> object:
    if isinstance(value, list):
        return [_substituted(child, columns) for child in value]
    if not isinstance(value, dict):
        return value
    if value.get("class") == "COLUMN_REF":
        return columns.get(value["column_names"][0], value)
    return {key: _substituted(child, columns) for key, child in value.items()}


class _Rewriter:
    """Works from the leaves up, and asks DuckDB for the type of each part."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, schema: pa.Schema, missing: tuple[str, ...]):
        self._connection, self._names = connection, {name.lower() for name in schema.names}
        self._empty = connection.from_arrow(schema.empty_table().__arrow_c_stream__())
        self._blanks = {word.lower() for word in (*MISSING_WORDS, *missing)} - {"none"}

    def sql(self, node: Node) -> str:
        sql = sql_of(self._connection, node)
        if len(sql) > GROWTH * MOST_EXPRESSION_CHARACTERS:
            raise SpecError("this expression is nested too deeply. Split it with 'derive'")
        return sql

    def type(self, node: Node) -> str:
        try:
            return str(self._empty.project(self.sql(node)).types[0].id)
        except duckdb.Error:
            return ""  # Running the expression reports the fault.

    def fill(self, template: str, *parts: Node) -> Node:
        """The template with these parts in place of _0, _1 and so on."""
        return self._with(node_of(self._connection, template), {f"_{at}": part for at, part in enumerate(parts)})

    def _with(self, node: Node, columns: dict[str, Node]) -> Node:
        found = _substituted(node, columns)
        assert isinstance(found, dict)
        return found

    def rewritten(self, node: Node, condition: bool = False) -> Node:
        name = _name(node)
        if name == "timezone" and len(operands(node)) == 2:
            return self._in_zone(*operands(node))
        if name == "if" and len(operands(node)) == 3:
            return self.rewritten(self.fill("CASE WHEN _0 THEN _1 ELSE _2 END", *operands(node)))
        logical = condition and name in ("CONJUNCTION_AND", "CONJUNCTION_OR", "OPERATOR_NOT")
        node = {key: self._below(key, child, logical) for key, child in node.items()}
        result = self._window(node) if node["class"] == "WINDOW" else self._operation(name, node)
        blank = self._when_blank(name, operands(node)) if condition and name in MATCHES | MISMATCHES else None
        return result if blank is None else self.fill(f"coalesce(_0, {blank})", result)

    def _below(self, key: str, value: object, condition: bool) -> object:
        if isinstance(value, list):
            return [self._below(key, child, condition) for child in value]
        if not isinstance(value, dict):
            return value
        if "class" in value:
            return self.rewritten(value, condition or key in ("when_expr", "filter_expr"))
        return {inner: self._below(inner, child, False) for inner, child in value.items()}

    def _when_blank(self, name: str, parts: list[Node]) -> bool | None:
        """A blank cell matches no given value but ''. None leaves the test undecided."""
        read = [part for part in parts if columns_in(part)]
        if len(read) != 1 or (read[0]["class"] != "COLUMN_REF" and self.type(read[0]) in FLOATING):
            return None
        given = {text.strip().lower() for text in map(_text, parts) if text is not None}
        if "" in given:
            return name in MATCHES
        # In x <> 'NA' the blanks may be the very cells that held NA.
        is_equality = name.startswith("COMPARE")
        return None if is_equality and given & self._blanks else name in MISMATCHES

    def _operation(self, name: str, node: Node) -> Node:
        parts = operands(node)
        if name in COMPARISONS:
            return self._compared(COMPARISONS[name], *parts)
        if name == "COMPARE_BETWEEN":
            value, low, high = parts
            return self.fill("_0 AND _1", self._compared(">=", value, low), self._compared("<=", value, high))
        if name == "COMPARE_IN" and self.type(parts[0]).startswith("timestamp"):
            days = [part for part in parts[1:] if self._is_day(part)]
            listed = ", ".join(f"_{at + 1}" for at in range(len(days)))
            return self.fill(f"_0::DATE IN ({listed}) OR _{len(days) + 1}", parts[0], *days, node) if days else node
        if name in ("greatest", "least") and parts:
            blank = " OR ".join(f"_{at + 1} IS NULL" for at in range(len(parts)))
            result = self.fill(f"CASE WHEN NOT ({blank}) THEN _0 END", node, *map(self._number, parts))
            self.sql(result)  # Each level of nesting doubles the text, which this bounds.
            return result
        if name == "/":
            return self._number(node)
        if name in ("//", "%", "mod") and len(parts) == 2:
            result = self._number(self.fill("floor(_0 / _1)" if name == "//" else "fmod(_0, _1)", *parts))
            return self.fill("_0::BIGINT", result) if set(map(self.type, parts)) <= WHOLE else result
        if name in ("-", "epoch", "date_diff", "datediff", "date_sub") and parts:
            return self._elapsed(name, node, parts)
        return node

    def _number(self, node: Node) -> Node:
        """NaN would rank above every number, so it becomes missing."""
        computed = node["class"] not in ("COLUMN_REF", "CONSTANT")
        return self.fill("nullif(_0, 'NaN'::DOUBLE)", node) if computed and self.type(node) in FLOATING else node

    def _compared(self, operator: str, left: Node, right: Node) -> Node:
        def side(own: Node, other: Node) -> Node:
            kind = self.type(own)
            if kind.startswith("timestamp") and self._is_day(other):
                return self.fill("_0::DATE", own)
            if kind == "date" and ":" in (_text(other) or ""):
                return self.fill("_0::TIMESTAMP", own)
            return self._number(own) if kind in FLOATING else own

        return self.fill(f"_0 {operator} _1", side(left, right), side(right, left))

    def _is_day(self, node: Node) -> bool:
        """Whether it names a day. To DuckDB, a day less an interval of days is a timestamp."""
        if (text := _text(node)) is not None:
            return bool(DAY.fullmatch(text))
        if self.type(node) == "date":
            return True
        name, parts = _name(node), operands(node)
        if name in ("+", "-", "date_add") and len(parts) == 2:
            return self._is_day(parts[0]) and bool(WHOLE_DAYS.fullmatch(self.sql(parts[1])))
        return name in ("date_trunc", "datetrunc") and len(parts) == 2 and self._is_day(parts[1])

    def _instant(self, node: Node) -> Node | None:
        """The same with the true instants of its columns, if their offsets are known."""
        twins = {name: INSTANT.format(name.lower() if name.isascii() else name) for name in columns_in(node)}
        known = {name: self.fill("_") | {"column_names": [twin]} for name, twin in twins.items() if self._has(twin)}
        return self._with(node, known) if known else None

    def _has(self, column: str) -> bool:
        return column.lower() in self._names

    def _elapsed(self, name: str, node: Node, parts: list[Node]) -> Node:
        """Time that passes across a change of the clocks is measured between instants."""
        times = parts if name in ("-", "epoch") else parts[1:]
        by_clock = times is parts or re.match("h|mi|s", _text(parts[0]) or "", re.IGNORECASE)
        if by_clock and all(time["class"] == "COLUMN_REF" and self._instant(time) for time in times):
            return self._instant(node) or node
        return node

    def _in_zone(self, zone: Node, time: Node) -> Node:
        """The clock in that zone. A time with no offset is in UTC, unless an inner AT TIME ZONE says where."""
        source = self.fill("'UTC'")
        if _name(time) == "timezone" and len(operands(time)) == 2:
            source, time = operands(time)
        zone, source, time = map(self.rewritten, (zone, source, time))
        if instant := self._instant(time):
            source, time = self.fill("'UTC'"), instant
        if self.type(time) == "timestamp with time zone":
            return self.fill("timezone(_0, _1)", zone, time)
        return self.fill("timezone(_0, timezone(_1, _2::TIMESTAMP))", zone, source, time)

    def _window(self, node: Node) -> Node:
        """Ties are broken by the order of the source, so that every run gives the same answer."""
        if _name(node) not in BY_POSITION and not node["end"].endswith("ROWS") and not node["start"].endswith("ROWS"):
            return node
        if re.search("(PRECEDING|FOLLOWING)_RANGE|GROUPS", node["start"] + node["end"]):
            return node
        return node | {"orders": [*node["orders"], *self.fill(f'lag(1) OVER (ORDER BY "{ROW}")')["orders"]]}
