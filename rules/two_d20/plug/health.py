"""The GM's editor of a 2d20 character's Stress, injuries and state."""

from dataclasses import replace

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.plug.editors import NEW_WOUND, STATE, CampaignRules, Editor, Section
from rules.plug.fields import labelled_errors
from rules.plug.rows import SheetForm, flag, rating
from rules.two_d20.plug.strings import NUMBERS, STATES
from rules.two_d20.sheet import Ending, Injury, Sheet


class StateForm(SheetForm):
    stress = rating(_("Stress taken"), least=0)
    stress_limit = rating(_("Maximum Stress, if not the usual"), required=False)
    slots = rating(NUMBERS["slots"], most=3)
    fortune = rating(NUMBERS["fortune"], least=0, most=99)
    added = forms.ChoiceField(
        label=_("New injury"),
        choices=[("", "—"), ("physical", _("Physical injury")), ("mental", _("Mental injury"))],
        required=False,
    )
    ending = forms.ChoiceField(
        label=_("Out of play"),
        choices=[("", _("No")), *((e.value, STATES[e]) for e in Ending)],
        required=False,
    )
    stable = flag(_("Stabilised"))
    stunned = flag(_("Stunned"))
    lingers = flag(_("Taking Persistent damage"))


class InjuryForm(SheetForm):
    difficulty = rating(_("Adds to the difficulty of tests"), least=0, most=5)
    treated = flag(_("Treated"))
    closed = flag(_("Healed: remove from the sheet"))


class HealthEditor(Editor[Sheet]):
    def __init__(
        self, sheet: Sheet, data: QueryDict | None, campaign_rules: CampaignRules[Sheet]
    ) -> None:
        self.sheet = sheet
        self.state = StateForm(data, initial=vars(sheet) | {"lingers": True})
        if sheet.lingering is None:
            del self.state.fields["lingers"]
        self.forms = {
            key: InjuryForm.if_sent(data, vars(injury), key)
            for key, injury in sheet.open_injuries.items()
        }

    def sections(self, *, new: bool = False) -> list[Section]:
        state = self.state.pick("fortune", "slots", "ending", "stable", "stunned", "lingers")
        stress = self.state.pick("stress", "stress_limit")
        return [
            Section(STATE, _("Condition"), fields=state, figures=stress),
            *(Section(key, form.title, fields=list(form)) for key, form in self.forms.items()),
            Section(NEW_WOUND, _("Add an injury"), fields=self.state.pick("added")),
        ]

    def faults(self) -> list[str]:
        if unreadable := [
            f for form in (self.state, *self.forms.values()) for f in labelled_errors(form)
        ]:
            return unreadable
        sheet = self.edited()
        if len(sheet.open_injuries) > sheet.slots:
            return [gettext("That is more injuries than the sheet has slots for.")]
        if sheet.stress > max(sheet.max_stress, self.sheet.stress):
            return [gettext("That is more Stress than the character can take.")]
        if self.state.cleaned_data["stable"] and not (sheet.stable or self.sheet.stable):
            return [gettext("Only someone with an injury in every slot can be stabilised.")]
        return []

    def edited(self) -> Sheet:
        data, sheet = self.state.cleaned_data, self.sheet
        for key, form in self.forms.items():
            if form.is_bound:
                sheet = sheet.with_injury(key, replace(sheet.injuries[key], **form.cleaned_data))
        if data["added"]:
            sheet = sheet.injured(Injury(data["added"] == "mental"))
        sheet = replace(
            sheet,
            **{key: data[key] for key in ("stress", "stress_limit", "slots", "fortune", "stunned")},
            ending=Ending(data["ending"]) if data["ending"] else None,
            lingering=sheet.lingering if data.get("lingers") else None,
        )
        return replace(sheet, stable=data["stable"] and sheet.defeated)
