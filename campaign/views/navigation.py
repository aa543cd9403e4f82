from functools import cache, partial

from django.http import HttpRequest

from campaign.play import queue
from campaign.table.models import Role, User


def _queue(request: HttpRequest) -> dict[str, int] | None:
    user = request.user
    if isinstance(user, User) and user.memberships.filter(role=Role.GM).exists():
        return {"length": queue.length(user)}
    return None


def context(request: HttpRequest) -> dict[str, object]:
    """Lazy, so that fragments and mail pay nothing for it."""
    return {"gm_queue": cache(partial(_queue, request))}
