"""A GM connects the campaign to a Discord channel."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from campaign.pace.actions import channels
from campaign.pace.models import Webhook
from campaign.table.models import Viewer
from campaign.views import once
from campaign.views.forms import sent, submit
from campaign.views.gates import for_campaign, writer
from rules.plug.fields import Chips, LineField


class WebhookForm(forms.Form):
    url = LineField(
        label=_("Webhook URL"),
        max_length=400,
        widget=forms.TextInput(attrs={"autocomplete": "off", "inputmode": "url"}),
        help_text=_(
            "In Discord, open the channel’s settings, then Integrations and Webhooks. "
            "Make a webhook and copy its URL. Candil never shows the address again."
        ),
    )
    language = forms.ChoiceField(
        label=_("Language of the rolls"), widget=Chips, choices=settings.LANGUAGES
    )


@for_campaign("gms")
def configure(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    gm = writer(viewer)
    if request.POST.get("do") == "disconnect":
        return once.then(request, lambda: channels.disconnect(gm), request.path)
    webhook = Webhook.objects.filter(campaign=viewer.campaign).first()
    language = webhook.language if webhook else translation.get_language()
    form = WebhookForm(sent(request), initial={"language": language})

    def act(data: dict[str, Any]) -> str:
        channels.connect(gm, **data)
        return request.path

    context = {
        "viewer": viewer,
        "form": form,
        "connected": webhook is not None,
        "fault": webhook and webhook.fault and webhook.get_fault_display(),
        "unsent": webhook and webhook.announcements.count(),
    }
    return submit(request, form, act) or render(request, "pace/discord.html", context)
