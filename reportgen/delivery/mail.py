"""Letters as email, handed to an SMTP server or written to an outbox."""

import ipaddress
import os
import smtplib
import ssl
from contextlib import suppress
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from pathlib import Path
from urllib.parse import unquote, urlsplit

from reportgen.archive.provenance import digest
from reportgen.archive.writing import replace
from reportgen.delivery.letters import Letter
from reportgen.errors import OutputError
from reportgen.spec.delivery import checked_address
from reportgen.wording.grammar import shortened

TIMEOUT = 30  # Seconds, for each reply of the server.
LONGEST_SUBJECT = 200
FORM = "smtp://user:password@host:587"


def message(letter: Letter, address: str, accent: str, *, corrected: bool, default_sender: str = "") -> EmailMessage:
    """Its id follows from its content, so a mail program can drop a copy that a kill made us send twice."""
    sender, mail = " ".join(os.environ.get("REPORTGEN_FROM", default_sender).split()), EmailMessage()
    try:
        domain = checked_address(parseaddr(sender)[1]).partition("@")[2]
    except ValueError:
        raise OutputError("REPORTGEN_FROM is not an email address. Set it to the sender's.") from None
    subject = "".join(each if each.isprintable() else " " for each in letter.heading(corrected=corrected))
    # `=?` would open an encoded word, which can spell a line break.
    mail["Subject"] = shortened(" ".join(subject.replace("=?", "= ?").split()), LONGEST_SUBJECT)
    mail["From"], mail["To"], mail["Date"], mail["Auto-Submitted"] = (
        sender,
        address,
        formatdate(localtime=True),
        "auto-generated",
    )
    mail["Message-ID"] = f"<{digest(letter.topic, letter.content, address, corrected)[:32]}@{domain}>"
    mail.set_content(letter.body("txt", corrected=corrected), cte="quoted-printable")
    mail.add_alternative(letter.body("html", corrected=corrected, accent=accent), "html", cte="quoted-printable")
    if letter.pdf is not None:
        mail.add_attachment(letter.pdf.read_bytes(), "application", "pdf", filename=letter.pdf_name)
    return mail


def write_to(outbox: Path, mail: EmailMessage, letter: Letter) -> None:
    outbox.mkdir(parents=True, exist_ok=True)
    _, folder, day = letter.topic
    replace(outbox / f"{folder.replace('/', '-')}-{day}-{mail['Message-ID'][1:11]}.eml", mail.as_bytes())


class Postbox:
    """One connection for all messages. A server that cannot be reached, or stalls, is not waited for again."""

    def __init__(self) -> None:
        self._server: smtplib.SMTP | None = None
        self._fault: str | None = None

    def send(self, mail: EmailMessage) -> None:
        if self._fault:
            raise OutputError(self._fault)
        was_open = self._server is not None
        try:
            self._server = self._server or _connected()
            self._server.send_message(mail, to_addrs=[str(mail["To"])])
        except smtplib.SMTPRecipientsRefused as error:
            code = next(iter(error.recipients.values()))[0]
            raise OutputError(f"the mail server refused the address (code {code}). Check it.") from None
        except (smtplib.SMTPDataError, smtplib.SMTPSenderRefused) as error:
            raise OutputError(f"the mail server refused the message (code {error.smtp_code}). See its log.") from None
        except (OSError, UnicodeError) as error:
            # The server's own words are left out, since they can repeat the login.
            self.close()
            cause = (
                "refused the login"
                if isinstance(error, smtplib.SMTPAuthenticationError)
                else f"failed ({type(error).__name__})"
            )
            fault = f"the mail server {cause}. Check it, and REPORTGEN_SMTP."
            self._fault = None if was_open else fault
            raise OutputError(fault) from None

    def close(self) -> None:
        if self._server is not None:
            with suppress(OSError):
                self._server.quit()
            self._server.close()
        self._server = None


def _connected() -> smtplib.SMTP:
    try:
        url = urlsplit(os.environ.get("REPORTGEN_SMTP", ""))
        host, port = url.hostname, url.port or {"smtp": 587, "smtps": 465}[url.scheme]
    except (ValueError, KeyError):
        host = None
    if not host or url.scheme not in ("smtp", "smtps"):
        raise OutputError(
            f"REPORTGEN_SMTP does not name a mail server. Set it as {FORM}, with %-escapes in the password."
        )
    context, is_local = ssl.create_default_context(), is_loopback(host)
    if is_local:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    server = (
        smtplib.SMTP_SSL(host, port, timeout=TIMEOUT, context=context)
        if url.scheme == "smtps"
        else smtplib.SMTP(host, port, timeout=TIMEOUT)
    )
    try:
        server.ehlo()
        if url.scheme == "smtp" and (server.has_extn("starttls") or not is_local):
            server.starttls(context=context)
        if url.username:
            server.login(unquote(url.username), unquote(url.password or ""))
    except BaseException:
        server.close()
        raise
    return server


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
