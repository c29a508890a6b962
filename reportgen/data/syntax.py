"""What an expression may say: one value from one row's own columns, by functions that always give the same answer."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import duckdb

from reportgen.data.limits import EXPRESSION_MEMORY, MOST_EXPRESSION_CHARACTERS, MOST_EXPRESSION_DEPTH
from reportgen.data.names import suggestion
from reportgen.errors import SpecError

Node = dict[str, Any]

FUNCTIONS = frozenset(
    """
    abs acos acosh asin asinh atan atan2 atanh cbrt ceil ceiling cos cosh cot degrees exp floor fmod gamma greatest
    isfinite isinf isnan least lgamma ln log log10 log2 mod pi pow power radians round round_even sign sin sinh sqrt
    tan tanh trunc xor
    coalesce if ifnull nullif
    concat concat_ws contains ends_with instr lcase left len length like_escape ilike_escape lower ltrim md5 position
    prefix regexp_extract regexp_full_match regexp_matches regexp_replace replace reverse right rtrim split_part
    starts_with strip_accents strpos substr substring suffix translate trim ucase upper list_contains list_value
    century date_add date_diff date_part date_sub date_trunc datediff datepart datetrunc day dayname dayofmonth
    dayofweek dayofyear decade epoch epoch_ms hour isodow isoyear last_day make_date make_time make_timestamp minute
    month monthname quarter second strftime strptime time_bucket timezone to_days to_hours to_minutes to_months
    to_quarters to_seconds to_timestamp to_weeks to_years try_strptime week weekday weekofyear year yearweek
    """.split()  # noqa: SIM905
)
CLOCKS = frozenset(
    {"now", "today", "current_time", "current_timestamp", "localtime", "localtimestamp", "get_current_timestamp"}
)
PLAIN = {
    "BETWEEN",
    "CASE",
    "CAST",
    "COLUMN_REF",
    "COMPARISON",
    "CONJUNCTION",
    "CONSTANT",
    "FUNCTION",
    "OPERATOR",
    "TYPE",
}
LOCKS: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": EXPRESSION_MEMORY,
    "temp_directory": "",
    "threads": 1,
}


@dataclass(frozen=True)
class Expression:
    """Checked SQL. Only text that DuckDB wrote from the checked tree is ever run."""

    sql: str
    columns: tuple[str, ...]
    worded: frozenset[str] = frozenset()  # The columns that it compares with a word, as in hour <> 'TBD'.
    conditions: tuple["Expression", ...] = ()  # The parts that AND joins, if it does.


def connect() -> duckdb.DuckDBPyConnection:
    """An empty database that can reach no file, extension or setting."""
    connection = duckdb.connect(config=LOCKS)
    connection.execute("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET lock_configuration = true")
    return connection


@cache
def parse(text: str) -> Expression:
    """Check an expression, and find the columns that it reads."""
    if len(text) > MOST_EXPRESSION_CHARACTERS:
        raise SpecError(f"an expression may have {MOST_EXPRESSION_CHARACTERS:,} characters. Split it with 'derive'.")
    with connect() as connection:
        tree = _tree(connection, text)
        query = tree["statements"][0]["node"]
        (root,) = query["select_list"]

        def expression(node: Node, conditions: tuple[Expression, ...] = ()) -> Expression:
            nodes = list(_checked(node))
            columns = tuple(dict.fromkeys(part["column_names"][0] for part in nodes if part["class"] == "COLUMN_REF"))
            query["select_list"] = [node]
            sql = _call(connection, "json_deserialize_sql", json.dumps(tree))
            return Expression(
                sql.removeprefix("SELECT "), columns, frozenset(filter(None, map(_worded, nodes))), conditions
            )

        parts = root["children"] if root["type"] == "CONJUNCTION_AND" else ()
        return expression(root, tuple(map(expression, parts)))


def _tree(connection: duckdb.DuckDBPyConnection, text: str) -> Node:
    try:
        tree: Node = json.loads(_call(connection, "json_serialize_sql", f"SELECT {text}"))
    except (duckdb.Error, RecursionError):
        raise SpecError("this expression cannot be read, or is nested too deeply. Simplify it.") from None
    if tree["error"]:
        cause = tree["error_message"].partition("\n")[0]
        raise SpecError(
            f"this is not a SQL expression ({cause}). Put text in 'single quotes', odd names in \"double\"."
        )
    plain = json.loads(_call(connection, "json_serialize_sql", "SELECT 1"))["statements"][0]["node"]
    query = tree["statements"][0]["node"]
    selected = query.get("select_list", ())
    if (
        len(tree["statements"]) > 1
        or len(selected) != 1
        or selected[0].get("alias")
        or query | {"select_list": 0} != plain | {"select_list": 0}
    ):
        raise SpecError(
            "this must be one SQL expression, such as distance > 200, and not a list or a query. Shorten it."
        )
    return tree


def _call(connection: duckdb.DuckDBPyConnection, function: str, argument: str) -> str:
    return str(connection.execute(f"SELECT {function}(?::VARCHAR)", [argument]).fetchall()[0][0])


def _checked(node: object, depth: int = 0) -> Iterator[Node]:
    """Every part of the expression. Anything that is not allowed there is refused."""
    if isinstance(node, list):
        for child in node:
            yield from _checked(child, depth)
    elif isinstance(node, dict):
        if "class" in node:
            depth += 1
            _check(node, depth)
            yield node
        yield from _checked(list(node.values()), depth)


def _worded(node: Node) -> str | None:
    if node["type"] in ("COMPARE_EQUAL", "COMPARE_NOTEQUAL"):
        first, *others = node["left"], node["right"]
    elif node["type"] in ("COMPARE_IN", "COMPARE_NOT_IN"):
        first, *others = node["children"]
    elif node.get("function_name") == "nullif" and node["arguments"]:
        first, *others = (argument["expression"] for argument in node["arguments"])
    else:
        return None
    texts = [other["literal"]["text"] for other in others if other.get("literal", {}).get("kind") == "STRING"]
    is_word = any(not any(map(str.isdigit, text)) for text in texts)
    return str(first["column_names"][0]) if is_word and first["class"] == "COLUMN_REF" else None


def _check(node: Node, depth: int) -> None:
    if depth > MOST_EXPRESSION_DEPTH:
        raise SpecError(f"an expression may be nested {MOST_EXPRESSION_DEPTH} deep. Split it with 'derive'.")
    if node["class"] not in PLAIN:
        raise SpecError("an expression sees one row at a time: no subquery, window or '*'. Prepare that in the source.")
    names = node.get("column_names", [node.get("function_name", "")])
    if len(names) > 1:
        raise SpecError(f'a column with a dot in its name needs double quotes. Write "{".".join(names)}".')
    name = names[0].lower()
    if name in CLOCKS and (node["class"] == "FUNCTION" or name not in ("now", "today")):
        raise SpecError(
            f"'{name}' would give another report on every run. Use current_date, which is the --as-of date."
        )
    if node["class"] == "FUNCTION" and name not in FUNCTIONS and any(map(str.isalpha, name)):
        hint = suggestion(name, sorted(FUNCTIONS))
        advice = hint if hint.endswith("?") else "Only functions of one row's numbers, text and dates are."
        raise SpecError(f"the function '{name}' is not allowed in an expression. {advice}")
    if name in ("^", "**") and _is_negated(node["arguments"][0]["expression"]):
        raise SpecError("SQL reads -x^2 as the square of -x, unlike mathematics. Write -(x^2), or pow(-x, 2).")


def _is_negated(node: Node) -> bool:
    if node["class"] == "CONSTANT":
        return str(node["literal"].get("text")).startswith("-")
    return node.get("function_name") == "-" and len(node["arguments"]) == 1
