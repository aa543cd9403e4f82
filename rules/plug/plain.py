"""What needs no rules: the form and card of plain dice, and intentions in plain words."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.engine import Facts, Modifier, Step, Table
from rules.plain_dice import PlainRoll
from rules.plug.actions import ActionForm
from rules.plug.declarations import ACTION, Act, Declarations, Declared, Part
from rules.plug.display import Card, CardDice, CardInput, Die
from rules.plug.fields import DiceField, LineField


class PlainForm(ActionForm[Any]):
    key = "dice"
    title = _("Dice")
    takes_modifiers = False

    notation = DiceField(label=_("Dice"), help_text=_("Such as 2d6+1, 4d6kh3, 1d20-1d4 or d%."))
    purpose = LineField(label=_("Purpose"), max_length=120, required=False)
    actor = forms.ChoiceField(label=_("Character"), required=False)

    def build(self) -> None:
        self.offer("actor", [("", gettext("Nobody in particular")), *self.cast()], self.cue.actor)

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Any]]:
        data = self.cleaned_data
        return [PlainRoll(data["notation"], data["actor"] or None, self.text("purpose"))]


def plain_card(reading: CardInput) -> Card:
    notation = reading.summary["notation"].replace("-", "−")
    title = " · ".join(filter(None, [reading.actor, reading.summary["purpose"], notation]))
    if not (reading.outcome and reading.detail):
        return Card(title)
    dice = tuple(
        Die(f"{'−' * (face['sign'] < 0)}{face['value']}", f"d{face['sides']}", not face["kept"])
        for face in reading.detail["faces"]
    )
    total = str(reading.detail["total"]).replace("-", "−")
    return Card(title, throw=CardDice(dice), outcome=gettext("Total %(total)s") % {"total": total})


class PlainIntentions(Declarations[Any]):
    """For a system with no declarations. Any roll, or narration, answers an intention."""

    def form(self, table: Table[Any], actor: str, data: QueryDict | None, plan: Facts) -> None:
        return None

    def parts(self, table: Table[Any], declared: Declared) -> list[Part]:
        return [Part(ACTION, {}, None if declared.opened else frozenset())]

    def acts(self, table: Table[Any], step: Step[Any]) -> list[Act]:
        return []

    def encounter_is_over(self, table: Table[Any], declared: Declared) -> bool:
        return False
