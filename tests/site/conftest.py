"""The real command, in a process of its own, reached over loopback."""

import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from tests.support.visitor import Page

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "a long password"


class Caller:
    """A `Visitor` over real HTTP."""

    def __init__(self, address, headers):
        self.address, self.headers = address, headers
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def get(self, path):
        return self.post(path, None)

    def post(self, path, data):
        url = urljoin(self.address, path)
        assert url.startswith(self.address + "/")
        body = None if data is None else urlencode(data, doseq=True).encode()
        try:
            answer = self.opener.open(Request(url, body, self.headers), timeout=60)
        except HTTPError as error:
            answer = error
        with answer:
            response = SimpleNamespace(
                status_code=answer.status,
                headers=answer.headers,
                content=answer.read(),
                request={"PATH_INFO": urlsplit(answer.url).path},
            )
        return Page(self, response)


class Served:
    def __init__(self, lines):
        self.lines = lines
        self.address = re.search(r"http://[^/]+", lines[0])[0]
        self.setup_link = next((line for line in lines if "/setup/" in line), None)

    def visitor(self, headers=None):
        return Caller(self.address, headers or {})

    def claim(self):
        account = {"name": "Gala", "email": "gala@example.org", "password1": PASSWORD}
        return self.visitor().get(self.setup_link).press("Make my account", account)

    def sign_in(self, email="gala@example.org", password=PASSWORD, headers=None):
        page = self.visitor(headers).get("/accounts/login/")
        return page.press("Sign in", {"login": email, "password": password})


class Site:
    def __init__(self, folder, stack):
        self.folder, self.data, self.stack = folder, folder / "data", stack

    def _process(self, variables):
        ours = ("CANDIL_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        environment = kept | {"CANDIL_DATA": str(self.data), "PYTHONPATH": str(ROOT)} | variables
        return {"env": environment, "cwd": self.folder, "text": True, "stdin": subprocess.DEVNULL}

    def _run(self, arguments, variables):
        return subprocess.run(
            [sys.executable, *arguments],
            capture_output=True,
            timeout=300,
            check=False,
            **self._process(variables),
        )

    def candil(self, *arguments, **variables):
        return self._run(["-m", "candil", *arguments], variables)

    def manage(self, *arguments, **variables):
        return self._run([ROOT / "manage.py", *arguments], variables)

    @contextmanager
    def serving(self, *arguments, **variables):
        command = [sys.executable, "-m", "candil", "serve", "--port", "0", *arguments]
        errors = self.folder / "stderr"
        with errors.open("w") as stderr:
            process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=stderr, **self._process(variables)
            )
        with process:
            try:
                # The greeting is one write, so one read has it all.
                greeting = os.read(process.stdout.fileno(), 65536).decode()
                assert greeting, errors.read_text()
                yield Served(greeting.splitlines())
            finally:
                process.terminate()

    def serve(self, *arguments, **variables):
        return self.stack.enter_context(self.serving(*arguments, **variables))


@pytest.fixture
def site(tmp_path):
    with ExitStack() as stack:
        yield Site(tmp_path, stack)


@pytest.fixture
def dead_port():
    """Ours, so nobody else takes it, and not listening, so connections are refused."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
