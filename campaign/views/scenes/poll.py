"""The endpoint that an open scene page polls for updates.

The cursor is a digest of the rendered fragment, so it holds nothing that the reader was not shown.
`quiet_poll` answers most polls with nothing new before they get here.
"""

import hashlib
import re
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from campaign.table.models import Viewer
from campaign.threads.models import Scene
from campaign.views.http import idempotency
from campaign.views.http.access import for_campaign
from campaign.views.http.paging import Pages
from campaign.views.posts.presenters import shown_pages
from campaign.views.scenes import quiet_poll
from campaign.views.scenes.read_position import ReadPosition, is_reading
from campaign.views.scenes.sidebar import sidebar_context

FORM_KEYS = re.compile(
    rf'<input type="hidden" name="(csrfmiddlewaretoken|{idempotency.FIELD})"[^>]*>'
)


def _reader_key(viewer: Viewer) -> str:
    return str(viewer.member.uuid) if viewer.member else ""


def poll_url(viewer: Viewer, scene: Scene, pages: Pages) -> str:
    query = urlencode({"page": str(pages.number), "reader": _reader_key(viewer)})
    return f"{reverse('live', args=[viewer.campaign.slug, scene.uuid])}?{query}"


@for_campaign("readers")
@require_safe
def poll(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    """Takes `page`; `seen`, the last cursor or blank; and `read`, if the tab is in view."""
    seen, reader = request.GET.get("seen"), _reader_key(viewer)
    reading = "read" in request.GET and is_reading(request, viewer)
    read_position = ReadPosition(viewer, scene)
    found = read_position.scene
    pages = Pages.from_request(request, last=found.last_page, default=found.last_page)
    if pages is None or found.is_handout:
        raise Http404
    if request.GET.get("reader", reader) != reader:  # signed out, or viewing as someone else
        return HttpResponse(status=204)
    # A full page also gets the next page's posts, so that nobody has to leave a draft.
    reach = pages.number + 1
    taken = quiet_poll.SceneFingerprint(request, viewer, found, [pages.number, reach, reach + 1])
    found.refresh_from_db(fields=["shared_posts", "title", "audience", "closed_at"])
    shown = shown_pages(viewer, found, [pages.number, reach])
    context = {
        "viewer": viewer,
        "scene": found,
        "pages": Pages(pages.number, found.last_page),
        "posts": shown,
        "further": reach + 1 if found.last_page > reach else None,
    }
    html = render_to_string("scenes/_live.html", context | sidebar_context(viewer, found), request)
    if reading:
        read_position.mark_read([each.post for each in shown])
    if seen is None:
        return HttpResponse(html)
    cursor = hashlib.sha256(FORM_KEYS.sub("", html).encode()).hexdigest()[:32]
    quiet_poll.remember(request, cursor, taken)
    if cursor == seen:
        return HttpResponse(status=204)
    # Newly finished or revealed posts: the page highlights them even if it already has them.
    flagged = " ".join(f"post-{s.post.uuid}" for s in shown if s.post.pk in read_position.flagged)
    return HttpResponse(html, headers={"Candil-Cursor": cursor, "Candil-Flagged": flagged})
