"""The d100 engine's stored types and steps."""

from rules.d100 import causes
from rules.d100.amendments import Amendment
from rules.d100.attacks import Attack, SetFallback, Spray, TakeAim
from rules.d100.checks import SkillCheck
from rules.d100.clock import PassTime
from rules.d100.contests import Contest
from rules.d100.defence import Defence, Undefended
from rules.d100.first_aid import Treat
from rules.d100.harm import Fate, Harm, Yield
from rules.d100.horde import FinishOff, HordeAttack, HordeComes
from rules.d100.initiative import EndEncounter, Initiative, Reorder
from rules.d100.minds import Aid, Break, Calm, Challenge
from rules.d100.mishaps import Blow, Setback
from rules.d100.readying import Aside, Ready
from rules.d100.rounds import Idle, NextTurn, Proceed, RoundBegins, RoundEnds
from rules.d100.sheet import Sheet, State
from rules.d100.stage import Stage
from rules.d100.stun import Recover, Withstand
from rules.engine import Choice, Closing, Step, Table, Text
from rules.plain import PlainRoll
from rules.plug.engine import Engine


class D100Engine(Engine[Sheet]):
    sheet_type = Sheet
    stage_type = Stage
    steps = (
        *(SkillCheck, Contest, PlainRoll, Amendment, Challenge, Break, Calm, Aid),
        *(Attack, Spray, Defence, Undefended, Blow, Setback, Ready, Aside),
        *(Harm, Fate, Yield, Withstand, Recover, PassTime, Treat),
        *(Initiative, Reorder, EndEncounter, Proceed, RoundBegins, NextTurn, RoundEnds),
        *(TakeAim, SetFallback, Idle),
        *(HordeComes, HordeAttack, FinishOff),
    )

    def amendment(self, actor: str, sheet: Sheet, reason: Text | None) -> Step[Sheet]:
        return Amendment(actor, sheet, reason)

    def unharmed(self, sheet: Sheet) -> Sheet:
        return sheet.unharmed()

    def is_dead(self, sheet: Sheet) -> bool:
        return sheet.state is State.DEAD

    def closing(self, choice: Choice, table: Table[Sheet]) -> Closing | None:
        return causes.closing(choice, table)
