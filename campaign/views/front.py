"""A campaign's front page."""

from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.table.models import Character, Viewer
from campaign.threads.models import Post, Scene
from campaign.views.gates import for_campaign


@for_campaign("readers")
def front(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    posts = Post.objects.visible_to(viewer).values("scene")
    activity = {
        row["scene"]: row for row in posts.annotate(posts=Count("pk"), last=Max("created_at"))
    }
    scenes = Scene.objects.visible_to(viewer).select_related("campaign").order_by("pk")
    cast = Character.objects.visible_to(viewer).in_play().filter(is_npc=False)
    context = {
        "viewer": viewer,
        "scenes": [(scene, activity.get(scene.pk)) for scene in scenes],
        "cast": cast.select_related("campaign", "player__user").order_by("pk"),
        "alone": viewer.is_gm and viewer.campaign.members.count() == 1,
    }
    return render(request, "campaigns/front.html", context)
