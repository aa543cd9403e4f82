"""Members, their roles, and invitations."""

from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from campaign.table.actions import members
from campaign.table.models import Invitation, Role, User, Viewer
from campaign.table.refusal import Refused
from campaign.views import errors, once
from campaign.views.accounts import INVITATION
from campaign.views.forms import sent, submit
from campaign.views.gates import for_campaign, writer
from rules.plug.fields import Chips


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Joins as"), widget=Chips, choices=Role.choices, initial=Role.PLAYER
    )
    days = forms.TypedChoiceField(
        label=_("Expires in"),
        widget=Chips,
        choices=[(1, _("a day")), (7, _("a week")), (30, _("30 days"))],
        coerce=int,
        initial=7,
    )
    single_use = forms.BooleanField(label=_("For one person only"), required=False)


def _page(viewer: Viewer) -> str:
    return reverse("members", args=[viewer.campaign.slug])


@for_campaign("readers")
def roster(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    context: dict[str, Any] = {
        "viewer": viewer,
        "members": campaign.members.select_related("user").order_by("role", "pk"),
    }
    if viewer.is_gm:

        def invite(data: dict[str, Any]) -> str:
            members.invite(writer(viewer), **data)
            return _page(viewer) + "#invitations"

        form = InvitationForm(sent(request))
        if response := submit(request, form, invite):
            return response
        context |= {
            "form": form,
            "roles": Role.choices,
            "invitations": campaign.invitations.usable().order_by("-pk"),
            "origin": settings.SITE_URL or request.build_absolute_uri("/").rstrip("/"),
        }
    return render(request, "members/roster.html", context)


@for_campaign("gms")
@require_POST
def change_role(request: HttpRequest, viewer: Viewer, member: UUID) -> HttpResponse:
    seat = get_object_or_404(viewer.campaign.members, uuid=member)
    role = request.POST.get("role", "")
    if role not in Role.values:
        raise Refused(gettext("Choose a role."))

    def act() -> str:
        members.change_role(writer(viewer), seat, role)
        messages.success(request, gettext("%(name)s’s role is saved.") % {"name": seat})
        return _page(viewer)

    return once.act(request, act)


@for_campaign("gms")
@require_POST
def revoke(request: HttpRequest, viewer: Viewer, invitation: UUID) -> HttpResponse:
    found = get_object_or_404(viewer.campaign.invitations, uuid=invitation)

    def act() -> str:
        members.revoke(writer(viewer), found)
        messages.success(request, gettext("That link no longer works."))
        return _page(viewer)

    return once.act(request, act)


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = get_object_or_404(Invitation.objects.select_related("campaign"), token=token)
    user, campaign = request.user, invitation.campaign
    if isinstance(user, User) and campaign.members.filter(user=user).exists():
        return redirect(campaign)
    if fault := members.fault_of(invitation):
        return errors.refused(request, fault)
    if not isinstance(user, User):
        request.session[INVITATION] = token
    elif request.method == "POST":
        try:
            return once.act(
                request, lambda: members.join(user, invitation).campaign.get_absolute_url()
            )
        except Refused as refusal:
            return errors.refused(request, str(refusal))
    return render(request, "members/join.html", {"invitation": invitation})
