"""A member's browser, without JavaScript. What fails is sent again as it was, as F5 does."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from tests.soak.evidence import Failure, Seat, Seen
from tests.soak.processes import PATIENCE
from tests.support.html import Element, parse

Fields = dict[str, list[str]]
_ALERT = re.compile(r'role="alert">\s*([^<]+)')


class Surprise(Exception):
    """The site answered in a way that no member could make sense of."""


@dataclass(frozen=True)
class Page:
    path: str
    status: int
    location: str
    text: str

    @property
    def alerts(self) -> str:
        return " ".join(" ".join(_ALERT.findall(self.text)).split())

    def form(self, name: str) -> "Form":
        # Cut out first: parsing whole pages would take more of the machine than serving them.
        found = re.search(rf'<form id="{name}".*?</form>', self.text, re.DOTALL)
        if not found:
            raise Surprise(f"{self.path} ({self.status}) has no {name} form. {self.alerts}")
        node = parse(found[0]).select("form")[0]
        fields: Fields = {}
        for field in node.select("input[name], textarea[name], select[name]"):
            fields.setdefault(str(field["name"]), []).extend(_sent_by(field))
        return Form(str(node["action"]).partition("#")[0], fields, node)


@dataclass(frozen=True)
class Form:
    path: str
    fields: Fields
    node: Element

    def offers(self, name: str) -> list[str]:
        """The values of the buttons, ticks or options of that name."""
        nodes = self.node.select(f'[name="{name}"][value], [name="{name}"] option')
        return [str(node["value"]) for node in nodes if node["value"]]


def _sent_by(field: Element) -> Iterator[str]:
    if field.name == "textarea":
        yield field.text
    elif field.name == "select":
        options = field.select("option[selected]") or field.select("option")[:1]
        yield from (str(option["value"]) for option in options)
    elif field.get("type") not in ("checkbox", "radio"):
        yield str(field.get("value", ""))
    elif field.has_attr("checked"):
        yield str(field.get("value", "on"))


class Browser:
    def __init__(
        self, port: int, seat: Seat, seen: Seen, loses_answer: Callable[[], bool] = lambda: False
    ) -> None:
        self.port, self.seat, self.seen, self.loses_answer = port, seat, seen, loses_answer
        self.cookies = SimpleCookie({"sessionid": seat.session})

    def get(self, path: str) -> Page:
        page = self._insist(path, None)
        if page.location:
            return self.get(page.location)
        if page.status not in (200, 204):
            raise Surprise(f"GET {path} gave {page.status}.")
        return page

    def send(self, form: Form, values: dict[str, str]) -> Page:
        """Follows no redirect, since that is the acknowledgement."""
        body = urlencode(form.fields | values, doseq=True)
        page = self._insist(form.path, body)
        if page.location and self.loses_answer():
            time.sleep(1)  # in which others may post
            self.seen.sent_again.append(form.path)
            return self._insist(form.path, body)
        return page

    def _insist(self, path: str, body: str | None) -> Page:
        request = f"{'GET' if body is None else 'POST'} {path}"
        limit = time.monotonic() + PATIENCE
        while (began := time.monotonic()) < limit:
            try:
                page = self._exchange(path, body)
            except (OSError, HTTPException):
                status = None
            else:
                self.seen.requests.append(time.monotonic() - began)
                self.seen.shown(self.seat, request, page.text)
                if (status := page.status) < 500:
                    return page
            self.seen.failures.append(Failure(request, status, began, time.monotonic()))
            if body is not None:
                self.seen.sent_again.append(path)
            time.sleep(1)
        raise Surprise(f"{request} went on failing for {PATIENCE} seconds.")

    def _exchange(self, path: str, body: str | None) -> Page:
        cookies = (f"{name}={cookie.coded_value}" for name, cookie in self.cookies.items())
        headers = {"Cookie": "; ".join(cookies)}
        if body is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            method = "GET" if body is None else "POST"
            connection.request(method, path.partition("#")[0], body, headers)
            answer = connection.getresponse()
            text = answer.read().decode()
        for cookie in answer.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return Page(path, answer.status, answer.headers.get("Location", ""), text)
