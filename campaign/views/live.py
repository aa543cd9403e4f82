"""What an open scene page asks for, to keep itself up to date.

The cursor is a digest of the fragment, so it holds nothing that the reader was not shown. Each
process remembers which cursors it has found current, and confirms those by the pulse alone.
"""

import hashlib
import re
import time
from dataclasses import dataclass
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from campaign.play.pulse import Pulse
from campaign.table.models import Viewer
from campaign.threads.models import Post, Scene
from campaign.views import once
from campaign.views.bookmark import Bookmark, is_reading
from campaign.views.gates import for_campaign
from campaign.views.paging import Pages
from campaign.views.scene_table import around
from campaign.views.shown import shown_posts

TRUSTED_SECONDS = 120
REMEMBERED = 2000
FORM_KEYS = re.compile(rf'<input type="hidden" name="(csrfmiddlewaretoken|{once.FIELD})"[^>]*>')


@dataclass(frozen=True)
class _Check:
    pulse: Pulse
    until: float

    def holds(self) -> bool:
        return time.monotonic() < self.until and self.pulse.is_steady()


_checks: dict[tuple[object, ...], _Check] = {}


def _reader(viewer: Viewer) -> str:
    return str(viewer.member.uuid) if viewer.member else ""


def address(viewer: Viewer, scene: Scene, pages: Pages) -> str:
    query = urlencode({"page": str(pages.number), "reader": _reader(viewer)})
    return f"{reverse('live', args=[viewer.campaign.slug, scene.uuid])}?{query}"


@for_campaign("readers")
@require_safe
def poll(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    """Takes `page`; `seen`, the last cursor or blank; and `read`, if the tab is in view."""
    seen, reader = request.GET.get("seen"), _reader(viewer)
    reading = "read" in request.GET and is_reading(request, viewer)
    role, page = viewer.member and viewer.member.role, request.GET.get("page", "")[:10]
    tab = (viewer.campaign.pk, scene, page, reader, role, reading)
    if (check := _checks.get((*tab, seen))) and check.holds():
        return HttpResponse(status=204)
    _checks.pop((*tab, seen), None)

    bookmark = Bookmark(viewer, scene)
    found = bookmark.scene
    pages = Pages.asked(request, last=found.last_page, default=found.last_page)
    if pages is None or found.is_handout:
        raise Http404
    if request.GET.get("reader", reader) != reader:  # signed out, or viewing as someone else
        return HttpResponse(status=204)
    # A page that fills up goes on with the next one's posts, so that nobody has to leave a draft.
    reach = pages.number + 1
    # All that is drawn is read after the pulse, so a write in between shows at the next poll.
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
        bookmark.move_past([each.post for each in shown])
    if seen is None:
        return HttpResponse(html)
    cursor = hashlib.sha256(FORM_KEYS.sub("", html).encode()).hexdigest()[:32]
    if len(_checks) >= REMEMBERED:
        _checks.clear()  # mostly tabs long closed; an open one pays with one full answer
    _checks[*tab, cursor] = _Check(pulse, time.monotonic() + TRUSTED_SECONDS)
    if cursor == seen:
        return HttpResponse(status=204)
    # Finished or revealed: the page points these out, though it may have had them already.
    flagged = " ".join(f"post-{s.post.uuid}" for s in shown if s.post.pk in bookmark.flagged)
    return HttpResponse(html, headers={"Candil-Cursor": cursor, "Candil-Flagged": flagged})
