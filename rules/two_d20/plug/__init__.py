"""Connects the 2d20 engine to the site."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _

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
from rules.plug.plain import PlainForm
from rules.plug.system import System
from rules.two_d20 import causes
from rules.two_d20.amendments import Amendment
from rules.two_d20.complications import Complicate
from rules.two_d20.damage import Damage, DamageAgain
from rules.two_d20.interludes import Decree, EndEncounter, EndScene, Enlist, NewAdventure, Rest
from rules.two_d20.plug import cards, face, stock, tracker, words
from rules.two_d20.plug.actions.encounters import ArrangeForm, EndForm, MoveForm, TurnsForm
from rules.two_d20.plug.actions.pools import InterludeForm, PoolsForm, SpendForm
from rules.two_d20.plug.actions.trials import AttackForm, CareForm, HarmForm, SkillTestForm
from rules.two_d20.plug.cards.harm import effect_figures
from rules.two_d20.plug.cards.payments import payments
from rules.two_d20.plug.columns import Columns
from rules.two_d20.plug.declarations import TwoD20Declarations
from rules.two_d20.plug.editor import SheetEditor, WeaponsEditor
from rules.two_d20.plug.health import HealthEditor
from rules.two_d20.plug.house import HouseForm, to_show
from rules.two_d20.plug.mending import TwoD20Mending
from rules.two_d20.pools import HOUSE, World
from rules.two_d20.sheet import Sheet
from rules.two_d20.spends import Spend, UseFortune
from rules.two_d20.stage import Stage
from rules.two_d20.trial import Again, Trial
from rules.two_d20.turns import Arrange, DeathRoll, EndTurns, Linger, Move, Succumb


class TwoD20(System[Sheet]):
    key = "two_d20"
    name = _("2d20: Momentum and Threat")
    version = 1
    house_defaults = HOUSE
    house_form = HouseForm
    modifier_label = _("Change to the difficulty")
    modifier_example = "+1"
    kinds = {
        "test": _("Test"),
        "again": _("Reroll, or letting dice stand"),
        "complication": _("Complication"),
        "dice": _("Plain dice"),
        "damage": _("Damage"),
        "damage_again": _("Damage reroll"),
        "linger": _("Persistent damage"),
        "death_roll": _("Roll against death"),
        "succumb": _("Death"),
        "spend": _("Spend"),
        "fortune": _("Use of Fortune"),
        "decree": _("Change to the pools"),
        "scene_ends": _("End of a scene"),
        "adventure": _("New adventure"),
        "enlist": _("Starting Fortune"),
        "arrange": _("Setting out an encounter"),
        "move": _("Minor action"),
        "turns_end": _("End of a turn"),
        "encounter_ends": _("End of an encounter"),
        "rest": _("Rest"),
        "amendment": _("Change to a sheet"),
    }
    outcomes = {
        "success": _("Success"),
        "failure": _("Failure"),
        "ahead": _("Enough so far"),
        "behind": _("Not enough so far"),
        "holds_on": _("Holds on"),
        "slipping": _("Slipping away"),
        "dies": _("Dies"),
    }
    interim = frozenset({"ahead", "behind"})
    usual_modifier = 3
    refusals = words.REFUSALS
    rules = words.RULES
    questions = words.QUESTIONS
    closings = words.CLOSINGS
    chances = words.CHANCES
    pages = {
        "tests": _("Tests"),
        "characters": _("Characters"),
        "momentum": _("Momentum and Threat"),
        "fortune": _("Fortune"),
        "encounters": _("Encounters"),
        "attacks": _("Attacks and effects"),
        "harm": _("Stress and injuries"),
        "care": _("Care and rest"),
    }

    sheet_type = Sheet
    stage_type = Stage
    world_type = World
    armoury_editor = WeaponsEditor
    sheet_editor = SheetEditor
    health_editor = HealthEditor
    mending = TwoD20Mending()
    sheet_columns = Columns
    declarations = TwoD20Declarations()
    actions = (
        *(SkillTestForm, AttackForm, CareForm, HarmForm, PlainForm, SpendForm, PoolsForm),
        *(InterludeForm, ArrangeForm, MoveForm, TurnsForm, EndForm),
    )
    steps = (
        *(Trial, Again, Complicate, Damage, DamageAgain, PlainRoll, Spend, UseFortune),
        *(Arrange, Move, EndTurns, Linger, DeathRoll, Succumb, EndEncounter),
        *(Rest, EndScene, NewAdventure, Enlist, Decree, Amendment),
    )

    def house_rule(self, key: str, value: object) -> str:
        return super().house_rule(key, to_show(str(value)) if key == "skills" and value else value)

    def blank_sheet(self) -> Sheet:
        return Sheet()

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
        return face.skills(sheet)

    def unharmed(self, sheet: Sheet) -> Sheet:
        return sheet.unharmed()

    def is_dead(self, sheet: Sheet) -> bool:
        return sheet.ending is not None

    def amendment(self, actor: str, sheet: Sheet, reason: Text | None) -> Step[Sheet]:
        return Amendment(actor, sheet, reason)

    def joining(self, actor: str) -> Step[Sheet]:
        return Enlist(actor)

    def closing(self, choice: Choice, table: Table[Sheet]) -> Closing | None:
        return causes.closing(choice, table)

    def tracker(self, table: Table[Sheet]) -> Tracker | None:
        return tracker.tracker(table)

    def ignoring_wounds(self, stage: Stage) -> tuple[str, ...]:
        return stage.overcoming

    def stage_notes(self, table: Table[Sheet]) -> list[Stat]:
        return list(tracker.notes(table))

    def pools_note(self, pools: Facts) -> str:
        return " ".join(payments({"pools": pools}))

    def card(self, reading: Reading) -> Card:
        return cards.card(reading)

    def effect_figures(self, effects: Facts) -> list[Figure]:
        return list(effect_figures(effects))
