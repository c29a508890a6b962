import numpy as np
import pandas as pd
import pytest

from reportgen.data.outcomes import as_rate
from reportgen.errors import SpecError
from reportgen.spec.roles import shared_roles

OUTCOME = {"y": "outcome"}


def table(cells):
    return "x,y\n" + "".join(f"{row % 2},{cell}\n" for row, cell in enumerate(cells.split()))


def rate(part):
    column = as_rate(part.dataset.columns["y"])
    return column and (column.variable.event, "".join("." if np.isnan(v) else f"{v:g}" for v in column.values))


@pytest.mark.parametrize(
    ("cells", "event", "expected"),
    [
        ("Yes No NA Yes", None, ("Yes", "10.1")),
        ("TRUE false True", None, ("true", "101")),
        ("y z", None, ("y", "10")),
        ("stayed churned", None, ("stayed", "10")),
        ("stayed churned", "Churned", ("churned", "01")),
        ("None Severe", None, ("Severe", "01")),
        ("0 1 1", None, ("1", "011")),
        ("0 1 1", False, ("0", "100")),
        ("2.5 7", None, ("7", "01")),
        ("No No", None, ("Yes", "00")),
        ("0 0", None, ("1", "00")),
        ("stayed stayed", "churned", ("churned", "00")),
        ("stayed stayed", None, None),
        ("F F", None, None),
        ("5 5", None, None),
        ("0 1 2", None, None),
    ],
)
def test_two_values_become_a_rate_of_the_counted_one(read, cells, event, expected):
    assert rate(read(table(cells), OUTCOME, columns={"y": {"event": event}})) == expected


def test_booleans_are_outcomes_from_frames_parquet_and_derive(read, tmp_path):
    frame = pd.DataFrame({"y": [True, False, None], "x": [3, 1, None]})
    frame.to_parquet(tmp_path / "a.parquet")
    parts = read(frame, OUTCOME), read(None, OUTCOME, source="a.parquet"), read(frame, OUTCOME, derive={"y": "x > 2"})
    assert [rate(part) for part in parts] == [("true", "10.")] * 3


def test_an_expression_can_compute_with_a_true_or_false_outcome(read):
    found = read.values(table("true false"), {"y": "outcome", "z": "number"}, derive={"z": "100 * y"})
    assert found["z"] == [100, 0]


def test_a_rate_has_no_unit_and_a_range_gives_bounds(read):
    column = read(table("2 4"), OUTCOME, columns={"y": {"unit": "kg", "range": (0, None)}}).dataset.columns["y"]
    assert (column.variable.bounds, column.variable.event) == ((0, np.inf), None)
    assert (as_rate(column).variable.bounds, as_rate(column).variable.unit) == ((0, 1), None)
    assert rate(read(table("2 4"), OUTCOME, columns={"y": {"scale": "log"}})) is None


def test_stray_text_among_numbers_fails_as_for_any_number(read):
    assert read.refusal(table("1 1 TBD 1"), OUTCOME) == read.refusal(table("1 1 TBD 1"))


def test_a_third_word_is_refused_unless_it_is_filtered_out(read):
    text = table("won lost won lost open")
    message = read.refusal(text, OUTCOME)
    assert "row 5 (line 6): 'y' must be a number, but is 'open'" in message
    assert "An outcome needs numbers or two values" in message
    assert rate(read(text, OUTCOME, where="y <> 'lost'")) == ("won", "110")


def test_an_event_must_be_one_of_two_values(read):
    columns = {"y": {"event": "left"}}
    assert "Write 'No' or 'Yes'" in read.refusal(table("Yes No"), OUTCOME, columns=columns, error=SpecError)
    assert "needs two values" in read.refusal(table("1 2 3"), OUTCOME, columns=columns)


def test_the_counted_value_is_the_same_in_every_report_and_window(read):
    parts = read.parts(table("churned stayed churned stayed"), OUTCOME, for_each="x")
    assert [rate(part) for part in parts] == [("stayed", "00"), ("stayed", "11")]
    text = "day,y\n2024-06-28,stayed\n2024-06-29,churned\n2024-06-30,churned\n"
    assert rate(read(text, OUTCOME, date="day", window="2 days")) == ("stayed", "00")


@pytest.mark.parametrize(
    ("other", "expected"), [("number", "number"), ("axis", "number"), ("any", "outcome"), ("category", "outcome")]
)
def test_an_outcome_shares_its_column_with_other_roles(other, expected):
    class Uses:
        def __init__(self, role):
            self.columns = lambda: {"y": role}

    for roles in (("outcome", other), (other, "outcome")):
        assert shared_roles(map(Uses, roles)) == {"y": expected}
