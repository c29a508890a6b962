"""Attempts to work a person's wage out of what is published. Each succeeds without `privacy`, and must fail with it."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import reportgen

SD = 15_000
PRIVATE = {"privacy": {"min_group": 10}}
LINE = {"kind": "regression", "y": "wage", "x": ["years"]}
ONLY_A_MEAN = {"kind": "regression", "y": "wage", "x": ["team"], "intercept": False}


def staff(seed, rows=120):
    rng = np.random.default_rng(seed)
    years = rng.uniform(0, 30, rows).round(2)
    wage = (90_000 + 900 * years + rng.normal(0, SD, rows)).round(2)
    return pd.DataFrame({"years": years, "wage": wage, "team": rng.choice(["east", "west"], rows)})


def run(frame, analyses, settings):
    return reportgen.run({"analyses": analyses, "resamples": 99} | settings, frame)


def typical_miss(attempt, settings):
    """In SDs of the wage. Guessing from the other rows alone misses by 0.67."""
    return np.median([abs(attempt(seed, settings)) for seed in range(25)]) / SD


def line_from_everything(results):
    """The intercept and slope that fit all the published points best, which averages out their rounding."""
    rows = [([1, e.at], e.estimate, e.se) for e in results.estimates if e.quantity in ("fit", "band") and not e.group]
    for each in results.estimates:
        if each.quantity in ("coefficient", "gradient_mean", "slope") and not each.group:
            rows.append(([1, 0] if each.term == "intercept" else [0, 1], each.estimate, each.se))
    design, values, errors = (np.array(part, float) for part in zip(*rows, strict=True))
    return np.linalg.lstsq(design / errors[:, None], values / errors)[0]


@pytest.mark.parametrize("analysis", [LINE, {"kind": "curve", "y": "wage", "x": "years", "fit": "linear"}])
@pytest.mark.parametrize("rows", [40, 400])
def test_two_nights_do_not_give_the_wage_of_a_person_added_between_them(analysis, rows):
    def attempt(seed, settings):
        today = staff(seed, rows + 1)
        # A least squares line passes through the means, so it gives the total. The attacker knows everyone's years.
        totals = [
            line_from_everything(run(night, {"a": analysis}, settings)) @ [len(night), night.years.sum()]
            for night in (today[:-1], today)
        ]
        return totals[1] - totals[0] - today.wage.iloc[-1]

    assert typical_miss(attempt, {}) < 1e-6
    assert typical_miss(attempt, PRIVATE) > 0.5


def test_two_nights_of_group_means_do_not_give_it_either():
    def attempt(seed, settings):
        today = staff(seed)
        team, totals = today.team.iloc[-1], []
        for night in (today[:-1], today):
            mean = run(night, {"a": ONLY_A_MEAN}, settings).estimate("a", "coefficient", term=f"team={team}")
            totals.append(mean.estimate * (night.team == team).sum())
        return totals[1] - totals[0] - today.wage.iloc[-1]

    assert typical_miss(attempt, {}) < 1e-6
    assert typical_miss(attempt, PRIVATE) > 0.5


@pytest.mark.parametrize("others", [{}, {"whole": LINE}])
def test_no_published_figure_depends_on_the_only_row_of_a_hidden_group(others):
    """So it is not the difference of any of them, within one analysis or between two."""
    frame, published = staff(0), []
    frame.loc[0, "team"] = "director"
    for wage in (1e5, 1e7):
        frame.loc[0, "wage"] = wage
        results = run(frame, {"a": LINE | {"by": "team"}} | others, PRIVATE)
        published.append(results.estimates)
    assert published[0] == published[1]
    assert {each.group for each in results.estimates} == {None, "east", "west"}
    assert "director" not in json.dumps(results.to_dict())
    assert "privacy.strays" in [note.code for note in results.notes]


def test_small_groups_that_are_large_together_are_shown_as_one():
    frame = staff(0)
    frame.loc[:13, "team"] = ["board"] * 7 + ["audit"] * 7
    results = run(frame, {"a": {"kind": "distribution", "y": "wage", "by": "team"}}, PRIVATE)
    assert {each.group for each in results.estimates} == {None, "east", "west", "(all others)"}


def test_quantiles_and_their_limits_are_nobodys_salary():
    frame, analyses = (
        staff(0),
        {"a": {"kind": "distribution", "y": "wage", "by": "team", "probabilities": [0, 0.5, 0.9, 1]}},
    )

    def printed(settings):
        quantiles = [each for each in run(frame, analyses, settings).estimates if each.quantity == "quantile"]
        return {number for each in quantiles for number in (each.estimate, each.low, each.high)}

    assert len(printed({}) & set(frame.wage)) > 20
    assert len(printed(PRIVATE)) > 10
    assert not printed(PRIVATE) & set(frame.wage)
    assert max(filter(None, printed(PRIVATE))) < frame.wage.max()


def test_a_curve_does_not_give_away_the_x_at_which_it_stops():
    frame = staff(0)
    results = run(frame, {"a": {"kind": "curve", "y": "years", "x": "wage", "figures": ["prediction"]}}, PRIVATE)
    ordinals = {each for each in results.estimates if each.quantity == "comparison_level"}
    assert {each.at for each in ordinals} == {0, 1}
    places = {each.at for each in results.estimates if each.at is not None and each not in ordinals}
    quoted = [int(each.replace(",", "")) for each in re.findall(r"\d+,\d{3}", results.findings[0].text)]
    assert len(places) > 5
    assert len(quoted) == 2
    assert all(place % 100 == 0 for place in (*places, *quoted))


def test_a_small_cell_is_not_the_difference_of_the_margins():
    sick = ["yes"] * 1 + ["no"] * 59 + ["yes"] * 20 + ["no"] * 40 + ["yes"] * 30 + ["no"] * 30
    frame = pd.DataFrame({"sick": sick, "team": np.repeat(["a", "b", "c"], 60)})
    results = run(frame, {"a": {"kind": "distribution", "y": "sick", "by": "team"}}, PRIVATE)
    shown = {each.group for each in results.estimates if each.quantity in ("probability", "joint_probability")}
    assert shown == {None, "c"}


def test_rounded_intervals_still_hold_the_truth():
    found = [
        run(staff(seed, 40), {"a": LINE}, PRIVATE).estimate("a", "coefficient", term="years") for seed in range(100)
    ]
    assert sum(each.low <= 900 <= each.high for each in found) >= 93


def test_history_from_before_privacy_was_set_is_rounded_too(tmp_path):
    spec = {"analyses": {"a": {"kind": "distribution", "y": "wage"}}}
    before = reportgen.run(spec, staff(0), tmp_path, as_of="2024-01-01", formats="json")
    after = reportgen.run(spec | PRIVATE, staff(0), tmp_path, as_of="2024-01-02", formats="json")
    salary = before.headlines[0].estimate.estimate
    assert str(salary) not in (tmp_path / "report/latest/results.json").read_text()
    assert after.history[0].headlines[0].estimate.estimate == pytest.approx(salary, rel=0.02)
