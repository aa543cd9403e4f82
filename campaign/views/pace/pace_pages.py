"""Who is awaited across a campaign, the GM's overview, passing and nudging."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from campaign.pace import overview
from campaign.pace.actions import passing, timing
from campaign.pace.models import Absence, Pace
from campaign.table.models import Character, Viewer
from campaign.views.http import idempotency
from campaign.views.http.access import (
    for_campaign,
    get_character_or_404,
    get_scene_or_404,
    require_writer,
)
from campaign.views.templatetags.times import elapsed
from rules.plug.grammar import gettext as _


def pace_url(viewer: Viewer) -> str:
    return reverse("pace", args=[viewer.campaign.slug])


@for_campaign("writers")
def pace_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, member = viewer.campaign, require_writer(viewer)
    scenes = overview.open_scenes([viewer])
    absences = Absence.objects.announced().filter(member__campaign=campaign)
    own = Character.objects.in_play().played_by(member).select_related("standing_orders")
    context: dict[str, Any] = {
        "viewer": viewer,
        "pace": Pace.objects.filter(campaign=campaign).first(),
        "scenes": [(scene, state) for _viewer, scene, state in scenes if state.waits],
        "absences": absences.select_related("member__user", "stand_in__user").order_by("pk"),
        "own_absence": absences.filter(member=member).exists(),
        "characters": own.order_by("pk"),
    }
    if viewer.is_gm:
        backlog = overview.backlog(viewer)
        context |= {
            "seats": overview.seats(viewer, scenes),
            "backlog": backlog,
            "usual": backlog.usual is not None and elapsed(timezone.now() - backlog.usual),
        }
    return render(request, "pace/pace.html", context)


@for_campaign("writers")
@require_POST
def pass_turn(request: HttpRequest, viewer: Viewer, scene: UUID, character: UUID) -> HttpResponse:
    found, who = get_scene_or_404(viewer, scene), get_character_or_404(viewer, character)
    return idempotency.run_once_and_go(
        request,
        lambda: passing.pass_turn(require_writer(viewer), found, who, request.POST.get("wait")),
        f"{found.get_absolute_url()}#waiting",
    )


@for_campaign("gms")
@require_POST
def nudge(request: HttpRequest, viewer: Viewer, member: UUID) -> HttpResponse:
    seat = get_object_or_404(viewer.campaign.members.seated(), uuid=member)

    def act() -> str:
        timing.nudge(require_writer(viewer), seat)
        messages.success(request, _("%(name)s has been nudged.") % {"name": seat})
        return pace_url(viewer)

    return idempotency.run_once(request, act)
