"""The buttons on a post and on its intention."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from campaign.play.actions import posting
from campaign.play.models import Intention
from campaign.table.models import Viewer
from campaign.table.refusal import Refused
from campaign.threads import actions as threads
from campaign.views.http import idempotency
from campaign.views.http.access import for_campaign, post_of, writer
from rules.plug.fields import ProseField, faults


class AnswerForm(forms.Form):
    answer = ProseField(label=_("Your answer"), max_length=5000)


@for_campaign("readers")
def locate(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    return redirect(post_of(viewer, post).place)


@for_campaign("writers")
@require_POST
def remove(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    found = post_of(viewer, post)
    return idempotency.then(request, lambda: posting.remove(writer(viewer), found), found.place)


@for_campaign("writers")
@require_POST
def restore(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    found = post_of(viewer, post)
    return idempotency.then(request, lambda: threads.restore(writer(viewer), found), found.place)


@for_campaign("gms")
@require_POST
def take(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    found = post_of(viewer, post)
    return idempotency.act(request, lambda: posting.take(writer(viewer), found).get_absolute_url())


@for_campaign("writers")
@require_POST
def withdraw(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    intention = get_object_or_404(Intention, post=post_of(viewer, post))
    return idempotency.then(
        request, lambda: posting.withdraw(writer(viewer), intention), intention.post.place
    )


@for_campaign("writers")
@require_POST
def answer(request: HttpRequest, viewer: Viewer, post: UUID) -> HttpResponse:
    intention = get_object_or_404(Intention, post=post_of(viewer, post))
    form = AnswerForm(request.POST)
    if not form.is_valid():
        raise Refused(" ".join(faults(form)))
    text = form.cleaned_data["answer"]
    return idempotency.then(
        request, lambda: posting.answer(writer(viewer), intention, text), intention.post.place
    )
