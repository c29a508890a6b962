"""What an expression may say: one value for each row, by functions that always give the same answer."""

import json
import re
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
WINDOW_FUNCTIONS = frozenset(
    """
    avg bool_and bool_or count count_if count_star cume_dist dense_rank first_value lag last_value lead max mean median
    min nth_value ntile percent_rank quantile_cont rank row_number stddev stddev_pop stddev_samp sum var_pop var_samp
    variance
    """.split()  # noqa: SIM905
)
OF_TEXT = re.compile(
    r"!?~~\*?|regexp_.*|replace|[lr]?trim|lower|upper|left|right|substr.*|split_part|(start|end)s_with"
)
NUMBER_OR_DATE = re.compile(r"(?=.*\d)[\d\s.,:+/eETZ-]+(UTC)?")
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
    "WINDOW",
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
    worded: frozenset[str] = frozenset()  # The columns that it treats as text, as in hour <> 'TBD'.
    conditions: tuple["Expression", ...] = ()  # The parts that AND joins, if it does.
    counted: frozenset[str] = frozenset()  # The columns that it treats as numbers, as in wait / 60.
    windowed: bool = False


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
        (root,) = _tree(connection, text)["statements"][0]["node"]["select_list"]

        def expression(node: Node, conditions: tuple[Expression, ...] = ()) -> Expression:
            nodes = list(_checked(node))
            return Expression(
                sql_of(connection, node),
                columns_in(node),
                frozenset(filter(None, map(_worded, nodes))),
                conditions,
                frozenset(name for part in nodes for name in _counted(part)),
                any(part["class"] == "WINDOW" for part in nodes),
            )

        parts = root["children"] if root["type"] == "CONJUNCTION_AND" else ()
        return expression(root, tuple(map(expression, parts)))


def node_of(connection: duckdb.DuckDBPyConnection, sql: str) -> Node:
    """The tree of an expression that is known to be sound."""
    node: Node = json.loads(_serialized(connection, sql))["statements"][0]["node"]["select_list"][0]
    return node


def sql_of(connection: duckdb.DuckDBPyConnection, node: Node) -> str:
    """The tree as DuckDB writes it."""
    tree = json.loads(_serialized(connection, "1"))
    tree["statements"][0]["node"]["select_list"] = [node]
    return _call(connection, "json_deserialize_sql", json.dumps(tree)).removeprefix("SELECT ")


def columns_in(node: object) -> tuple[str, ...]:
    """The columns that a tree reads."""
    if isinstance(node, dict):
        return (node["column_names"][0],) if "column_names" in node else columns_in(list(node.values()))
    return tuple(dict.fromkeys(name for child in node for name in columns_in(child))) if isinstance(node, list) else ()


def operands(node: Node) -> list[Node]:
    """The arguments of a function, an operator or a comparison."""
    named = [node[key] for key in ("left", "right", "input", "lower", "upper") if key in node]
    return named or [argument["expression"] for argument in node.get("arguments", ())] or node.get("children", [])


def _serialized(connection: duckdb.DuckDBPyConnection, sql: str) -> str:
    return _call(connection, "json_serialize_sql", f"SELECT {sql}")


def _tree(connection: duckdb.DuckDBPyConnection, text: str) -> Node:
    try:
        tree: Node = json.loads(_serialized(connection, text))
    except (duckdb.Error, RecursionError):
        raise SpecError("this expression cannot be read, or is nested too deeply. Simplify it.") from None
    if tree["error"]:
        cause = tree["error_message"].partition("\n")[0]
        raise SpecError(
            f"this is not a SQL expression ({cause}). Put text in 'single quotes', odd names in \"double\"."
        )
    plain = json.loads(_serialized(connection, "1"))["statements"][0]["node"]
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
    name, parts = str(node.get("function_name", node["type"])), operands(node)
    if not parts or parts[0].get("class") != "COLUMN_REF":
        return None
    texts = [part["literal"]["text"] for part in parts if part.get("literal", {}).get("kind") == "STRING"]
    compares = name in ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN", "nullif")
    is_word = compares and not all(map(NUMBER_OR_DATE.fullmatch, texts))
    return str(parts[0]["column_names"][0]) if is_word or OF_TEXT.fullmatch(name) else None


def _counted(node: Node) -> list[str]:
    parts = operands(node)
    beside_number = any(part.get("literal", {}).get("kind") not in (None, "STRING", "NULL_LITERAL") for part in parts)
    if beside_number or node.get("function_name") in ("+", "-", "*", "/", "//", "ln", "log", "round", "sum", "avg"):
        return [part["column_names"][0] for part in parts if "column_names" in part]
    return []


def _check(node: Node, depth: int) -> None:
    if depth > MOST_EXPRESSION_DEPTH:
        raise SpecError(f"an expression may be nested {MOST_EXPRESSION_DEPTH} deep. Split it with 'derive'.")
    if node["class"] not in PLAIN:
        raise SpecError("an expression can have no subquery or '*'. Prepare that in the source.")
    names = node.get("column_names", [node.get("function_name", "")])
    if len(names) > 1:
        raise SpecError(f'a column with a dot in its name needs double quotes. Write "{".".join(names)}".')
    name = names[0].lower()
    if name in CLOCKS and (node["class"] == "FUNCTION" or name not in ("now", "today")):
        raise SpecError(
            f"'{name}' would give another report on every run. Use current_date, which is the --as-of date."
        )
    if node["class"] == "WINDOW" and name not in WINDOW_FUNCTIONS:
        raise SpecError(f"'{name}' is not allowed with OVER. {suggestion(name, sorted(WINDOW_FUNCTIONS))}")
    if node["class"] == "FUNCTION" and name in WINDOW_FUNCTIONS:
        raise SpecError("a function of many rows must say which. Add OVER () for all, or OVER (PARTITION BY day).")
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
