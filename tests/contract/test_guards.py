"""Each guard of privacy holds by itself, for whatever a kind of analysis may hand it."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.privacy.filter import protected
from reportgen.results.blocks import Note, Section, Table
from reportgen.results.estimates import Estimate, Series, Variable
from reportgen.results.text import Count, RowLabel, Text


def published(*blocks, records=()):
    return protected(Section("a", blocks=blocks, records=records), 10)


@pytest.mark.parametrize("cell", [RowLabel("Ann"), 1234.5, 7])
def test_a_table_with_a_row_or_a_bare_number_is_left_out(cell):
    safe = Table("Safe", ("a",), (("words",),))
    kept, note = published(safe, Table("Rows", ("a",), (("words",), (cell,)))).blocks
    assert (kept, note.text.code) == (safe, "privacy.left_out")


def test_a_sentence_loses_the_names_of_rows_and_its_exact_counts():
    (note,) = published(Note(Text("a", names=(RowLabel("Ann"),), many=Count(123), few=Count(3)))).blocks
    assert note.text.values == {"names": (None,), "many": Count(120), "few": Count(10, fewer=True)}


def test_an_estimate_is_rounded_and_needs_min_group_rows():
    records = tuple(Estimate("a", None, "fit", None, rows, 12.3456, 1, 10.3, 14.3, rows) for rows in (9, 10))
    assert [(each.at, each.estimate) for each in published(records=records).estimates] == [(10, 12)]


@pytest.mark.parametrize("smooth", [False, True])
def test_a_series_is_rounded_and_needs_min_group_rows_at_each_point(smooth):
    numbers = np.tile([[12.3456], [1], [10.3], [14.3]], 4)
    rows = np.array([10.0, 10, 10, 9])
    series = Series(Estimate("a", None, "fit"), Variable("x", "x"), np.arange(4.0), numbers, rows, smooth)
    found = published(records=(series,)).estimates
    assert [(each.at, each.estimate) for each in found] == [(0, 12), (1, 12), (2, 12)]


def results(groups):
    data = pd.DataFrame({"g": groups, "y": np.random.default_rng(0).normal(size=len(groups))})
    analyses = {"all": {"kind": "distribution", "y": "y"}, "by": {"kind": "distribution", "y": "y", "by": "g"}}
    return reportgen.run({"privacy": {"min_group": 10}, "analyses": analyses}, data=data)


def test_small_groups_are_pooled_under_one_name():
    found = results(["a"] * 50 + ["b"] * 6 + ["c"] * 6)
    assert {each.group for each in found.estimates} == {None, "a", "(all others)"}


def test_rows_too_few_to_pool_are_left_out_of_every_analysis():
    found = results(["a"] * 50 + ["b"] * 50 + ["c"] * 9)
    assert [found.estimate(name, "rows").estimate for name in ("all", "by")] == [100, 100]
    assert [note.analysis for note in found.notes if note.code == "privacy.strays"] == ["all", "by"]
