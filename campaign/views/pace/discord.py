"""A GM connects the campaign to a Discord channel."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from campaign.pace.actions import channels
from campaign.pace.models import Announcement, Webhook
from campaign.table.models import Viewer
from campaign.views.forms.common import post_data
from campaign.views.forms.edits import Edit, locking
from campaign.views.http import idempotency
from campaign.views.http.access import for_campaign, require_writer
from rules.plug.fields import Chips, LineField

REFUSED_SHOWN = 20
BUTTONS = {
    "disconnect": channels.disconnect,
    "retry": channels.try_again,
    "skip": channels.skip_refused,
}


class WebhookForm(forms.Form):
    url = LineField(
        label=_("Webhook URL"),
        max_length=400,
        widget=forms.TextInput(attrs={"autocomplete": "off", "inputmode": "url"}),
        help_text=_(
            "In Discord, open the channel’s settings, then Integrations and Webhooks. Create a "
            "webhook and copy its URL. Candil never shows the address again."
        ),
    )
    thread = LineField(
        label=_("Thread"),
        max_length=200,
        required=False,
        widget=forms.TextInput(attrs={"autocomplete": "off", "inputmode": "url"}),
        help_text=_(
            "To send everything to one thread of that channel, paste the thread’s link. "
            "Without one, a forum channel gets a thread for each scene."
        ),
    )
    language = forms.ChoiceField(
        label=_("Language of the rolls"), widget=Chips, choices=settings.LANGUAGES
    )


@for_campaign("gms")
def configure(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    gm = require_writer(viewer)
    if button := BUTTONS.get(request.POST.get("do", "")):
        return idempotency.run_once_and_go(request, lambda: button(gm), request.path)
    stored = Webhook.objects.filter(campaign=viewer.campaign)

    def build_form(data: QueryDict | None) -> WebhookForm:
        language = stored.values_list("language", flat=True).first()
        return WebhookForm(data, initial={"language": language or translation.get_language()})

    def act(form: WebhookForm) -> str:
        channels.connect(gm, **form.cleaned_data)
        return request.path

    edit, webhook = Edit(request, post_data(request), build_form, locking(gm)), stored.first()
    queued = Announcement.objects.filter(webhook__campaign=viewer.campaign)
    refused = queued.exclude(refusal="").select_related("post__scene__campaign").order_by("pk")
    context = {
        "viewer": viewer,
        "edit": edit,
        "webhook": webhook,
        "unsent": queued.filter(refusal="").count(),
        "refused": refused[:REFUSED_SHOWN],
        "refused_count": refused.count(),
    }
    return edit.save(act) or render(request, "pace/discord.html", context)
