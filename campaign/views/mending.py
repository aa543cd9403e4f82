"""Voiding, correcting, overriding and opening entries, each after a look at what it does."""

import json
from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.ledger.models import Entry, Type, Visibility
from campaign.play import snapshots, turns
from campaign.play.actions import mending
from campaign.play.cards import cards_of
from campaign.play.mending import RULING, Case, Remedy
from campaign.table.models import Viewer
from campaign.table.refusal import Refused
from campaign.views import once
from campaign.views.forms import sent
from campaign.views.gates import for_campaign, writer
from campaign.views.shown import ShownCharacter, shown_character
from rules import codec
from rules.plug.actions import ModifierForm, modifiers_of
from rules.plug.fields import Chips, LineField, Rows, faults
from rules.typed import integer

DEPENDANTS_SHOWN = 10


class MendForm(forms.Form):
    use_required_attribute = False

    how = forms.ChoiceField(label=_("What to do"), widget=Chips, initial=Type.VOID)
    ruling = forms.ChoiceField(label=_("It counts as"), required=False)
    reason = LineField(
        label=_("Why"), help_text=_("The table reads this on the card, for good."), max_length=500
    )

    def __init__(self, request: HttpRequest, case: Case) -> None:
        super().__init__(sent(request))
        self.case, system = case, case.system
        ways = {Type.VOID.value: gettext("Void it")}
        if case.correctable:
            ways[Type.CORRECT.value] = gettext("Correct its modifiers")
        ways[Type.OVERRIDE.value] = gettext("Override it")
        labels = {**system.outcomes, RULING: gettext("What I say below, with its effects undone")}
        in_words = gettext(
            "%(outcome)s, in words only: its effects are undone, and nothing is dealt"
        )
        rulings = [
            (key, labels[key] if step or key == RULING else in_words % {"outcome": labels[key]})
            for key, step in case.rulings().items()
        ]
        for name, choices in (("how", ways.items()), ("ruling", rulings)):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = list(choices)
        given = codec.readable(codec.encode(case.step.own_modifiers or ()))
        options: dict[str, Any] = {
            "label": system.modifier_label,
            "example": system.modifier_example,
        }
        self.rows = Rows(ModifierForm, "modifier", sent(request), given, spare=1, **options)

    def remedy(self) -> Callable[[Case], Remedy]:
        corrects = self.data.get("how") == Type.CORRECT
        if unreadable := [*faults(self), *(self.rows.faults() if corrects else ())]:
            raise Refused(" ".join(unreadable))
        if corrects:
            return lambda case: case.correct(modifiers_of(self.rows))
        if self.cleaned_data["how"] == Type.OVERRIDE:
            return lambda case: case.override(self.cleaned_data["ruling"])
        return Case.void

    def stamp(self) -> str:
        """Of all that decides what happens: a confirmation holds only for what was shown."""
        rows = [
            (row.data.get(row.add_prefix("value")), row.data.get(row.add_prefix("reason")))
            for row in self.rows.filled()
        ]
        return repr((self.data.get("how"), self.data.get("ruling"), rows))


def _preview(viewer: Viewer, case: Case, remedy: Remedy) -> dict[str, Any]:
    board, system = case.board, case.system
    entries = Entry.objects.for_reader(viewer).order_by("number")
    sheets = []
    for key, character in board.characters.items():
        if key in snapshots.touched(board.table, remedy.table):
            state = remedy.table[key].sheet
            after = ShownCharacter(character, system.face(state), system.sheet_figures(state))
            sheets.append((shown_character(character, viewer), after))
    places = {snapshots.STAGE: gettext("the encounter"), snapshots.WORLD: gettext("the pools")}
    dependants = case.dependants()
    trackers = [system.tracker(table) for table in (board.table, remedy.table)]
    notes = [system.stage_notes(table) for table in (board.table, remedy.table)]
    return {
        "outcome": system.outcomes.get(remedy.outcome),
        "undone": cards_of(entries.filter(pk__in=[entry.pk for entry in remedy.undone]), viewer),
        "sheets": sheets,
        "stage_notes": notes[1] if notes[0] != notes[1] else [],
        "stuck": sorted(places.get(part) or board.characters[part].name for part in remedy.stuck),
        "dependants": cards_of(
            entries.filter(pk__in=dependants.values("pk"))[:DEPENDANTS_SHOWN], viewer
        ),
        "more_dependants": max(0, dependants.count() - DEPENDANTS_SHOWN),
        "goes_on": bool(remedy.then),
        "asked_again": bool(remedy.again),
        "cause": None if remedy.rerun or remedy.again else case.cause,
        "turns": turns.turns(board, case.scene, remedy.table, viewer=viewer)
        if trackers[0] != trackers[1]
        else None,
        "gives_away": remedy.type == Type.CORRECT
        and case.entry.visibility != Visibility.SECRET
        and json.loads(case.entry.summary)["sealed"]
        and not hasattr(case.entry, "opening"),
    }


@for_campaign("gms")
def mend(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    entries = Entry.objects.for_reader(viewer).filter(number=number)
    entry = get_object_or_404(entries)
    case = Case(entry)
    form = MendForm(request, case)
    context: dict[str, Any] = {
        "viewer": viewer,
        "entry": cards_of(entries, viewer)[0],
        "form": form,
    }

    def act() -> str:
        seen = integer(request.POST.get("seen", "")) or 0
        written = mending.mend(
            writer(viewer), entry, form.remedy(), form.cleaned_data["reason"], seen
        )
        assert written.post
        resolution = viewer.campaign.resolutions.get(post=written.post)
        return written.post.place if resolution.finished_at else resolution.get_absolute_url()

    try:
        if request.POST.get("do") in ("preview", "confirm"):
            context["preview"] = _preview(viewer, case, form.remedy()(case))
        if request.POST.get("do") == "confirm":
            if request.POST.get("shown") != form.stamp():
                raise Refused(gettext("You have changed the form. Read what it would do now."))
            return once.act(request, act)
    except Refused as refusal:
        context["refusal"] = str(refusal)
    return render(request, "log/mend.html", context | {"seen": mending.length_of(viewer.campaign)})


@for_campaign("gms")
def open_rolls(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    # A form must say "all" in so many words: that is no thing to do by default.
    asked = (
        request.POST.get("entry", "")
        if sent(request) is not None
        else request.GET.get("entry", "all")
    )
    number = (
        None
        if asked == "all"
        else get_object_or_404(Entry.objects.for_reader(viewer), number=integer(asked) or 0).number
    )
    context: dict[str, Any] = {"viewer": viewer, "number": number}
    if request.method == "POST":
        seen = integer(request.POST.get("seen", "")) or 0
        try:
            return once.act(
                request, lambda: mending.open_rolls(writer(viewer), number, seen).get_absolute_url()
            )
        except Refused as refusal:
            context["refusal"] = str(refusal)
    hidden = mending.still_hidden(viewer.campaign, number)
    if number is not None:
        entries = Entry.objects.for_reader(viewer).filter(pk__in=hidden.values("pk"))
        context["cards"] = cards_of(entries.order_by("number"), viewer)
    context |= {
        "sealed": hidden.exclude(visibility=Visibility.SECRET).count(),
        "secret": hidden.filter(visibility=Visibility.SECRET).count(),
        "seen": mending.length_of(viewer.campaign),
    }
    return render(request, "log/open.html", context)
