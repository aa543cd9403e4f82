"""The d100 system as the site meets it."""

from collections.abc import Mapping, Sequence

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.d100.amendments import Amendment
from rules.d100.attacks import Attack
from rules.d100.checks import SkillCheck
from rules.d100.harm import Fate, Harm
from rules.d100.mishaps import Blow, Setback
from rules.d100.plug import cards, face, stock, words
from rules.d100.plug.actions import AttackForm, CheckForm, HarmForm
from rules.d100.plug.editor import SheetEditor
from rules.d100.plug.health import HealthEditor
from rules.d100.sheet import Characteristic, Sheet, State
from rules.engine import Facts, Modifier, Refusal, Step, Text
from rules.plain import PlainRoll
from rules.plug.display import Card, Figure, Reading, Review, SheetFace, signed
from rules.plug.plain import PlainForm
from rules.plug.system import System
from rules.plug.words import REFUSALS

USUAL_MODIFIER = 30


class HouseForm(forms.Form):
    zero_tens = forms.TypedChoiceField(
        label=_("A zero on the tens die"),
        help_text=_("Melee damage adds the two dice: a roll of 05 gives 15, or only 5."),
        choices=[(10, _("counts 10")), (0, _("counts 0"))],
        coerce=int,
    )


class D100(System[Sheet]):
    key = "d100"
    name = _("d100: survival horror")
    version = 1
    house_defaults = {"zero_tens": 10}
    house_form = HouseForm

    sheet_type = Sheet
    sheet_editor = SheetEditor
    health_editor = HealthEditor
    actions = (CheckForm, AttackForm, HarmForm, PlainForm)
    steps = (SkillCheck, Attack, Harm, Fate, Blow, Setback, Amendment, PlainRoll)

    def blank_sheet(self) -> Sheet:
        return Sheet(body=60, speed=60, mind=60, soul=60)

    def stock_npcs(self) -> Mapping[str, tuple[str, Sheet]]:
        return stock.npcs()

    def review(self, sheet: Sheet) -> Review:
        return face.review(sheet)

    def face(self, sheet: Sheet) -> SheetFace:
        return face.face(sheet)

    def sheet_figures(self, sheet: Sheet) -> list[Figure]:
        return face.figures(sheet)

    def skills(self, sheet: Sheet) -> list[tuple[str, str]]:
        keys = (key for governs in Characteristic for key in sheet.skills_of(governs))
        return [(key, words.skill_label(sheet, key)) for key in keys]

    def is_dead(self, sheet: Sheet) -> bool:
        return sheet.state is State.DEAD

    def amendment(self, actor: str, sheet: Sheet, reason: Text | None) -> Step[Sheet]:
        return Amendment(actor, sheet, reason)

    def card(self, reading: Reading) -> Card:
        return cards.card(reading)

    def effect_figures(self, effects: Facts) -> list[Figure]:
        return cards.effect_figures(effects)

    def refusal(self, refusal: Refusal) -> str:
        return (REFUSALS | words.REFUSALS)[refusal.code] % refusal.facts

    def rule(self, code: str) -> str:
        return str(words.RULES[code])

    def question(self, code: str, name: str) -> str:
        return words.QUESTIONS[code] % {"name": name}

    def chance(self, code: str) -> str:
        return str(words.CHANCES[code])

    def cautions(self, modifiers: Sequence[Modifier]) -> list[str]:
        caution = gettext("%(value)s is unusually large. Most modifiers stay within 30 either way.")
        large = (modifier for modifier in modifiers if abs(modifier.value) > USUAL_MODIFIER)
        return [caution % {"value": signed(modifier.value)} for modifier in large]
