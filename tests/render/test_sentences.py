import re
from dataclasses import replace

import numpy as np
import pytest

from reportgen.estimands.groups import Measure
from reportgen.estimands.shape import Leg
from reportgen.exhibits.groups import gap_finding
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.findings import Finding
from reportgen.wording.catalog import worded

WAGE = Variable("wage", "Weekly wage", "$")
LOG_WAGE = replace(WAGE, log=True)
YEARS = Variable("exper", "Experience", "years")
DIRECTION = re.compile(r"\b(rises?|falls?|goes with)\b")


def leg(rises, start, end, share=1):
    return Leg(rises, start, end, share, start == 0, end == 50, 50)


@pytest.fixture
def words(effect):
    return lambda y, x, record, **fields: worded(effect(record, y, x, **fields).finding())


@pytest.fixture
def gap(effect):
    def make(records, form, **about):
        measures = {record.group: Measure(record, effect(record).found) for record in records}
        about = {"y": LOG_WAGE, "by": Variable("r", "Region"), "x": None, "level": None, "reference": None} | about
        return worded(gap_finding(measures, form, Context("a"), 1, **about)[0]).text

    return make


def test_a_rising_line_is_told_per_natural_step_in_the_readers_units(words, estimate):
    told = words(WAGE, YEARS, estimate(2.9, 0.25), spread=13)
    assert told.heading == "Weekly wage rises with experience"
    assert told.text == "Each extra 10 years of experience goes with $29 higher weekly wage (95% range $24 to $34)."


def test_a_falling_line_on_a_log_scale_is_an_exact_percentage_of_the_typical_value(words, estimate):
    told = words(LOG_WAGE, YEARS, estimate(-0.224, 0.02))
    assert told.heading == "Weekly wage falls with experience"
    assert told.text == "Each extra year of experience goes with 20% lower typical weekly wage (95% range 17% to 23%)."


def test_a_peaked_curve_names_both_sides_and_no_average(words, estimate):
    told = words(WAGE, YEARS, estimate(9, 1), averaged=True, legs=(leg(True, 0, 24.8), leg(False, 35.2, 50)))
    assert told.heading == "Weekly wage rises, then falls, with experience"
    assert told.text == (
        "Weekly wage rises with experience up to about 25 years and falls after about 35 years; "
        "in between, the data cannot tell."
    )


def test_a_flat_curve_gives_the_range_that_fits(words, estimate):
    told = words(LOG_WAGE, YEARS, estimate(0.005, 0.0125), clear=False)
    assert told.heading == "No clear relationship between weekly wage and experience"
    assert "anything from 2% lower to 3% higher weekly wage fits the data" in told.text


def test_an_undefined_estimate_is_no_result(words):
    told = words(WAGE, YEARS, Estimate("a", None, "gradient_mean"), clear=False)
    assert told.heading == "No result for weekly wage and experience"


def test_the_direction_follows_the_sign_and_is_named_only_when_clear(words, estimate):
    rng = np.random.default_rng(1)
    for value, clear in zip(rng.normal(0, 1, 200) * 10 ** rng.uniform(-6, 2, 200), rng.random(200) < 0.5, strict=True):
        told = words(WAGE, YEARS, estimate(float(value), abs(float(value)) / 3), clear=bool(clear))
        if clear:
            assert ("rises" in told.heading) == (" higher " in told.text) == (value > 0)
        else:
            assert not DIRECTION.search(f"{told.heading} {told.text}")
            assert "could be chance" in told.text


def test_a_local_fall_is_not_headed_by_a_rising_average(words, estimate):
    told = words(WAGE, YEARS, estimate(9, 1), averaged=True, legs=(leg(False, 40, 50),))
    assert told.heading == "Weekly wage falls with experience over part of the range"


def test_like_for_like_stands_beside_raw(effect, words, estimate):
    price, cut = Variable("price", "Price", "$", log=True), Variable("cut", "Cut", type="category")
    controls = (Variable("carat", "Weight"), Variable("color", "Colour"))
    raw = effect(estimate(-0.45, 0.02), price, cut)
    text = words(price, cut, estimate(0.157, 0.005), level="Ideal", reference="Fair", controls=controls, raw=raw).text
    assert text.startswith("Allowing for weight and colour, typical price is 17")
    assert re.search(r"higher .* where cut is Ideal rather than Fair\. Raw.* 36% lower", text)


@pytest.mark.parametrize(
    ("y", "x", "spread", "heading", "phrase"),
    [
        (
            Variable("s", "Sales", "£k"),
            Variable("d", "Day", type="date"),
            9,
            "Sales rise over time",
            "passing week goes with £14",
        ),
        (Variable("u", "Unemployment", "%"), YEARS, 2, "Unemployment rises", "2.0 percentage points higher"),
        (
            Variable("g", "GDP"),
            Variable("ph", "pH"),
            2,
            "GDP rises with pH",
            "increase of 1 in pH goes with an increase of 2.0",
        ),
        (
            WAGE,
            Variable("e", "Years of schooling", "year"),
            2,
            "Weekly wage rises",
            "Each extra year of schooling goes",
        ),
        (
            WAGE,
            Variable("w", "Weight", "carat", log=True),
            2,
            "Weekly wage rises",
            "Each 10% increase in weight goes with $0.19",
        ),
        (Variable("h", "Hours of sleep", "hour"), YEARS, 2, "Hours of sleep rise with", "2.0 hours higher"),
    ],
)
def test_grammar_survives_labels_and_units(words, estimate, y, x, spread, heading, phrase):
    told = words(y, x, estimate(2.0, 0.2), spread=spread)
    assert told.heading.startswith(heading)
    assert phrase in told.text


def test_a_unit_is_not_said_twice_nor_run_into_the_label(words, estimate):
    rate, cases = Variable("r", "Complaints", "per 1,000"), Variable("c", "Open cases", "cases")
    text = words(rate, cases, estimate(2.0, 0.2), spread=2, averaged=True).text
    assert text.startswith(
        "Each increase of 1 in open cases goes with an increase of 2.0 per 1,000 in complaints on av"
    )


def test_a_limit_near_zero_is_not_written_as_zero(words, estimate):
    text = words(Variable("y", "y", "kg"), YEARS, estimate(40.02, 20)).text
    assert "range 0.02 to 80" in text


def test_groups_are_named_only_when_they_clearly_differ(gap, estimate):
    low, high = estimate(6.0, 0.01, group="South"), estimate(6.3, 0.01, group="West")
    assert "from $403 for South" in gap((low, high), Form.level(LOG_WAGE))
    unclear = gap((replace(low, se=1), high), Form.level(LOG_WAGE))
    assert "South" not in unclear
    assert "do not rank" in unclear


def test_groups_that_differ_in_a_contrast_are_not_told_per_step(gap, estimate):
    low, high = estimate(0.1, 0.01, group="South"), estimate(0.2, 0.01, group="West")
    text = gap(
        (low, high),
        Form.difference(LOG_WAGE),
        x=Variable("cut", "Cut", type="category"),
        level="Ideal",
        reference="Fair",
    )
    assert text.startswith("The gap in typical weekly wage (Cut: Ideal against Fair) runs from +11% for South")


def test_a_broken_rise_is_not_told_as_an_unbroken_one(words, estimate):
    told = words(WAGE, YEARS, estimate(9, 1), legs=(leg(True, 0, 20, share=0.9), leg(False, 40, 50)))
    assert "rises with experience most of the way up to about 20 years and falls after about 40" in told.text


def test_a_rise_over_a_short_leg_says_so_in_its_heading(words, estimate):
    told = words(WAGE, YEARS, estimate(9, 1), averaged=True, legs=(leg(True, 0, 9),))
    assert told.heading == "Weekly wage rises with experience, most clearly up to about 9 years"


def test_a_distribution_is_told_by_its_median_and_quartiles(estimate):
    quartiles = {"lower": 309, "median": 522, "upper": 783}
    values = {name: Shown(estimate(value, 3), Form.level(WAGE)) for name, value in quartiles.items()}
    told = worded(Finding.of("distribution.typical", {"y": WAGE, **values}))
    assert told.heading == "Typical weekly wage is $522"
    assert "between $309 and $783" in told.text
