"""Reading a scene, and writing in it."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from campaign.table.errors import ActionError
from campaign.table.models import Viewer
from campaign.threads.actions import drafts
from campaign.threads.models import Scene, Voice
from campaign.views.composer import submit
from campaign.views.http import idempotency
from campaign.views.http.access import for_campaign, require_writer
from campaign.views.http.paging import Pages
from campaign.views.posts.presenters import ShownPost
from campaign.views.scenes import page_parts
from campaign.views.scenes.page_parts import Parts
from campaign.views.scenes.read_position import ReadPosition, is_reading
from campaign.views.scenes.sidebar import may_write


@for_campaign("readers")
def read(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    read_position = ReadPosition(viewer, scene)
    found, posted = read_position.scene, request.method == "POST"
    pages = Pages.from_request(request, last=found.last_page, default=found.last_page)
    if pages is None:
        raise Http404
    writable = may_write(viewer, found)
    if posted and viewer.can_post and not writable:
        raise ActionError(_("This scene takes no more posts."))
    if not posted and (found.is_handout or "story" in request.GET):
        return _text_only_page(request, read_position, pages)
    has_composer = writable and pages.is_last

    composer = submit.compose(request, viewer, found) if posted or has_composer else None
    if isinstance(composer, HttpResponse):
        return composer
    parts = page_parts.draw(viewer, found, pages, composer)[0]
    return _page(request, read_position, pages, parts)


def _page(
    request: HttpRequest, read_position: ReadPosition, pages: Pages, parts: Parts
) -> HttpResponse:
    viewer, posts = read_position.viewer, [post for post, _html in parts.posts]
    context = {
        "viewer": viewer,
        "scene": read_position.scene,
        "pages": pages,
        "parts": parts,
        "writable": may_write(viewer, read_position.scene),
        "stranded_draft": _has_stranded_draft(viewer, read_position.scene),
        "revealed": read_position.revealed,
        "scene_revealed": None in read_position.revealed,
        "first_new": read_position.first_new(posts),
        "missed_own": read_position.missed_own(posts),
        "skipped": read_position.skipped(posts),
    }
    html = idempotency.with_keys(request, render_to_string("scenes/scene.html", context, request))
    if is_reading(request, viewer):
        read_position.mark_read(posts)
    return HttpResponse(html)


def _has_stranded_draft(viewer: Viewer, scene: Scene) -> bool:
    if not viewer.can_post or viewer.is_view_as or may_write(viewer, scene):
        return False
    return drafts.PostDraftKey(require_writer(viewer), scene).draft().has_text


def _text_only_page(
    request: HttpRequest, read_position: ReadPosition, pages: Pages
) -> HttpResponse:
    """Renders a handout, or a scene's story without its rolls and intentions."""
    viewer, scene = read_position.viewer, read_position.scene
    shown = page_parts.on_page(viewer, scene, pages)
    context = {"viewer": viewer, "scene": scene, "pages": pages}
    if not scene.is_handout:
        context |= {"posts": list(filter(_has_story_text, shown)), "story_only": True}
        return render(request, "scenes/story.html", context)
    context |= {"posts": shown, "revealed": read_position.revealed}
    response = render(request, "scenes/handout.html", context)
    if is_reading(request, viewer):
        read_position.mark_read([each.post for each in shown])
    return response


def _has_story_text(shown: ShownPost) -> bool:
    return shown.post.voice != Voice.OOC and bool(shown.story_html.strip())
