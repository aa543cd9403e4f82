"""Starts and stops “View as”, in which a GM reads as another member. `access` applies it."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from campaign.table.models import Role, Viewer
from campaign.views.http.access import for_campaign, view_as_key


def _back(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    front, wanted = viewer.campaign.get_absolute_url(), request.POST.get("next", "")
    inside = wanted.startswith(front) and url_has_allowed_host_and_scheme(wanted, None)
    return redirect(wanted if inside else front)


@for_campaign("gms", ignore_view_as=True)
@require_POST
def start(request: HttpRequest, viewer: Viewer, member: UUID) -> HttpResponse:
    seat = get_object_or_404(viewer.campaign.members.seated().exclude(role=Role.GM), uuid=member)
    request.session[view_as_key(viewer.campaign)] = str(seat.uuid)
    return _back(request, viewer)


@for_campaign("gms", ignore_view_as=True)
@require_POST
def stop(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    request.session.pop(view_as_key(viewer.campaign), None)
    return _back(request, viewer)
