"""Reading a scene, and writing in it."""

from datetime import datetime
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from campaign.table.models import Viewer
from campaign.table.refusal import Refused
from campaign.threads.actions import drafts
from campaign.threads.models import Scene, Voice
from campaign.views.composer import submit
from campaign.views.http import idempotency
from campaign.views.http.access import for_campaign, writer
from campaign.views.http.paging import Pages
from campaign.views.posts.presenters import ShownPost
from campaign.views.scenes import page_parts
from campaign.views.scenes.page_cache import kept
from campaign.views.scenes.page_parts import Parts
from campaign.views.scenes.read_position import Bookmark, is_reading
from campaign.views.scenes.sidebar import may_write


@for_campaign("readers")
def read(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    bookmark = Bookmark(viewer, scene)
    found, posted = bookmark.scene, request.method == "POST"
    pages = Pages.asked(request, last=found.last_page, default=found.last_page)
    if pages is None:
        raise Http404
    writable = may_write(viewer, found)
    if posted and viewer.can_post and not writable:
        raise Refused(_("This scene takes no more posts."))
    if not posted and (found.is_handout or "story" in request.GET):
        return _text_alone(request, bookmark, pages)
    has_composer = writable and pages.is_last

    def draw() -> tuple[Parts, datetime | None]:
        composer = submit.compose(request, viewer, found) if has_composer else None
        assert not isinstance(composer, HttpResponse)
        return page_parts.draw(viewer, found, pages, composer)

    if posted:
        composed = submit.compose(request, viewer, found)
        if isinstance(composed, HttpResponse):
            return composed
        parts = page_parts.draw(viewer, found, pages, composed)[0]
    elif has_composer and submit.brings_words(request, viewer):
        parts = draw()[0]
    else:
        parts = kept(viewer, ("scene", found.pk, pages.number), draw)
    return _page(request, bookmark, pages, parts)


def _page(request: HttpRequest, bookmark: Bookmark, pages: Pages, parts: Parts) -> HttpResponse:
    viewer, posts = bookmark.viewer, [post for post, _html in parts.posts]
    context = {
        "viewer": viewer,
        "scene": bookmark.scene,
        "pages": pages,
        "parts": parts,
        "writable": may_write(viewer, bookmark.scene),
        "stranded_draft": _has_stranded_draft(viewer, bookmark.scene),
        "revealed": bookmark.revealed,
        "scene_revealed": None in bookmark.revealed,
        "first_new": bookmark.first_new(posts),
        "missed_own": bookmark.missed_own(posts),
        "skipped": bookmark.skipped(posts),
    }
    html = idempotency.with_keys(request, render_to_string("scenes/scene.html", context, request))
    if is_reading(request, viewer):
        bookmark.move_past(posts)
    return HttpResponse(html)


def _has_stranded_draft(viewer: Viewer, scene: Scene) -> bool:
    if not viewer.can_post or viewer.posing or may_write(viewer, scene):
        return False
    return drafts.Place(writer(viewer), scene).draft().has_text


def _text_alone(request: HttpRequest, bookmark: Bookmark, pages: Pages) -> HttpResponse:
    """Renders a handout, or a scene's story without its rolls and intentions."""
    viewer, scene = bookmark.viewer, bookmark.scene
    shown = page_parts.on_page(viewer, scene, pages)
    context = {"viewer": viewer, "scene": scene, "pages": pages}
    if not scene.is_handout:
        context |= {"posts": list(filter(_tells_story, shown)), "story_only": True}
        return render(request, "scenes/story.html", context)
    context |= {"posts": shown, "revealed": bookmark.revealed}
    response = render(request, "scenes/handout.html", context)
    if is_reading(request, viewer):
        bookmark.move_past([each.post for each in shown])
    return response


def _tells_story(shown: ShownPost) -> bool:
    return shown.post.voice != Voice.OOC and bool(shown.story_html.strip())
