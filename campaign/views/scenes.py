"""Reading a scene, and writing in it."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from campaign.table.models import Viewer
from campaign.table.refusal import Refused
from campaign.threads.models import Post, Voice
from campaign.views import live
from campaign.views.bookmark import Bookmark, is_reading
from campaign.views.gates import for_campaign
from campaign.views.paging import Pages
from campaign.views.scene_table import around, may_write
from campaign.views.shown import ShownPost, shown_posts
from campaign.views.writing import compose


@for_campaign("readers")
def read(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    bookmark = Bookmark(viewer, scene)
    found, posted = bookmark.scene, request.method == "POST"
    pages = Pages.asked(request, last=found.last_page, default=found.last_page)
    if pages is None:
        raise Http404
    writable = may_write(viewer, found)
    story_only = "story" in request.GET and not (posted or found.is_handout)
    context: dict[str, Any] = {"viewer": viewer, "scene": found, "pages": pages}
    if posted and viewer.can_post and not writable:
        raise Refused(_("This scene takes no more posts."))
    if posted or (writable and pages.is_last and not story_only):
        composed = compose(request, viewer, found)
        if isinstance(composed, HttpResponse):
            return composed
        context |= composed
    visible = Post.objects.visible_to(viewer).filter(scene=found, page=pages.number)
    shown = shown_posts(visible.order_by("position"), viewer)
    if story_only:
        context |= {"posts": list(filter(_tells_story, shown)), "story_only": True}
        return render(request, "scenes/story.html", context)

    posts = [each.post for each in shown]
    context |= {"posts": shown, "revealed": bookmark.revealed}
    if found.is_handout:
        response = render(request, "scenes/handout.html", context)
    else:
        context |= around(viewer, found) | {
            "writable": writable,
            "scene_revealed": None in bookmark.revealed,
            "first_new": bookmark.first_new(posts),
            "skipped": bookmark.skipped(posts),
            "live": live.address(viewer, found, pages) if pages.is_last else None,
        }
        response = render(request, "scenes/scene.html", context)
    if is_reading(request, viewer):
        bookmark.move_past(posts)
    return response


def _tells_story(shown: ShownPost) -> bool:
    return shown.post.voice != Voice.OOC and bool(shown.story_html.strip())
