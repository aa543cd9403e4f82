"""Writing a post, and editing one."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.play.actions import posting
from campaign.table.models import Viewer
from campaign.threads.models import Scene
from campaign.views.composer import Composer
from campaign.views.forms import sent, submit
from campaign.views.gates import for_campaign, post_of, writer


def compose(request: HttpRequest, viewer: Viewer, scene: Scene) -> HttpResponse | dict[str, Any]:
    """The answer to a post that was sent, or what the scene's page needs to draw the composer."""
    form = Composer(viewer, sent(request))
    context: dict[str, Any] = {"viewer": viewer, "form": form}

    def publish(data: dict[str, Any]) -> str:
        author, declaration = writer(viewer), data["declaration"]
        return posting.publish(author, scene, data["body"], data["speaker"], declaration).place

    if request.POST.get("do") == "preview":
        context["preview"] = form.preview()
        if request.headers.get("HX-Request"):
            return render(request, "scenes/_preview.html", context)
    elif response := submit(request, form, publish):
        return response
    return context


@for_campaign("writers")
def edit(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    found = post_of(viewer, post)
    if not found.editable_by(viewer):
        raise Http404
    form = Composer(viewer, sent(request), found)
    context: dict[str, Any] = {"viewer": viewer, "post": found, "form": form}

    def revise(data: dict[str, Any]) -> str:
        posting.revise(writer(viewer), found, data["body"], data["declaration"])
        return found.place

    if request.POST.get("do") == "preview":
        context["preview"] = form.preview()
        if request.headers.get("HX-Request"):
            return render(request, "scenes/_preview.html", context)
    elif response := submit(request, form, revise):
        return response
    return render(request, "scenes/edit.html", context)
