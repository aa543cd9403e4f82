"""Opening a scene, and changing it."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from campaign.table.models import Viewer
from campaign.threads import actions as threads
from campaign.views.composer import prose_editor
from campaign.views.forms import sent, submit
from campaign.views.gates import for_campaign, scene_of, writer
from rules.plug.fields import LineField


class TitleForm(forms.Form):
    title = LineField(label=_("Title"), max_length=120)


class SceneForm(TitleForm):
    body = prose_editor(_("Opening narration (optional)"), rows=10)


@for_campaign("gms")
def open_scene(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def act(data: dict[str, Any]) -> str:
        return threads.open_scene(writer(viewer), data["title"], data["body"]).get_absolute_url()

    form = SceneForm(sent(request))
    context = {"viewer": viewer, "form": form}
    return submit(request, form, act) or render(request, "scenes/open.html", context)


@for_campaign("gms")
def retitle(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    found = scene_of(viewer, scene)

    def act(data: dict[str, Any]) -> str:
        threads.retitle(writer(viewer), found, data["title"])
        return found.get_absolute_url()

    form = TitleForm(sent(request), initial={"title": found.title})
    context = {"viewer": viewer, "form": form, "scene": found}
    return submit(request, form, act) or render(request, "scenes/retitle.html", context)
