"""The context processor for what every page shows about its user: the queue and the bell."""

from functools import cache, partial
from typing import Any

from django.db.models import Exists, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from campaign.pace.models import Notice
from campaign.play import queue
from campaign.table.models import User
from campaign.table.models.accounts import address_is_confirmed


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(
        rows.order_by().values(n=Func(1, function="COUNT", output_field=IntegerField()))
    )


_USER = OuterRef("pk")
_STARTED, _PENDING = queue.unfinished(_USER)
# Built once, since the ORM takes longer to build it than the database takes to answer it.
_HEADERS = User.objects.values(
    confirmed=address_is_confirmed(), unread=_count(Notice.objects.sent_to(_USER).unread())
)
_GM_HEADERS = _HEADERS.annotate(
    queue=_count(_STARTED) + _count(_PENDING),
    has_standing_orders=Exists(_PENDING.filter(standing=True)),
)


def _header(request: HttpRequest) -> dict[str, Any]:
    user = request.user
    if not isinstance(user, User):
        return {}
    headers: QuerySet[Any, Any] = _GM_HEADERS if user.runs_a_campaign else _HEADERS
    header: dict[str, Any] = next(iter(headers.filter(pk=user.pk)), {})
    if header.get("has_standing_orders"):  # a private declaration may have replaced some
        header["queue"] = queue.length(user)
    return header


def context(request: HttpRequest) -> dict[str, object]:
    """Lazy, so that fragments and mail pay nothing for it."""
    return {"header": cache(partial(_header, request))}
