"""The table as plain data, so that what one entry changed can be taken out or put in later."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from campaign.ledger.models import Entry
from campaign.play.models import Recipe
from rules import codec
from rules.engine import Choice, Facts, Plan, Result, Step, Table
from rules.plug.system import System

STAGE, WORLD = "stage", "world"
WOUNDS_HAD = "wounds_had"  # on every sheet; it only ever goes up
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


def recipe(
    entry: Entry, step: Step[Any], plan: Plan, before: Table[Any], result: Result[Any]
) -> Recipe:
    actors = {*filter(None, (plan.actor, *plan.others)), *touched(before, result.table)}
    return Recipe(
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


def wounded_by(changes: Iterable[Facts]) -> set[str]:
    return {change["path"][0] for change in changes if change["path"][-1] == WOUNDS_HAD}


@dataclass
class Merge:
    """Applies changes to a table that has moved on since they were made."""

    snapshot: Snapshot
    system: System[Any]
    later: list[Facts]  # the changes made since, by entries that still stand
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
        moved_on = path[0] == STAGE and any(overlaps(path, c["path"]) for c in self.later)
        return bool(intact and not moved_on and isinstance(self._find(path[:-1]), dict))

    def _counts(self, change: Facts) -> bool:
        values = (self._find(change["path"]), change.get("before"), change.get("after"))
        return change["path"][-1] in self.system.counters and all(
            type(value) is int for value in values
        )

    def _refilled(self, change: Facts) -> bool:
        """A reload or a rest has since given back what this would."""

        def rises(each: Facts) -> bool:
            return bool((each.get("after") or 0) > (each.get("before") or 0))

        same = (each for each in self.later if each["path"] == change["path"])
        refills = change["path"][-1] in self.system.refilled
        return refills and any(rises(c) == rises(change) for c in same)

    def _takes_away(self, change: Facts) -> bool:
        """A wound goes whatever has been done to it since, and a stun however far it has run."""
        part = change["path"][0]
        ends = isinstance(change.get("before"), dict) and change.get("after", _ABSENT) is None
        return part != STAGE and (
            "after" not in change or (ends and part not in wounded_by(self.later))
        )

    def undo(self, changes: list[Facts]) -> None:
        self.apply([reversed_change(change) for change in reversed(changes)], undoing=True)

    def apply(self, changes: list[Facts], *, undoing: bool = False) -> None:
        loose = {*self.system.counters, *self.system.loose}
        turn = [c for c in changes if c["path"][0] == STAGE and c["path"][-1] not in loose]
        turn_fits = all(map(self._fits, turn))  # half a turn would make no sense
        for change in changes:
            *parents, key = change["path"]
            parent = self._find(parents)
            fits = turn_fits if change in turn else self._fits(change)
            if key == WOUNDS_HAD:
                parent[key] = max(parent[key], change["after"])
            elif undoing and self._counts(change) and self._refilled(change):
                self.stuck.add(change["path"][0])
            elif self._counts(change):
                parent[key] = max(0, parent[key] + change["after"] - change["before"])
            elif not (isinstance(parent, dict) and (fits or self._takes_away(change))):
                found = self._find(change["path"])
                if found not in (_ABSENT, change.get("after", _ABSENT)):
                    self.stuck.add(change["path"][0])
            elif "after" in change:
                parent[key] = deepcopy(change["after"])
            else:
                parent.pop(key, None)
