"""The GM's side of the directory: the listing, and answering applications."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import require_POST

from campaign.table.actions import applications
from campaign.table.errors import ActionError
from campaign.table.models import Application, Listing, Member, Viewer
from campaign.views.campaigns.directory import LANGUAGES
from campaign.views.forms.common import post_data
from campaign.views.forms.edits import Edit, locking
from campaign.views.http import idempotency
from campaign.views.http.access import for_campaign, require_writer
from rules.plug.fields import Chips, NumberField, ProseField
from rules.plug.grammar import gettext
from rules.plug.grammar import gettext_lazy as _


class ListingForm(forms.Form):
    description = ProseField(
        label=_("Pitch"),
        help_text=_("The story, its tone, and how often you expect people to post."),
        max_length=1000,
        widget=forms.Textarea(attrs={"rows": 6, "class": "prose-input"}),
    )
    language = forms.ChoiceField(label=_("Language"), widget=Chips, choices=LANGUAGES)
    players_wanted = NumberField(
        label=_("Players wanted"),
        help_text=_(
            "Goes down by one for each application that you accept. The listing ends at zero."
        ),
        min_value=1,
        max_value=50,
    )
    takes_guests = forms.BooleanField(
        label=_("People with no account here can apply"),
        help_text=_("Those you accept can then create one, as with an invitation."),
        required=False,
    )


class AnswerForm(forms.Form):
    note = ProseField(max_length=5000, required=False)


def _members_page(viewer: Viewer) -> str:
    return reverse("members", args=[viewer.campaign.slug])


@for_campaign("gms")
def advertise(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    stored = Listing.objects.filter(campaign=campaign)
    listed = stored.exclude(players_wanted=0).exists

    def build_form(data: QueryDict | None) -> ListingForm:
        listing = stored.first() or Listing(pitch=campaign.description, language=get_language())
        initial = {"description": listing.pitch, "players_wanted": listing.players_wanted or 1}
        return ListingForm(data, initial=vars(listing) | initial)

    def act(form: ListingForm) -> str:
        data = dict(form.cleaned_data)
        applications.save_listing(require_writer(viewer), pitch=data.pop("description"), **data)
        messages.success(request, gettext("The campaign is listed in the directory."))
        return _members_page(viewer)

    edit = Edit(request, post_data(request), build_form, locking(require_writer(viewer)), listed)
    context = {"viewer": viewer, "edit": edit, "is_listed": listed}
    return edit.save(act) or render(request, "members/advertise.html", context)


@for_campaign("gms")
@require_POST
def stop(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def act() -> str:
        applications.stop_recruiting(require_writer(viewer))
        messages.success(request, gettext("The campaign is no longer listed."))
        return _members_page(viewer)

    return idempotency.run_once(request, act)


def _accept(gm: Member, application: Application, note: str) -> str:
    applications.accept(gm, application, note)
    if application.user is None:
        return gettext("%(name)s can join when they come back to their application.")
    return gettext("%(name)s is now a player.")


def _decline(gm: Member, application: Application, note: str) -> str:
    applications.decline(gm, application, note)
    return gettext("You declined %(name)s’s application.")


@for_campaign("gms")
@require_POST
def answer(request: HttpRequest, viewer: Viewer, application: UUID) -> HttpResponse:
    found = get_object_or_404(viewer.campaign.applications, uuid=application)
    form = AnswerForm(request.POST)
    button = {"accept": _accept, "decline": _decline}.get(request.POST.get("do", ""))
    if not form.is_valid():
        raise ActionError(" ".join(map(str, form.errors["note"])))
    if button is None:
        raise ActionError(gettext("Choose whether to accept or decline."))

    def act() -> str:
        done = button(require_writer(viewer), found, form.cleaned_data["note"])
        messages.success(request, done % {"name": found})
        return _members_page(viewer)

    return idempotency.run_once(request, act)
