import base64
import io
import re
import tracemalloc

import numpy as np
import pytest
from PIL import Image

from reportgen.render.charts.figures import chart_view
from reportgen.results.blocks import Chart
from reportgen.results.charts import Axis, Band, Bars, Boxes, Dots, Line, Panel, Points, Rule
from reportgen.results.estimates import Variable

X, Y = Variable("x", "x"), Variable("y", "y")
ACCENT = "#123456"


def drawn(*marks, x=None, y=None):
    view = chart_view(Chart("t", "r", (Panel(x or Axis(X), y or Axis(Y), marks),)), ACCENT)
    return view, view.rows[0][0]


def ticks(panel, kind):
    """Each label's text, and its place as a share of the panel."""
    return {
        label.text: float(re.search(r"[\d.]+", label.style)[0]) / 100 for label in panel.labels if label.kind == kind
    }


@pytest.mark.parametrize("log", [False, True])
def test_a_dot_is_drawn_at_the_ticks_that_name_its_values(log):
    axis = Axis(Variable("v", "v", log=log), limits=(10, 1000))
    _, panel = drawn(Dots(np.array([200.0]), np.array([200.0])), x=axis, y=Axis(Y, limits=(0, 500)))
    path = next(shape["d"] for shape in panel.shapes if shape.get("stroke") == ACCENT)
    across, down = map(float, re.findall(r"[\d.]+", path)[:2])
    width, height = map(float, panel.view_box.split()[2:])
    assert across / width == pytest.approx(ticks(panel, "x")["200"], abs=0.002)
    assert down / height == pytest.approx(ticks(panel, "y")["200"], abs=0.002)


@pytest.mark.parametrize("rows", [100, 3000, 50_000])
def test_points_off_the_chart_are_counted_in_every_regime(rows):
    y = np.r_[np.full(7, 99.0), np.random.default_rng(0).random(rows - 7)]
    view, _ = drawn(Points(np.linspace(0, 1, rows), y), y=Axis(Y, limits=(0, 1)))
    assert "7 points lie off the chart." in view.remarks


@pytest.mark.parametrize("rows", [3000, 50_000])
def test_a_picture_of_points_is_dark_where_they_are(rows):
    x, y = np.random.default_rng(0).random((2, rows)) / 2
    _, panel = drawn(Points(x, y), x=Axis(X, limits=(0, 1)), y=Axis(Y, limits=(0, 1)))
    picture = np.array(Image.open(io.BytesIO(base64.b64decode(panel.shapes[0]["href"].split(",")[1]))).convert("L"))
    tall, wide = picture.shape
    assert picture[: int(tall * 0.45)].min() == picture[:, int(wide * 0.55) :].min() == 255
    assert picture[tall // 2 :, : wide // 2].mean() < 245


def test_two_million_points_need_less_memory_than_one_copy_of_them():
    x = np.linspace(0, 1, 2_000_000)
    tracemalloc.start()
    drawn(Points(x, x), Points(x, x, stems=True))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes


@pytest.mark.parametrize(
    ("days", "label"),
    [(0.5, r"\d+ Jan \d\d:00"), (40, r"\d+ (Jan|Feb)( 2027)?"), (300, r"\w{3} 2027"), (5000, r"20\d\d")],
)
def test_a_date_axis_names_dates(days, label):
    x = 20820 + np.array([0, days])
    found = ticks(drawn(Line(x, x), x=Axis(Variable("d", "d", type="date")))[1], "x")
    assert len(found) > 1
    assert all(re.fullmatch(label, text) for text in found)


@pytest.mark.parametrize(
    "values", [[3, 3], [0, 0], [1e-20, 3e-20], [1.7e9, 1.7e9 + 5], [np.nan, np.nan], [-1e18, np.inf]]
)
def test_awkward_ranges_give_distinct_ticks_and_finite_shapes(values):
    v = np.array(values, float)
    _, panel = drawn(Points(v, v), Line(v, v), Band(v, v, v), Dots(v, v, v, v), Bars(v, v[:1]), Rule("y", values[0]))
    assert len(ticks(panel, "y")) == sum(label.kind == "y" for label in panel.labels) > 1
    assert not re.search("nan|inf", str([panel.shapes, panel.labels]))


@pytest.mark.parametrize(
    ("variable", "ends"),
    [
        (Variable("d", "d", type="date"), (20820, 2932896)),  # 31 December 9999, which databases use for "never".
        (Variable("d", "d", type="date"), (20820, 20820 + 1e-6)),
        (Variable("v", "v", log=True), (1e-304, 1e304)),
    ],
)
def test_the_ends_of_the_calendar_and_of_floats_can_be_drawn(variable, ends):
    assert ticks(drawn(Line(np.array(ends, float), np.arange(2.0)), x=Axis(variable))[1], "x")


def test_a_line_breaks_where_it_is_undefined():
    _, panel = drawn(Line(np.arange(5.0), np.array([0, 1, np.nan, 1, 0])))
    assert next(shape["d"] for shape in panel.shapes if shape.get("stroke") == ACCENT).count("M") == 2


def test_series_differ_in_dashes_as_well_as_colour():
    view, _ = drawn(*(Line(np.arange(2.0), np.arange(2.0), name) for name in "abcd"))
    assert len({shapes[0].get("stroke-dasharray") for _, shapes in view.key}) == 4


def test_many_categories_go_on_in_further_panels_with_none_lost():
    names = tuple(f"Group {number}" for number in range(55))
    view, _ = drawn(Boxes(np.tile(np.arange(5.0), (55, 1))), y=Axis(Y, categories=names))
    assert len(view.rows) == 4
    assert tuple(name for (panel,) in view.rows for name in ticks(panel, "row")) == names


def test_shared_panels_have_the_same_ticks():
    panels = tuple(Panel(Axis(X), Axis(Y), (Line(np.arange(2.0), np.array([0, top])),)) for top in (1.0, 100.0))
    first, second = chart_view(Chart("t", "r", panels, shared=True), ACCENT).rows[0]
    assert ticks(first, "y") == ticks(second, "y")
