"""Writing a post, and editing one."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from campaign.play.actions import posting
from campaign.table.models import Viewer
from campaign.table.refusal import Refused
from campaign.threads import quoting
from campaign.threads.actions import drafts, images
from campaign.threads.models import Audience, Scene
from campaign.views.composer import duplicate_posts, lookups, missed_posts, session_drafts
from campaign.views.composer.form import Composer
from campaign.views.composer.post_draft import CHOICES, Drafting
from campaign.views.forms import merge
from campaign.views.forms.common import submit
from campaign.views.forms.edits import Edit, locking
from campaign.views.http.access import for_campaign, post_of, writer
from campaign.views.posts.presenters import shown_posts

Context = dict[str, Any]
Action = Callable[[dict[str, Any]], str]


def compose(request: HttpRequest, viewer: Viewer, scene: Scene) -> HttpResponse | Context:
    """The response to a submitted post, or else the context for rendering the composer."""
    author = writer(viewer)

    def publish(data: dict[str, Any]) -> str:
        viewer.campaign.lock()  # an earlier submission may still be in progress
        if earlier := duplicate_posts.already_posted(viewer, scene, data, request.POST):
            messages.info(request, _("You had already posted that, so it was not posted again."))
            return earlier.place
        return posting.publish(
            author, scene, data["text"], data["speaker"], data["declaration"], data["to"]
        ).place

    answer = _write(request, viewer, drafts.Place(author, scene), publish)
    if isinstance(answer, dict):
        # A preview does not show the missed posts, so they still count as unseen.
        pending = "seen" in request.POST and "missed" not in answer
        # Read before the page loads its posts, so that none is wrongly counted as seen.
        answer["seen"] = request.POST["seen"] if pending else missed_posts.seen_now(viewer, scene)
        answer["quoted"] = quoting.warning(request.GET.get("quoted", ""))
    return answer


def brings_words(request: HttpRequest, viewer: Viewer) -> bool:
    """Whether this request brings the composer a quotation or a session draft to show."""
    return "quoted" in request.GET or session_drafts.held(request, writer(viewer)) is not None


@for_campaign("writers")
def edit(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    member, found = writer(viewer), post_of(viewer, post)
    if not found.editable_by(viewer):
        raise Http404
    resolution = getattr(found, "resolution", None)
    if resolution and not resolution.finished_at and request.method != "POST":
        return redirect(resolution)  # it is still being written, at the desk

    def revise(data: dict[str, Any]) -> str:
        posting.revise(member, found, data["text"], data["declaration"])
        return found.place

    answer = _write(request, viewer, drafts.Place(member, found.scene, found), revise)
    if isinstance(answer, HttpResponse):
        return answer
    return render(request, "composer/edit.html", answer | {"post": found, "address": request.path})


def _write(
    request: HttpRequest, viewer: Viewer, place: drafts.Place, action: Action
) -> HttpResponse | Context:
    composer = partial(Composer, viewer, place.scene, post=place.post)
    context: Context = {"viewer": viewer}

    def draw(data: QueryDict | None) -> Composer:
        if place.post is None:
            return composer(data)
        context["edit"] = edit = Edit(request, data, composer, locking(place.member, place.post))
        return edit.form

    if request.method != "POST":
        form = draw(None)
        if not viewer.posing:
            context["drafting"] = drafting = Drafting(request, place, None)
            if edit := context.get("edit"):
                # Merge a draft against the post as it was when the draft began.
                begun = merge.FIELD in drafting.words or drafting.is_outdated
                edit.drawn = merge.Drawn.sent_in(drafting.words) if begun else edit.drawn
            form.resume(drafting.words)
    elif request.POST.get("do") == "preview" and request.headers.get("HX-Request"):
        context["preview"] = composer(request.POST).preview()
        return render(request, "composer/_preview.html", context)
    else:
        data, context["image_fault"] = _with_image(request, place)
        form = draw(data)
        context["drafting"] = drafting = Drafting(request, place, data)
        try:
            if response := _answer(request, form, drafting, action, context):
                return response
        except Exception:
            drafting.keep(insisting=True)  # so that the text survives an error in posting it
            raise
        drafting.keep(insisting=True)
        form = context["edit"].form if place.post else form
        if data.getlist("to") and not form.recipients:
            form.is_valid()  # first, so that its error explains the changed ticks
            data["to"] = Audience.GMS.value
    return context | {"form": form, "at_hand": lookups.sheet_of(form.speaking, viewer)}


def _with_image(request: HttpRequest, place: drafts.Place) -> tuple[QueryDict, str]:
    """The POST data with any attached image appended to the text, and any upload error."""
    data = request.POST.copy()
    if file := request.FILES.get("image"):
        try:
            image = images.upload(place.member, file)
        except Refused as refusal:
            return data, str(refusal)
        data["body"] = f"{data.get('body', '').rstrip()}\n\n{image.markup}".lstrip()
    return data, ""


def _answer(
    request: HttpRequest, form: Composer, drafting: Drafting, action: Action, context: Context
) -> HttpResponse | None:
    """None if the composer must be rendered again, with whatever was added to `context`."""
    do, place = request.POST.get("do"), drafting.place
    if do in CHOICES:
        return redirect(f"{request.path}#composer") if drafting.settle(do) else None
    if do == "preview":
        context["preview"] = form.preview()
    if do in ("preview", "keep") or context["image_fault"]:
        return None
    seen = request.POST.get("seen") if place.post is None and form.is_valid() else None
    if seen is not None and seen != missed_posts.seen_now(form.viewer, place.scene):
        missed = missed_posts.missed(form.viewer, place.scene, seen)
        is_repeat = duplicate_posts.already_posted(
            form.viewer, place.scene, form.cleaned_data, request.POST
        )
        if not is_repeat and (shown := shown_posts(missed, form.viewer)):
            context["missed"] = shown
            return None

    def act(data: dict[str, Any]) -> str:
        location = action(data)
        drafting.spend()
        return location

    if place.post is None:
        return submit(request, form, act)
    edit: Edit[Composer] = context["edit"]
    return edit.save(lambda merged: act(merged.cleaned_data))
