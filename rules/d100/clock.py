"""Game time, which only the GM advances, and the bleeding that comes with it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from rules.d100.harm import fate
from rules.d100.sheet import Sheet, State
from rules.d100.stage import stage_of
from rules.engine import Dice, EntryType, Facts, Odds, Plan, Refusal, Result, Step, Table, Text

RESTING_MINUTES = 5


def aged(sheet: Sheet, *, minutes: int = 0, active_rounds: int = 0) -> Sheet:
    """Lost blood joins the wound that lost it, so that treating the wound can restore it."""
    if sheet.state is State.DEAD:
        return sheet
    for key, wound in sheet.open_wounds.items():
        wound = replace(wound, wait=max(0, wound.wait - minutes))
        if wound.bleeds:
            ticks, rested = divmod(wound.rested + minutes, RESTING_MINUTES)
            lost = min(ticks + active_rounds, max(0, sheet.hit_points))
            wound = replace(wound, unhealed=wound.unhealed + lost, rested=rested)
        sheet = sheet.with_wound(key, wound)
    # Minutes hold so many rounds that one of their Body rolls is taken to have passed.
    return replace(sheet, stun=None) if minutes else sheet


def losses(before: Table[Sheet], after: Table[Sheet], actors: Iterable[str]) -> list[Facts]:
    return [
        {
            "victim": before[actor].ref,
            "body": old.body,
            "before": old.hit_points,
            "after": new.hit_points,
            "penalty": new.penalty if new.penalty != old.penalty else None,
            "mortal": new.hit_points <= 0,
        }
        for actor in actors
        if (old := before[actor].sheet).hit_points != (new := after[actor].sheet).hit_points
    ]


def bled(before: Table[Sheet], result: Result[Sheet], actors: Iterable[str]) -> Result[Sheet]:
    """The loss goes to the effects alone. The table hears only of someone bleeding out."""
    lost = losses(before, result.table, actors)
    fallen = [loss["victim"] for loss in lost if loss["mortal"]]
    return replace(
        result,
        summary={**result.summary, "bled_out": fallen},
        effects={"bleeding": lost},
        then=tuple(fate(victim["id"]) for victim in fallen),
    )


@dataclass(frozen=True)
class PassTime(Step[Sheet]):
    kind = "time"

    actors: tuple[str, ...]
    minutes: int = 0
    active_rounds: int = 0  # of exertion outside an encounter
    reason: Text | None = None

    def plan(self, table: Table[Sheet]) -> Plan:
        if self.minutes + self.active_rounds < 1:
            raise Refusal("no_time")
        summary = {
            "minutes": self.minutes,
            "active_rounds": self.active_rounds,
            "reason": self.reason,
            "for": [table[actor].ref for actor in self.actors],
        }
        return Plan(EntryType.ADJUST, others=self.actors, summary=summary)

    def _later(self, table: Table[Sheet]) -> Table[Sheet]:
        for actor in self.actors:
            sheet = aged(table[actor].sheet, minutes=self.minutes, active_rounds=self.active_rounds)
            table = table.with_sheet(actor, sheet)
        stage = stage_of(table)
        return replace(table, stage=replace(stage, minutes=stage.minutes + self.minutes))

    def run(self, table: Table[Sheet], dice: Dice) -> Result[Sheet]:
        return bled(table, Result(self._later(table), "passed"), self.actors)

    def odds(self, table: Table[Sheet]) -> Odds:
        return Odds(
            effects={"bleeding": losses(table, self._later(table), self.actors), "preview": True}
        )
