"""SQLite always, and PostgreSQL when REPORTGEN_TEST_POSTGRES holds the URL of a server that may be written to."""

import os
import socket
import sqlite3
import traceback
import uuid
from contextlib import closing
from datetime import timedelta

import pytest
import sqlalchemy

from reportgen.data.keys import DataKeys
from reportgen.data.sources.address import Address
from reportgen.data.sources.files import read_source
from reportgen.errors import DataError, SpecError

SECRET = "s3cr@t/p%ss"


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path, monkeypatch):
    """The name of a table of three rows, in the database at ${DATABASE}."""
    url = f"sqlite:///{tmp_path}/sales.db" if request.param == "sqlite" else os.environ.get("REPORTGEN_TEST_POSTGRES")
    if not url:
        pytest.skip("REPORTGEN_TEST_POSTGRES is not set")
    monkeypatch.setenv("DATABASE", url)
    engine = sqlalchemy.create_engine(
        url.replace("postgresql://", "postgresql+psycopg://"), isolation_level="AUTOCOMMIT"
    )
    table = f"sales_{uuid.uuid4().hex}"
    with engine.connect() as connection:
        connection.exec_driver_sql(f'CREATE TABLE {table} (day date, "Site Name" text, y numeric)')
        rows = "('2024-01-02', '007', 1.037), ('2024-01-03', 'a:b', NULL), ('2024-01-04', 'NA', 3)"
        connection.exec_driver_sql(f"INSERT INTO {table} VALUES {rows}")
        yield table
        connection.exec_driver_sql(f"DROP TABLE {table}")
    engine.dispose()


def test_a_query_gives_typed_rows(read, database):
    query = f"""SELECT * FROM {database} WHERE "Site Name" NOT LIKE '%:x' ORDER BY day DESC;"""
    assert read.values(
        None, {"day": "axis", "site name": "category", "y": "number"}, source="${DATABASE}", query=query
    ) == {
        "day": ["2024-01-04", "2024-01-03", "2024-01-02"],
        "site name": ["NA", "a:b", "007"],
        "y": [3, None, 1.037],
    }
    assert "no rows" in read.refusal(source="${DATABASE}", query=f"SELECT y FROM {database} WHERE y > 9 -- none")


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM {0} RETURNING y",
        "WITH gone AS (DELETE FROM {0} RETURNING y) SELECT y FROM gone",
        "SELECT y FROM {0}; COMMIT; DELETE FROM {0}",
        "SELECT y FROM {0}) a; COMMIT; BEGIN READ WRITE; DELETE FROM {0}; COMMIT; SELECT * FROM (SELECT 1 AS y",
    ],
)
def test_a_query_cannot_alter_the_database(read, database, query):
    assert "the query failed" in read.refusal(source="${DATABASE}", query=query.format(database))
    assert len(read(source="${DATABASE}", query=f"SELECT y FROM {database}").dataset) == 3


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_postgresql_is_read_only_and_its_time_zone_does_not_matter(read, database, monkeypatch):
    assert "read-only" in read.refusal(source="${DATABASE}", query=f"SELECT y FROM {database} FOR UPDATE")
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    query = "SELECT timestamptz '2024-01-02 20:00Z' AS y"
    assert read.values(None, {"y": "axis"}, source="${DATABASE}", query=query) == {"y": ["2024-01-02T20:00:00"]}


@pytest.mark.parametrize("source", ["sqlite:///a b.db", "a b.db"])
def test_a_sqlite_path_is_relative_to_the_spec_and_is_never_created(read, source):
    assert "no such database file" in read.refusal(source=source, query="SELECT 1 AS y")
    assert not list(read.folder.iterdir())
    with closing(sqlite3.connect(read.folder / "a b.db")) as connection:
        connection.executescript("CREATE TABLE t (y); INSERT INTO t VALUES (1.5), ('TBD')")
    assert read.refusal(source=source, query="SELECT * FROM t").startswith("a b.db, row 2: 'y' must be a number")


@pytest.mark.parametrize(
    "source",
    [
        "postgresql://analyst:${PASSWORD}@127.0.0.1:PORT/sales",
        "postgresql://analyst:s3cr@127.0.0.1:${PASSWORD}/x",
        "${PASSWORD}",
        "host=127.0.0.1 port=PORT user=analyst password=s3cr",
        "Server=127.0.0.1;Uid=analyst;Pwd=s3cr.db",
    ],
)
def test_no_error_shows_a_credential(read, monkeypatch, source):
    monkeypatch.setenv("PASSWORD", SECRET)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises((DataError, SpecError)) as raised:
            read(source=source.replace("PORT", str(deaf.getsockname()[1])), query="SELECT 1 AS y")
    shown = "".join(traceback.format_exception(raised.value)) + repr(DataKeys(source=source))
    assert "s3cr" not in shown
    assert "analyst" not in shown


def test_a_password_may_hold_any_character(monkeypatch):
    monkeypatch.setenv("PASSWORD", SECRET)
    assert sqlalchemy.make_url(Address.of("postgresql://me:${PASSWORD}@localhost/sales").text).password == SECRET


def test_variables_work_only_in_the_source(read, database, monkeypatch):
    monkeypatch.setenv("PASSWORD", SECRET)
    found = read.values(None, {"y": "category"}, source="${DATABASE}", query="SELECT '${PASSWORD}' AS y")
    assert found == {"y": ["${PASSWORD}"]}
    assert "NO_SUCH_NAME is not set" in read.refusal(source="${NO_SUCH_NAME}", error=SpecError)


def test_a_misspelt_quoted_column_is_not_text(read, database):
    query = f"""SELECT "y" FROM {database} WHERE "Site Name" <> 'a "b' -- it's "fine\n"""
    assert len(read(source="${DATABASE}", query=query).dataset) == 3
    message = read.refusal(source="${DATABASE}", query=query.replace("Site", "Sight"))
    assert "Sight Name" in message
    assert "Check its spelling" in message


def test_the_wait_for_a_locked_table_ends(read, database, monkeypatch):
    monkeypatch.setattr("reportgen.data.sources.database.LOCK_SECONDS", 0.1)
    engine = sqlalchemy.create_engine(os.environ["DATABASE"].replace("postgresql://", "postgresql+psycopg://"))
    with engine.connect() as holder:
        holder.exec_driver_sql("BEGIN EXCLUSIVE" if engine.name == "sqlite" else f"LOCK TABLE {database}")
        message = read.refusal(source="${DATABASE}", query=f"SELECT y FROM {database}")
    engine.dispose()
    assert "holds a lock" in message


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_postgresql_types_give_what_they_show(read, database):
    query = "SELECT interval '1 day 2 hours' AS span, 0.3::real AS dose, 10000000000000000001::numeric AS id"
    table = read_source(DataKeys(source="${DATABASE}", query=query), read.folder, None)
    assert table.cells.to_pylist() == [{"span": timedelta(hours=26), "dose": 0.3, "id": "10000000000000000001"}]
