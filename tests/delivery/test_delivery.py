import email
import email.policy
import smtplib
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from reportgen.delivery import mail

ANN, BOB, CY = "a@example.org", "b@example.org", "c@example.org"
DATED = {"date": "date", "window": "14 days"}


def text_of(message, kind="plain"):
    return message.get_body(kind).get_content()


def test_a_reader_gets_page_one_and_the_pdf_once_and_only_when_asked(project, mailroom):
    spec = project.spec(deliver=[{"email": [ANN, BOB]}, {"email": ANN.upper()}, {"folder": "shelf"}])
    assert project.run(spec, "--format", "pdf").exit_code == 0
    assert mailroom.mail == []
    assert not Path("shelf").exists()
    for _ in range(2):
        assert project.run(spec, "--format", "pdf", "--deliver").exit_code == 0
        assert project.call("deliver", spec, "--out", "out").exit_code == 0
    assert mailroom.readers == [ANN, BOB]
    message, finding = mailroom.mail[0][1], project.results()["findings"][0]
    assert message["Subject"].startswith(finding["heading"])
    assert finding["text"] in text_of(message)
    assert finding["heading"] in text_of(message, "html")
    (pdf,), published = message.iter_attachments(), (project.out / "sales/latest/report.pdf").read_bytes()
    assert (pdf.get_filename(), pdf.get_content()) == ("sales-2024-01-20.pdf", published)
    assert Path("shelf/sales-2024-01-20.pdf").read_bytes() == published


def test_new_numbers_are_a_correction_and_a_new_reader_is_not(project, mailroom):
    project.run(project.spec(deliver=[{"email": ANN}]), "--deliver")
    spec = project.spec(deliver=[{"email": [ANN, BOB]}])
    project.run(spec, "--deliver")
    assert mailroom.readers == [ANN, BOB]
    project.feed(slope=lambda day: 2.1)
    project.run(spec, "--deliver")
    assert [each["Subject"].startswith("Corrected") for _, each in mailroom.mail] == [False, False, True, True]


def test_a_backfill_sends_nothing(project, mailroom):
    spec = project.spec(data=DATED, deliver=[{"email": ANN}])
    project.run(spec, day=30)
    assert project.run(spec, "--deliver", day=20).exit_code == 0
    assert mailroom.mail == []


def test_each_reader_gets_their_own_values_and_the_director_the_overview(project, mailroom):
    project.feed(sites=("north", "south", "west"))
    Path("managers.csv").write_text(f'site,email\nnorth,{ANN}\nsouth,"{BOB}; {ANN}"\n')
    spec = project.spec(for_each="site", deliver=[{"email_each": "managers.csv"}, {"email": CY}])
    assert "no address for 'west'" in project.call("check", spec).output
    assert project.run(spec, "--deliver").exit_code == 0
    got = sorted((address, each["Subject"].rpartition("(")[2]) for address, each in mailroom.mail)
    assert got == [(ANN, "Sales: north)"), (ANN, "Sales: south)"), (BOB, "Sales: south)"), (CY, "Sales: every site)")]


@pytest.mark.parametrize("fault", ["data", "spec"])
def test_readers_of_a_withheld_report_get_a_notice_and_the_analyst_its_cause(project, mailroom, fault):
    routes = [{"email": ANN}, {"email": BOB, "when": "problem"}, {"email": CY, "when": "attention"}]
    project.run(project.spec(deliver=routes), "--deliver")
    assert mailroom.readers == [ANN]
    spec = project.spec(deliver=routes, **({"colour": 1} if fault == "spec" else {}))
    Path("feed.csv").write_text("x,z\n1,2\n")
    for _ in range(2):
        assert project.run(spec, "--deliver", day=21).exit_code == {"data": 1, "spec": 2}[fault]
    (_, notice), (analyst, cause) = mailroom.mail[1:]
    assert notice["Subject"] == "No report: Sales, 21 January 2024"
    assert not list(notice.iter_attachments())
    assert analyst == BOB
    assert {"data": "no column 'y'", "spec": "colour"}[fault] in text_of(cause)


def test_a_refused_address_stops_no_other_and_is_tried_again(project, mailroom):
    spec = project.spec(deliver=[{"email": [ANN, BOB]}, {"email": CY, "when": "problem"}])
    mailroom.refused = {ANN}
    assert project.run(spec, "--deliver").exit_code == 4
    assert mailroom.readers == [BOB, CY]
    assert ANN in text_of(mailroom.mail[1][1])
    mailroom.refused = set()
    assert project.call("deliver", spec, "--out", "out").exit_code == 0
    assert mailroom.readers == [ANN, BOB, CY]


@pytest.mark.parametrize("fault", ["down", "slow", "login"])
def test_a_failing_server_sets_the_exit_code_and_leaks_no_password(project, mailroom, webhook, monkeypatch, fault):
    spec = project.spec(deliver=[{"email": ANN}, {"notify": "${CHAT_URL}"}])
    with monkeypatch.context() as patch, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        if fault == "down":
            patch.setenv("REPORTGEN_SMTP", f"smtp://robot:s3cret@127.0.0.1:{closed.getsockname()[1]}")
        patch.setattr(mail, "TIMEOUT", 0.5 if fault == "slow" else 30)
        patch.setattr(mailroom, "delay", 2 * (fault == "slow"))
        patch.setattr(mailroom, "password", "another" if fault == "login" else mailroom.password)
        result = project.run(spec, "--deliver")
    assert (result.exit_code, mailroom.mail, len(webhook.posts)) == (4, [], 1)
    stored = b"".join(path.read_bytes() for path in project.out.rglob("*") if path.is_file())
    assert not any(secret in result.output.encode() + stored for secret in (b"s3cret", b"t0ken"))
    assert project.call("deliver", spec, "--out", "out").exit_code == 0
    assert (mailroom.readers, len(webhook.posts)) == ([ANN], 1)


def test_a_call_killed_half_way_is_finished_by_the_next(project, mailroom):
    spec = project.spec(deliver=[{"email": [ANN, BOB, CY]}])
    project.run(spec)
    with subprocess.Popen([sys.executable, "-m", "reportgen", "deliver", spec, "--out", "out"]) as process:
        mailroom.on_mail = lambda: mailroom.mail and process.kill()
    assert mailroom.readers == [ANN]
    mailroom.on_mail = lambda: None
    assert project.call("deliver", spec, "--out", "out").exit_code == 0
    assert mailroom.readers == [ANN, BOB, CY]


def test_a_server_that_is_not_on_loopback_must_show_a_trusted_certificate(project, mailroom, monkeypatch):
    monkeypatch.setattr(mail, "is_loopback", lambda host: False)
    result = project.run(project.spec(deliver=[{"email": ANN}]), "--deliver")
    assert (result.exit_code, mailroom.mail) == (4, [])
    assert "SSLCertVerificationError" in result.output


def test_a_failing_webhook_is_tried_again(project, webhook):
    spec, webhook.code = project.spec(deliver=[{"notify": "${CHAT_URL}"}]), 500
    result = project.run(spec, "--deliver")
    assert result.exit_code == 4
    assert "t0ken" not in result.output
    webhook.code = 200
    assert project.call("deliver", spec, "--out", "out").exit_code == 0
    assert project.results()["findings"][0]["heading"] in webhook.posts[0]["title"]


def test_text_from_data_adds_no_header_markup_or_mention(project, mailroom, webhook):
    label = "<!channel> @here =?utf-8?q?=0ABcc:_x@example.org?=\r\nBcc: y@example.org"
    spec = project.spec(columns={"x": {"label": label}}, deliver=[{"email": ANN}, {"notify": "${CHAT_URL}"}])
    assert project.run(spec, "--deliver").exit_code == 0
    ((address, message),) = mailroom.mail
    assert (address, message["Bcc"]) == (ANN, None)
    assert "\n" not in message["Subject"]
    assert "&lt;!channel&gt;" in text_of(message, "html")
    assert "channel" in webhook.posts[0]["message"]
    assert not set("@<") & set(webhook.posts[0]["title"] + webhook.posts[0]["message"])


def test_an_outbox_sends_nothing_and_does_not_use_up_the_delivery(project, mailroom, webhook, monkeypatch):
    spec = project.spec(deliver=[{"email": ANN}, {"notify": "${CHAT_URL}"}])
    with monkeypatch.context() as patch:
        patch.delattr(smtplib, "SMTP")
        for _ in range(2):
            assert project.run(spec, "--outbox", "box").exit_code == 0
    (file,) = Path("box").iterdir()
    assert email.message_from_bytes(file.read_bytes(), policy=email.policy.default)["To"] == ANN
    assert webhook.posts == []
    project.run(spec, "--deliver")
    assert mailroom.readers == [ANN]


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ({"email": "a@example.org, b@example.org"}, "is not an email address"),
        ({"notify": "json://127.0.0.1/t0ken"}, "comes from the environment"),
        ({"email": ANN, "folder": "shelf"}, "exactly one of"),
        ({"email_each": "managers.csv"}, "needs 'for_each'"),
    ],
)
def test_check_refuses_a_wrong_route(project, route, cause):
    result = project.call("check", project.spec(deliver=[route]))
    assert result.exit_code == 2
    assert cause in result.output
    assert "t0ken" not in result.output
