"""Spending with no test, and what the GM does between tests."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.engine import Modifier, Step, Text
from rules.plug.actions import RELOADS_FORM, ActionForm, CharactersField, character_field
from rules.plug.fields import Chips, LineField, NumberField
from rules.plug.rows import flag
from rules.two_d20.interludes import AdjustPools, EndScene, NewAdventure, Rest
from rules.two_d20.plug.actions.base import PlannedForm
from rules.two_d20.plug.actions.spending import cost
from rules.two_d20.plug.strings import FORTUNE, SPENDS
from rules.two_d20.sheet import Sheet
from rules.two_d20.spends import Spend, UseFortune

PLAIN_SPENDS = ("question", "fact", "hinder", "time")
PLAIN_USES = ("second_wind", "overcome", "make_it_happen")


class SpendForm(PlannedForm):
    key = "spend"
    title = _("Spend")
    verb = _("Spend points")
    takes_modifiers = False
    can_be_secret = False

    actor = character_field(_("Who"))
    spend = forms.ChoiceField(label=_("Spend on"), widget=Chips(attrs=RELOADS_FORM))
    opponent = character_field(_("Against"))
    count = NumberField(label=_("How many"), min_value=1, max_value=10, initial=1, required=False)
    what = LineField(label=_("Description"), max_length=500, required=False)

    def build(self) -> None:
        cast = self.cast()
        actor = self.offer_one("actor", cast, self.cue.actor, *dict(cast))
        prices = {spend: cost(self.table.house, spend) for spend in PLAIN_SPENDS}
        bought = [
            (spend, f"{SPENDS[spend]} ({price})")
            for spend, price in prices.items()
            if price is not None
        ]
        pool = (
            gettext("Threat") if actor and not self.table[actor].is_player else gettext("Momentum")
        )
        choices = [
            (pool, bought),
            (gettext("Fortune"), [(use, FORTUNE[use]) for use in PLAIN_USES]),
        ]
        self.set_acting([actor] if actor else [])
        if self.actor_changed and not self.strict and self.planned(actor):
            self.values.pop(self.add_prefix("spend"), None)
        spend = self.offer_one("spend", choices, self.planned(actor))
        others = [choice for choice in cast if choice[0] != actor]
        self.offer_target("opponent", actor, others, self.target_of(actor))
        if spend != "hinder":
            del self.fields["opponent"]
        if spend in ("second_wind", "overcome"):
            del self.fields["count"]
        if actor and self.table[actor].is_player and spend in PLAIN_SPENDS:
            threat = flag(gettext("Pay with Threat if Momentum runs short"))
            self.fields.update(self.start_from(self.plan_of(actor), {"threat": threat}))
        self.start_from({"what": self.plan_of(actor).get("words")}, {"what": self.fields["what"]})

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        actor, spend, count = data["actor"], data["spend"], data.get("count") or 1
        if spend in PLAIN_USES:
            return [UseFortune(actor, spend, count, self.text("what"))]
        return [
            Spend(
                actor,
                spend,
                count,
                data.get("threat", False),
                data.get("opponent", ""),
                self.text("what"),
            )
        ]


def _change(label: Any) -> NumberField:
    widget = forms.TextInput(attrs={"class": "number", "placeholder": "+1", "autocomplete": "off"})
    return NumberField(label=label, min_value=-99, max_value=99, required=False, widget=widget)


class PoolsForm(ActionForm[Sheet]):
    key = "pools"
    title = _("Pools")
    verb = _("Update pools")
    takes_modifiers = False
    can_be_secret = False

    momentum = _change(_("Momentum"))
    threat = _change(_("Threat"))
    fortune = _change(_("Fortune"))
    actors = CharactersField(label=_("Change Fortune for"), required=False)
    reason = LineField(label=_("Reason"), max_length=300)

    def build(self) -> None:
        self.offer("actors", self.cast(), self.cue.actor)

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        momentum, threat, fortune = (data[pool] or 0 for pool in ("momentum", "threat", "fortune"))
        return [AdjustPools(Text(data["reason"]), momentum, threat, fortune, data["actors"])]


class InterludeForm(ActionForm[Sheet]):
    key = "interlude"
    title = _("Rest or new scene")
    verb = _("Apply")
    takes_modifiers = False
    can_be_secret = False

    what = forms.ChoiceField(label=_("Action"), widget=Chips(attrs=RELOADS_FORM))
    actors = CharactersField(label=_("Who rests"))

    def build(self) -> None:
        choices = [
            ("rest", gettext("A safe rest")),
            ("scene", gettext("End the scene")),
            ("adventure", gettext("A new adventure")),
        ]
        self.offer("actors", self.cast(), *(a for a in self.cue.present if self.table[a].is_player))
        if self.offer_one("what", choices, "rest") != "rest":
            del self.fields["actors"]

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        if data["what"] == "rest":
            return [Rest(data["actors"])]
        return [EndScene() if data["what"] == "scene" else NewAdventure()]
