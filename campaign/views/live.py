"""What an open scene page asks for, to keep itself up to date.

The cursor is a digest of the fragment, so it holds nothing that the reader was not shown. Each
process remembers which cursors it has found current, and confirms those with one query.
"""

import hashlib
import re
import time
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from campaign.play.pulse import Pulse
from campaign.table.models import Viewer
from campaign.threads.models import Post
from campaign.views import once
from campaign.views.bookmark import Bookmark
from campaign.views.gates import for_campaign
from campaign.views.paging import Pages
from campaign.views.scene_table import around
from campaign.views.shown import shown_posts

TRUSTED_SECONDS = 300
FORM_KEYS = re.compile(rf'<input type="hidden" name="(csrfmiddlewaretoken|{once.FIELD})"[^>]*>')


@dataclass(frozen=True)
class _Checked:
    cursor: str
    pulse: Pulse
    until: float

    def confirms(self, cursor: str | None) -> bool:
        return cursor == self.cursor and time.monotonic() < self.until and self.pulse.is_steady()


@dataclass
class _Watcher:
    checked: _Checked | None = None


@lru_cache(maxsize=2000)
def _watcher(*_identity: object) -> _Watcher:
    return _Watcher()


@for_campaign("readers")
@require_safe
def poll(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    """Takes `page`; `seen`, the last cursor or blank; and `read`, if the tab is in view."""
    member, seen = viewer.member, request.GET.get("seen")
    reader = str(member.uuid) if member else ""
    reading = "read" in request.GET and request.method == "GET" and not viewer.posing
    role, page = member and member.role, request.GET.get("page", "")[:10]
    watcher = _watcher(viewer.campaign.pk, scene, page, reader, role, reading, get_language())
    if watcher.checked and watcher.checked.confirms(seen):
        return HttpResponse(status=204)

    bookmark = Bookmark(viewer, scene)
    found = bookmark.scene
    pages = Pages.asked(request, last=found.last_page, default=found.last_page)
    if pages is None or found.is_handout:
        raise Http404
    if request.GET.get("reader", reader) != reader:  # signed out, or viewing as someone else
        return HttpResponse(status=204)
    # A page that fills up goes on with the next one's posts, so that nobody has to leave a draft.
    reach = pages.number + 1
    pulse = Pulse(viewer, found, (pages.number, reach + 1))
    found.refresh_from_db(fields=["shared_posts", "title", "audience", "closed_at"])
    posts = Post.objects.visible_to(viewer).filter(scene=found, page__range=(pages.number, reach))
    shown = shown_posts(posts.order_by("position"), viewer)
    context = {
        "viewer": viewer,
        "scene": found,
        "pages": Pages(pages.number, found.last_page),
        "posts": shown,
        "further": reach + 1 if found.last_page > reach else None,
    }
    html = render_to_string("scenes/_live.html", context | around(viewer, found), request)
    if reading:
        bookmark.move_past(request, [each.post for each in shown])
    if seen is None:
        return HttpResponse(html)
    cursor = hashlib.sha256(FORM_KEYS.sub("", html).encode()).hexdigest()[:32]
    watcher.checked = _Checked(cursor, pulse, time.monotonic() + TRUSTED_SECONDS)
    if cursor == seen:
        return HttpResponse(status=204)
    return HttpResponse(html, headers={"Candil-Cursor": cursor})
