"""Limits how often a user may write, and refuses writes while the disk is full.

Previews, forecasts and invalid forms are posted to the same URLs as writes, and no header can be
trusted to tell them apart. So a request is counted when it first changes the database. Over the
limit, that query raises `ActionError`, as any action may.
"""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from campaign.table import disk
from campaign.table.errors import ActionError

WINDOW = 60
EXEMPT_ROUTES = ("save_draft", "save_text_draft")
# Reading and typing change these.
EXEMPT_TABLES = ("django_session", "threads_draft", "threads_readmark")
_CHANGE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "?(\w+)')
LOCK = 'UPDATE "table_campaign" SET "stamp" ='  # taking the lock is not a write


def try_consume(who: str, limit: int) -> bool:
    """Whether one more write fits in the last minute. It is counted only if so."""
    with disk.unless_full():
        return bool(cache.take_turn(f"writes/{who}", limit, WINDOW))  # type: ignore[attr-defined]
    return True


class _WriteLimiter:
    def __init__(self, user: object, role: str) -> None:
        self.who, self.limit = f"{user}/{role}", settings.WRITES_A_MINUTE[role]
        self.allowed: bool | None = None

    def __call__(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        change = None if self.allowed or sql.startswith(LOCK) else _CHANGE.match(sql)
        if change and change[1] not in EXEMPT_TABLES:
            if self.allowed is None:
                disk.require_room()
                self.allowed = try_consume(self.who, self.limit)
            if not self.allowed:
                cause = _(
                    "You have reached the limit of %(limit)s changes a minute, so this was not "
                    "saved. Wait a minute, then send it again."
                )
                raise ActionError(cause % {"limit": self.limit})
        return execute(sql, *rest)


def limit_writes(
    request: HttpRequest, answer: Callable[[], HttpResponseBase], *, as_gm: bool
) -> HttpResponseBase:
    route = request.resolver_match and request.resolver_match.url_name
    if request.method != "POST" or route in EXEMPT_ROUTES or not request.user.is_authenticated:
        return answer()
    meter = _WriteLimiter(request.user.pk, "gm" if as_gm else "player")
    with connection.execute_wrapper(meter):
        response = answer()
    # htmx would not show a 429, and a redirect carries the refusal to the next page.
    shown = "Location" not in response and "HX-Request" not in request.headers
    if meter.allowed is False and shown:
        response.status_code = 429
        response["Retry-After"] = str(WINDOW)
    return response
