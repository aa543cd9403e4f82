"""Giving an imported campaign's unclaimed seats to their members."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign.table.actions import members
from campaign.table.models import Member, Viewer
from campaign.views.forms.common import post_data, submit
from campaign.views.http import idempotency
from campaign.views.http.access import for_campaign, require_writer
from rules.plug.grammar import gettext as _


def _unclaimed(viewer: Viewer, key: UUID) -> Member:
    return get_object_or_404(viewer.campaign.members.unclaimed(), uuid=key)


@for_campaign("gms")
@require_POST
def invite(request: HttpRequest, viewer: Viewer, member: UUID) -> HttpResponse:
    seat = _unclaimed(viewer, member)
    back = reverse("members", args=[viewer.campaign.slug]) + f"#seat-{seat.uuid}"
    return idempotency.run_once_and_go(
        request, lambda: members.invite_to_seat(require_writer(viewer), seat), back
    )


@for_campaign("gms")
def claim(request: HttpRequest, viewer: Viewer, member: UUID) -> HttpResponse:
    seat = _unclaimed(viewer, member)

    def act(data: dict[str, Any]) -> str:
        members.claim_own(require_writer(viewer), seat)
        messages.success(request, _("%(name)s’s posts and characters are yours.") % {"name": seat})
        return reverse("members", args=[viewer.campaign.slug])

    form = forms.Form(post_data(request))
    context = {"viewer": viewer, "form": form, "seat": seat}
    return submit(request, form, act) or render(request, "members/claim.html", context)
