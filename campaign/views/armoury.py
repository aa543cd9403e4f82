from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from campaign.play.actions import campaigns
from campaign.table.models import Viewer
from campaign.views import once
from campaign.views.forms import sent
from campaign.views.gates import for_campaign, writer
from rules.plug.system import Customs


@for_campaign("gms")
def edit(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    editor = campaign.system.armoury_editor(
        campaign.armoury.sheet.state, sent(request), Customs(campaign.house)
    )
    saving = request.POST.get("do") == "save"
    faults = editor.faults() if saving else []

    def save() -> str:
        campaigns.restock(writer(viewer), editor.edited())
        messages.success(request, _("The armoury is saved."))
        return reverse("cast", args=[campaign.slug])

    if saving and not faults:
        return once.act(request, save)
    return render(
        request, "characters/armoury.html", {"viewer": viewer, "editor": editor, "faults": faults}
    )
