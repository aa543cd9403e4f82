"""Members, their roles, and invitations."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign.table.actions import members
from campaign.table.errors import ActionError
from campaign.table.models import Character, Invitation, Listing, Member, Role, User, Viewer
from campaign.views.accounts.adapter import INVITATION
from campaign.views.forms.common import origin, post_data, submit
from campaign.views.forms.edits import Edit, locking
from campaign.views.http import errors, idempotency
from campaign.views.http.access import for_campaign, require_writer
from rules.plug.fields import Chips
from rules.plug.grammar import gettext
from rules.plug.grammar import gettext_lazy as _

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Role"), widget=Chips, choices=Role.choices, initial=Role.PLAYER
    )
    days = forms.TypedChoiceField(
        label=_("Expires in"),
        widget=Chips,
        choices=[(1, _("a day")), (7, _("a week")), (30, _("30 days"))],
        coerce=int,
        initial=7,
    )
    single_use = forms.BooleanField(label=_("Single use"), required=False)


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=Role.choices,
        error_messages=dict.fromkeys(("required", "invalid_choice"), _("Choose a role.")),
    )


def _role_edit(
    request: HttpRequest, data: QueryDict | None, viewer: Viewer, seat: Member
) -> Edit[RoleForm]:
    def build_form(data: QueryDict | None) -> RoleForm:
        return RoleForm(data, initial={"role": seat.role})

    return Edit(request, data, build_form, locking(require_writer(viewer), seat))


def _page(viewer: Viewer) -> str:
    return reverse("members", args=[viewer.campaign.slug])


@dataclass(frozen=True)
class MemberRow:
    member: Member
    characters: list[Character]
    invitation: Invitation | None
    edit: Edit[RoleForm] | None = None  # for a GM


def _member_rows(viewer: Viewer) -> dict[str, list[MemberRow]]:
    campaign = viewer.campaign
    cast = list(Character.objects.visible_to(viewer).in_play().filter(is_npc=False).order_by("pk"))
    links = campaign.invitations.usable().exclude(seat=None) if viewer.is_gm else ()
    claims = {invitation.seat_id: invitation for invitation in links}
    everyone = campaign.members.select_related("user").order_by("role", "pk")
    kinds = {
        "seated": everyone.seated(),
        "unclaimed": everyone.unclaimed(),
        "departed": everyone.departed(),
    }
    return {
        kind: [
            MemberRow(m, [c for c in cast if c.player_id == m.pk], claims.get(m.pk)) for m in seats
        ]
        for kind, seats in kinds.items()
    }


@for_campaign("readers")
def member_list(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    context: dict[str, Any] = {"viewer": viewer, **_member_rows(viewer)}
    if viewer.is_gm:

        def invite(data: dict[str, Any]) -> str:
            members.invite(require_writer(viewer), **data)
            return _page(viewer) + "#invitations"

        form = InvitationForm(post_data(request))
        if response := submit(request, form, invite):
            return response
        links = campaign.invitations.usable().filter(seat=None)
        context |= {
            "form": form,
            "seated": [
                replace(seat, edit=_role_edit(request, None, viewer, seat.member))
                for seat in context["seated"]
            ],
            "roles": Role.choices,
            "invitations": links.select_related("application").order_by("-pk"),
            "origin": origin(request),
            "is_local": urlsplit(origin(request)).hostname in _LOOPBACK,
            "listing": Listing.objects.recruiting().filter(campaign=campaign).first(),
            "applications": campaign.applications.waiting().select_related("user"),
        }
    return render(request, "members/members.html", context)


@for_campaign("gms")
@require_POST
def change_role(request: HttpRequest, viewer: Viewer, member: UUID) -> HttpResponse:
    seat = get_object_or_404(viewer.campaign.members.seated(), uuid=member)

    def act(form: RoleForm) -> str:
        if edit.changed:
            members.change_role(require_writer(viewer), seat, form.cleaned_data["role"])
        messages.success(request, gettext("%(name)s’s role is saved.") % {"name": seat})
        return _page(viewer)

    edit = _role_edit(request, request.POST, viewer, seat)
    context = {
        "viewer": viewer,
        "edit": edit,
        "title": gettext("Role of %(member)s") % {"member": seat},
        "verb": gettext("Change"),
        "back": _page(viewer),
    }
    return edit.save(act) or render(request, "components/edit_page.html", context)


@for_campaign("gms")
@require_POST
def revoke(request: HttpRequest, viewer: Viewer, invitation: UUID) -> HttpResponse:
    found = get_object_or_404(viewer.campaign.invitations, uuid=invitation)

    def act() -> str:
        members.revoke(require_writer(viewer), found)
        messages.success(request, gettext("That link no longer works."))
        return _page(viewer)

    return idempotency.run_once(request, act)


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = get_object_or_404(Invitation.objects.select_related("campaign"), token=token)
    user, campaign = request.user, invitation.campaign
    own = campaign.members.filter(user=user).first() if isinstance(user, User) else None
    fault = members.invitation_error(invitation)
    if own and (invitation.seat is None or invitation.spent_at):
        return redirect(campaign)
    if fault:
        return errors.refused(request, fault)
    if not isinstance(user, User):
        request.session[INVITATION] = token
    elif request.method == "POST":
        try:
            return idempotency.run_once(
                request, lambda: members.join(user, invitation).campaign.get_absolute_url()
            )
        except ActionError as refusal:
            return errors.refused(request, str(refusal))
    return render(request, "members/join.html", {"invitation": invitation, "own": own})
