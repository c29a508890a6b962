import json
from pathlib import Path

import pytest

from reportgen import SpecError
from reportgen.spec.files import parse_spec
from reportgen.spec.places import find_specs

HEAD = "title: Café prices\ndata: {source: a.csv}\nanalyses:\n"
GOOD = HEAD + "  a: {kind: curve, y: y, x: x}\n"


def parse(text):
    return parse_spec(text if isinstance(text, bytes) else text.encode(), "s.yaml", Path())


def errors(text):
    with pytest.raises(SpecError) as caught:
        parse(text)
    return str(caught.value).splitlines()


def test_all_faults_come_at_once_each_with_its_line_key_and_a_suggestion():
    text = """\
titel: Wages
data:
  source: a.csv
resamples: many
analyses:
  schooling:
    kind: curve
    y: wage
    fit: {method: loess, spam: 0.5}
  model: {kind: regresion, y: wage, x: [educ]}
  other:
    kind: regression
    y: wage
    x: [educ]
    alert: {quantity: sigmaa, above: 1}
"""
    assert errors(text) == [
        "s.yaml:1: unknown key 'titel'. Did you mean 'title'?",
        "s.yaml:4: resamples: must be a whole number, but is 'many'.",
        "s.yaml:6: analyses.schooling: 'x' is missing. Add it, as text.",
        "s.yaml:9: analyses.schooling.fit: unknown key 'spam'. Did you mean 'span'?",
        "s.yaml:10: analyses.model.kind: must be 'curve', 'regression', 'distribution', 'simulation' or 'metric', "
        "but is 'regresion'. Did you mean 'regression'?",
        "s.yaml:15: analyses.other.alert.quantity: this analysis records no 'sigmaa'. Did you mean 'sigma'?",
    ]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("fit: {method: loess, span: wide}", "analyses.a.fit.span: must be 'auto' or a number above 0, but is 'wide'."),
        ("fit: {degree: 3}", "analyses.a.fit.degree: must be at most 2, but is '3'."),
        ("fit: {method: lowess}", "analyses.a.fit.method: must be"),
        ("fit: {method: kernel, kernel: square}", "analyses.a.fit.kernel: must be"),
        ("fit: {method: kernel, bandwith: 2}", "analyses.a.fit: unknown key 'bandwith'. Did you mean 'bandwidth'?"),
        ("span: 0.5", "analyses.a: unknown key 'span'. It belongs under 'fit'."),
        ("resamples: 99", "analyses.a: unknown key 'resamples'. It belongs at the top level."),
        ("alert: {quantity: rows, above: high}", "analyses.a.alert.above: must be a number, but is 'high'."),
        ("alert: [{quantity: rows, abov: 1}]", "analyses.a.alert[0]: unknown key 'abov'. Did you mean 'above'?"),
        ("alert: {quantity: rows}", "analyses.a.alert: an alert needs a threshold. Add 'above' or 'below'."),
        ("alert: {quantiy: rows, above: 1}", "analyses.a.alert: unknown key 'quantiy'. Did you mean 'quantity'?"),
        ("alert: {quantity: rows, above: nan}", "analyses.a.alert.above: must be a finite number, but is 'nan'."),
        ("alert: {quantity: fit, above: 1}", "there is a 'fit' at several values. Add 'at' to the alert."),
        ("at: [1], alert: {quantity: fit, at: 2, above: 1}", "analyses.a.alert.at: there is no 'fit' at 2."),
        ("alert: {quantity: rows, group: g, above: 1}", "analyses.a.alert.group: this analysis has no groups."),
        ("controls: [{column: z, degre: 2}]", "analyses.a.controls[0]: unknown key 'degre'. Did you mean 'degree'?"),
        ("text: '{a.gradient_meen}'", "analyses.a.text: in {a.gradient_meen}, there is no quantity"),
        ("title: Delay, in minutes", "put a value that holds a comma in quotes."),
        ("inference: ", "analyses.a.inference: has no value."),
    ],
)
def test_one_fault_gives_one_message_whatever_unions_it_lies_in(keys, message):
    [error] = errors(f"{HEAD}  a: {{kind: curve, y: y, x: x, {keys}}}\n")
    assert error.startswith("s.yaml:4: ")
    assert message in error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "s.yaml:1: the spec is empty."),
        ("# only a comment\n", "s.yaml:1: the spec is empty."),
        ("- a\n- b\n", "s.yaml:1: a spec is a mapping"),
        ("title: a\n", "s.yaml:1: 'analyses' is missing."),
        (HEAD, "s.yaml:3: analyses: has no value."),
        (HEAD + "  a:\n", "s.yaml:4: analyses.a: has no value."),
        (HEAD + "  a: {y: y, x: x}\n", "s.yaml:4: analyses.a: 'kind' is missing. Add it, as 'curve', 'regression'"),
        (HEAD + "\ta: 1\n", "s.yaml:4: YAML allows no tab here."),
        (GOOD + "title: Again\n", "s.yaml:5: 'title' is given twice, first on line 1."),
        (GOOD + "---\n" + GOOD, "s.yaml:5: a file holds one spec."),
        (GOOD + "text: a: b\n", "s.yaml:5: this is not valid YAML"),
        (GOOD + "text: {site}\n", "Put text that starts with a brace in quotes."),
        (GOOD + "text: !!python/name:os.getcwd ''\n", "is a YAML tag, and specs take none."),
        (GOOD + "text: \x07\n", "s.yaml:5: this is not plain text."),
        (GOOD + "privacy:\n", "s.yaml:5: privacy: it is empty, and so protects nothing."),
        (GOOD + "level: 95\n", "s.yaml:5: level: must be at most 0.9999, but is '95'."),
        (GOOD + "resamples: 10000000\n", "s.yaml:5: resamples: must be at most 100,000"),
        (GOOD + "theme: {logo: gone.png}\n", "s.yaml:5: theme.logo: there is no such file: 'gone.png'."),
        (GOOD + "  A: {kind: curve, y: y, x: x}\n", "s.yaml:5: analyses.A: differs from 'a' only by case"),
        (GOOD.replace("  a:", "  ../a:"), "s.yaml:4: analyses.../a: an analysis' name may hold"),
        (GOOD.replace("data: {source: a.csv}", ""), "data: the analyses need rows."),
        (GOOD.replace("Café", "In {sites}") + "for_each: site\n", "title: '{sites}' is not the 'for_each' column."),
        (GOOD + "text: " + "[" * 5000, "nested more than 20 levels"),
        (GOOD + "text: &loop [*loop]\n", "has more than 20 levels or 50,000 values"),
        (GOOD + "#" * 250_000, "a spec may have at most 250,000 bytes."),
    ],
    ids=lambda value: value[-30:],
)
def test_a_wrong_file_gets_a_message_that_names_the_cause(text, message):
    [error] = errors(text)
    assert message in error


def test_aliases_that_multiply_are_refused():
    layers = "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 12))
    assert "50,000 values" in errors(f"{GOOD}k0: &k0 [a]\n{layers}")[0]


def test_exporting_rows_contradicts_privacy():
    [error] = errors(HEAD + "  a: {kind: regression, y: y, x: [x], export_rows: true}\nprivacy: {min_group: 5}\n")
    assert error == "s.yaml:4: analyses.a.export_rows: writes single rows, which 'privacy' forbids. Remove one of them."


def test_an_alert_on_a_coefficient_needs_a_term_of_the_model():
    spec = HEAD + "  a: {kind: regression, y: y, x: [educ], alert: {quantity: coefficient, above: 1%s}}\n"
    assert "needs its 'term'. Choose from intercept, educ." in errors(spec % "")[0]
    assert "no term 'educc'. Did you mean 'educ'?" in errors(spec % ", term: educc")[0]
    assert parse(spec % ", term: educ=12").analyses["a"].thresholds[0].term == "educ=12"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_reads_the_same_however_it_was_saved(encoding):
    assert parse(GOOD.replace("\n", "\r\n").encode(encoding)) == parse(GOOD)
    assert parse(GOOD.encode(encoding)).title == "Café prices"


def test_scalars_stay_as_typed_until_a_field_converts_them():
    spec = parse(GOOD + "seed: 010\nlevel: 9e-1\ntext: 12:30\ncolumns: {no: {levels: [no, 010, 1.50, null]}}\n")
    assert (spec.seed, spec.level, spec.text) == (10, 0.9, "12:30")
    assert spec.columns["no"].levels == ("no", "010", "1.50", "null")


def test_json_is_a_spec_too():
    analysis = {"kind": "regression", "y": "y", "x": ["x"], "intercept": False, "weights": None}
    spec = parse(json.dumps({"title": "Up 📈", "data": {"source": "a.csv"}, "analyses": {"a": analysis}}))
    assert (spec.title, spec.analyses["a"].intercept, spec.analyses["a"].weights) == ("Up 📈", False, None)


def test_a_merge_key_shares_keys_and_own_keys_win():
    spec = parse(HEAD + "  a: &a {kind: curve, y: y, x: x}\n  b: {x: z, <<: *a}\n")
    assert (spec.analyses["b"].y, spec.analyses["b"].x) == ("y", "z")


def test_reports_of_one_spec_never_share_a_title():
    assert parse(GOOD + "for_each: site\n").title_for("s", "North") == "Café prices: North"
    assert parse(GOOD.replace("Café", "At {site},") + "for_each: site\n").title_for("s", "{0}") == "At {0}, prices"


def test_a_folder_gives_its_visible_specs_once_each(tmp_path):
    for name in ("b.yml", "a.yaml", ".#a.yaml", "notes.txt"):
        (tmp_path / name).touch()
    assert find_specs([tmp_path, tmp_path / "a.yaml"]) == [tmp_path / "a.yaml", tmp_path / "b.yml"]
