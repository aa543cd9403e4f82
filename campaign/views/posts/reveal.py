"""Revealing a post, a passage or a scene to more readers."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.play.actions import revealing
from campaign.play.board import by_name
from campaign.table.models import Character, Viewer
from campaign.table.namesakes import choice_labels
from campaign.threads import passage_slots, post_text, readers
from campaign.threads.actions.reveal import reveal_scene
from campaign.threads.models import EVERYONE, Audience, Passage, Post, Recipients
from campaign.views.forms.common import post_data, submit
from campaign.views.http.access import (
    for_campaign,
    get_post_or_404,
    get_scene_or_404,
    require_writer,
)
from campaign.views.posts.presenters import shown_posts
from rules.plug.fields import ManyChips
from rules.text_input import integer

Readers = set[Character] | None


class RevealForm(forms.Form):
    """Revealing to everyone has its own button: with nothing ticked, nothing is revealed."""

    to = forms.MultipleChoiceField(
        label=_("Reveal it to"),
        widget=ManyChips,
        required=False,
        error_messages={"invalid_choice": _("One of those you chose is no longer here.")},
    )

    def __init__(self, request: HttpRequest, viewer: Viewer, has: Readers, within: Readers) -> None:
        super().__init__(post_data(request))
        cast = by_name(viewer.campaign.characters.in_play().filter(is_npc=False))
        self.cast = {
            str(each.uuid): each
            for each in cast
            if has is not None and each not in has and not readers.left_out(each, within)
        }
        field = self.fields["to"]
        assert isinstance(field, forms.MultipleChoiceField)
        labels = choice_labels(cast)
        field.choices = [(key, labels[key]) for key in self.cast]

    def clean(self) -> None:
        chosen = [self.cast[key] for key in self.cleaned_data.get("to", ())]
        if self.data.get("do") == "everyone":
            self.cleaned_data["circle"] = EVERYONE
        elif chosen:
            self.cleaned_data["circle"] = Recipients.of(*chosen)
        elif not self.errors:
            self.add_error("to", _("Choose at least one character."))


def _act(
    request: HttpRequest, form: RevealForm, reveal: Callable[[Recipients], None], back: str
) -> HttpResponse | None:
    def act(data: dict[str, Any]) -> str:
        reveal(data["circle"])
        messages.success(request, gettext("Revealed. Its new readers will find it marked as new."))
        return back

    return submit(request, form, act)


def _version(request: HttpRequest) -> int:
    """The version that the form sent. A form without one counts as stale."""
    version = integer(request.POST.get("version", ""))
    return -1 if version is None else version


def _post(viewer: Viewer, key: UUID) -> Post:
    found = get_post_or_404(viewer, key)
    if found.removed_at:
        raise Http404
    return found


@for_campaign("gms")
def post_page(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    found, gm = _post(viewer, post), require_writer(viewer)
    private = found.audience != Audience.EVERYONE
    has = set(readers.recipients_of(found).recipients) if private else None
    form = RevealForm(request, viewer, has, readers.witnesses(found.scene))

    def reveal(circle: Recipients) -> None:
        revealing.reveal_post(gm, found, circle, _version(request))

    if response := _act(request, form, reveal, found.place):
        return response
    [shown] = shown_posts(Post.objects.visible_to(viewer).filter(pk=found.pk), viewer)
    context = {
        "viewer": viewer,
        "form": form,
        "posts": [shown],
        "post": found,
        "offered": private and not found.is_bare,
        "passages": [
            (each, post_text.shown_passage(each).render(alone=True))
            for each in shown.passages
            if each.audience != Audience.EVERYONE
        ],
    }
    return render(request, "posts/reveal_post.html", context)


@for_campaign("gms")
def passage_page(request: HttpRequest, viewer: Viewer, passage: UUID) -> HttpResponse:
    found = get_object_or_404(Passage.objects.visible_to(viewer), uuid=passage)
    post, gm = _post(viewer, found.post.uuid), require_writer(viewer)
    private = found.audience != Audience.EVERYONE
    within = readers.witnesses(post.scene) if post.is_bare else readers.witnesses_of(post)
    form = RevealForm(request, viewer, set(found.recipients.all()) if private else None, within)

    def reveal(circle: Recipients) -> None:
        revealing.reveal_passage(gm, found, circle, _version(request))

    context = {
        "viewer": viewer,
        "form": form,
        "post": post,
        "offered": private,
        "passage": post_text.shown_passage(found).render(alone=True),
    }
    response = _act(request, form, reveal, post.place)
    return response or render(request, "posts/reveal_passage.html", context)


@for_campaign("gms")
def scene_page(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    found, gm = get_scene_or_404(viewer, scene), require_writer(viewer)
    has = readers.witnesses(found)
    form = RevealForm(request, viewer, has, None)

    def reveal(circle: Recipients) -> None:
        reveal_scene(gm, found, circle)

    context = {
        "viewer": viewer,
        "form": form,
        "scene": found,
        "offered": has is not None,
        "circle": passage_slots.ShownPassage("", [each.name for each in has or ()]).label,
    }
    response = _act(request, form, reveal, found.get_absolute_url())
    return response or render(request, "posts/reveal_scene.html", context)
