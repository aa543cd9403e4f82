"""Answers a poll that has nothing new in one query, before the session is loaded.

For each poll that it answers in full, a process remembers a fingerprint: a hash of the rows whose
changes the reader would see. It covers only what that reader may know, so a hidden post or passage
does not change it. The log's length stands for every roll, wound and turn. It misses rarer changes,
such as a new name, a pass or a deadline, so it expires quickly.
"""

import time
from collections.abc import Callable, Hashable
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Func, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Cast, Coalesce
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from campaign.ledger.models import Chain
from campaign.table.models import Member, User, Viewer
from campaign.threads.models import Passage, Post, Scene
from campaign.threads.models.marks import Flag

Handler = Callable[[HttpRequest], HttpResponse]

TRUSTED_SECONDS = 120
MAX_FINGERPRINTS = 1000
POST_FIELDS = (
    "position",
    "audience",
    "edited_at",
    "revealed_at",
    "removed_at",
    "intention__version",
    "intention__state",
    "resolution__finished_at",
)
SCENE_FIELDS = ("title", "audience", "closed_at", "campaign__is_public")


def _concatenated(rows: QuerySet[Any], *fields: str) -> Func:
    """Those fields of all the rows, as one text."""
    # Not `Concat`, whose nested pairs are too deep for SQLite's parser.
    texts = (
        Coalesce(Cast(name, TextField()), Value(""), output_field=TextField()) for name in fields
    )
    lines = rows.values(line=Func(*texts, template="%(expressions)s", arg_joiner=" || '|' || "))
    joiner = "STRING_AGG" if connection.vendor == "postgresql" else "GROUP_CONCAT"
    template = f"(SELECT {joiner}(line, ' ') FROM %(expressions)s AS lines)"
    return Func(Subquery(lines), template=template, output_field=TextField())


def _fingerprint_row(
    viewer: Viewer, scene: Scene, pages: list[int], session: str, user: int
) -> list[Any]:
    """One row, or none once the scene is hidden."""
    posts = Post.objects.visible_in(scene, viewer).filter(page__in=pages)
    passages = Passage.objects.visible_to(viewer).filter(post__scene=scene, post__page__in=pages)
    flags = Flag.objects.filter(member=viewer.member.pk if viewer.member else 0, scene=scene)
    single = [
        # The rows that give the reader access.
        Session.objects.filter(pk=session, expire_date__gt=timezone.now()).values("session_data"),
        User.objects.filter(pk=user, is_active=True).values("password"),
        Member.objects.filter(campaign=viewer.campaign, user=user).values("role"),
        Chain.objects.filter(campaign=viewer.campaign).values("length"),
        flags.order_by("-pk").values("pk")[:1],
    ]
    return list(
        Scene.objects.visible_to(viewer)
        .filter(pk=scene.pk)
        .values_list(
            *SCENE_FIELDS,
            *map(Subquery, single),
            _concatenated(posts.order_by("position"), *POST_FIELDS),
            _concatenated(passages.order_by("pk"), "pk", "edited_at", "revealed_at"),
        )
    )


class SceneFingerprint:
    """Create it before loading what will be rendered, so that a write in between is not missed."""

    def __init__(
        self, request: HttpRequest, viewer: Viewer, scene: Scene, pages: list[int]
    ) -> None:
        kept = Viewer(viewer.campaign, viewer.member)  # without all that the request loads
        kept.plays = viewer.plays
        self._asked = kept, scene, pages, _session(request), request.user.pk or 0
        self._until = time.monotonic() + TRUSTED_SECONDS
        self._first = self._take()

    def _take(self) -> int:
        return hash(tuple(_fingerprint_row(*self._asked)))

    def is_unchanged(self) -> bool:
        return time.monotonic() < self._until and self._take() == self._first


_fingerprints: dict[Hashable, SceneFingerprint] = {}


def _session(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")[:40].replace("\0", "")


def _poll_key(request: HttpRequest, cursor: str | None) -> Hashable:
    asked = (request.GET.get(name, "")[:40] for name in ("page", "part", "reader"))
    manner = request.method, "read" in request.GET, "Sec-Purpose" in request.headers
    return request.path, _session(request), *asked, *manner, cursor


def remember(request: HttpRequest, cursor: str, fingerprint: SceneFingerprint) -> None:
    """Until the fingerprint changes, the same poll with this cursor has nothing new."""
    if len(_fingerprints) >= MAX_FINGERPRINTS:
        _fingerprints.clear()  # mostly closed tabs; an open one costs one full response
    _fingerprints[_poll_key(request, cursor)] = fingerprint


def nothing_new() -> HttpResponse:
    return HttpResponse(status=204, headers={"Cache-Control": "private, no-cache"})


def quiet_polls(handler: Handler) -> Handler:
    """Middleware. The only response that it makes itself is “nothing new”."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.endswith("/live/"):
            tab = _poll_key(request, request.GET.get("seen"))
            if (fingerprint := _fingerprints.get(tab)) and fingerprint.is_unchanged():
                return nothing_new()
            _fingerprints.pop(tab, None)
        return handler(request)

    return middleware
