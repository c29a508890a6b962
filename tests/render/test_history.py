from dataclasses import replace
from datetime import date, timedelta

import pytest

from reportgen.render.alerts import alert_text
from reportgen.render.outline import outline
from reportgen.results.report import Alert, Changes, Trend


@pytest.fixture
def nightly(report, estimate):
    def make(difference):
        plain = report()
        (headline,) = plain.sections[0].headlines
        past = tuple((date(2027, 1, 2) - timedelta(days), estimate(0.6, 0.09)) for days in (2, 1, 0))
        trend = Trend(headline, headline.estimate, estimate(0.61, 0.09), past, estimate(0.3, 0.05), difference)
        window = (date(2026, 7, 7), date(2026, 10, 4))
        changes = Changes(date(2027, 1, 1), (trend,), 31, 1, data_changed=True, earlier_window=window)
        account = replace(plain.account, window=(date(2026, 10, 5), date(2027, 1, 2)))
        return outline(replace(plain, changes=changes, account=account), "#000000")

    return make


def test_a_finding_is_set_beside_the_previous_window(nightly, estimate):
    parts = nightly(estimate(0.36, 0.1))
    assert parts.sections[0].findings[0].text.endswith(", against $0.30 in the previous 90 days.")
    assert parts.changes[0] == "Since the run of 1 January 2027, only the data changed (31 rows added, 1 row expired)."
    assert [block.template for block in parts.history] == ["table.html", "chart.html"]


@pytest.mark.parametrize(("se", "verdict"), [(0.1, "; clearly higher than in"), (0.3, "; no clear change from")])
def test_only_the_window_with_no_shared_rows_gets_a_verdict(nightly, estimate, se, verdict):
    assert (
        f"now +$0.66, was +$0.61 in the previous run{verdict} the previous 90" in nightly(estimate(0.36, se)).changes[1]
    )


def test_rounding_never_puts_a_fired_alert_on_its_threshold(report, estimate):
    text = alert_text(Alert(estimate(2.504, 0.3), above=2.5, below=1, fired=True), report())
    assert text.endswith("is 2.504 (95% range 1.9 to 3.1), above the threshold of 2.5.")


def test_an_alert_that_cannot_be_judged_needs_attention(report, estimate):
    alert = Alert(replace(estimate(1, 1), estimate=None), above=2.5, below=None, fired=False)
    ((attention, text),) = outline(report(alerts=(alert,)), "#000000").alerts
    assert attention
    assert "could not be checked" in text
