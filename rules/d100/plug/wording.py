"""The d100 system's sheets, entries and codes in words."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.d100.plug import cards, face, words
from rules.d100.plug.cards.sheets import effect_figures
from rules.d100.sheet import Sheet
from rules.d100.stage import stage_of
from rules.engine import Facts, Table
from rules.plug.display import Card, Figure, Reading, SheetFace, Stat
from rules.plug.wording import Wording


class D100Wording(Wording[Sheet]):
    kinds = words.KINDS
    outcomes = words.ALL_OUTCOMES
    chances = words.CHANCES
    refusals = words.REFUSALS
    rules = words.RULES
    questions = words.QUESTIONS
    closings = words.CLOSINGS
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

    def face(self, sheet: Sheet) -> SheetFace:
        return face.face(sheet)

    def sheet_figures(self, sheet: Sheet) -> list[Figure]:
        return face.figures(sheet)

    def card(self, reading: Reading) -> Card:
        return cards.card(reading)

    def effect_figures(self, effects: Facts) -> list[Figure]:
        return list(effect_figures(effects))

    def stage_notes(self, table: Table[Sheet]) -> list[Stat]:
        minutes = stage_of(table).minutes
        return [Stat(gettext("Game time passed"), words.duration(minutes))] if minutes else []

    def chance(self, code: str) -> str:
        if code.startswith("wins:"):
            return gettext("%(name)s wins") % {"name": code.removeprefix("wins:")}
        return super().chance(code)
