import asyncio
import email
import email.policy
import json
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Mailroom:
    """A real SMTP server that needs STARTTLS and a login."""

    password = "s3cret/word"

    def __init__(self):
        self.mail, self.refused, self.delay, self.on_mail = [], set(), 0, lambda: None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
        options = {"tls_context": context, "require_starttls": True, "auth_required": True}
        self.server = Controller(self, "127.0.0.1", free_port(), authenticator=self.login, **options)
        self.url = f"smtp://robot:s3cret%2Fword@127.0.0.1:{self.server.port}"

    def login(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given.password.decode() == self.password, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        await asyncio.sleep(self.delay)
        if address in self.refused:
            return "550 no such reader"
        self.on_mail()
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (address,) = envelope.rcpt_tos
        self.mail.append((address, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        return "250 OK"

    @property
    def readers(self):
        return sorted(address for address, _ in self.mail)


@pytest.fixture
def mailroom(monkeypatch):
    room = Mailroom()
    room.server.start()
    monkeypatch.setenv("REPORTGEN_SMTP", room.url)
    monkeypatch.setenv("REPORTGEN_FROM", "Reports <reports@example.org>")
    yield room
    room.server.stop()


@pytest.fixture
def webhook(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.posts += [body] * (server.code == 200)
            self.send_response(server.code)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.posts, server.code = [], 200
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.setenv("CHAT_URL", f"json://127.0.0.1:{server.server_port}/t0ken")
    yield server
    server.shutdown()
    server.server_close()
