"""The context processor for the header's counts: the GM's queue and unread notices."""

from functools import cache, partial

from django.http import HttpRequest

from campaign.pace.models import Notice
from campaign.play import queue
from campaign.table.models import Member, Role, User


def _gm_memberships(user: User) -> list[int]:
    return list(Member.objects.filter(user=user, role=Role.GM).values_list("pk", flat=True))


def _notices(user: User) -> list[int]:
    return list(Notice.objects.sent_to(user).unread().values_list("pk", flat=True))


def _queue(request: HttpRequest) -> dict[str, int] | None:
    user = request.user
    if isinstance(user, User) and _gm_memberships(user):
        return {"length": queue.length(user)}
    return None


def _unread(request: HttpRequest) -> int:
    user = request.user
    return len(_notices(user)) if isinstance(user, User) else 0


def context(request: HttpRequest) -> dict[str, object]:
    """Lazy, so that fragments and mail pay nothing for it."""
    return {
        "gm_queue": cache(partial(_queue, request)),
        "unread_notices": cache(partial(_unread, request)),
    }
