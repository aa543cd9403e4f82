"""The drafts of text areas outside the composer, as requests name them."""

from contextlib import suppress

from django.db.models import Q
from django.http import HttpRequest, QueryDict
from django.urls import Resolver404, ResolverMatch, resolve

from campaign.table.models import Campaign, User
from campaign.threads.actions import drafts
from campaign.views.composer import session_drafts

FIELD = "draft"  # a form sends one for each of its drafts: a query string with its place and hand
SPARE = "spare-"  # starts the field of words that could not be saved in their own place
LONGEST_NAME, LONGEST_LABEL, MOST_SENT = 150, 300, 1000


def is_name(text: str) -> bool:
    return 0 < len(text) <= LONGEST_NAME and text.isprintable()


def route_of(page: str) -> ResolverMatch | None:
    """A browser says what page it was on, so only a route of ours makes it a link."""
    with suppress(Resolver404):
        return resolve(page)
    return None


def _campaign_of(page: str, user: User) -> Campaign | None:
    """So that the draft goes when the campaign does, and the images that it cites stay."""
    route = route_of(page)
    if route is None or "slug" not in route.kwargs:
        return None
    known = Q(is_public=True) | Q(members__user=user) | Q(members__former_user=user)
    return Campaign.objects.filter(known, slug=route.kwargs["slug"]).first()


def place_in(data: QueryDict, user: User, label: str = "") -> drafts.TextPlace | None:
    page, field = data.get("page", ""), data.get("field", "")
    if data.get("owner") != str(user.pk) or not (is_name(page) and is_name(field)):
        return None
    label = "".join(filter(str.isprintable, label[:LONGEST_LABEL]))
    return drafts.TextPlace(user, page, field, _campaign_of(page, user), label)


def sent_with(request: HttpRequest) -> list[str]:
    return request.POST.getlist(FIELD)[:MOST_SENT]


def spend(request: HttpRequest, user: User) -> None:
    """The form has been acted on, in this transaction, so the drafts that it took are emptied."""
    for data in map(QueryDict, sent_with(request)):
        if "taken" in data and (place := place_in(data, user)):
            drafts.clear(place, session_drafts.hand_in(data))
