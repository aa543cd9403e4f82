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
from campaign.table.errors import ActionError
from campaign.table.models import Viewer
from campaign.threads import quoting
from campaign.threads.actions import drafts, images
from campaign.threads.models import Audience, Scene
from campaign.views.composer import duplicate_posts, lookups, missed_posts, session_drafts
from campaign.views.composer.form import ComposerForm
from campaign.views.composer.post_draft import CHOICES, ComposerDraft
from campaign.views.forms import merge
from campaign.views.forms.common import submit
from campaign.views.forms.edits import Edit, locking
from campaign.views.http.access import for_campaign, get_post_or_404, require_writer
from campaign.views.posts.presenters import shown_posts

Context = dict[str, Any]
Action = Callable[[dict[str, Any]], str]


def compose(request: HttpRequest, viewer: Viewer, scene: Scene) -> HttpResponse | Context:
    """The response to a submitted post, or else the context for rendering the composer."""
    author = require_writer(viewer)

    def publish(data: dict[str, Any]) -> str:
        viewer.campaign.lock()  # an earlier submission may still be in progress
        if earlier := duplicate_posts.already_posted(viewer, scene, data, request.POST):
            messages.info(request, _("You had already posted that, so it was not posted again."))
            return earlier.place
        return posting.publish(
            author, scene, data["text"], data["speaker"], data["declaration"], data["to"]
        ).place

    answer = _handle_composer(request, viewer, drafts.PostDraftKey(author, scene), publish)
    if isinstance(answer, dict):
        # A preview does not show the missed posts, so they still count as unseen.
        pending = "seen" in request.POST and "missed" not in answer
        # Read before the page loads its posts, so that none is wrongly counted as seen.
        answer["seen"] = request.POST["seen"] if pending else missed_posts.seen_token(viewer, scene)
        answer["quoted"] = quoting.warning(request.GET.get("quoted", ""))
    return answer


def has_incoming_text(request: HttpRequest, viewer: Viewer) -> bool:
    """Whether this request brings the composer a quotation or a session draft to show."""
    return (
        "quoted" in request.GET or session_drafts.load(request, require_writer(viewer)) is not None
    )


@for_campaign("writers")
def edit(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    member, found = require_writer(viewer), get_post_or_404(viewer, post)
    if not found.editable_by(viewer):
        raise Http404
    resolution = getattr(found, "resolution", None)
    if resolution and not resolution.finished_at and request.method != "POST":
        return redirect(resolution)  # it is still being written, at the desk

    def revise(data: dict[str, Any]) -> str:
        posting.revise(member, found, data["text"], data["declaration"])
        return found.place

    answer = _handle_composer(
        request, viewer, drafts.PostDraftKey(member, found.scene, found), revise
    )
    if isinstance(answer, HttpResponse):
        return answer
    return render(request, "composer/edit.html", answer | {"post": found, "address": request.path})


def _handle_composer(
    request: HttpRequest, viewer: Viewer, place: drafts.PostDraftKey, action: Action
) -> HttpResponse | Context:
    composer = partial(ComposerForm, viewer, place.scene, post=place.post)
    context: Context = {"viewer": viewer}

    def build_form(data: QueryDict | None) -> ComposerForm:
        if place.post is None:
            return composer(data)
        context["edit"] = edit = Edit(request, data, composer, locking(place.member, place.post))
        return edit.form

    if request.method != "POST":
        form = build_form(None)
        if not viewer.is_view_as:
            context["composer_draft"] = composer_draft = ComposerDraft(request, place, None)
            if edit := context.get("edit"):
                # Merge a draft against the post as it was when the draft began.
                begun = merge.FIELD in composer_draft.words or composer_draft.is_outdated
                edit.drawn = (
                    merge.BaseValues.from_data(composer_draft.words) if begun else edit.drawn
                )
            form.resume(composer_draft.words)
    elif request.POST.get("do") == "preview" and request.headers.get("HX-Request"):
        context["preview"] = composer(request.POST).preview()
        return render(request, "composer/_preview.html", context)
    else:
        data, context["image_fault"] = _with_image(request, place)
        form = build_form(data)
        context["composer_draft"] = composer_draft = ComposerDraft(request, place, data)
        try:
            if response := _handle_post(request, form, composer_draft, action, context):
                return response
        except Exception:
            composer_draft.save(force=True)  # so that the text survives an error in posting it
            raise
        composer_draft.save(force=True)
        form = context["edit"].form if place.post else form
        if data.getlist("to") and not form.recipients:
            form.is_valid()  # first, so that its error explains the changed ticks
            data["to"] = Audience.GMS.value
    return context | {
        "form": form,
        "speaker_sheet": lookups.speaker_sheet(form.sheet_character, viewer),
    }


def _with_image(request: HttpRequest, place: drafts.PostDraftKey) -> tuple[QueryDict, str]:
    """The POST data with any attached image appended to the text, and any upload error."""
    data = request.POST.copy()
    if file := request.FILES.get("image"):
        try:
            image = images.upload(place.member, file)
        except ActionError as refusal:
            return data, str(refusal)
        data["body"] = f"{data.get('body', '').rstrip()}\n\n{image.markup}".lstrip()
    return data, ""


def _handle_post(
    request: HttpRequest,
    form: ComposerForm,
    composer_draft: ComposerDraft,
    action: Action,
    context: Context,
) -> HttpResponse | None:
    """None if the composer must be rendered again, with whatever was added to `context`."""
    do, place = request.POST.get("do"), composer_draft.place
    if do in CHOICES:
        return redirect(f"{request.path}#composer") if composer_draft.apply_choice(do) else None
    if do == "preview":
        context["preview"] = form.preview()
    if do in ("preview", "keep") or context["image_fault"]:
        return None
    seen = request.POST.get("seen") if place.post is None and form.is_valid() else None
    if seen is not None and seen != missed_posts.seen_token(form.viewer, place.scene):
        missed = missed_posts.posts_since(form.viewer, place.scene, seen)
        is_repeat = duplicate_posts.already_posted(
            form.viewer, place.scene, form.cleaned_data, request.POST
        )
        if not is_repeat and (shown := shown_posts(missed, form.viewer)):
            context["missed"] = shown
            return None

    def act(data: dict[str, Any]) -> str:
        location = action(data)
        composer_draft.clear_posted()
        return location

    if place.post is None:
        return submit(request, form, act)
    edit: Edit[ComposerForm] = context["edit"]
    return edit.save(lambda merged: act(merged.cleaned_data))
