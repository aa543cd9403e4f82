"""Game time, which only the GM advances, and the bleeding that comes with it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from rules.d100.harm import fate_choice
from rules.d100.sheet import Sheet, State
from rules.d100.stage import stage_of
from rules.engine import Dice, EntryType, Facts, Odds, Plan, Refusal, Result, Step, Table, Text

RESTING_MINUTES = 5


def after_time(sheet: Sheet, *, minutes: int = 0, active_rounds: int = 0) -> Sheet:
    """Applies the passing of time to a sheet: bleeding, waits for treatment and stun.

    Lost blood is added to the wound that bled, so that treating the wound can restore it.
    """
    if sheet.state is State.DEAD:
        return sheet
    for key, wound in sheet.open_wounds.items():
        wound = replace(wound, wait=max(0, wound.wait - minutes))
        if wound.bleeds:
            ticks, rested = divmod(wound.rested + minutes, RESTING_MINUTES)
            lost = min(ticks + max(active_rounds, wound.strained), max(0, sheet.hit_points))
            wound = replace(wound, unhealed=wound.unhealed + lost, rested=rested)
        sheet = sheet.with_wound(key, replace(wound, strained=False))
    # A minute has so many rounds that one Body roll against the stun is assumed to pass.
    return replace(sheet, stun=None) if minutes else sheet


def blood_losses(before: Table[Sheet], after: Table[Sheet], actors: Iterable[str]) -> list[Facts]:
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


def _treatable_again(old: Sheet, new: Sheet) -> bool:
    return any(wound.wait and not new.wounds[key].wait for key, wound in old.open_wounds.items())


def _public_changes(before: Table[Sheet], after: Table[Sheet], actors: Iterable[str]) -> Facts:
    """The changes of state that players are told, with no figures.

    For an NPC, only those that the tracker shows.
    """
    told: dict[str, list[Facts]] = {"bled_out": []}
    for actor in map(before.__getitem__, actors):
        old, new = actor.sheet, after[actor.id].sheet
        alive = new.hit_points > 0
        changes = {
            "bled_out": old.hit_points > 0 and not alive,
            "weakened": actor.is_player and alive and new.penalty != old.penalty,
            "stun_ended": alive and old.stun and not new.stun,
            "treatable": actor.is_player and _treatable_again(old, new),
        }
        for change in filter(changes.get, changes):
            told.setdefault(change, []).append(actor.ref)
    return told


def with_bleeding(
    before: Table[Sheet], result: Result[Sheet], actors: Collection[str]
) -> Result[Sheet]:
    """Adds bleeding to a result. Amounts go in the effects; players see only the consequences."""
    told = _public_changes(before, result.table, actors)
    return replace(
        result,
        summary={**result.summary, **told},
        effects={"bleeding": blood_losses(before, result.table, actors)},
        then=tuple(fate_choice(victim["id"]) for victim in told["bled_out"]),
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
            **_public_changes(table, self.expected_table(table), self.actors),
        }
        return Plan(EntryType.ADJUST, others=self.actors, summary=summary)

    def expected_table(self, table: Table[Sheet]) -> Table[Sheet]:
        for actor in self.actors:
            sheet = after_time(
                table[actor].sheet, minutes=self.minutes, active_rounds=self.active_rounds
            )
            table = table.with_sheet(actor, sheet)
        stage = stage_of(table)
        return replace(table, stage=replace(stage, minutes=stage.minutes + self.minutes))

    def _npcs_treatable(self, table: Table[Sheet]) -> list[Facts]:
        later, npcs = (
            self.expected_table(table),
            (table[a] for a in self.actors if not table[a].is_player),
        )
        return [npc.ref for npc in npcs if _treatable_again(npc.sheet, later[npc.id].sheet)]

    def run(self, table: Table[Sheet], dice: Dice) -> Result[Sheet]:
        result = with_bleeding(table, Result(self.expected_table(table), "passed"), self.actors)
        return replace(result, effects={**result.effects, "treatable": self._npcs_treatable(table)})

    def odds(self, table: Table[Sheet]) -> Odds:
        effects = {
            "bleeding": blood_losses(table, self.expected_table(table), self.actors),
            "treatable": self._npcs_treatable(table),
            "preview": True,
        }
        return Odds(effects=effects)
