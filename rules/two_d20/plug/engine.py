"""The 2d20 engine's stored types and steps."""

from rules.engine import Choice, Closing, Step, Table, Text
from rules.plain import PlainRoll
from rules.plug.engine import Engine
from rules.two_d20 import causes
from rules.two_d20.amendments import Amendment
from rules.two_d20.complications import Complicate
from rules.two_d20.damage import Damage, DamageAgain
from rules.two_d20.interludes import Decree, EndEncounter, EndScene, Enlist, NewAdventure, Rest
from rules.two_d20.pools import World
from rules.two_d20.sheet import Sheet
from rules.two_d20.spends import Spend, UseFortune
from rules.two_d20.stage import Stage
from rules.two_d20.trial import Again, Trial
from rules.two_d20.turns import Arrange, DeathRoll, EndTurns, Linger, Move, Succumb


class TwoD20Engine(Engine[Sheet]):
    sheet_type = Sheet
    stage_type = Stage
    world_type = World
    steps = (
        *(Trial, Again, Complicate, Damage, DamageAgain, PlainRoll, Spend, UseFortune),
        *(Arrange, Move, EndTurns, Linger, DeathRoll, Succumb, EndEncounter),
        *(Rest, EndScene, NewAdventure, Enlist, Decree, Amendment),
    )
    interim = frozenset({"ahead", "behind"})

    def amendment(self, actor: str, sheet: Sheet, reason: Text | None) -> Step[Sheet]:
        return Amendment(actor, sheet, reason)

    def joining(self, actor: str) -> Step[Sheet]:
        return Enlist(actor)

    def unharmed(self, sheet: Sheet) -> Sheet:
        return sheet.unharmed()

    def is_dead(self, sheet: Sheet) -> bool:
        return sheet.ending is not None

    def closing(self, choice: Choice, table: Table[Sheet]) -> Closing | None:
        return causes.closing(choice, table)
