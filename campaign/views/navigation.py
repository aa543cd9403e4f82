from functools import cache, partial

from django.http import HttpRequest

from campaign.pace.models import Notice
from campaign.play import queue
from campaign.table.models import Role, User


def _queue(request: HttpRequest) -> dict[str, int] | None:
    user = request.user
    if isinstance(user, User) and user.memberships.filter(role=Role.GM).exists():
        return {"length": queue.length(user)}
    return None


def _unread(request: HttpRequest) -> int:
    user = request.user
    return Notice.objects.sent_to(user).unread().count() if isinstance(user, User) else 0


def context(request: HttpRequest) -> dict[str, object]:
    """Lazy, so that fragments and mail pay nothing for it."""
    return {
        "gm_queue": cache(partial(_queue, request)),
        "unread_notices": cache(partial(_unread, request)),
    }
