"""Connects the d100 engine to the site."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.d100 import causes
from rules.d100.amendments import Amendment
from rules.d100.attacks import Attack, SetFallback, Spray, TakeAim
from rules.d100.checks import SkillCheck
from rules.d100.clock import PassTime
from rules.d100.contests import Contest
from rules.d100.defence import Defence, Undefended
from rules.d100.first_aid import WAITS, Treat
from rules.d100.harm import Fate, Harm, Yield
from rules.d100.horde import FinishOff, HordeAttack, HordeComes
from rules.d100.initiative import EndEncounter, Initiative, Reorder
from rules.d100.minds import Aid, Break, Calm, Challenge
from rules.d100.mishaps import Blow, Setback
from rules.d100.plug import cards, face, stock, tracker, words
from rules.d100.plug.actions.attacks import AttackForm, ReadyForm
from rules.d100.plug.actions.care import RecoverForm, TimeForm, TreatForm
from rules.d100.plug.actions.encounters import (
    EndForm,
    FightForm,
    HordeForm,
    NewHordeForm,
    ReorderForm,
)
from rules.d100.plug.actions.minds import CalmForm, ChallengeForm
from rules.d100.plug.actions.rolls import CheckForm, ContestForm, HarmForm
from rules.d100.plug.actions.rounds import RoundForm
from rules.d100.plug.cards.sheets import effect_figures
from rules.d100.plug.columns import Columns
from rules.d100.plug.declarations import D100Declarations
from rules.d100.plug.editor import SheetEditor
from rules.d100.plug.health import HealthEditor
from rules.d100.plug.mending import D100Mending
from rules.d100.plug.weapons import WeaponsEditor
from rules.d100.readying import Aside, Ready
from rules.d100.rounds import Idle, NextTurn, Proceed, RoundBegins, RoundEnds
from rules.d100.sheet import Characteristic, Sheet, State
from rules.d100.stage import Stage, stage_of
from rules.d100.stun import Recover, Withstand
from rules.engine import Choice, Closing, Facts, Step, Table, Text
from rules.plain import PlainRoll
from rules.plug.display import (
    Card,
    Figure,
    Reading,
    Review,
    SheetFace,
    Stat,
    Tracker,
)
from rules.plug.fields import NumberField
from rules.plug.plain import PlainForm
from rules.plug.system import System


def _wait(label: Any) -> NumberField:
    return NumberField(label=label, min_value=0, max_value=100_000)


class HouseForm(forms.Form):
    zero_tens = forms.TypedChoiceField(
        label=_("A zero on the tens die"),
        help_text=_("Melee damage adds the two dice: a roll of 05 gives 15, or only 5."),
        choices=[(10, _("counts 10")), (0, _("counts 0"))],
        coerce=int,
    )
    wait_failed = _wait(_("Minutes to wait after failing to treat a light or moderate wound"))
    wait_failed_severe = _wait(_("Minutes to wait after failing to treat a severe wound"))
    wait_light = _wait(_("Minutes to wait after treating a light wound"))
    wait_moderate = _wait(_("Minutes to wait after treating a moderate wound"))
    wait_severe = _wait(_("Minutes to wait after treating a severe wound"))


class D100(System[Sheet]):
    key = "d100"
    name = _("d100: survival horror")
    version = 1
    house_defaults = {"zero_tens": 10, **WAITS}
    house_form = HouseForm

    modifier_label = _("Modifier")
    modifier_example = "+10"
    kinds = words.KINDS
    outcomes = words.ALL_OUTCOMES
    usual_modifier = 30
    refusals = words.REFUSALS
    rules = words.RULES
    questions = words.QUESTIONS
    closings = words.CLOSINGS
    chances = words.CHANCES
    pages = {
        "rolls": _("Rolls"),
        "characters": _("Characters"),
        "contests": _("Contests"),
        "minds": _("Mental challenges"),
        "encounters": _("Encounters"),
        "melee": _("Melee"),
        "firearms": _("Firearms"),
        "defence": _("Blocking and dodging"),
        "wounds": _("Wounds"),
        "first-aid": _("First aid"),
        "hordes": _("Hordes"),
    }

    sheet_type = Sheet
    stage_type = Stage
    armoury_editor = WeaponsEditor
    sheet_editor = SheetEditor
    health_editor = HealthEditor
    mending = D100Mending()
    sheet_columns = Columns
    declarations = D100Declarations()
    actions = (
        *(CheckForm, RoundForm, RecoverForm, AttackForm, HarmForm, PlainForm, ContestForm),
        *(ChallengeForm, CalmForm, TreatForm, ReadyForm, TimeForm),
        *(FightForm, HordeForm, NewHordeForm, ReorderForm, EndForm),
    )
    steps = (
        *(SkillCheck, Contest, PlainRoll, Amendment, Challenge, Break, Calm, Aid),
        *(Attack, Spray, Defence, Undefended, Blow, Setback, Ready, Aside),
        *(Harm, Fate, Yield, Withstand, Recover, PassTime, Treat),
        *(Initiative, Reorder, EndEncounter, Proceed, RoundBegins, NextTurn, RoundEnds),
        *(TakeAim, SetFallback, Idle),
        *(HordeComes, HordeAttack, FinishOff),
    )

    def blank_sheet(self) -> Sheet:
        return Sheet(body=60, speed=60, mind=60, soul=60)

    def stock_npcs(self) -> Mapping[str, tuple[str, Sheet]]:
        return stock.npcs()

    def stock_armoury(self) -> Sheet:
        return stock.armoury()

    def review(self, sheet: Sheet) -> Review:
        return face.review(sheet)

    def face(self, sheet: Sheet) -> SheetFace:
        return face.face(sheet)

    def sheet_figures(self, sheet: Sheet) -> list[Figure]:
        return face.figures(sheet)

    def skills(self, sheet: Sheet) -> list[tuple[str, str]]:
        keys = (key for governs in Characteristic for key in sheet.skills_of(governs))
        return [(key, words.skill_label(sheet, key)) for key in keys]

    def unharmed(self, sheet: Sheet) -> Sheet:
        return sheet.unharmed()

    def is_dead(self, sheet: Sheet) -> bool:
        return sheet.state is State.DEAD

    def amendment(self, actor: str, sheet: Sheet, reason: Text | None) -> Step[Sheet]:
        return Amendment(actor, sheet, reason)

    def closing(self, choice: Choice, table: Table[Sheet]) -> Closing | None:
        return causes.closing(choice, table)

    def tracker(self, table: Table[Sheet]) -> Tracker | None:
        return tracker.tracker(table)

    def stage_notes(self, table: Table[Sheet]) -> list[Stat]:
        minutes = stage_of(table).minutes
        return [Stat(gettext("Game time passed"), words.duration(minutes))] if minutes else []

    def card(self, reading: Reading) -> Card:
        return cards.card(reading)

    def effect_figures(self, effects: Facts) -> list[Figure]:
        return list(effect_figures(effects))

    def chance(self, code: str) -> str:
        if code.startswith("wins:"):
            return gettext("%(name)s wins") % {"name": code.removeprefix("wins:")}
        return super().chance(code)
