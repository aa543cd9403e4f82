"""Keeps an account's pages out of the cache of a browser that has signed out.

`static/js/sign_out.js` clears the browser's storage, which may hold the only copy of a draft.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import get_max_age, patch_cache_control

from campaign.table.errors import ActionError
from campaign.table.models import Member, User
from campaign.threads.actions import drafts
from campaign.views.composer import session_drafts, text_drafts

Handler = Callable[[HttpRequest], HttpResponseBase]


def _keep_session_drafts(request: HttpRequest, user: User, held: list[dict[str, Any]]) -> None:
    """Saves the user's session drafts as drafts, and moves other users' to the new session."""
    for each in held:
        seat = Member.objects.filter(uuid=each["writer"]).first()
        writer = seat and (seat.user or seat.former_user)
        if seat and writer == user:
            field = text_drafts.SPARE + secrets.token_hex(8)
            place = drafts.TextDraftKey(user, each["path"], field, seat.campaign)
            with suppress(ActionError):
                drafts.save(place, each["words"], drafts.DraftVersion(0))
                continue
        if writer:
            request.session[session_drafts.KEY] = [
                *request.session.get(session_drafts.KEY, []),
                each,
            ]


def private_cache_middleware(handler: Handler) -> Handler:
    """Middleware. Only images may be cached, and signing out clears the browser's cache."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        user, held = request.user, request.session.get(session_drafts.KEY, [])
        response = handler(request)
        # An error page repeats what was typed, even after the sign-in has expired.
        if (user.is_authenticated or request.method == "POST") and not get_max_age(response):
            patch_cache_control(response, private=True, no_store=True)
        if isinstance(user, User) and not request.user.is_authenticated:
            _keep_session_drafts(request, user, held)
            response["Clear-Site-Data"] = '"cache"'
        return response

    return handle
