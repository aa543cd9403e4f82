from dataclasses import dataclass, replace

from rules.engine import Choice, Dice, EntryType, Plan, Result, Step, Table
from rules.two_d20 import pools
from rules.two_d20.sheet import Sheet


@dataclass(frozen=True)
class ChooseComplications(Step[Sheet]):
    """The GM's use of rolled complications: narrated, taken as Threat, or reopening an injury."""

    kind = "complication"

    actor: str
    told: int
    threat: int = 0
    reopens: str = ""

    def plan(self, table: Table[Sheet]) -> Plan:
        injury = table[self.actor].sheet.injuries.get(self.reopens)
        reopens = injury and injury.facts(self.reopens)
        summary = {"told": self.told, "as_threat": self.threat, "reopens": reopens}
        return Plan(EntryType.CHOICE, actor=self.actor, summary=summary)

    def run(self, table: Table[Sheet], dice: Dice) -> Result[Sheet]:
        sheet = table[self.actor].sheet
        if injury := sheet.open_injuries.get(self.reopens):
            table = table.with_sheet(
                self.actor, sheet.with_injury(self.reopens, replace(injury, treated=False))
            )
        return pools.change(
            Result(table, "complicated"), threat=pools.world_of(table).threat + self.threat
        )


def complication_choice(table: Table[Sheet], actor: str, count: int) -> Choice | None:
    """The GM's choice for `count` complications. An NPC's can never be taken as Threat."""
    if not count:
        return None
    as_threat = range(count + 1) if table[actor].is_player else [0]
    options = [ChooseComplications(actor, count - threat, threat) for threat in as_threat]
    treated = [key for key, injury in table[actor].sheet.open_injuries.items() if injury.treated]
    options += [ChooseComplications(actor, count - 1, reopens=key) for key in treated]
    return Choice("complication", actor, tuple(options)) if len(options) > 1 else None
