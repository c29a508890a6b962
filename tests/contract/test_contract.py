"""Every kind of analysis draws and prints what it records, and under privacy rests nothing on a few rows."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.results.charts import Band, Bars, Boxes, Dots, Line, Points
from reportgen.spec.files import spec_from_mapping

MIN_GROUP = 10
FEW = 7  # Under min_group, but enough for an average that only privacy forbids.
GROUPS = ("east", "west")
SMALL_GROUP, SMALL_LEVEL, ROW_ID = "Zanzibar", "Quokka", "person-"
FAR_X, FAR_Y, RARE_GRADE = 137.31, 777.77, 4
STEPS = {"x": 10, "grade": 1, "load": 10}  # The round increase for which a slope is told.

CURVE = {"kind": "curve", "y": "y", "x": "x"}
REGRESSION = {"kind": "regression", "y": "y"}
DISTRIBUTION = {"kind": "distribution", "y": "y"}
CASES = {
    "curve": CURVE,
    "curve-linear": CURVE | {"fit": "linear"},
    "curve-controls": CURVE | {"controls": ["z", "c"]},
    "curve-by": CURVE | {"by": "g"},
    "curve-at": CURVE | {"at": [30, 70, FAR_X - 1]},
    "curve-few-values": CURVE | {"x": "grade", "fit": "linear"},
    "curve-figures": CURVE | {"at": [30, 70], "figures": ["graded", "refits", "means", "variance", "prediction"]},
    "regression": REGRESSION | {"x": ["x", "z"]},
    "regression-spline": REGRESSION | {"x": [{"column": "x", "spline": 3}, "z"]},
    "regression-category": REGRESSION | {"x": ["c", "x"]},
    "regression-by": REGRESSION | {"x": ["x", "z"], "by": "g"},
    "regression-few-values": REGRESSION | {"x": ["grade"]},
    "regression-figures": REGRESSION | {"x": ["x"], "figures": ["dfbetas", "without_row"]},
    "curve-yes-no": CURVE | {"y": "answer", "at": [30, 70], "by": "g"},
    "curve-count": CURVE | {"y": "visits", "controls": ["z"]},
    "curve-quantiles": CURVE | {"quantiles": [0.5, 0.9], "at": [30, 70, FAR_X - 1]},
    "curve-dated": CURVE | {"x": "load"},
    "regression-yes-no": REGRESSION | {"y": "answer", "x": ["x", "c"]},
    "regression-count": REGRESSION | {"y": "visits", "x": ["x", "c"]},
    "regression-controls": REGRESSION | {"x": ["z"], "controls": ["x", "c"]},
    "regression-cases": REGRESSION
    | {"x": ["x", "c"], "cases": {"usual": {"x": 50, "c": "ash"}, "rare": {"c": SMALL_LEVEL}, "far": {"x": 900}}},
    "regression-dated": REGRESSION | {"x": ["load", "z"]},
    "distribution-yes-no": DISTRIBUTION | {"y": "answer", "by": "g"},
    "distribution-count": DISTRIBUTION | {"y": "visits"},
    "distribution-dated": DISTRIBUTION | {"y": "load"},
    "distribution": DISTRIBUTION | {"probabilities": [0.005, 0.1, 0.5, 0.9, 0.995]},
    "distribution-by": DISTRIBUTION | {"by": "g"},
    "distribution-cuts": DISTRIBUTION | {"by": "g", "cuts": [40, 60]},
    "distribution-far-cut": DISTRIBUTION | {"cuts": [50, 500]},
    "distribution-category": DISTRIBUTION | {"y": "c", "by": "g"},
    "simulation": {
        "kind": "simulation",
        "truth": "sin(3 * x)",
        "n": 40,
        "sizes": [30, 60],
        "samples": 20,
        "studies": ["mean_fit", "bias_variance", "standard_error", "convergence", "coverage"],
    },
}
MODES = {
    "plain": {},
    "log": {"columns": {"y": {"scale": "log"}}},
    "private": {"privacy": {"min_group": MIN_GROUP}},
}

LEVELS = {
    "fit",
    "band",
    "raw_fit",
    "raw_band",
    "bin_mean",
    "raw_bin_mean",
    "graded_band",
    "prediction",
    "prediction_band",
    "adjusted_fit",
    "adjusted_band",
    "adjusted_bin_mean",
    "quantile_fit",
    "quantile_band",
    "case_mean",
    "case_range",
}
COMPARISONS = {"comparison", "raw_comparison", "stretch", "quantile_comparison", "quantile_stretch"}
DIFFERENCES = {"effect", "raw_effect", "slope_effect", "effect_without"} | COMPARISONS
SLOPES = {"slope", "slope_band", "trend_slope", "trend_band"}
NUMBER = r"[+−-]?\d[\d,]*(?:\.\d+)?%?"
CELL = re.compile(rf"({NUMBER})(?: \(({NUMBER})\))?(?: \[(?:({NUMBER})|–), (?:({NUMBER})|–)\])?")
RANGE = re.compile(rf"\([^()]*?({NUMBER}) to ({NUMBER})\)")


def people(*, planted, far_y=False):
    """y bends upwards with x, and falls with z. x runs in tens, so a slope and an effect per step differ."""
    rng, rows = np.random.default_rng(11), 600
    x, z = rng.uniform(10, 100, rows), rng.normal(5, 1, rows)
    g, c = rng.choice(GROUPS, rows).astype(object), rng.choice(["ash", "birch", "cedar"], rows).astype(object)
    grade = rng.choice([1, 2, 3, 5, 6, 7], rows)
    signal = 3.5 + 0.9 * (x / 100) ** 2 - 0.1 * z + 0.2 * (c == "birch") + 0.004 * x * (g == "west") + 0.04 * grade
    y = np.exp(signal + rng.normal(0, 0.15, rows))
    if planted:
        g[:FEW], c[10 : 10 + FEW], grade[20 : 20 + FEW] = SMALL_GROUP, SMALL_LEVEL, RARE_GRADE
        x[30:33] = FAR_X
    if far_y:
        y[40:43] = FAR_Y
    ids = [f"{ROW_ID}{row}" for row in range(rows)]
    day = np.rint(x.clip(max=100)).astype(int)
    others = {
        "answer": np.where(rng.random(rows) < (signal - 2.5) / 2.2, "Yes", "No"),
        "visits": rng.poisson(np.exp(2 * (signal - 4))),
        "day": np.datetime64("2024-06-01") - (100 - day).astype("timedelta64[D]"),
        "load": 0.5 * day + rng.normal(30, 8, rows),  # It grows with y over time, and has no link of its own.
    }
    return pd.DataFrame({"id": ids, "x": x, "z": z, "g": g, "c": c, "grade": grade, "y": y} | others)


def spec_of(analysis, mode):
    dated = {"date": "day"} if "load" in repr(analysis) else {}
    return {"data": {"id": "id"} | dated, "resamples": 99, "analyses": {"main": analysis}} | MODES[mode]


@dataclass
class Case:
    analysis: dict
    mode: str
    data: pd.DataFrame
    report: object

    @property
    def records(self):
        return self.report.records

    @property
    def log(self):
        return self.mode == "log" and self.analysis.get("y") == "y"

    def panels(self):
        return [panel for chart in self.report.charts for panel in chart.panels]

    def marks(self, *kinds):
        return [(panel, mark) for panel in self.panels() for mark in panel.marks if isinstance(mark, kinds)]

    def of_group(self, name):
        """Whatever is labelled with a group's name must come from that group's records."""
        return [record for record in self.records if name not in GROUPS or record["group"] == name]

    def told(self, quantity, numbers):
        """Recorded numbers in the reader's terms, with shares and percentages as fractions."""
        numbers = np.array(numbers, float)
        if quantity in SLOPES:
            # A steep curve on a log scale has a shorter step, which its effects record.
            steps = [each["at"] for each in self.records if (each["quantity"], each["group"]) == ("effect", None)]
            numbers = numbers * (steps[0] if steps else STEPS[self.analysis["x"]])
        if self.log and quantity in LEVELS:
            return np.exp(numbers)
        return np.expm1(numbers) if self.log and quantity in DIFFERENCES | SLOPES else numbers

    def interval(self, record):
        return self.told(record["quantity"], [record["estimate"], record["low"], record["high"]])

    def series(self, panel, x, y):
        """Each run of records along x that a mark could be drawn from: quantity, places in the mark, and columns."""
        runs = defaultdict(list)
        for record in self.of_group(panel.title):
            if record["quantity"].startswith("raw_") != (panel.title == "Raw" and "controls" in self.analysis):
                continue
            if isinstance(record["at"], int | float) and record["estimate"] is not None:
                runs[record["group"], record["quantity"], record["term"]].append(record)
        for (_, quantity, term), run in runs.items():
            places, rows = np.nonzero(np.isclose(np.asarray(x)[:, None], [each["at"] for each in run], rtol=1e-9))
            if set(places) >= set(np.flatnonzero(np.isfinite(y))):
                fields = ("estimate", "se", "low", "high")
                yield quantity, term, places, {key: np.array([run[row][key] for row in rows], float) for key in fields}


@pytest.fixture(scope="module")
def made(publish):
    cases = {}

    def make(name, mode):
        if (name, mode) not in cases:
            analysis, planted = CASES[name], mode == "private"
            # Far values of y would drown a fit's findings in noise.
            data = people(planted=planted, far_y=planted and analysis["kind"] == "distribution")
            cases[name, mode] = Case(analysis, mode, data, publish(spec_of(analysis, mode), data))
        return cases[name, mode]

    return make


@pytest.fixture(
    params=[
        (name, mode)
        for name in CASES
        for mode in MODES
        if mode != "log" or CASES[name].get("y") not in ("answer", "visits", "load")
    ],
    ids="/".join,
)
def case(request, made):
    return made(*request.param)


@pytest.fixture(params=[name for name in CASES if name != "simulation"])
def private(request, made):
    return made(request.param, "private")


def same(drawn, recorded):
    # Both come from one computation, and differ only by the rounding of a transformation.
    return np.allclose(drawn, recorded, rtol=1e-7, atol=1e-10, equal_nan=True)


def line_is_recorded(case, panel, line):
    if case.analysis["kind"] == "simulation" and same(line.y, np.sin(3 * line.x)):
        return True
    return any(
        same(line.y[places], case.told(quantity, run["estimate"]))
        for quantity, _, places, run in case.series(panel, line.x, line.y)
    )


def band_is_recorded(case, panel, band):
    drawn = np.array([band.low, band.high])
    return any(
        same(drawn[:, places], case.told(quantity, [run["low"], run["high"]]))
        and (quantity != "graded_band" or band.label == f"{float(term):.0%}")
        for quantity, term, places, run in case.series(panel, band.x, band.low)
    )


def dots_are_recorded(case, panel, dots):
    names = panel.y.categories
    places, values = (dots.y, dots.x) if names else (dots.x, dots.y)
    for place, *drawn in zip(places, values, dots.low, dots.high, strict=True):
        records = case.of_group(names[round(place)]) if names else [e for e in case.records if e["at"] == place]
        if case.log and names and panel.x.variable.name == "y":
            records = [each for each in records if each["quantity"] in DIFFERENCES | LEVELS | {"quantile"}]
        # A factor's importance has no interval, so both its ends lie at the dot.
        known = (case.interval(each)[[0, 0, 0] if each["quantity"] == "importance" else [0, 1, 2]] for each in records)
        if not np.isnan(drawn[0]) and not any(same(drawn, each) for each in known):
            return False
    return True


def boxes_are_recorded(case, panel, boxes):
    for name, box in zip(panel.y.categories, boxes.summaries, strict=True):
        quantiles = {each["at"]: each["estimate"] for each in case.of_group(name) if each["quantity"] == "quantile"}
        if not same(box[1:4], [quantiles[0.25], quantiles[0.5], quantiles[0.75]]) or (np.diff(box) < 0).any():
            return False
    return True


def unrecorded(case, marks):
    checks = []
    for panel, mark in marks:
        # The lines with and without a named row are on a grid of their own.
        diagnostic = any(isinstance(other, Points) and other.labels for other in panel.marks)
        if isinstance(mark, Band):
            checks.append((band_is_recorded, panel, mark))
        elif isinstance(mark, Boxes):
            checks.append((boxes_are_recorded, panel, mark))
        elif isinstance(mark, Dots) and mark.low is not None:
            checks.append((dots_are_recorded, panel, mark))
        elif isinstance(mark, Dots | Line) and mark.emphasis != "faint" and not diagnostic:
            checks.append((line_is_recorded, panel, mark))
    assert checks or case.marks(Bars), "no chart was captured"
    return [
        (type(mark).__name__, getattr(mark, "label", None), panel.title, panel.y.variable.label)
        for check, panel, mark in checks
        if not check(case, panel, mark)
    ]


def test_what_is_drawn_equals_the_records(case):
    assert unrecorded(case, case.marks(Line, Band, Dots, Boxes)) == []


def test_the_slope_band_is_recorded_when_the_local_slope_is_the_one_drawn(publish):
    data = people(planted=True, far_y=True)
    report = publish(spec_of(CURVE, "private"), data)
    case = Case(CURVE, "private", data, report)
    assert unrecorded(case, case.marks(Band)) == []


@pytest.mark.parametrize("mode", ["plain", "log"])
@pytest.mark.parametrize("name", ["distribution", "distribution-by"])
def test_a_histogram_shows_the_share_of_rows_in_each_bar(made, name, mode):
    case = made(name, mode)
    ((_, bars),) = case.marks(Bars)
    assert bars.heights == pytest.approx(np.histogram(case.data.y, bars.edges)[0] / len(case.data))


def rounds_to(text, number):
    """Whether a printed number is this one, to its last printed digit. Trailing zeros may be rounding."""
    digits = text.rstrip("%").replace(",", "").replace("−", "-")
    whole, _, decimals = digits.partition(".")
    unit = 10.0 ** -len(decimals) if decimals else 10.0 ** min(len(whole) - len(whole.rstrip("0")), len(whole) - 2)
    unit = unit if decimals else max(unit, 1)
    return abs(float(digits) - number * (100 if text.endswith("%") else 1)) <= 0.5001 * unit


def printed_forms(case, record, *, percent):
    """The estimate, error and limits as a reader should see them, or None if this record is never written so."""
    quantity = record["quantity"]
    relative = case.log and quantity in DIFFERENCES | SLOPES
    rate = case.analysis.get("y") == "answer" and quantity in LEVELS | DIFFERENCES
    if record["estimate"] is None or percent != (
        relative or rate or quantity.endswith(("probability", "coverage", "zero_share"))
    ):
        return None
    if quantity in SLOPES and not case.log:
        return np.array([record[key] for key in ("estimate", "se", "low", "high")], float)
    value, low, high = case.interval(record)
    # The delta method.
    stretch = np.exp(record["estimate"]) if case.log and quantity in LEVELS | DIFFERENCES else 1
    return np.array([value, np.nan if record["se"] is None else record["se"] * stretch, low, high])


def test_every_estimate_in_a_table_equals_a_record(case):
    checked, wrong = 0, []
    for row in case.report.page.select("tbody tr"):
        cells = [" ".join(cell.get_text().split()) for cell in row.select("th, td")]
        for cell in cells:
            if "[" not in cell and not re.fullmatch(rf"{NUMBER} \({NUMBER}\)", cell):
                continue
            parts = CELL.fullmatch(cell)
            assert parts, f"cannot read {cell!r}"
            forms = (printed_forms(case, each, percent="%" in cell) for each in case.of_group(cells[0]))
            checked += 1
            if not any(
                all(text is None or rounds_to(text, number) for text, number in zip(parts.groups(), form, strict=True))
                for form in forms
                if form is not None
            ):
                wrong.append((cells[0], cell))
    assert checked
    assert wrong == []


def test_every_range_in_a_finding_equals_a_record(case):
    checked, wrong = 0, []
    for finding in case.report.page.select(".finding p, .lead"):
        text, start = " ".join(finding.get_text().split()), 0
        for found in RANGE.finditer(text):
            before, start = text[start : found.start()], found.end()
            forms = [printed_forms(case, each, percent="%" in found[1]) for each in case.records]
            intervals = [form[[0, 2, 3]] for form in forms if form is not None]
            compared = [case.interval(each) for each in case.records if each["quantity"] in COMPARISONS]
            if before.endswith("times as high "):
                intervals = [1 + each for each in compared if case.log]
            elif "percentage point" in before + found[0]:
                intervals = [100 * each for each in compared if case.analysis["y"] == "answer"]
            if before.endswith(" lower "):
                intervals = [-each[[0, 2, 1]] for each in intervals]
            checked += 1
            if not any(
                rounds_to(found[1], low)
                and rounds_to(found[2], high)
                and any(rounds_to(number, value) for number in re.findall(NUMBER, before))
                for value, low, high in intervals
            ):
                wrong.append(before + found[0])
    assert checked or case.analysis["kind"] == "simulation"
    assert wrong == []


def test_every_recorded_quantity_is_declared(case):
    spec = spec_from_mapping(spec_of(case.analysis, case.mode), "report", has_frame=True).spec
    recorded = {record["quantity"] for record in case.report.records}
    assert recorded
    assert recorded <= spec.analyses["main"].quantities()


def test_privacy_draws_no_row_and_names_no_row_or_small_group(private):
    assert not private.marks(Points)
    assert sorted(path.name for path in private.report.folder.iterdir()) == ["report.html", "results.json"]
    texts = [private.report.page.get_text(" "), str(private.report.results), repr(private.report.charts)]
    for secret in (SMALL_GROUP, SMALL_LEVEL, ROW_ID, str(FAR_X), str(FAR_Y)):
        assert not any(re.search(rf"(?<![\d.]){re.escape(secret)}", text) for text in texts), secret


def test_privacy_draws_nothing_that_rests_on_a_few_rows(private):
    data = private.data
    # Halfway to the far rows, which leaves room for coarse rounding.
    edge = {name: (data[name][data[name] < far].max() + far) / 2 for name, far in (("x", FAR_X), ("y", FAR_Y))}
    assert private.panels()
    for panel, mark in private.marks(Line, Band, Dots):
        if (along := panel.x.variable.name) in edge:
            assert np.nanmax(mark.x) < edge[along]
        if along == "grade" and isinstance(mark, Dots):
            assert not np.isclose(mark.x, RARE_GRADE).any()
    for panel in private.panels():
        for axis in (panel.x, panel.y):
            assert max(axis.limits or [0]) < edge.get(axis.variable.name, np.inf)
    for _, boxes in private.marks(Boxes):
        assert np.nanmax(boxes.summaries) < edge["y"]
    for panel, bars in private.marks(Bars):
        if private.analysis["kind"] == "distribution":
            assert np.histogram(data[private.analysis["y"]], bars.edges)[0][bars.heights > 0].min() >= MIN_GROUP
        elif len(panel.marks) == 1:  # The count of rows at each slope.
            assert bars.heights[bars.heights > 0].min() >= MIN_GROUP


def test_privacy_records_nothing_that_rests_on_a_few_rows(private):
    records = [each for each in private.report.records if each["estimate"] is not None]
    sizes = {None: len(private.data)} | private.data.g.value_counts().to_dict()
    assert records
    for record in records:
        quantity, rows = record["quantity"], sizes[record["group"]]
        assert rows >= MIN_GROUP
        if quantity == "rows":
            assert record["estimate"] >= MIN_GROUP
        elif quantity == "quantile":
            assert min(record["at"], 1 - record["at"]) * rows >= MIN_GROUP - 1, record
        elif quantity == "probability":
            assert not 0 < record["estimate"] * rows < FEW + 0.5, record
        elif quantity in LEVELS | SLOPES and record["term"] in (None, "x"):
            assert record["at"] < (100 + FAR_X) / 2, record


@pytest.mark.parametrize(
    "analysis", [CURVE | {"fit": "linear"}, CURVE, REGRESSION | {"x": ["x"]}], ids=["line", "curve", "regression"]
)
def test_the_group_test_allows_for_days_that_the_groups_share(analysis):
    rng, days, rows = np.random.default_rng(5), 40, 20
    day, west = np.repeat(np.arange(days), 2 * rows), np.tile([False, True], days * rows)
    x = np.repeat(rng.uniform(0, 10, days * rows), 2)
    # Each day has a slope of its own, which both groups feel. It cancels from their difference.
    y = (2 + rng.normal(0, 1.5, days)[day] + 0.25 * west) * (x - 5) + rng.normal(0, 0.5, len(x))
    data = pd.DataFrame({"x": x, "y": y, "g": np.where(west, "west", "east"), "day": day, "own": 2 * day + west})

    def p_value(cluster):
        spec = {"data": {"cluster": cluster}, "resamples": 99, "analyses": {"main": analysis | {"by": "g"}}}
        return reportgen.run(spec, data=data).estimate("main", "group_p_value").estimate

    assert p_value("day") < 0.001
    assert p_value("own") > 0.2
