"""Making a character, and changing its sheet or its wounds."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.pace.actions import vetting
from campaign.play.actions import characters
from campaign.table.models import Character, Viewer
from campaign.table.refusal import Refused
from campaign.views.characters import alias_field, players_of
from campaign.views.forms import sent, submit
from campaign.views.gates import character_of, for_campaign, writer
from campaign.views.shown import shown_character
from rules.plug.fields import LineField, ProseField, faults
from rules.plug.system import Customs, Editor
from sheets.faces import player_sheet


class DraftForm(forms.Form):
    use_required_attribute = False

    name = LineField(label=_("Name"), max_length=80)


class RecordForm(forms.Form):
    use_required_attribute = False

    reason = LineField(
        label=_("Why"),
        help_text=_("The table reads this in the log, so put no hidden figure in it."),
        max_length=300,
        required=False,
    )
    version = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def clean_version(self) -> int:
        """A page loaded while the sheet was a draft has no version, and is stale by that alone."""
        return self.cleaned_data["version"] or 0


def _customs(viewer: Viewer) -> Customs[Any]:
    return Customs(viewer.campaign.house, viewer.campaign.armoury.sheet.state)


def _page(
    request: HttpRequest,
    form: forms.Form,
    editor: Editor[Any],
    save: Callable[[dict[str, Any]], str],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    """Saves if a button that saves was pressed. The others only redraw the form."""
    saving = request.POST.get("do") in ("save", "finish") and "add" not in request.POST
    unreadable = editor.faults() if sent(request) is not None else []
    if saving and not unreadable and (response := submit(request, form, save)):
        return response
    context |= {
        "form": form,
        "editor": editor,
        "unreadable": unreadable,
        "faults": [*faults(form), *unreadable] if saving else [],
    }
    if "version" in form.fields and form.is_bound and saving and form.non_field_errors():
        # Only a refusal says that the sheet changed. Having read it, the GM can save over that.
        form.data = {**request.POST.dict(), "version": context["character"].sheet.version}
    budget_only = request.headers.get("HX-Target") == "budget"
    return render(request, "characters/_budget.html" if budget_only else template, context)


def _draft(request: HttpRequest, viewer: Viewer, character: Character | None) -> HttpResponse:
    member, system = writer(viewer), viewer.campaign.system
    state = character.sheet.state if character else system.blank_sheet()
    editor = system.sheet_editor(state, sent(request), _customs(viewer))
    seats = {str(seat.uuid): seat for seat in players_of(viewer)}
    player = character.player if character else None
    initial = {"name": character and character.true_name, "player": player and player.uuid}
    form = DraftForm(sent(request), initial=initial)
    if viewer.is_gm:
        choices = [("", gettext("Nobody yet")), *((key, str(seat)) for key, seat in seats.items())]
        form.fields["player"] = forms.ChoiceField(
            label=gettext("Played by"), choices=choices, required=False
        )

    def save(data: dict[str, Any]) -> str:
        if character:
            vetting.redraft(member, character, data["name"], editor.edited())
        saved = character or characters.draft(member, data["name"], editor.edited())
        if viewer.is_gm:
            characters.hand_to(member, saved, seats.get(data["player"]))
        if request.POST["do"] == "finish":
            (vetting.approve if viewer.is_gm else vetting.submit)(member, saved)
        return saved.get_absolute_url()

    review = system.review(editor.edited() if form.is_bound else state)
    context = {"viewer": viewer, "character": character, "review": review}
    return _page(request, form, editor, save, "characters/draft.html", context)


@for_campaign("writers")
def create(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _draft(request, viewer, None)


def _record_form(request: HttpRequest, character: Character) -> RecordForm:
    form = RecordForm(sent(request), initial={"version": character.sheet.version})
    if character.is_npc:
        del form.fields["reason"]
    return form


@for_campaign("writers")
def edit(request: HttpRequest, viewer: Viewer, character: UUID) -> HttpResponse:
    found, member = character_of(viewer, character), writer(viewer)
    if not found.approved:
        return _draft(request, viewer, found)
    if not viewer.is_gm:
        if request.method == "POST" and found.player == member:
            cause = gettext("%(name)s is already in play. Only a GM can change the sheet now.")
            raise Refused(cause % {"name": found})
        raise Http404
    editor = found.sheet.system.sheet_editor(found.sheet.state, sent(request), _customs(viewer))
    form = _record_form(request, found)
    form.fields["name"] = DraftForm.base_fields["name"]
    if found.is_npc:
        form.fields["alias"] = alias_field()
    form.initial.update({"name": found.true_name, "alias": found.alias})

    def save(data: dict[str, Any]) -> str:
        characters.amend(member, found, editor.edited(), data.get("reason", ""), data["version"])
        characters.rename(member, found, data["name"], data.get("alias", ""))
        messages.success(request, gettext("The sheet is saved."))
        return found.get_absolute_url()

    context = {"viewer": viewer, "character": found}
    return _page(request, form, editor, save, "characters/amend.html", context)


@for_campaign("gms")
def wounds(request: HttpRequest, viewer: Viewer, character: UUID) -> HttpResponse:
    found, gm = character_of(viewer, character), writer(viewer)
    if not found.approved:
        raise Http404
    editor = found.sheet.system.health_editor(found.sheet.state, sent(request), _customs(viewer))
    form = _record_form(request, found)
    lines = player_sheet(found.sheet).wounds
    words = forms.Form(sent(request), prefix="wound")
    for line in lines:
        words.fields[line.key] = wound_field(line.label, line.description)

    def save(data: dict[str, Any]) -> str:
        if not words.is_valid():
            raise Refused(" ".join(faults(words)))
        characters.amend(gm, found, editor.edited(), data.get("reason", ""), data["version"])
        described = {
            line.key: words.cleaned_data[line.key]
            for line in lines
            if words.add_prefix(line.key) in request.POST
            and words.cleaned_data[line.key] != line.description
        }
        characters.describe_wounds(gm, found, described)
        messages.success(request, gettext("The sheet is saved."))
        return found.get_absolute_url()

    context = {
        "viewer": viewer,
        "character": found,
        "shown": shown_character(found, viewer),
        "descriptions": words,
    }
    return _page(request, form, editor, save, "characters/wounds.html", context)


def wound_field(label: str, description: str) -> ProseField:
    """Plain text, which the whole table reads: a toolbar would offer it private passages."""
    widget = forms.Textarea(attrs={"rows": 2, "class": "plain-input"})
    return ProseField(
        label=label, initial=description, max_length=1000, required=False, widget=widget
    )
