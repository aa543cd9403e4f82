"""Chooses each request's language and time zone."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone, translation

from campaign.table import disk, zones
from campaign.table.actions import accounts
from campaign.table.models import User

Handler = Callable[[HttpRequest], HttpResponseBase]
ZONE_COOKIE = "zone"  # set by times.js


def _zone_name(request: HttpRequest) -> str:
    user, reported = request.user, request.COOKIES.get(ZONE_COOKIE, "")
    if not isinstance(user, User):
        return reported
    if not user.time_zone and zones.is_known(reported):
        with disk.unless_full():
            accounts.choose_time_zone(user, reported)
    return user.time_zone


def locale_middleware(handler: Handler) -> Handler:
    """Middleware. Uses the profile's language and time zone if set, or else the browser's."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        user = request.user
        if isinstance(user, User) and user.language:
            translation.activate(user.language)
        elif isinstance(user, User) and request.headers.get("Sec-Fetch-Dest") != "empty":
            # Skip requests from scripts, or two open tabs could overwrite it with every poll.
            with disk.unless_full():
                accounts.note_browser_language(user, translation.get_language())
        with timezone.override(zones.zone_or_utc(_zone_name(request))):
            return handler(request)

    return handle
