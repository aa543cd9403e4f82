"""Finds the drafts that a request names, for text areas outside the composer."""

from contextlib import suppress

from django.db.models import Q
from django.http import HttpRequest, QueryDict
from django.urls import Resolver404, ResolverMatch, resolve

from campaign.table.models import Campaign, User
from campaign.threads.actions import drafts
from campaign.views.composer import session_drafts

FIELD = "draft"  # one for each of a form's drafts: a query string of its place and version
SPARE = "spare-"  # field prefix for text that could not be saved in its own place
LONGEST_NAME, LONGEST_LABEL, MOST_SENT = 150, 300, 1000


def is_name(text: str) -> bool:
    return 0 < len(text) <= LONGEST_NAME and text.isprintable()


def route_of(page: str) -> ResolverMatch | None:
    """Resolves a path that a browser sent. Only one of our own routes may become a link."""
    with suppress(Resolver404):
        return resolve(page)
    return None


def _campaign_of(page: str, user: User) -> Campaign | None:
    """The draft's campaign, so that it is deleted with it and the images it uses are kept."""
    route = route_of(page)
    if route is None or "slug" not in route.kwargs:
        return None
    known = Q(is_public=True) | Q(members__user=user) | Q(members__former_user=user)
    return Campaign.objects.filter(known, slug=route.kwargs["slug"]).first()


def read_place(data: QueryDict, user: User, label: str = "") -> drafts.TextDraftKey | None:
    page, field = data.get("page", ""), data.get("field", "")
    if data.get("owner") != str(user.pk) or not (is_name(page) and is_name(field)):
        return None
    label = "".join(filter(str.isprintable, label[:LONGEST_LABEL]))
    return drafts.TextDraftKey(user, page, field, _campaign_of(page, user), label)


def submitted(request: HttpRequest) -> list[str]:
    return request.POST.getlist(FIELD)[:MOST_SENT]


def clear_submitted(request: HttpRequest, user: User) -> None:
    """Clears the drafts that the form submitted. Call it in the action's transaction."""
    for data in map(QueryDict, submitted(request)):
        if "taken" in data and (place := read_place(data, user)):
            drafts.clear(place, session_drafts.read_version(data))
