"""A campaign's home page."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.table.models import Character, Viewer
from campaign.threads import unread
from campaign.threads.contents import Contents
from campaign.threads.models import Scene
from campaign.views.http.access import for_campaign

Row = tuple[Scene, unread.Activity]


@dataclass(frozen=True)
class SceneList:
    """Scenes in the GM's order. A closed scene is collapsed unless it has something new."""

    rows: list[Row]

    def __bool__(self) -> bool:
        return bool(self.rows)

    @property
    def current(self) -> list[Row]:
        return [row for row in self.rows if not _is_past(*row)]

    @property
    def past(self) -> list[Row]:
        return [row for row in self.rows if _is_past(*row)]


def _is_past(scene: Scene, activity: unread.Activity) -> bool:
    return bool(scene.closed_at) and not (activity.unread or activity.revealed)


@for_campaign("readers")
def campaign_home(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    contents = Contents.of(viewer)
    activity = unread.activity(viewer, contents.everything)

    def shelf(scenes: list[Scene], *, pinned: bool = False) -> SceneList:
        return SceneList([(s, activity[s.pk]) for s in scenes if s.is_pinned == pinned])

    chapters = [(chapter, shelf(scenes)) for chapter, scenes in contents.chapters.items()]
    played = Character.objects.visible_to(viewer).in_play().filter(is_npc=False)
    cast = list(played.select_related("campaign", "player__user").order_by("pk"))
    is_player = viewer.can_post and not viewer.is_gm
    context = {
        "viewer": viewer,
        "contents": contents,
        "pinned": shelf(contents.everything, pinned=True),
        "loose": shelf(contents.loose),
        "chapters": [(c, rows) for c, rows in chapters if rows or not contents.chapters[c]],
        "handouts": shelf(contents.handouts),
        "notes": shelf(contents.notes),
        "cast": cast,
        "needs_character": is_player and not any(each.pk in viewer.plays for each in cast),
        "alone": viewer.is_gm and viewer.campaign.members.seated().count() == 1,
    }
    return render(request, "campaigns/campaign_home.html", context)
