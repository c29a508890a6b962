"""One read-only query, through SQLAlchemy. No message from here carries a credential."""

import datetime
import re
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path

import sqlalchemy
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from reportgen.data.limits import CONNECTION_SECONDS, LOCK_SECONDS
from reportgen.data.names import positions
from reportgen.data.sources.address import Address
from reportgen.data.sources.spare import spare_cells, spare_positions
from reportgen.data.sources.table import RawTable
from reportgen.data.sources.values import from_objects, typed_table
from reportgen.errors import DataError, SpecError

BATCH_ROWS = 50_000  # Bounds the row objects held at once.
OPTIONS = {"stream_results": True, "no_parameters": True}
SQLITE_TOKEN = re.compile(r""""((?:[^"]|"")*)"|'[^']*'|`[^`]*`|\[[^]]*]|--[^\n]*|/\*.*?\*/""", re.DOTALL)
# A driver's own words name the user and the host, so only their gist is passed on.
REFUSALS = {
    "password": "the user name or password was not accepted",
    "does not exist": "the user or the database does not exist",
    "pg_hba": "the server does not admit this user from this machine",
    "resolve": "the host was not found",
    "timeout": "the server did not answer in time",
    "refused": "no server is listening there",
}


def read_query(address: Address, query: str, folder: Path, wanted: Sequence[str] | None) -> RawTable:
    """The wanted columns of a query's result."""
    name, engine = _engine(address, folder)
    try:
        with _connect(name, engine) as connection:
            return _fetch(name, connection, query, wanted)
    except SQLAlchemyError as error:
        if _is_locked(error):
            raise DataError(
                f"{name}: another program holds a lock on the data, and the wait for it ran out "
                f"({LOCK_SECONDS} seconds by default). Run the report again when that program has finished."
            ) from None
        cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
        cause = address.scrubbed(cause, engine.url.password, engine.url.username)
        advice = "'data.query' must be one SELECT that only reads."
        if re.match("no such column|column .* does not exist", cause):
            advice = "Check its spelling in 'data.query'. Text goes in 'single quotes'."
        raise DataError(f"{name}: the query failed: {cause}. {advice}") from None
    finally:
        engine.dispose()


def _is_locked(error: SQLAlchemyError) -> bool:
    cause = getattr(error, "orig", None)
    return getattr(cause, "sqlstate", "") == "55P03" or "SQLITE_BUSY" in getattr(cause, "sqlite_errorname", "")


def _limit_waiting(connection: sqlalchemy.Connection) -> None:
    """For this transaction, unless the URL or the server sets a limit of its own."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(
            f"SELECT set_config('lock_timeout', '{LOCK_SECONDS}s', true) WHERE current_setting('lock_timeout') = '0'"
        )


def _strictly_quoted(query: str) -> str:
    """SQLite takes an unknown "name" for text, but never a `name`. Python can turn that off only from 3.12."""

    def backticked(token: re.Match[str]) -> str:
        return token[0] if token[1] is None else "`{}`".format(token[1].replace('""', '"').replace("`", "``"))

    return SQLITE_TOKEN.sub(backticked, query)


def _engine(address: Address, folder: Path) -> tuple[str, sqlalchemy.Engine]:
    try:
        url = (
            sqlalchemy.make_url(address.text)
            if address.is_url
            else sqlalchemy.URL.create("sqlite", database=address.text)
        )
    except (ArgumentError, ValueError):
        raise SpecError(
            "data.source: this is not a database URL. Write postgresql://USER:${PASSWORD}@HOST/NAME."
        ) from None
    if url.get_backend_name() == "sqlite":
        path = (folder / Path(url.database or "").expanduser()).resolve()
        if not path.is_file():
            raise DataError(f"{address.shown}: there is no such database file. Paths are relative to the spec.")
        uri = f"{path.as_uri()}?mode=ro"
        return path.name, sqlalchemy.create_engine(
            "sqlite://", creator=lambda: sqlite3.connect(uri, LOCK_SECONDS, uri=True)
        )
    try:
        engine = sqlalchemy.create_engine(
            url.set(drivername="postgresql+psycopg", query={"connect_timeout": str(CONNECTION_SECONDS), **url.query}),
            execution_options={"postgresql_readonly": True},
        )
    except ImportError:
        raise SpecError("data.source: PostgreSQL needs its driver. Run: pip install 'psycopg[binary]'") from None
    except (ArgumentError, ValueError):
        raise SpecError("data.source: the options in the database URL cannot be read. Check them.") from None
    return "PostgreSQL query", engine


def _connect(name: str, engine: sqlalchemy.Engine) -> sqlalchemy.Connection:
    try:
        return engine.connect()
    except (SQLAlchemyError, ValueError) as error:
        cause = next((gist for word, gist in REFUSALS.items() if word in str(error)), "the connection failed")
        raise DataError(f"{name}: cannot connect: {cause}. Check 'data.source' and its variables.") from None


def _fetch(name: str, connection: sqlalchemy.Connection, query: str, wanted: Sequence[str] | None) -> RawTable:
    # As a subquery it can only be a SELECT, and a cursor on the server takes only one statement.
    rows = f"(\n{query.strip().rstrip('; ')}\n) AS query"
    _limit_waiting(connection)
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"SELECT * FROM {_strictly_quoted(rows)} LIMIT 0", execution_options=OPTIONS).close()
    with connection.exec_driver_sql(f"SELECT * FROM {rows} LIMIT 0", execution_options=OPTIONS) as result:
        header = list(result.keys())
    places = positions(name, header, wanted)
    others = spare_positions(header, wanted)
    try:
        columns = _select(connection, rows, header, [*places.values(), *others.values()])
    except SQLAlchemyError as error:
        if not others or _is_locked(error):
            raise
        # The fault may lie in a column that the report can do without.
        connection.rollback()
        _limit_waiting(connection)
        columns, others = _select(connection, rows, header, places.values()), {}
    spare = spare_cells(others, lambda at: from_objects(columns[at]))
    return typed_table(name, {key: from_objects(_in_utc(columns[at])) for key, at in places.items()}, spare)


def _select(
    connection: sqlalchemy.Connection, rows: str, header: Sequence[str], places: Iterable[int]
) -> dict[int, list[object]]:
    columns: dict[int, list[object]] = {place: [] for place in places}
    selected = ", ".join('"{}"'.format(header[place].replace('"', '""')) for place in columns)
    with connection.exec_driver_sql(f"SELECT {selected} FROM {rows}", execution_options=OPTIONS) as result:
        for batch in result.partitions(BATCH_ROWS):
            for column, values in zip(columns.values(), zip(*batch, strict=True), strict=True):
                column.extend(values)
    return columns


def _in_utc(values: list[object]) -> list[object]:
    """The server gives moments in the session's time zone, which the machine can set."""
    first = next((value for value in values if value is not None), None)
    if not isinstance(first, datetime.datetime) or first.tzinfo is None:
        return values
    return [v.astimezone(datetime.UTC).replace(tzinfo=None) if isinstance(v, datetime.datetime) else v for v in values]
