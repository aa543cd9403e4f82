"""Editing a campaign's armoury."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _

from campaign.play.actions import campaigns
from campaign.table.models import Viewer
from campaign.views.characters.sheet_editor import EditorForms, editor_page
from campaign.views.forms.common import post_data
from campaign.views.forms.edits import Edit, locking
from campaign.views.http.access import for_campaign, require_writer
from rules.plug.editors import CampaignRules


@for_campaign("gms")
def edit(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    gm = require_writer(viewer)
    campaign, armoury = gm.campaign, gm.campaign.system.armoury
    if armoury is None:
        raise Http404

    def build_form(data: QueryDict | None) -> EditorForms:
        editor = armoury.editor(campaign.armoury.sheet_state, data, CampaignRules(campaign.house))
        return EditorForms(forms.Form(data), editor, forms.Form(data))

    def save(parts: EditorForms) -> str:
        campaigns.save_armoury(gm, parts.editor.edited())
        messages.success(request, _("Armoury saved."))
        return reverse("cast", args=[campaign.slug])

    edit = Edit(request, post_data(request), build_form, locking(gm))
    return editor_page(edit, save, "characters/armoury.html", lambda: {"viewer": viewer})
