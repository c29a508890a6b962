import re
from dataclasses import replace

import numpy as np
import pytest

from reportgen.estimands.claims import Claim
from reportgen.estimands.comparisons import comparisons
from reportgen.estimands.groups import Measure
from reportgen.exhibits.groups import gap_finding
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Form, Shown, Variable
from reportgen.results.findings import Finding
from reportgen.results.steps import natural_step
from reportgen.results.text import Text
from reportgen.wording.catalog import say, worded

WAGE = Variable("wage", "Weekly wage", "$")
LOG_WAGE = replace(WAGE, log=True)
YEARS = Variable("exper", "Experience", "years")
DIRECTION = re.compile(r"\b(rises?|falls?|higher|lower)\b")


@pytest.fixture
def words(effect):
    return lambda y, x, record, alpha=0.05, **fields: worded(effect(record, y, x, **fields).finding(alpha))


@pytest.fixture
def curve(profile):
    """The finding on a spline through rows that lie close to these corners, at whole years."""

    def make(years, wages):
        x = np.repeat(np.arange(51.0), 20)
        y = np.interp(x, years, wages) + np.tile([-10, 10], len(x) // 2)
        fitted = profile(WAGE, YEARS, y, x, bent=True)
        (main,) = comparisons(fitted.model, YEARS.name, fitted.context)
        return worded(Claim(main, fitted).finding(0.05))

    return make


@pytest.fixture
def gap(effect):
    def make(records, form, **about):
        measures = {record.group: Measure(record, effect(record).comparison.found) for record in records}
        about = {"y": LOG_WAGE, "by": Variable("r", "Region"), "x": None, "start": None, "end": None} | about
        return worded(gap_finding(measures, form, Context("a"), 1, **about)[0]).text

    return make


def test_a_rising_line_is_told_at_two_levels_in_the_readers_units(words, estimate):
    told = words(WAGE, YEARS, estimate(29, 2.5), ends=(5, 35), base=500)
    assert told.heading == "Weekly wage rises with experience, from $500 to $529"
    assert told.text == (
        "Average weekly wage is $500 where experience is 5 years and $529 at 35 years, "
        "which is $29 higher (95% range $24 to $34)."
    )


def test_a_falling_line_on_a_log_scale_is_an_exact_percentage_of_the_typical_value(words, estimate):
    told = words(LOG_WAGE, YEARS, estimate(-0.224, 0.02), base=np.log(500))
    assert told.heading == "Typical weekly wage falls with experience, from $500 to $400"
    assert told.text.endswith("which is 20% lower (95% range 17% to 23%).")


def test_a_great_rise_on_a_log_scale_is_a_multiple(words, estimate):
    assert words(LOG_WAGE, YEARS, estimate(np.log(5), 0.05)).text.endswith("5 times as high (95% range 4.52 to 5.53).")


def test_a_peaked_curve_names_both_sides_and_no_overall_change(curve):
    told = curve([0, 30, 50], [300, 600, 400])
    assert re.fullmatch(
        "Weekly wage rises, then falls, with experience: highest near (2[89]|3[0-2]) years", told.heading
    )
    assert re.search(r"That is first \$2\d\d\S* higher \(.*\), then \$1\d\d\S* lower \(.*\)\.$", told.text)
    assert (told.direction, told.lead) == ("mixed", None)


def test_an_unclear_curve_gives_the_range_that_fits(words, estimate):
    told = words(LOG_WAGE, YEARS, estimate(0.005, 0.0125))
    assert told.heading == "No clear relationship between typical weekly wage and experience"
    assert "anything from 2% lower to 3% higher fits the data" in told.text


def test_a_curve_is_flat_when_its_range_allows_only_a_small_move(words, estimate):
    assert words(LOG_WAGE, YEARS, estimate(0.001, 0.002)).heading == "Typical weekly wage is flat across experience"


def test_an_undefined_estimate_is_no_result(words):
    told = words(WAGE, YEARS, Estimate("a", None, "comparison"))
    assert told.heading == "No result for weekly wage and experience"


def test_the_direction_follows_the_sign_and_is_named_only_when_clear(words, estimate):
    rng = np.random.default_rng(1)
    for value, clear in zip(rng.normal(0, 1, 200) * 10 ** rng.uniform(-6, 2, 200), rng.random(200) < 0.5, strict=True):
        told = words(WAGE, YEARS, estimate(float(value), abs(float(value)) / 3), alpha=0.05 if clear else 0.001)
        if clear:
            assert ("rises" in told.heading) == (" higher " in told.text) == (value > 0)
        else:
            assert not DIRECTION.search(f"{told.heading} {told.text}")
            assert "could be chance" in told.text


def test_a_late_fall_is_not_hidden_by_a_rise_overall(curve):
    assert "rises, then falls" in curve([0, 44, 50], [300, 600, 520]).heading


def test_like_for_like_stands_beside_raw(effect, words, estimate):
    price, cut = Variable("price", "Price", "$", log=True), Variable("cut", "Cut", type="category")
    raw = effect(estimate(-0.45, 0.02), price, cut, ("Fair", "Ideal")).comparison
    told = words(price, cut, estimate(0.157, 0.005), ends=("Fair", "Ideal"), allowing=("weight", "colour"), raw=raw)
    assert re.fullmatch(
        r"Like for like, typical price is 17\S*% higher where cut is Ideal rather than Fair", told.heading
    )
    assert re.match(r"Allowing for weight and colour, typical price .*: 17\S*% higher .*\. Raw.* 36% lower", told.text)


@pytest.mark.parametrize(
    ("y", "x", "heading", "phrase"),
    [
        (Variable("s", "Sales", "£k"), Variable("d", "Day", type="date"), "Sales rise over time", "around 9 Jan 1970"),
        (Variable("u", "Unemployment", "%"), YEARS, "Unemployment rises", "2.0 percentage points higher"),
        (Variable("g", "GDP"), Variable("ph", "pH"), "GDP rises with pH", "GDP is 5.0 where pH is 8 and 7.0 at 16,"),
        (WAGE, Variable("e", "Years of schooling", "year"), "Weekly wage rises", "where years of schooling are 8"),
        (WAGE, Variable("w", "Weight", "carat", log=True), "Weekly wage rises", "where weight is 8 carats"),
        (Variable("h", "Hours of sleep", "hour"), YEARS, "Hours of sleep rise with", "2.0 hours higher"),
    ],
)
def test_grammar_survives_labels_and_units(words, estimate, y, x, heading, phrase):
    told = words(y, x, estimate(2.0, 0.2))
    assert told.heading.startswith(heading)
    assert phrase in told.text


@pytest.mark.parametrize(
    ("x", "spread", "phrase"),
    [
        (YEARS, 13, "extra 10 years of experience"),
        (Variable("d", "Day", type="date"), 9, "passing week"),
        (Variable("ph", "pH"), 2, "increase of 1 in pH"),
        (Variable("e", "Years of schooling", "year"), 2, "extra year of schooling"),
        (Variable("w", "Weight", "carat", log=True), 2, "10% increase in weight"),
        (Variable("c", "Open cases", "cases"), 2, "increase of 1 in open cases"),
    ],
)
def test_a_slope_is_told_per_natural_step_with_its_unit_said_once(x, spread, phrase):
    assert say(Text("step.each", x=x, step=natural_step(x, np.array([-1, 0, 1]) * spread * 1.5**0.5))) == phrase


def test_a_unit_is_not_run_into_the_label(words, estimate):
    rate, cases = Variable("r", "Complaints", "per 1,000"), Variable("c", "Open cases", "cases")
    text = words(rate, cases, estimate(2.0, 0.2)).text
    assert text.startswith("Average complaints are 5.0 per 1,000 where open cases are 8")
    assert "2.0 per 1,000 higher" in text


def test_a_limit_near_zero_is_not_written_as_zero(words, estimate):
    text = words(Variable("y", "y", "kg"), YEARS, estimate(40.02, 20)).text
    assert "range 0.02 to 80" in text


def test_groups_are_ranked_only_when_they_clearly_differ(gap, estimate):
    low, high = estimate(6.0, 0.01, group="South"), estimate(6.3, 0.01, group="West")
    assert "from $403 for South" in gap((low, high), Form.level(LOG_WAGE))
    unclear = gap((replace(low, se=1), high), Form.level(LOG_WAGE))
    assert "from" not in unclear
    assert "South" not in gap((replace(low, se=1), replace(high, se=1), replace(high, group="East")), Form())
    assert "do not rank" in unclear


def test_groups_that_differ_in_a_contrast_are_not_told_per_step(gap, estimate):
    low, high = estimate(0.1, 0.01, group="South"), estimate(0.2, 0.01, group="West")
    text = gap(
        (low, high),
        Form.difference(LOG_WAGE),
        x=Variable("cut", "Cut", type="category"),
        start="Fair",
        end="Ideal",
    )
    assert text.startswith(
        "Where cut is Ideal rather than Fair, the difference in typical weekly wage runs from +11% for South"
    )


def test_a_broken_rise_is_not_told_as_an_unbroken_one(curve):
    told = curve([0, 20, 30, 50], [300, 500, 400, 700])
    assert told.heading == "Weekly wage rises and falls with experience"
    assert "changes direction 2 times" in told.text


def test_a_rise_over_a_short_stretch_says_where_it_levels_off(curve):
    told = curve([0, 15, 50], [300, 600, 600])
    assert told.heading.startswith("Weekly wage rises with experience")
    assert re.search(r"It levels off after about 1[3-8] years\.", told.text)


def test_a_distribution_is_told_by_its_median_and_quartiles(estimate):
    quartiles = {"lower": 309, "median": 522, "upper": 783}
    values = {name: Shown(estimate(value, 3), Form.level(WAGE)) for name, value in quartiles.items()}
    told = worded(Finding.of("distribution.typical", {"y": WAGE, **values}))
    assert told.heading == "Typical weekly wage is $522"
    assert "between $309 and $783" in told.text
