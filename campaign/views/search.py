"""Searching a campaign."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.table.models import Viewer
from campaign.views.gates import for_campaign


@for_campaign("readers")
def search(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return redirect(viewer.campaign)
