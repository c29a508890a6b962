"""A column that is named like an id is found in every format, and never harms a report that does not name it."""

import sqlite3
import uuid
from contextlib import closing
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

CUSTOMERS = np.repeat(np.arange(30), 6)


def to_sqlite(frame, path):
    with closing(sqlite3.connect(path)) as connection:
        frame.to_sql("sales", connection, index=False)


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "json": lambda frame, path: frame.to_json(path, orient="records"),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "db": to_sqlite,
}
IDS = {
    "categorical": pd.Categorical([f"c{each}" for each in CUSTOMERS]),
    "categorical numbers": pd.Categorical(CUSTOMERS),
    "float": CUSTOMERS + 0.5,
    "mixed": [each if each % 2 else f"c{each}" for each in CUSTOMERS.tolist()],
    "uuid": [uuid.UUID(int=each + 2**127) for each in CUSTOMERS.tolist()],
    "bytes": [bytes([255, each]) for each in CUSTOMERS.tolist()],
    "huge": [2**70 + each for each in CUSTOMERS.tolist()],
    "decimal": [Decimal(each) for each in CUSTOMERS.tolist()],
    "dates": pd.to_datetime(CUSTOMERS, unit="D"),
}
USELESS = {
    "empty": None,
    "blank": np.nan,
    "constant": True,
    "lists": [[each] for each in range(180)],
    "records": [{"oid": each} for each in range(180)],
    "durations": pd.to_timedelta(range(180), unit="s"),
    "bytes": [bytes([255, each]) for each in range(180)],
    "commas": [f"{each},5" for each in range(180)],
    "total": [*map(str, range(179)), "SUM"],
    "empty categories": pd.Categorical([None] * 180),
}


@pytest.fixture
def sales(rng):
    return pd.DataFrame(
        {"y": (rng.normal(size=30)[CUSTOMERS] + rng.normal(size=180)).round(3), "x": np.arange(180) % 50}
    )


@pytest.fixture
def error(run):
    def error(frame, **data):
        return pytest.approx(run(frame, "regression", data, y="y", x="x").estimate("a", "coefficient", term="x").se)

    return error


@pytest.fixture
def clustered(error, sales):
    return error(sales.assign(customer=CUSTOMERS), cluster="customer").expected


@pytest.mark.parametrize("suffix", WRITERS)
def test_an_id_is_found_in_every_format(error, sales, clustered, tmp_path, suffix):
    WRITERS[suffix](sales.assign(customer_id=CUSTOMERS), path := tmp_path / f"sales.{suffix}")
    assert error(None, source=str(path), **({"query": "SELECT * FROM sales"} if suffix == "db" else {})) == clustered


@pytest.mark.parametrize("kind", IDS)
def test_an_id_of_any_type_is_found(error, sales, clustered, kind):
    assert error(sales.assign(customer_id=IDS[kind])) == clustered


def test_binary_ids_in_parquet_are_found(error, sales, clustered, tmp_path):
    sales.assign(customer_id=IDS["bytes"]).to_parquet(path := tmp_path / "sales.parquet")
    assert error(None, source=str(path)) == clustered


@pytest.mark.parametrize("blank", [None, np.nan, ""])
def test_rows_with_no_id_are_not_one_cluster(error, sales, tmp_path, blank):
    ids = [blank if each < 10 else each for each in CUSTOMERS.tolist()]
    apart = sales.assign(customer=np.where(CUSTOMERS < 10, 100 + sales.index, CUSTOMERS))
    assert error(sales.assign(customer_id=ids)) == error(apart, cluster="customer").expected


@pytest.mark.parametrize("kind", USELESS)
def test_an_id_of_no_use_changes_nothing(error, sales, tmp_path, kind):
    frame, expected = sales.assign(y=sales.y.astype(str), order_id=USELESS[kind]), error(sales).expected
    frame.to_parquet(path := tmp_path / "sales.parquet")
    assert error(frame) == expected
    assert error(None, source=str(path)) == expected


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_the_files_of_a_glob_may_differ_in_their_ids(error, sales, clustered, tmp_path, suffix):
    sales = sales.assign(customer_id=CUSTOMERS)
    parts = [
        sales[:60].assign(order_id=1),
        sales[60:120].astype({"customer_id": str}).astype({"customer_id": "category"}),
        sales[120:].astype({"customer_id": "category"}).assign(store_id="a"),
    ]
    for place, part in enumerate(parts):
        WRITERS[suffix](part, tmp_path / f"{place}.{suffix}")
    assert error(None, source=f"{tmp_path}/*.{suffix}") == clustered


def test_one_file_without_the_id_leaves_the_others_clustered(error, sales, tmp_path):
    sales[:6].to_csv(tmp_path / "1.csv", index=False)
    sales.assign(customer_id=CUSTOMERS)[6:].to_csv(tmp_path / "2.csv", index=False)
    apart = sales.assign(customer=np.where(CUSTOMERS, CUSTOMERS, 100 + sales.index))
    assert error(None, source=f"{tmp_path}/*.csv") == error(apart, cluster="customer").expected
