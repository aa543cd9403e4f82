"""The server's log: a line for each change, failure and slow page, and no secret in any."""

import logging
import re
import time
from collections.abc import Callable
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]
SLOW_SECONDS = 1.0
USER_KEY = "candil.user"  # in `request.META`
logger = logging.getLogger("candil.request")

# These paths contain secret tokens. A test checks the list against the site's routes.
_TOKEN_PATHS = "join|applications|setup|demo|feeds|unsubscribe|confirm-email|reset/key|webhooks"
_REST = r"""[^\s'"]+"""
_SECRETS = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"(/(?:{_TOKEN_PATHS})/)(?![\w/]+\.py\b){_REST}",
        # A webhook's key may be anywhere in its URL, and urllib3 quotes the path by itself.
        r"""(\b[a-z+]+://)[^\s'"/]+(?=@)""",
        rf"(\bhttps?://[^\s/]+/){_REST}",
        rf"(\burl[:=] ?'?/){_REST}",
        rf"(/\S*?\?){_REST}",
        # PostgreSQL quotes the row or statement that it refused, line breaks and all.
        r"^((?:DETAIL|CONTEXT|LINE \d+): +)(?s:.+?)(?=\n\n(?:The above exc|During handling)|\Z)",
    )
]


def redacted(text: str) -> str:
    for secret in _SECRETS:
        text = secret.sub(r"\1[hidden]", text)
    return text


class Formatter(logging.Formatter):
    """Redacts the formatted line, so that tracebacks and libraries' messages are covered."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")

    def format(self, record: logging.LogRecord) -> str:
        return redacted(super().format(record))


def note_user(handler: Handler) -> Handler:
    """Middleware. Notes who is signed in, for `log_requests`, which runs outside the session."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META[USER_KEY] = request.user.pk
        return handler(request)

    return middleware


def log_requests(handler: Handler) -> Handler:
    """Middleware. Successful reads are logged only at `debug`, since open pages poll."""

    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.monotonic()
        response = handler(request)
        seconds, status = time.monotonic() - start, response.status_code
        route = request.resolver_match and request.resolver_match.url_name
        changes = request.method == "POST" and route != "save_draft"
        level = logging.INFO if changes or status >= 400 else logging.DEBUG
        if status >= 500 or status == 429 or seconds >= SLOW_SECONDS:
            level = logging.WARNING
        # Not `request.user`, which might have to ask a database that has just failed.
        user = request.META.get(USER_KEY) or "-"
        path = quote(request.path[:200])
        logger.log(
            level, "%s %s %s %dms user=%s", request.method, path, status, seconds * 1e3, user
        )
        return response

    return middleware
