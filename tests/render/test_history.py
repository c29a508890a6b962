from dataclasses import replace
from datetime import date, timedelta

import pytest

from reportgen.analyses.curve.keys import Curve
from reportgen.archive.alerts import alerts_of
from reportgen.render.history import with_earlier
from reportgen.render.outline import outline
from reportgen.results.blocks import Section
from reportgen.results.report import Changes, Trend
from reportgen.wording.catalog import worded


@pytest.fixture
def nightly(report, estimate):
    def make(difference):
        plain = report()
        (headline,) = plain.sections[0].headlines
        past = tuple((date(2027, 1, 2) - timedelta(days), estimate(0.6, 0.09)) for days in (2, 1, 0))
        trend = Trend(headline, headline.shown.estimate, estimate(0.61, 0.09), past, estimate(0.3, 0.05), difference)
        window = (date(2026, 7, 7), date(2026, 10, 4))
        changes = Changes(date(2027, 1, 1), (trend,), 31, 1, data_changed=True, earlier_window=window)
        account = replace(plain.account, window=(date(2026, 10, 5), date(2027, 1, 2)))
        return replace(plain, changes=changes, account=account)

    return make


def test_a_finding_is_set_beside_the_previous_window(nightly, estimate):
    report = nightly(estimate(0.36, 0.1))
    (finding,), parts = report.sections[0].findings, outline(report, "#000000")
    assert with_earlier(finding, report).text == f"{finding.text} In the previous 90 days, it was $0.30 higher."
    assert parts.changes[0] == "Since the run of 1 January 2027, only the data changed (31 rows added, 1 row expired)."
    assert [block.template for block in parts.history] == ["table.html", "chart.html"]


@pytest.mark.parametrize(
    ("se", "verdict"), [(0.1, "; clearly higher than that difference was in"), (0.3, "; no clear change from")]
)
def test_only_the_window_with_no_shared_rows_gets_a_verdict(nightly, estimate, se, verdict):
    assert (
        f"now +$0.66, was +$0.61 in the previous run{verdict} the previous 90"
        in outline(nightly(estimate(0.36, se)), "#000000").changes[1]
    )


def alerts(record, **limits):
    keys = Curve(kind="curve", y="wage", x="educ", alert={"quantity": "gradient_mean", **limits})
    return worded(tuple(alerts_of(keys, Section("pay", records=(record,)))))


def test_rounding_never_puts_a_fired_alert_on_its_threshold(estimate):
    (alert,) = alerts(estimate(2.504, 0.3), above=2.5, below=1)
    assert alert.text.endswith("is 2.504 (95% range 1.9 to 3.1), above the threshold of 2.5.")


def test_an_alert_that_cannot_be_judged_needs_attention(report, estimate):
    (alert,) = alerts(replace(estimate(1, 1), estimate=None), above=2.5)
    ((attention, text),) = outline(report(alerts=(alert,)), "#000000").alerts
    assert attention
    assert "could not be checked" in text


def test_a_change_that_one_look_would_call_clear_is_not_hinted_at(nightly, estimate):
    report = nightly(estimate(0.36, 0.16))
    (finding,), (trend,) = report.sections[0].findings, report.changes.trends
    report = replace(report, changes=replace(report.changes, trends=(replace(trend, widening=1.37),)))
    assert trend.verdict == "higher"
    assert with_earlier(finding, report).text == f"{finding.text} There is no clear change from the previous 90 days."
