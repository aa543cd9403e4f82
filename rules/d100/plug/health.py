"""The GM's editor of a d100 character's wounds and state."""

from dataclasses import replace

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rules.d100.arithmetic import Severity
from rules.d100.plug.strings import BREAKDOWNS, CAUSES, SEVERITIES, STATES
from rules.d100.sheet import Breakdown, Cause, Sheet, State, Wound
from rules.d100.stun import MODERATE_STUN
from rules.plug.editors import NEW_WOUND, STATE, CampaignRules, Editor, Section
from rules.plug.fields import NumberField, labelled_errors
from rules.plug.rows import SheetForm


class StateForm(SheetForm):
    state = forms.ChoiceField(label=_("State"), choices=[(s.value, STATES[s]) for s in State])
    stunned = forms.BooleanField(label=_("Stunned"), required=False)
    breakdown = forms.ChoiceField(
        label=_("Mind"), choices=[("", _("In control")), *BREAKDOWNS.items()], required=False
    )
    damage = NumberField(label=_("Damage"), min_value=1, max_value=9999, required=False)
    cause = forms.ChoiceField(label=_("Caused by"), choices=CAUSES.items())


class WoundForm(SheetForm):
    unhealed = NumberField(label=_("Unhealed damage"), min_value=0, max_value=1_000_000)
    treated = forms.BooleanField(label=_("Treated"), required=False)
    stanched = forms.BooleanField(label=_("Has stopped bleeding, even untreated"), required=False)
    closed = forms.BooleanField(label=_("Healed: remove from the sheet"), required=False)

    def applied_to(self, wound: Wound) -> Wound:
        data = self.cleaned_data
        unhealed = 0 if data["closed"] else data["unhealed"]
        return replace(wound, **{**data, "unhealed": unhealed})


class HealthEditor(Editor[Sheet]):
    def __init__(
        self, sheet: Sheet, data: QueryDict | None, campaign_rules: CampaignRules[Sheet]
    ) -> None:
        self.sheet = sheet
        self.state = StateForm(
            data,
            initial={
                "state": sheet.state,
                "stunned": bool(sheet.stun),
                "breakdown": sheet.breakdown,
            },
        )
        self.forms = {
            key: WoundForm.if_sent(data, vars(wound), key)
            for key, wound in sheet.open_wounds.items()
        }
        for key, form in self.forms.items():
            if sheet.wounds[key].severity is not Severity.SEVERE:
                del form.fields["stanched"]

    def sections(self, *, new: bool = False) -> list[Section]:
        wounds = (
            Section(
                key,
                SEVERITIES[self.sheet.wounds[key].severity],
                fields=form.pick("treated", "stanched", "closed"),
                figures=form.pick("unhealed"),
            )
            for key, form in self.forms.items()
        )
        return [
            *wounds,
            Section(NEW_WOUND, _("Add a wound"), figures=self.state.pick("damage", "cause")),
            Section(STATE, _("Condition"), fields=self.state.pick("state", "breakdown", "stunned")),
        ]

    def faults(self) -> list[str]:
        return [
            fault for form in (self.state, *self.forms.values()) for fault in labelled_errors(form)
        ]

    def edited(self) -> Sheet:
        data = self.state.cleaned_data
        sheet = replace(
            self.sheet,
            state=State(data["state"]),
            stun=(self.sheet.stun or MODERATE_STUN) if data["stunned"] else None,
            breakdown=Breakdown(data["breakdown"]) if data["breakdown"] else None,
        )
        for key, form in self.forms.items():
            if form.is_bound:
                sheet = sheet.with_wound(key, form.applied_to(sheet.wounds[key]))
        if data["damage"]:
            sheet, _key = sheet.wounded(data["damage"], Cause(data["cause"]))
        return sheet
