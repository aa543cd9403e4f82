"""The costly parts of a scene's page, drawn for one reader, in a form that can be kept.

They are drawn without the request, so they cannot hold its token, its messages or its bell.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.template.loader import get_template, render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from campaign.table.models import Viewer
from campaign.threads.models import Scene
from campaign.threads.unread import PostPosition
from campaign.views.http import idempotency
from campaign.views.http.paging import Pages
from campaign.views.posts.presenters import ShownPost, shown_pages
from campaign.views.scenes import poll
from campaign.views.scenes.sidebar import sidebar_context


@dataclass(frozen=True)
class Parts:
    posts: list[tuple[PostPosition, str]]
    html: dict[str, SafeString]
    has_character: bool
    poll_url: str | None


def on_page(viewer: Viewer, scene: Scene, pages: Pages) -> list[ShownPost]:
    return shown_pages(viewer, scene, [pages.number])


def draw(
    viewer: Viewer, scene: Scene, pages: Pages, composer: dict[str, Any] | None
) -> tuple[Parts, datetime | None]:
    """Also returns when they will be out of date, though nobody writes."""
    shown = on_page(viewer, scene, pages)
    context = {"viewer": viewer, "scene": scene, "pages": pages, idempotency.LATER: True}
    post = get_template("posts/_post.html")
    posts = [(PostPosition.of(each.post), post.render(context | {"shown": each})) for each in shown]
    table = sidebar_context(viewer, scene, latest=pages.is_last)
    names = {"standing": "scenes", "onward": "scenes", "panel": "scenes"}
    if pages.is_last:
        names |= {"waiting": "pace", "table": "scenes"}
    html = {
        name: render_to_string(f"{folder}/_{name}.html", context | table)
        for name, folder in names.items()
    }
    if composer:
        composer = context | composer | {"verb": _("Post"), "address": scene.get_absolute_url()}
        html["composer"] = render_to_string("composer/_composer.html", composer)
    if not pages.is_last:
        return Parts(posts, html, table["has_character"], None), None
    address = poll.poll_url(viewer, scene, pages)
    return Parts(posts, html, table["has_character"], address), table["awaited"].changes_at
