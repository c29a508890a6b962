import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from reportgen.data.sources.spare import is_id_name

FRAME = pd.DataFrame({"y": [1.5, 2, 7, 4], "CustomerID": ["b", "a", None, "b"], "order_no": [1, 2, 3, 4]})


def codes(part):
    return {name: np.nan_to_num(values, nan=-1).tolist() for name, values in part.dataset.identifiers.items()}


def test_ids_are_known_by_whole_words():
    assert all(map(is_id_name, ["customer_id", "customerId", "Patient ID", "id", "a_key", "a_uuid", "a_no", "userid"]))
    assert not any(map(is_id_name, ["paid", "PAID", "isValid", "grid", "monkey", "casino", "yes_no", "idle"]))


@pytest.mark.parametrize("kind", ["frame", "csv", "parquet", "jsonl", "json", "xlsx", "dta", "db"])
def test_every_source_offers_the_ids_that_repeat(read, tmp_path, kind):
    path = tmp_path / f"a.{kind}"
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        FRAME.to_sql("t", database)
    writers = {
        "csv": lambda: FRAME.to_csv(path, index=False),
        "parquet": lambda: FRAME.to_parquet(path),
        "jsonl": lambda: FRAME.to_json(path, orient="records", lines=True),
        "json": lambda: FRAME.to_json(path, orient="records"),
        "xlsx": lambda: FRAME.to_excel(path, index=False),
        "dta": lambda: FRAME.to_stata(path),
    }
    writers.get(kind, lambda: None)()
    part = read(FRAME) if kind == "frame" else read(source=path.name, query="SELECT * FROM t" if kind == "db" else None)
    assert codes(part) == {"CustomerID": [0, 1, -1, 0]}
    assert (list(part.dataset.columns), part.account.missing) == (["y"], ())


def test_identifiers_follow_rows_and_are_in_the_digest(read):
    dataset = read(FRAME).dataset
    assert dataset.take(np.array([1, 3])).identifiers["CustomerID"].tolist() == [1, 0]
    assert dataset.digest() != read(FRAME.assign(CustomerID=list("aabb"))).dataset.digest()
    assert codes(read(FRAME, where="y < 3")) == {}


def test_an_unreadable_or_ambiguous_id_is_passed_over(read, tmp_path):
    assert codes(read("y,id,id\n1,a,a\n2,a,a\n")) == {}
    FRAME[["y"]].assign(a_id=[[1]] * 4).to_parquet(tmp_path / "a.parquet")
    assert codes(read(source="a.parquet")) == {}
    sqlite3.connect(tmp_path / "a.db").close()
    assert codes(read(source="a.db", query="SELECT 1 AS y, CAST(x'ff' AS TEXT) AS a_id")) == {}


def test_files_of_a_glob_may_lack_or_respell_an_id(read, tmp_path):
    for number, text in enumerate(["y,user_id\n1,7\n", "y,z\n2,7\n", "User ID,y\n7,4\n"]):
        (tmp_path / f"{number}.csv").write_text(text)
    assert codes(read(source="*.csv")) == {"user_id": [0, -1, 0]}


def test_a_long_table_offers_pairs_and_at_most_five_ids(read):
    rows = np.arange(50_000)
    frame = pd.DataFrame({"y": rows % 7, "id": rows, **{f"k{n}_id": rows // 2 for n in range(6)}})
    assert list(read(frame, id="id").dataset.identifiers) == [f"k{n}_id" for n in range(5)]


def test_cluster_none_means_independent_unless_a_column_has_that_name(read):
    plain = read(FRAME, cluster="none").dataset
    assert (plain.cluster, plain.identifiers, plain.independent) == (None, {}, True)
    for part in (read(FRAME.assign(none=1), cluster="none"), read(FRAME, cluster="none", derive={"none": "y > 2"})):
        assert (part.dataset.cluster, part.dataset.identifiers, part.dataset.independent) == ("none", {}, False)
