import base64
import io
import re
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from reportgen.render.charts import panels, svg
from reportgen.render.charts.figures import chart_view
from reportgen.results.blocks import Chart
from reportgen.results.charts import Axis, Band, Bars, Boxes, Dots, Line, Panel, Points, Rule
from reportgen.results.estimates import Variable

X, Y = Variable("x", "x"), Variable("y", "y")
ACCENT = "#123456"
V = np.array([1.0, 2.0, 4.0])


def drawn_chart(chart):
    """The view, and the matplotlib axes that were saved for each of its panels."""
    figures = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(panels, "saved", lambda figure: figures.append(figure) or svg.saved(figure))
        view = chart_view(chart, ACCENT)
    return view, *(figure.axes[0] for figure in figures)


def drawn(*marks, x=None, y=None):
    return drawn_chart(Chart("t", "r", (Panel(x or Axis(X), y or Axis(Y), marks),)))


def ticks(axis):
    """Each label's text, and the value at which it stands."""
    return {label.get_text(): at for label, at in zip(axis.get_ticklabels(), axis.get_ticklocs(), strict=True)}


def names(axes):
    return [text.get_text().replace("\n", " ") for text in axes.figure.texts]


def corners(line):
    return [(x, y) for x, y in line.get_xydata().tolist() if np.isfinite(x + y)]


@pytest.mark.parametrize("log", [False, True])
def test_a_dot_is_drawn_at_the_ticks_that_name_its_values(log):
    axis = Axis(Variable("v", "v", log=log), limits=(10, 1000))
    _, axes = drawn(Dots(np.array([200.0]), np.array([200.0])), x=axis, y=Axis(Y, limits=(0, 500)))
    assert corners(axes.lines[0]) == [(ticks(axes.xaxis)["200"], ticks(axes.yaxis)["200"])] == [(200, 200)]
    assert axes.get_xscale() == ("log" if log else "linear")


def test_lines_bands_points_and_rules_hold_their_marks_values_in_order():
    _, axes = drawn(Points(V, 3 * V), Line(V, 2 * V), Band(V, V - 1, V + 5), Rule("y", 7), Rule("x", 3))
    (points,), (line, level, upright) = axes.patches, axes.lines
    (band,) = axes.collections
    assert set(map(tuple, points.get_path().vertices)) == set(zip(V, 3 * V, strict=True))
    assert corners(line) == list(zip(V, 2 * V, strict=True))
    assert set(map(tuple, band.get_paths()[0].vertices)) == {(x, y) for x in V for y in (x - 1, x + 5)}
    assert (level.get_ydata()[0], upright.get_xdata()[0]) == (7, 3)
    assert points.zorder < line.zorder < band.zorder


def test_intervals_run_along_the_axis_that_has_no_categories():
    _, upright = drawn(Dots(V[:1], V[1:2], V[:1], V[2:]))
    _, sideways = drawn(Dots(V[1:2], np.zeros(1), V[:1], V[2:]), y=Axis(Y, categories=("a", "b")))
    assert corners(upright.lines[0]) == [(1, 1), (1, 4)]
    assert corners(sideways.lines[0]) == [(1, 0), (4, 0)]
    first, second = (text.get_position()[1] * sideways.figure.bbox.height for text in sideways.figure.texts)
    assert first > second
    assert first == pytest.approx(sideways.transData.transform((2, 0))[1])


def test_bars_and_boxes_hold_their_marks_values():
    heights, edges, _ = drawn(Bars(V, np.array([5.0, 3.0])))[1].patches[0].get_data()
    assert (heights.tolist(), edges.tolist()) == ([5, 3], V.tolist())
    _, axes = drawn(Boxes(np.array([[1.0, 2, 3, 5, 8]])), y=Axis(Y, categories=("a",)))
    whiskers, median = ([x for x, _ in corners(line)] for line in axes.lines)
    assert (whiskers, median) == ([1, 2, 5, 8], [3, 3])
    assert set(axes.collections[0].get_paths()[0].vertices[:, 0]) == {2, 5}


def test_every_single_dot_reaches_the_svg():
    view, _ = drawn(Points(np.arange(500.0), np.arange(500.0)))
    (path,) = re.findall(r'<path d="([^"]*)"[^>]*stroke-linecap="round"', view.rows[0][0].drawing.elements)
    assert path.count("M") == path.count("L") == 500


@pytest.mark.parametrize("rows", [100, 3000, 50_000])
def test_points_off_the_chart_are_counted_in_every_regime(rows):
    y = np.r_[np.full(7, 99.0), np.random.default_rng(0).random(rows - 7)]
    view, _ = drawn(Points(np.linspace(0, 1, rows), y), y=Axis(Y, limits=(0, 1)))
    assert "7 points lie off the chart." in view.remarks


@pytest.mark.parametrize("rows", [3000, 50_000])
def test_a_picture_of_points_is_dark_where_they_are(rows):
    x, y = np.random.default_rng(0).random((2, rows)) / 2
    view, axes = drawn(Points(x, y), x=Axis(X, limits=(0, 1)), y=Axis(Y, limits=(0, 1)))
    (image,) = re.findall("<image [^>]*>", view.rows[0][0].drawing.elements)
    assert 'image-rendering="pixelated"' in image
    assert Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]*)', image)[1].replace("&#10;", "")))).width
    axes.set_axis_off()
    canvas = FigureCanvasAgg(axes.figure)
    canvas.draw()
    ink = np.asarray(canvas.buffer_rgba())[..., 3]
    tall, wide = ink.shape
    assert ink[: int(tall * 0.4)].max() == ink[:, int(wide * 0.57) :].max() == 0
    assert ink[tall // 2 :, : wide // 2].mean() > 10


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
    found = ticks(drawn(Line(x, x), x=Axis(Variable("d", "d", type="date")))[1].xaxis)
    assert len(found) > 1
    assert all(re.fullmatch(label, text) for text in found)


@pytest.mark.parametrize(
    "values", [[3, 3], [0, 0], [1e-20, 3e-20], [1.7e9, 1.7e9 + 5], [np.nan, np.nan], [-1e18, np.inf]]
)
def test_awkward_ranges_give_distinct_ticks_and_finite_shapes(values):
    v = np.array(values, float)
    view, axes = drawn(Points(v, v), Line(v, v), Band(v, v, v), Dots(v, v, v, v), Bars(v, v[:1]), Rule("y", values[0]))
    assert len(ticks(axes.yaxis)) == len(axes.get_yticks()) > 1
    assert not re.search("nan|inf", view.rows[0][0].drawing.elements)


@pytest.mark.parametrize(
    ("variable", "ends"),
    [
        (Variable("d", "d", type="date"), (20820, 2932896)),  # 31 December 9999, which databases use for "never".
        (Variable("d", "d", type="date"), (20820, 20820 + 1e-6)),
        (Variable("v", "v", log=True), (1e-304, 1e304)),
    ],
)
def test_the_ends_of_the_calendar_and_of_floats_can_be_drawn(variable, ends):
    assert ticks(drawn(Line(np.array(ends, float), np.arange(2.0)), x=Axis(variable))[1].xaxis)


def test_a_line_and_its_band_break_where_they_are_undefined():
    y = np.array([0, 1, np.nan, 1, 0])
    view, axes = drawn(Band(np.arange(5.0), y - 1, y + 1), Line(np.arange(5.0), y))
    (path,) = re.findall(f'<path d="([^"]*)"[^>]*stroke="{ACCENT}"', view.rows[0][0].drawing.elements)
    assert path.count("M") == len(axes.collections[0].get_paths()) == 2


def test_series_differ_in_dashes_as_well_as_colour_and_match_their_key():
    view, _ = drawn(*(Line(np.arange(2.0), np.arange(2.0), name) for name in ("a", "_b", "c", "d")))
    pen = r'(?:stroke-dasharray="([^"]*)" stroke-dashoffset="0" )?stroke="(#\w+)" stroke-width="(?:2.2|1.6)"'
    pens = re.findall(pen, view.rows[0][0].drawing.elements)
    assert len({dashes for dashes, _ in pens}) == len({colour for _, colour in pens}) == 4
    assert [re.search(pen, swatch.elements).groups("") for _, swatch in view.key] == pens


@pytest.mark.parametrize("side", ["x", "y"])
def test_many_categories_go_on_in_further_panels_with_none_lost(side):
    groups = [f"Group {number}" for number in range(55)]
    view, *parts = drawn(Dots(np.arange(55.0), np.arange(55.0)), **{side: Axis(Y, categories=tuple(groups))})
    assert len(parts) > 1
    assert [name for axes in parts for name in names(axes)] == groups
    assert not view.remarks


@pytest.mark.parametrize("repeats", [3, 40])
def test_long_names_stay_distinct_apart_and_inside_the_figure(repeats):
    groups = tuple("Regional office of the department " * repeats + end for end in ("North", "South"))
    _, axes = drawn(Dots(V[:2], np.arange(2.0)), y=Axis(Y, categories=groups))
    assert [name.split()[-1] for name in names(axes)] == ["North", "South"]
    first, second = (text.get_window_extent() for text in axes.figure.texts)
    assert first.y0 > second.y1
    assert min(first.x0, second.x0, second.y0) >= 0


def test_labels_are_not_read_as_formulas_or_markup():
    view, _ = drawn(Rule("y", 1, "$5 to $10 <b>"), Points(V, V, labels=((1, "a\x00b"),)))
    assert ">$5 to $10 &lt;b&gt;</text>" in view.rows[0][0].drawing.elements


@pytest.mark.parametrize("name", ["القاهرة", "दिल्ली", "北京"])
def test_other_scripts_are_set_by_the_page_which_can_shape_them(name):
    view, axes = drawn(Dots(V[:2], np.arange(2.0)), y=Axis(Y, categories=(name, "Paris")))
    assert names(axes) == ["Paris"]
    assert f">{name}</div>" in view.rows[0][0].drawing.html("", 1)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_text_is_not_shrunk_on_a_phone(count):
    view, *_ = drawn_chart(Chart("t", "r", (Panel(Axis(X), Axis(Y), (Line(V, V),)),) * count))
    room = 390 - 2 * 16
    assert all((panel.for_phone() if panel.for_phone else panel.drawing).width <= room for panel in view.rows[0])


def test_threads_draw_the_same_bytes():
    chart = Chart("t", "r", (Panel(Axis(X), Axis(Y), (Line(V, V), Dots(V, V))),))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: chart_view(chart, ACCENT).rows[0][0].drawing, range(8)))) == 1


def test_shared_panels_have_the_same_ticks():
    both = tuple(Panel(Axis(X), Axis(Y), (Line(np.arange(2.0), np.array([0, top])),)) for top in (1.0, 100.0))
    _, first, second = drawn_chart(Chart("t", "r", both, shared=True))
    assert ticks(first.yaxis) == ticks(second.yaxis)
