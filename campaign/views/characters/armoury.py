"""Editing a campaign's armoury."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _

from campaign.play.actions import campaigns
from campaign.table.models import Viewer
from campaign.views.characters.sheet_editor import Parts, editor_page
from campaign.views.forms.common import sent
from campaign.views.forms.edits import Edit, locking
from campaign.views.http.access import for_campaign, writer
from rules.plug.editors import Customs


@for_campaign("gms")
def edit(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    gm = writer(viewer)
    campaign, armoury = gm.campaign, gm.campaign.system.armoury
    if armoury is None:
        raise Http404

    def draw(data: QueryDict | None) -> Parts:
        editor = armoury.editor(campaign.armoury.sheet_state, data, Customs(campaign.house))
        return Parts(forms.Form(data), editor, forms.Form(data))

    def save(parts: Parts) -> str:
        campaigns.restock(gm, parts.editor.edited())
        messages.success(request, _("The armoury is saved."))
        return reverse("cast", args=[campaign.slug])

    edit = Edit(request, sent(request), draw, locking(gm))
    return editor_page(edit, save, "characters/armoury.html", lambda: {"viewer": viewer})
