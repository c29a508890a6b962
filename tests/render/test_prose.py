from dataclasses import replace

import pytest

from reportgen.errors import OutputError
from reportgen.render.prose import prose
from reportgen.results.blocks import Table
from reportgen.results.estimates import Form, Shown
from reportgen.spec.quotes import quotation_errors

QUANTITIES = {"pay": frozenset({"gradient_mean", "fit", "coefficient"})}


@pytest.fixture
def quoting(report, estimate):
    south = estimate(-0.224, 0.02, "coefficient", term="region=New South")
    rows = ((estimate(9.9, 0.3, "fit", at=12.0), Shown(south, Form("percent"))),)
    return report(blocks=(Table("t", ("a", "b"), rows),))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{pay.gradient_mean}", "0.66 (95% range 0.48 to 0.84)"),
        ("{gradient_mean | full}", "0.664 (0.090) [0.484, 0.844]"),
        ("{fit at=12 | high}", "10.5"),
        ("{coefficient term=region=New South | value}", "−20%"),
        ("{coefficient term=region=New South | plain | value}", "−0.22"),
        ("{origin} {{ 7*7 }} {1.5}", "{origin} {{ 7*7 }} {1.5}"),
        ("`{pay.fit}`", "<code>{pay.fit}</code>"),
    ],
)
def test_quotations_are_filled_in_and_other_braces_stay(quoting, text, expected):
    assert quotation_errors(text, QUANTITIES, "pay") == []
    assert prose(text, quoting, "pay").strip() == f"<p>{expected}</p>"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{pai.fit}", "in {pai.fit}, there is no analysis 'pai'. Did you mean 'pay'?"),
        ("{gradient_men}", "in {gradient_men}, there is no quantity 'gradient_men'. Did you mean 'gradient_mean'?"),
        ("{fit | valu}", "in {fit | valu}, there is no filter 'valu'. Did you mean 'value'?"),
        ("{fit 12}", "in {fit 12}, '12' needs 'term=', 'at=' or 'group=' before it."),
    ],
)
def test_a_wrong_quotation_is_named_with_its_remedy(text, message):
    assert quotation_errors(text, QUANTITIES, "pay") == [message]


def test_quoting_an_estimate_that_the_run_lacks_lists_those_it_has(quoting):
    with pytest.raises(OutputError, match=r"no such estimate.*at=12"):
        prose("{pay.fit at=13}", quoting)


def test_an_undefined_estimate_is_quoted_as_not_available(report, estimate):
    blank = replace(estimate(1, 1, "sigma"), estimate=None)
    assert "not available" in prose("{pay.sigma}", report(blocks=(Table("t", ("a",), ((blank,),)),)))


def test_markdown_loads_no_image_and_passes_no_markup(quoting):
    html = prose("**a** <b onclick=x>b</b> ![c](c.png) [d](javascript:d) [e](file:e) [f](https://example.org)", quoting)
    assert "<strong>a</strong> &lt;b" in html
    assert "<img" not in html
    assert html.count("href=") == 1
