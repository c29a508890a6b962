"""`where`, `derive`, and the expressions that they are written in."""

import numpy as np
import pytest
from pydantic import ValidationError

from reportgen.data.expressions import evaluate
from reportgen.data.keys import ColumnKeys, DataKeys
from reportgen.data.syntax import FUNCTIONS, connect, parse
from reportgen.errors import DataError, SpecError

TEXT = """Year;month;day;zip;state;x;y
2024;06;01;00123;ok;1,5;10
2024;06;02;04567;ok;0;20
2024;06;30;00123;void;TBD;TBD
"""


def test_derived_columns_build_on_each_other_and_on_typed_cells(read):
    derive = {"date": "make_date(year, month, day)", "y": "y / 10", "z": "y + X * 2", "late": "date > '2024-06-01'"}
    roles = {"date": "axis", "z": "number", "late": "number"}
    assert read.values(TEXT, roles, derive=derive, where="state = 'ok'") == {
        "date": ["2024-06-01", "2024-06-02"],
        "z": [4, 2],
        "late": [0, 1],
    }


def test_codes_keep_their_zeros_in_expressions(read):
    assert read.values(TEXT, {"area": "any"}, derive={"area": "left(zip, 2)"}) == {"area": ["00", "04", "00"]}


@pytest.mark.parametrize("where", ["x >= 0", "x IS NOT NULL", "coalesce(x, 0) > 1", "x > 0 OR state = 'ok'"])
def test_stray_text_that_where_depends_on_is_refused(read, where):
    assert "row 3 (line 4): 'x' must be a number, but is 'TBD'" in read.refusal(TEXT, {"day": "number"}, where=where)


@pytest.mark.parametrize("where", ["x > 1 AND state = 'ok'", "state = 'ok' AND x > 1"])
def test_stray_text_in_a_row_that_is_surely_left_out_does_no_harm(read, where):
    part = read(TEXT, where=where)
    assert (part.dataset.numbers.tolist(), part.account.filtered) == ([1], 2)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("y / x", "derived as inf"),
        ("sqrt(x - 1)", "derived as nan"),
        ("make_date(2024, 2, 28 + day)", "'data.derive.z' fails"),
    ],
)
def test_a_row_that_cannot_be_derived_is_named_unless_it_is_left_out(read, expression, cause):
    keys = {"roles": {"z": "any"}, "derive": {"z": expression}}
    message = read.refusal(TEXT, where="state = 'ok'", **keys)
    assert message.startswith("data.csv, row 2 (line 3)")
    assert cause in message
    assert len(read(TEXT, where="day = 1", **keys).dataset) == 1


@pytest.mark.parametrize("where", ["x <> 'TBD'", "x >= 0 AND x NOT IN ('TBD', '?')"])
def test_a_word_among_numbers_can_be_left_out_by_name(read, where):
    assert read.values(TEXT, {"x": "number"}, where=where) == {"x": [1.5, 0]}
    assert read.values(TEXT, {"z": "number"}, derive={"z": "nullif(x, 'TBD')"}) == {"z": [1.5, 0, None]}


def test_an_empty_column_and_truth_values_with_gaps_work_in_conditions(read):
    text = "note,ok,y\n,TRUE,1\n,NA,2\n,FALSE,3\n"
    assert read.values(text, where="note LIKE 'a%' OR ok") == {"y": [1]}


def test_current_date_is_the_reports_date(read):
    where = "make_date(year, month, day) = current_date - INTERVAL 1 DAY"
    assert read.values(TEXT, where=where, as_of="2024-06-03") == {"y": [20]}


def test_seconds_since_1970_become_utc(read):
    assert read.values("t\n86400\n", {"d": "axis"}, derive={"d": "to_timestamp(t)"}) == {"d": ["1970-01-02"]}


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("s <> 'test'", [2, 3]), ("s NOT IN ('test', 'void')", [2, 3]), ("NOT lower(s) = 'test'", [2, 3]),
        ("s NOT LIKE 't%'", [2, 3]), ("s <> ''", [1, 3]), ("s = ''", [2]), ("s NOT IN ('', 'test')", [3]),
        ("n <> 0", [2, 3]), ("n <> 'NA'", [1, 3]), ("NOT n > 1", [1]),
        ("n / n > 0.5", [3]), ("n / n <> 2", [3]), ("sqrt(n - 1) > 0", [3]),
        ("t = '2024-06-02'", [2]), ("t <> DATE '2024-06-02'", [1, 3]), ("t <= '2024-06-02'", [1, 2]),
        ("t > '2024-06-02'", [3]), ("t BETWEEN '2024-06-01' AND '2024-06-02'", [1, 2]),
        ("t NOT IN ('2024-06-02')", [1, 3]), ("t > '2024-06-02 09:00'", [2, 3]),
        ("t = current_date - INTERVAL 28 DAY", [2]), ("t = current_date - INTERVAL '28 days'", [2]),
    ],
)  # fmt: skip
def test_conditions_mean_what_an_analyst_means(read, where, kept):
    text = "s,n,t,y\ntest,0,2024-06-01 10:00,1\n,NA,2024-06-02 10:00,2\nok,4,2024-06-03 10:00,3\n"
    assert read.values(text, where=where)["y"] == kept


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("x // 10", [6, -1, None]), ("n // 2", [1, -2, 0]), ("n % 2", [1, 1, 0]), ("n / n", [1, 1, None]),
        ("least(greatest(x, 0), 50)", [50, 0, None]), ("round(n * 1.609)", [5, -5, 0]),
        ("(x <> 5)::INT", [1, 1, None]), ("if(x <> 5, 1, 0)", [1, 1, 1]),
        ("day(make_date(2024, 1, 9 + n // 2))", [10, 7, 9]),
    ],
)  # fmt: skip
def test_arithmetic_means_what_an_analyst_means(read, expression, expected):
    assert read.values("x,n\n68.5,3\n-2,-3\n,0\n", {"z": "any"}, derive={"z": expression})["z"] == expected


@pytest.mark.parametrize(
    ("cell", "first"),
    [
        ("2024-01-10 17:00", ""), ("2024-01-10T17:00Z", ""), ("2024-01-10T19:00+02:00", ""),
        ("2024-01-10 17:00", "AT TIME ZONE 'UTC'"), ("2024-01-10 18:00", "AT TIME ZONE 'Europe/Paris'"),
    ],
)  # fmt: skip
def test_at_time_zone_gives_the_clock_in_that_zone(read, cell, first):
    assert read.values(f"T\n{cell}\n", derive={"y": f"hour(T {first} AT TIME ZONE 'America/New_York')"})["y"] == [12]


def test_time_between_two_moments_allows_for_a_change_of_the_clocks(read):
    text = "a,b\n2026-10-25T02:30+02:00,2026-10-25T02:30+01:00\n"
    assert read.values(text, derive={"y": "b - a"}, columns={"y": {"unit": "min"}})["y"] == [60]
    assert read.values(text, derive={"y": "date_diff('minute', a, b)"})["y"] == [60]


def test_windows_see_the_rows_that_where_keeps_and_leave_them_in_order(read):
    text = "d,s,x\n2,ok,1\n1,ok,2\n2,test,TBD\n2,ok,4\n1,ok,8\n3,ok,16\n"
    derive = {"n": "count(*) OVER (PARTITION BY d)", "last": "lag(x) OVER (ORDER BY d)", "all": "sum(x) OVER ()"}
    assert read.values(text, dict.fromkeys(derive, "any"), derive=derive, where="n > 1 AND s = 'ok'") == {
        "n": [2, 2, 2, 2],
        "last": [8, None, 1, 2],
        "all": [31] * 4,
    }
    assert "row 3 (line 4): 'x' must be a number" in read.refusal(text, {"all": "number"}, derive=derive)


def test_faults_of_an_expression_name_its_key(read):
    assert "'state' is read as a category" in read.refusal(TEXT, where="state > 1", error=SpecError)
    assert "is not true or false" in read.refusal(TEXT, where="day", error=SpecError)
    assert "no column 'stat'. Did you mean 'state'?" in read.refusal(TEXT, where="stat = 'ok'")
    assert "no rows of 3 meet 'data.where'" in read.refusal(TEXT, where="day > 31")


@pytest.mark.parametrize(
    "expression",
    [
        "(SELECT count(*) FROM read_csv('data.csv'))", "x FROM 'data.csv'", "1; COPY (SELECT 1) TO 'out.csv'",
        "getenv('HOME')", "current_setting('home_directory')", "random()", "uuid()", "now()", "current_timestamp",
        "today()", "age(d)", "repeat('x', 1000000000)", "sum(x)", "list(x) OVER ()", "*", "x, y", "x >", "-x^2", "-2^x",
        "+".join(["x"] * 200), "x" * 30_000,
    ],
    ids=lambda expression: expression[:20],
)  # fmt: skip
def test_an_expression_cannot_reach_beyond_its_row(expression):
    with pytest.raises(SpecError):
        parse(expression)


def test_the_engine_itself_can_touch_no_file_and_cannot_be_unlocked(tmp_path):
    with connect() as connection:
        for statement in (f"COPY (SELECT 1) TO '{tmp_path}/out.csv'", "SET enable_external_access = true"):
            with pytest.raises(Exception, match=r"disabled|locked"):
                connection.execute(statement)
    assert not list(tmp_path.iterdir())


def test_every_allowed_function_exists_and_always_gives_the_same_answer():
    with connect() as connection:
        known = connection.execute(
            "SELECT function_name, stability, parameter_types FROM duckdb_functions()"
        ).fetchall()
    assert FUNCTIONS - {name for name, *_ in known} <= {"coalesce", "ifnull"}  # These two are syntax.
    # Some functions of moments depend on the session's time zone, which is fixed. A clock takes no argument.
    assert not FUNCTIONS & {name for name, stability, _ in known if stability == "VOLATILE"}
    assert not FUNCTIONS & {name for name, stability, types in known if stability != "CONSISTENT" and not types}


def test_an_expression_past_its_time_is_stopped(monkeypatch):
    slow = "length(" + "md5(" * 60 + "x::text" + ")" * 61
    monkeypatch.setattr("reportgen.data.limits.EXPRESSION_SECONDS", 0.05)
    with pytest.raises(DataError, match="more than its limit"):
        evaluate(slow, {"x": np.arange(2e6)})


def test_evaluate_equals_numpy():
    x = np.linspace(15, 70, 50)
    found = evaluate("1e-10 * x * exp(1.4 * x - 0.015 * x^2)", {"x": x})
    assert found == pytest.approx(1e-10 * x * np.exp(1.4 * x - 0.015 * x**2), rel=1e-13)
    assert evaluate("3", {"x": x}).tolist() == [3] * 50
    with pytest.raises(SpecError, match="no 'z'"):
        evaluate("z", {"x": x})


@pytest.mark.parametrize(
    ("model", "keys", "cause"),
    [
        (DataKeys, {"window": "90 days"}, "Add 'date'"),
        (DataKeys, {"date": "d", "window": "90"}, "not a length of time"),
        (DataKeys, {"date": "d", "window": "0 days"}, "at least 1 day"),
        (DataKeys, {"expect": {"max_rows_ratio": "3"}}, "Add 'window'"),
        (DataKeys, {"where": "random() < 0.5"}, "not allowed"),
        (ColumnKeys, {"range": ["5", "1"]}, "backwards"),
        (ColumnKeys, {"type": "date", "scale": "log"}, "for numbers"),
        (ColumnKeys, {"levels": ["a", "a"]}, "each category once"),
    ],
)
def test_keys_that_cannot_work_are_refused(model, keys, cause):
    with pytest.raises(ValidationError, match=cause):
        model(**keys)
