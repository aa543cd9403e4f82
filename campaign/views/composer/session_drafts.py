"""Reads a composer's text from a request, and keeps it in the session if it cannot be saved.

A request whose sign-in has expired is anonymous, so it must not change the member's draft. Its text
waits in the session, which survives signing in, for the member who typed it.
"""

import re
from dataclasses import asdict
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, QueryDict

from campaign.table.models import Member
from campaign.threads.actions.drafts import Hand, fits
from campaign.threads.models.drafts import Words
from rules.typed import integer

FIELDS = ("speaker", "body", "ooc", "intention", "skill", "target", "drawn")  # see `edits`
KEY = "unsent posts"
MOST_HELD = 3


def _storable(text: object) -> str:
    return str(text).replace("\r\n", "\n").replace("\0", "")


def words_in(data: QueryDict) -> Words:
    words: Words = {name: _storable(data[name]) for name in FIELDS if name in data}
    if to := data.getlist("to"):
        words["to"] = list(map(_storable, to))
    return words


def hand_in(data: QueryDict, version: str = "version") -> Hand:
    editor, follows = (
        re.sub(r"[^0-9a-z]", "", data.get(name, ""))[:32] for name in ("editor", "follows")
    )
    seen, turn = (integer(data.get(name, "")) or 0 for name in (version, "turn"))
    return Hand(seen, editor, turn, follows)


def _comes_from_a_composer(request: HttpRequest) -> bool:
    """Checks the origin, since CSRF may have failed and no other site may plant a draft."""
    origin = request.headers.get("Origin")
    try:
        writer = UUID(request.POST.get("writer", ""))
        ours = not origin or urlsplit(origin).netloc == request.get_host()
    except ValueError:
        return False
    trusted = ours or origin in settings.CSRF_TRUSTED_ORIGINS
    return trusted and Member.objects.filter(uuid=writer).exists()


def _others(request: HttpRequest, path: str) -> list[dict[str, object]]:
    return [each for each in request.session.get(KEY, []) if each["path"] != path]


def hold(request: HttpRequest) -> bool:
    """Keeps a composer's POST in the session. Returns whether it did."""
    words = words_in(request.POST)
    if request.headers.get("HX-Request") or not (fits(words) and _comes_from_a_composer(request)):
        return False
    unsent = {
        "path": request.path,
        "writer": request.POST["writer"],
        "words": words,
        "hand": asdict(hand_in(request.POST)),
    }
    request.session[KEY] = [*_others(request, request.path), unsent][-MOST_HELD:]
    return True


def held(request: HttpRequest, member: Member) -> tuple[Words, Hand] | None:
    for each in request.session.get(KEY, []):
        if (each["path"], each["writer"]) == (request.path, str(member.uuid)):
            return each["words"], Hand(**each["hand"])
    return None


def release(request: HttpRequest, path: str) -> None:
    if request.session.get(KEY) and (others := _others(request, path)) != request.session[KEY]:
        request.session[KEY] = others
