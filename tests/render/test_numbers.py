import re

import numpy as np
import pytest

from reportgen.render.tables import table_view
from reportgen.results.blocks import Table
from reportgen.results.estimates import Estimate, Form, Shown, Value, Variable
from reportgen.wording.numbers import estimate_text, number_text


def record(*numbers):
    return Estimate("a", None, "q", None, None, *numbers)


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((0.66412, 0.0904, 0.4871, 0.8649), "0.664 (0.090) [0.487, 0.865]"),
        ((123456.7, 1234.5, 121037.0, 125876.0), "123,500 (1,200) [121,000, 125,900]"),
        ((-0.0004, 0.0996, -0.196, 0.195), "0.00 (0.10) [−0.20, 0.20]"),
        ((1.2341e-9, 1.2e-11, 1.21e-9, 1.258e-9), "1.234e−9 (0.012e−9) [1.210e−9, 1.258e−9]"),
        ((3.21e15, 1.1e14, 3e15, 3.4e15), "3.21e15 (0.11e15) [3.00e15, 3.40e15]"),
        ((2.0, 3e-16, 2.0, 2.0), "2 (0) [2, 2]"),
        ((5.25, None, 4.5, None), "5.25 [4.5, –]"),
        ((0.30642,), "0.306"),
        ((2.9991,), "3.00"),
        ((526.0,), "526"),
        ((None,), "–"),
    ],
)
def test_an_estimate_is_rounded_to_what_its_error_supports(numbers, text):
    assert estimate_text(record(*numbers)) == text


def test_the_text_reads_back_within_a_twentieth_of_the_error_at_any_magnitude():
    rng = np.random.default_rng(0)
    for power, precision in zip(rng.uniform(-30, 30, 500), rng.uniform(-8, 2, 500), strict=True):
        value = float(rng.choice([-1, 1]) * 10**power)
        se = abs(value) * float(10**precision)
        numbers = (value, se, value - 2 * se, value + 2 * se)
        written = re.findall(r"−?\d[\d,]*(?:\.\d+)?(?:e−?\d+)?", estimate_text(record(*numbers)))
        read = [float(text.replace("−", "-").replace(",", "")) for text in written]
        assert read == pytest.approx(numbers, abs=se / 19, rel=0)


def test_a_log_difference_is_an_exact_percentage():
    assert (
        estimate_text(Shown(record(-0.224, 0.02, -0.263, -0.185), Form("percent"))) == "−20.1% (1.6%) [−23.1%, −16.9%]"
    )


def test_a_tiny_p_value_is_not_written_out():
    assert estimate_text(Shown(record(1.97e-76), Form("p"))) == "<0.001"


def test_a_count_is_never_rounded():
    assert number_text(1234567) == "1,234,567"


def test_years_and_dates_in_cells_are_not_written_as_amounts():
    cells = (Value(2013, Variable("year", "Year")), Value(20820, Variable("d", "Day", type="date")))
    (piece,) = table_view(Table("t", ("a", "b"), (cells,))).pieces
    assert [column.cells[0] for column in piece] == ["2013", "2 Jan 2027"]


def test_a_table_too_wide_for_the_page_is_split_and_keeps_every_column():
    wide = record(123456.789, 0.012, 123456.7, 123456.8)
    view = table_view(Table("t", tuple("abcdef"), (("row", *[wide] * 5),)))
    assert len(view.pieces) > 1
    assert {piece[0].heading for piece in view.pieces} == {"a"}
    assert [column.heading for piece in view.pieces for column in piece[1:]] == list("bcdef")
