"""Running a checked SQL expression over columns, in bounded time and memory."""

import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace

import duckdb
import numpy as np
import pyarrow as pa

from reportgen.data import limits
from reportgen.data.arrow import to_mask, to_vector
from reportgen.data.meanings import ROW, meant
from reportgen.data.names import find, suggestion
from reportgen.data.syntax import Expression, connect, parse
from reportgen.errors import DataError, SpecError
from reportgen.stats.arrays import Mask, Vector

WANTED = "row is wanted"


@dataclass(frozen=True)
class Evaluation:
    """An expression's value in each row. It is null in the rows where it `failed`."""

    cells: pa.Array
    failed: Mask | None = None


def evaluate(expression: str, columns: Mapping[str, Vector]) -> Vector:
    """The value of a numeric expression in each row of these columns, with NaN for missing."""
    parsed, known = parse(expression), list(columns)
    rows = len(columns[known[0]]) if known else 1
    inputs = {}
    for name in parsed.columns:
        if not (places := find(name, known)):
            raise SpecError(f"there is no '{name}' in this expression's reach. {suggestion(name, known)}")
        values = np.asarray(columns[known[places[0]]], np.float64)
        inputs[name] = pa.array(values, from_pandas=True)
    number = replace(parsed, sql=f"CAST({parsed.sql} AS DOUBLE)")
    result = compute(number, inputs, np.ones(rows, np.bool_))
    if result.failed is not None:
        raise DataError(f"'{expression}' cannot be computed: {failure(number, inputs, int(result.failed.argmax()))}.")
    return to_vector(result.cells)


def compute(
    expression: Expression,
    inputs: Mapping[str, pa.Array],
    wanted: Mask,
    *,
    condition: bool = False,
    missing: tuple[str, ...] = (),
) -> Evaluation:
    """Evaluate in the wanted rows. An error in one row, such as the logarithm of zero, fails only that row."""
    table = _table(inputs, wanted)
    if expression.windowed:
        table = table.append_column(ROW, pa.arange(0, len(wanted)))
    sql = meant(expression.sql, table.schema, condition, missing)
    if expression.windowed:
        return Evaluation(_over_rows(sql, table))
    sql = f'CASE WHEN "{WANTED}" THEN {sql} END'
    try:
        return Evaluation(_run(sql, table).column(0).combine_chunks())
    except duckdb.Error as error:
        cause = _cause(error)
    try:
        tried = _run(f"TRY({sql}), TRY(({sql}) IS NULL) IS NULL", table)
    except duckdb.Error:
        raise SpecError(cause) from None
    return Evaluation(tried.column(0).combine_chunks(), to_mask(tried.column(1)))


def _over_rows(sql: str, table: pa.Table) -> pa.Array:
    """A window sees only the wanted rows, and returns them in an order of its own."""
    try:
        found = _run(f'{sql}, "{ROW}"', table.filter(table[WANTED]))
    except duckdb.Error as error:
        raise DataError(
            f"{_cause(error)}. Derive the part that fails as a column of its own, to see its row."
        ) from None
    places = np.full(len(table), -1)
    places[found.column(1).to_numpy()] = np.arange(len(found))
    return found.column(0).combine_chunks().take(pa.array(places, mask=places < 0))


def failure(expression: Expression, inputs: Mapping[str, pa.Array], row: int) -> str:
    """Why the expression fails in this row."""
    table = _table({name: cells[row : row + 1] for name, cells in inputs.items()}, np.ones(1, np.bool_))
    try:
        _run(meant(expression.sql, table.schema, False, ()), table)
    except duckdb.Error as error:
        return _cause(error)
    return "it has no value"


def _table(inputs: Mapping[str, pa.Array], wanted: Mask) -> pa.Table:
    # SQL names ignore case, so `Hour` and `hour` are one column.
    columns = {name.lower() if name.isascii() else name: cells for name, cells in inputs.items()}
    return pa.table(columns | {WANTED: wanted})


def _run(selection: str, table: pa.Table) -> pa.Table:
    with connect() as connection:
        timer = threading.Timer(limits.EXPRESSION_SECONDS, connection.interrupt)
        timer.start()
        try:
            # A stream is scanned directly. A table would go through the slower `pyarrow.dataset`.
            return connection.from_arrow(table.__arrow_c_stream__()).project(selection).to_arrow_table()
        except (duckdb.InterruptException, duckdb.OutOfMemoryException):
            raise DataError(
                f"an expression needs more than its limit of {limits.EXPRESSION_SECONDS:g} seconds and "
                f"{limits.EXPRESSION_MEMORY}. Simplify it, or prepare the column in the source."
            ) from None
        except duckdb.BinderException as error:
            raise SpecError(_cause(error)) from None
        finally:
            timer.cancel()


def _cause(error: duckdb.Error) -> str:
    line = re.sub(r"^[\w ]+ Error: ", "", str(error).partition("\n")[0])
    return re.sub(r"\.? (You might need|- an explicit cast).*", "", line).rstrip(".")[:300]
