"""Creating a campaign, and its settings."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.play.actions import campaigns
from campaign.table import colours
from campaign.table.errors import ActionError
from campaign.table.models import User, Viewer
from campaign.threads.actions import covers
from campaign.views.forms.colour_field import ColourField
from campaign.views.forms.common import post_data, submit
from campaign.views.forms.edits import Edit, locking
from campaign.views.http import rate_limit
from campaign.views.http.access import for_campaign, require_writer, signed_in
from campaign.views.posts.images import sent_image
from rules.plug.fields import Chips, LineField, ProseField
from rules.registry import SYSTEMS


class CampaignForm(forms.Form):
    name = LineField(label=_("Name"), max_length=120)
    description = ProseField(label=_("Description"), max_length=5000, required=False)
    accent = ColourField(
        label=_("Colour"), help_text=_("For its pages, and for its cover until you upload one.")
    )
    is_public = forms.BooleanField(
        label=_("Public campaign"),
        help_text=_(
            "Anyone can read the scenes, player characters and roll log. Only members can write."
        ),
        required=False,
    )
    open_dice = forms.BooleanField(
        label=_("Open dice"),
        help_text=_(
            "Shows the dice of attacks on player characters, and of falls and healing. Damage "
            "follows from those dice, so a player can work out how many points they have left."
        ),
        required=False,
    )


class NewCampaignForm(CampaignForm):
    system = forms.ChoiceField(
        label=_("Rule system"),
        help_text=_("It cannot be changed later."),
        widget=Chips,
        choices=lambda: [(key, system.name) for key, system in SYSTEMS.items()],
        initial=next(iter(SYSTEMS)),
    )

    field_order = ["name", "description", "system"]


@signed_in
def new_campaign(request: HttpRequest, user: User) -> HttpResponse:
    def act(data: dict[str, Any]) -> str:
        settings = campaigns.Settings(**{name: data[name] for name in CampaignForm.base_fields})
        return campaigns.create_campaign(user, data["system"], settings).campaign.get_absolute_url()

    accent = colours.least_used(user.memberships.values_list("campaign__accent", flat=True))
    form = NewCampaignForm(post_data(request), initial={"accent": accent})
    return submit(request, form, act) or render(request, "campaigns/create.html", {"form": form})


@for_campaign("gms")
def configure(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    gm = require_writer(viewer)
    campaign = gm.campaign

    def build_form(data: QueryDict | None) -> tuple[forms.Form, forms.Form]:
        house = campaign.system.forms.house_form(data, initial=campaign.house, prefix="house")
        return CampaignForm(data, initial=vars(campaign)), house

    def act(both: tuple[forms.Form, forms.Form]) -> str:
        general, house = (form.cleaned_data for form in both)
        if edit.changed:
            campaigns.configure(gm, campaigns.Settings(**general, house_rules=house))
        messages.success(request, gettext("Settings saved."))
        return campaign.get_absolute_url()

    edit = Edit(request, post_data(request), build_form, locking(gm))
    if response := edit.save(act):
        return response
    form, house = edit.form
    context = {"viewer": viewer, "edit": edit, "form": form, "house": house}
    return render(request, "campaigns/settings.html", context)


@for_campaign("gms")
def cover(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Needs no idempotency key: sending it twice leaves the same picture."""
    fault = ""
    if request.method == "POST":
        try:
            file = None if request.POST.get("do") == "remove" else sent_image(request)
            rate_limit.count_write(request)
            covers.change(require_writer(viewer), file)
            return redirect(viewer.campaign)
        except ActionError as refusal:
            fault = str(refusal)
    return render(request, "campaigns/cover.html", {"viewer": viewer, "fault": fault})
