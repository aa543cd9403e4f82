"""Leaving, removing a member and handing the campaign over, each after a confirmation page."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from campaign.play.actions import departures
from campaign.table.actions import members
from campaign.table.models import Member, Role, Viewer
from campaign.table.models.campaigns import MemberQuerySet
from campaign.table.namesakes import distinct_names
from campaign.views.forms.common import post_data, submit
from campaign.views.http.access import for_campaign, require_writer
from rules.plug.fields import Chips
from rules.plug.grammar import gettext
from rules.plug.grammar import gettext_lazy as _


def _others(member: Member) -> MemberQuerySet:
    seated = member.campaign.members.seated().select_related("user")
    return seated.exclude(pk=member.pk).order_by("role", "pk")


def _one_of(seats: MemberQuerySet, **options: Any) -> "forms.ModelChoiceField[Member]":
    return forms.ModelChoiceField(seats, to_field_name="uuid", **options)


class NewPlayersForm(forms.Form):
    def __init__(self, data: QueryDict | None, member: Member) -> None:
        super().__init__(data)
        self.characters = {str(c.uuid): c for c in member.characters.in_play().order_by("pk")}
        for key, name in distinct_names(self.characters.values()).items():
            self.fields[key] = _one_of(
                _others(member).filter(role=Role.PLAYER),
                label=gettext("Who takes over %(name)s") % {"name": name},
                empty_label=gettext("Nobody yet"),
                required=False,
            )


class HandOverForm(forms.Form):
    then = forms.ChoiceField(
        label=_("Your new role"),
        widget=Chips,
        choices=[
            (Role.GM, _("Stay as a second GM")),
            (Role.PLAYER, _("Stay as a player")),
            (Role.SPECTATOR, _("Stay as a spectator")),
            ("leave", _("Leave campaign")),
        ],
        initial=Role.PLAYER,
    )

    def __init__(self, data: QueryDict | None, gm: Member) -> None:
        super().__init__(data)
        self.fields["successor"] = _one_of(
            _others(gm), label=gettext("New GM"), empty_label=gettext("Choose a member")
        )
        self.order_fields(["successor"])


def _after_leaving(request: HttpRequest, viewer: Viewer) -> str:
    messages.success(request, gettext("You have left %(name)s.") % {"name": viewer.campaign})
    return reverse("home")


@for_campaign("readers")
def leave(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    member = viewer.member
    if member is None:
        raise Http404

    def act(data: dict[str, Any]) -> str:
        departures.leave(member)
        return _after_leaving(request, viewer)

    form = forms.Form(post_data(request))
    context = {
        "viewer": viewer,
        "form": form,
        "last_gm": member.is_gm and not members.has_other_gm(member),
        "characters": member.characters.in_play().order_by("pk"),
    }
    return submit(request, form, act) or render(request, "members/leave.html", context)


@for_campaign("gms")
def remove(request: HttpRequest, viewer: Viewer, member: UUID) -> HttpResponse:
    gm = require_writer(viewer)
    seat = get_object_or_404(_others(gm), uuid=member)
    form = NewPlayersForm(post_data(request), seat)

    def act(data: dict[str, Any]) -> str:
        heirs = {form.characters[key]: heir for key, heir in data.items() if heir}
        departures.remove(gm, seat, heirs)
        messages.success(request, gettext("%(name)s is no longer a member.") % {"name": seat})
        return reverse("members", args=[viewer.campaign.slug])

    context = {"viewer": viewer, "form": form, "member": seat}
    return submit(request, form, act) or render(request, "members/remove.html", context)


@for_campaign("gms")
def hand_over(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    gm = require_writer(viewer)

    def act(data: dict[str, Any]) -> str:
        successor, role = data["successor"], None if data["then"] == "leave" else data["then"]
        departures.hand_over(gm, successor, role)
        messages.success(request, gettext("%(name)s is now a GM.") % {"name": successor})
        return (
            reverse("members", args=[viewer.campaign.slug])
            if role
            else _after_leaving(request, viewer)
        )

    form = HandOverForm(post_data(request), gm)
    context = {"viewer": viewer, "form": form, "alone": not _others(gm).exists()}
    return submit(request, form, act) or render(request, "members/hand_over.html", context)
