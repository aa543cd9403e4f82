"""The table as plain data, so that what one entry changed can be taken out or put in later."""

from collections.abc import Collection, Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from campaign.ledger.models import Entry
from campaign.play.models import Recipe
from rules import codec
from rules.engine import Choice, Facts, Plan, Result, Step, Table
from rules.plug.system import System

STAGE, WORLD = "stage", "world"
_ABSENT = object()

Snapshot = dict[str, Any]  # by a character's id, STAGE or WORLD


def take(table: Table[Any], actors: Iterable[str]) -> Snapshot:
    parts = {actor: table[actor].sheet for actor in actors}
    snapshot: Snapshot = codec.encode({**parts, STAGE: table.stage, WORLD: table.world})
    return snapshot


def restored(table: Table[Any], snapshot: Snapshot, system: System[Any]) -> Table[Any]:
    for actor in snapshot.keys() - {STAGE, WORLD}:
        table = table.with_sheet(actor, system.load(snapshot[actor]))
    world = system.world_type and codec.decode(snapshot[WORLD], system.world_type)
    return replace(table, stage=codec.decode(snapshot[STAGE], system.stage_type), world=world)


def touched(before: Table[Any], after: Table[Any]) -> set[str]:
    return {key for key, actor in after.actors.items() if actor.sheet != before[key].sheet}


def difference(before: Table[Any], after: Table[Any]) -> list[Facts]:
    actors = touched(before, after)
    return list(codec.changes(take(before, actors), take(after, actors)))


def consequences(result: Result[Any]) -> tuple[Step[Any] | Choice, ...]:
    return tuple(task for task in result.then if isinstance(task, Choice) or not task.stands_alone)


def keep_recipe(
    entry: Entry, step: Step[Any], plan: Plan, before: Table[Any], result: Result[Any]
) -> None:
    actors = {*filter(None, (plan.actor, *plan.others)), *touched(before, result.table)}
    Recipe.objects.create(
        entry=entry,
        step=codec.encode_task(step),
        before=take(before, actors),
        changes=difference(before, result.table),
        then=[codec.encode_task(task) for task in consequences(result)],
    )


def reversed_change(change: Facts) -> Facts:
    sides = {"before": "after", "after": "before", "path": "path"}
    return {sides[key]: value for key, value in change.items()}


def overlaps(one: list[str], other: list[str]) -> bool:
    return one[: len(other)] == other[: len(one)]


@dataclass
class Merge:
    """Applies changes to a table that has moved on since they were made."""

    snapshot: Snapshot
    counters: Collection[str]
    disturbed: list[list[str]]  # the paths that later entries have changed
    stuck: set[str] = field(default_factory=set)  # the parts with a change that could not be made

    def _find(self, path: list[str]) -> Any:
        value = self.snapshot
        for key in path:
            value = value.get(key, _ABSENT) if isinstance(value, dict) else _ABSENT
        return value

    def _fits(self, change: Facts) -> bool:
        path = change["path"]
        intact = self._find(path) == change.get("before", _ABSENT)
        # A turn's flags can look the same in a later round, so there the value alone is not enough.
        moved_on = path[0] == STAGE and any(overlaps(path, later) for later in self.disturbed)
        return bool(intact and not moved_on and isinstance(self._find(path[:-1]), dict))

    def _counts(self, change: Facts) -> bool:
        values = (self._find(change["path"]), change.get("before"), change.get("after"))
        return change["path"][-1] in self.counters and all(type(value) is int for value in values)

    def collides(self, change: Facts) -> bool:
        """It adds something to a sheet under a key that is now taken."""
        return "before" not in change and change["path"][0] != STAGE and not self._fits(change)

    def apply(self, changes: list[Facts]) -> None:
        staged = [c for c in changes if c["path"][0] == STAGE and not self._counts(c)]
        stage_fits = all(map(self._fits, staged))  # half a turn would make no sense
        for change in changes:
            *parents, key = change["path"]
            parent, on_stage = self._find(parents), parents[:1] == [STAGE]
            if self._counts(change):
                parent[key] = max(0, parent[key] + change["after"] - change["before"])
            elif "after" not in change and not on_stage and isinstance(parent, dict):
                parent.pop(key, None)  # a wound goes, whatever has been done to it since
            elif not self._fits(change) or (on_stage and not stage_fits):
                if self._find(change["path"]) != change.get("after", _ABSENT):
                    self.stuck.add(change["path"][0])
            elif "after" in change:
                parent[key] = deepcopy(change["after"])
            else:
                del parent[key]
