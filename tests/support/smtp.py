"""A real SMTP server on loopback, which insists on STARTTLS and a password."""

import asyncio
import email
import email.policy
import ssl
import subprocess
import threading
from contextlib import contextmanager

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.loopback import free_port

USER, PASSWORD = "candil", "hunter-2"


class MailServer:
    """`replies` has what it says, by command, in place of taking the mail."""

    def __init__(self, certificate):
        self.certificate, self.port = certificate, free_port()
        self.url = f"smtp+tls://{USER}:{PASSWORD}@127.0.0.1:{self.port}"
        self.password, self.sign_ins = PASSWORD, 0
        self.inbox, self.replies = [], {}
        self.hangs = False  # after it has taken a mail, until this is unset
        self.is_hanging = threading.Event()

    def authenticate(self, server, session, envelope, mechanism, given):
        self.sign_ins += mechanism == "PLAIN"
        right = (given.login.decode(), given.password.decode()) == (USER, self.password)
        return AuthResult(success=right, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if "MAIL" not in self.replies:
            envelope.mail_from = address
        return self.replies.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        if "RCPT" not in self.replies:
            envelope.rcpt_tos.append(address)
        return self.replies.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if "DATA" in self.replies:
            return self.replies["DATA"]
        self.inbox.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        while self.hangs:
            self.is_hanging.set()
            await asyncio.sleep(0.01)
        return "250 OK"

    async def handle_QUIT(self, server, session, envelope):
        if "QUIT" in self.replies:
            server.transport.abort()
        return "221 Bye"


@contextmanager
def smtp_on_loopback(folder):
    """A client trusts it once SSL_CERT_FILE names its `certificate`."""
    certificate, key = str(folder / "smtp.crt"), str(folder / "smtp.key")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=smtp"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    server = MailServer(certificate)
    controller = Controller(
        server,
        hostname="127.0.0.1",
        port=server.port,
        ready_timeout=60,
        tls_context=tls,
        require_starttls=True,
        auth_required=True,
        authenticator=server.authenticate,
    )
    controller.start()
    try:
        yield server
    finally:
        server.hangs = False
        controller.stop()
