"""The CSV behind each chart and table."""

import csv
import io
import math
from urllib.request import urlopen

import numpy as np

from reportgen.render.downloads import download
from reportgen.results.blocks import Chart, Table
from reportgen.results.charts import Axis, Dots, Line, Panel, Points
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.text import Count

DAY, PAY = Axis(Variable("day", "Day", type="date")), Axis(Variable("pay", "Pay", "$", log=True))


def rows(block):
    with urlopen(download(block).url) as file:
        return list(csv.reader(io.StringIO(file.read().decode("utf-8-sig"))))


def chart(x, y, *marks):
    return Chart("Pay", "", (Panel(x, y, marks),))


def test_a_table_is_in_the_readers_units_and_its_text_cannot_run():
    gap = Shown(Estimate("a", None, "q", estimate=math.log(0.8), low=math.log(0.5), high=0), Form("percent"))
    assert rows(Table("Gaps", ("@who", "Gap", "Rows"), (("=1+1", gap, Count(40)), ("é, #", "Withheld", None)))) == [
        ["'@who", "Gap", "Gap: low", "Gap: high", "Gap: unit", "Rows"],
        ["'=1+1", "-20", "-50", "0", "%", "40"],
        ["é, #", "Withheld", "", "", "", ""],
    ]


def test_a_chart_gives_dates_names_and_percentages():
    line = Line(np.array([1.0]), np.array([12.5]), "Fit")
    assert rows(chart(DAY, PAY, line)) == [["Series", "Day", "Pay ($)"], ["Fit", "1970-01-02", "12.5"]]
    dots = Dots(*np.array([[0.07], [0.9], [0.05], [0.1]]))
    assert rows(chart(Axis.titled("Late", Form("share")), Axis.listing("ab"), dots)) == [
        ["Series", "Category", "Late (%)", "Late (%): low", "Late (%): high"],
        ["Dots", "b", "7", "5", "10"],
    ]


def test_single_rows_are_never_offered():
    points, line = Points(np.array([3.0]), np.array([777.0])), Line(np.array([1.0]), np.array([2.0]), "Fit")
    assert download(chart(DAY, PAY, points)) is None
    assert rows(chart(DAY, PAY, points, line)) == rows(chart(DAY, PAY, line))
