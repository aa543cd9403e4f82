"""Works out what voiding, correcting or overriding an entry would do. It writes nothing."""

import json
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from campaign.ledger.models import Entry, Type
from campaign.play import snapshots
from campaign.play.board import Board
from campaign.play.models import Recipe
from campaign.play.snapshots import STAGE, WORLD, Merge
from campaign.table.refusal import Refused
from rules import codec, replay
from rules.engine import Choice, Facts, Modifier, Plan, Refusal, Result, Step, Table

RULING = "ruling"  # an override that is only words
_MENDS = (Type.CORRECT, Type.OVERRIDE)


@dataclass(frozen=True)
class Rerun:
    step: Step[Any]
    plan: Plan
    before: Table[Any]
    result: Result[Any]


@dataclass(frozen=True)
class Remedy:
    type: Type
    table: Table[Any]  # as it would be afterwards
    undone: list[Entry]  # what followed from the entry, and goes with it
    stuck: set[str]
    outcome: str = ""
    rerun: Rerun | None = None
    then: tuple[Any, ...] = ()
    again: tuple[Choice, ...] = ()
    keeps: bool = False  # the same things follow from it as before


def can_be_mended(entry: Entry) -> bool:
    return Recipe.objects.filter(entry=entry, entry__mend=None).exists()


class Case:
    def __init__(self, entry: Entry) -> None:
        if not can_be_mended(entry):
            raise Refused(_("That entry has already been mended, or is not one that can be."))
        assert entry.post
        self.entry, self.recipe, self.scene = entry, entry.recipe, entry.post.scene
        self.board = Board(entry.campaign, self.scene)
        self.system = entry.campaign.system
        step = self.system.load_task(self.recipe.step)
        assert isinstance(step, Step)
        self.step, self.detail = step, json.loads(entry.detail)
        self.entries = Entry.objects.filter(campaign=entry.campaign_id).order_by("number")

    @cached_property
    def lineage(self) -> list[Entry]:
        """The entry, back through its earlier corrections to the roll itself."""
        lineage = [self.entry]
        while lineage[-1].type in _MENDS:
            lineage.append(self.entries.get(number=lineage[-1].refers or 0))
        return lineage

    @cached_property
    def dice(self) -> list[Facts]:
        return replay.dice_of(json.loads(self.lineage[-1].detail))

    @cached_property
    def followers(self) -> list[Entry]:
        """The entries still standing that it led to: a defence, a Body roll, a choice."""
        causes, found = {entry.number for entry in self.lineage}, []
        same_post = self.entries.filter(post=self.entry.post_id, number__gt=min(causes))
        for entry in same_post.select_related("mend", "recipe"):
            if entry.refers in causes and entry.number not in causes:
                causes.add(entry.number)
                found += [entry] if hasattr(entry, "recipe") and not hasattr(entry, "mend") else []
        return found

    @cached_property
    def parts(self) -> set[str]:
        recipes = [self.recipe, *(entry.recipe for entry in self.followers)]
        return {change["path"][0] for recipe in recipes for change in recipe.changes}

    def _later(self) -> Any:
        own = [entry.pk for entry in (*self.lineage, *self.followers)]
        return self.entries.filter(number__gt=self.lineage[-1].number).exclude(pk__in=own)

    def dependants(self) -> Any:
        """Later entries that stand as they are, though they met the table as this one left it."""
        affected = Q(mentions__character__uuid__in=self.parts - {STAGE, WORLD})
        if WORLD in self.parts:
            affected |= Q(pool_change__isnull=False)
        return self._later().filter(affected, mend=None).exclude(type=Type.VOID).distinct()

    @cached_property
    def later_changes(self) -> list[Facts]:
        """With paths as a snapshot has them."""
        standing = self._later().filter(mend=None).exclude(type=Type.VOID)
        near = Q(post__scene=self.scene) | Q(pk__in=self.dependants().values("pk"))

        def part(change: Facts) -> str:
            if change["of"] == WORLD:  # whose id is another in entries from before an import
                return WORLD
            return STAGE if change["id"] == str(self.scene.uuid) else str(change["id"])

        return [
            {**change, "path": [part(change), *change["path"]]}
            for effects in standing.filter(near).values_list("effects", flat=True)
            for change in json.loads(effects)["changes"]
        ]

    @cached_property
    def settled_by(self) -> Entry | None:
        """The later entry, a reroll, that is to be corrected or overridden in this one's place."""
        steps = [(entry, self.system.load_task(entry.recipe.step)) for entry in self.followers]
        return next(
            (e for e, step in reversed(steps) if isinstance(step, Step) and step.settles), None
        )

    @cached_property
    def cause(self) -> Entry | None:
        """The entry, still standing, that led to this one."""
        refers = self.lineage[-1].refers
        return self.entries.filter(number=refers or 0, mend=None, recipe__isnull=False).first()

    def asked_again(self) -> tuple[Choice, ...]:
        """The choice that this entry answered, which is open once more if it is voided."""
        tasks = map(self.system.load_task, self.cause.recipe.then) if self.cause else ()
        answer = self.system.load_task(self.lineage[-1].recipe.step)
        return tuple(t for t in tasks if isinstance(t, Choice) and answer in t.options)

    @property
    def correctable(self) -> bool:
        same_rules = self.detail["system"]["version"] == self.system.version
        has_dice = bool(self.dice) or self.step.settles
        return (
            self.step.own_modifiers is not None and same_rules and has_dice and not self.settled_by
        )

    def _rerun(self, step: Step[Any], snapshot: snapshots.Snapshot) -> Rerun:
        # The house rules as they were, except text, which is logged as a hash and reads no die.
        then = {k: v for k, v in self.detail["system"]["house"].items() if not isinstance(v, dict)}
        house = {**self.board.table.house, **then}
        before = replace(snapshots.restored(self.board.table, snapshot, self.system), house=house)
        thrown = replay.Thrown(self.dice)
        try:
            rerun = Rerun(step, step.plan(before), before, step.run(before, thrown))
        except Refusal as refusal:
            raise Refused(self.system.refusal(refusal)) from None
        except replay.Disagreement:
            raise Refused(
                _("That would need other dice. Void the roll and make a new one.")
            ) from None
        return rerun

    def rulings(self) -> dict[str, Step[Any] | None]:
        """The outcomes that a GM can rule, each with the nearest step to get it from these dice."""
        found: dict[str, Step[Any] | None] = {}
        if self.correctable:
            for size in range(1, 200):
                for value in (size, -size):
                    step = self.step.remodified((*(self.step.own_modifiers or ()), Modifier(value)))
                    found.setdefault(self._rerun(step, self.recipe.before).result.outcome, step)
        final = self.system.outcomes.keys() - self.system.interim
        found = {outcome: step for outcome, step in found.items() if outcome in final}
        if self.step.own_modifiers is not None and not self.settled_by and len(found) < 2:
            found = {outcome: found.get(outcome) for outcome in ("success", "failure")}
        return {k: step for k, step in found.items() if k != self.entry.outcome} | {RULING: None}

    def _merge(self, undone: list[Entry], own: list[Facts], actors: set[str]) -> Merge:
        snapshot = snapshots.take(self.board.table, (self.parts | actors) - {STAGE, WORLD})
        merge = Merge(snapshot, self.system, self.later_changes)
        for changes in [*(entry.recipe.changes for entry in reversed(undone)), own]:
            merge.undo(changes)
        return merge

    def _table(self, merge: Merge) -> Table[Any]:
        return self.system.bounded(
            snapshots.restored(self.board.table, merge.snapshot, self.system)
        )

    def void(self) -> Remedy:
        merge = self._merge(self.followers, self.recipe.changes, set())
        table = self._table(merge)
        return Remedy(Type.VOID, table, self.followers, merge.stuck, again=self.asked_again())

    def correct(self, modifiers: tuple[Modifier, ...]) -> Remedy:
        if not self.correctable:
            raise Refused(_("This entry has no modifiers to correct."))
        if modifiers == self.step.own_modifiers:
            raise Refused(_("Those are the modifiers that it already has."))
        return self._redo(Type.CORRECT, self.step.remodified(modifiers))

    def override(self, outcome: str) -> Remedy:
        rulings = self.rulings()
        if outcome not in rulings:
            raise Refused(_("Choose what the roll is to count as."))
        if step := rulings[outcome]:
            return self._redo(Type.OVERRIDE, step)
        return replace(self.void(), type=Type.OVERRIDE, outcome=outcome, again=())

    def _redo(self, kind: Type, step: Step[Any]) -> Remedy:
        """Runs the step on the table as it was, and carries only the difference to the present."""
        snapshot = deepcopy(self.recipe.before)
        for _attempt in range(2):
            rerun = self._rerun(step, snapshot)
            old, new = self.recipe.changes, snapshots.difference(rerun.before, rerun.result.table)
            # What still follows from it in the same way is not thrown again.
            same = [
                codec.encode_task(task) for task in snapshots.consequences(rerun.result)
            ] == self.recipe.then
            undone = [] if same else self.followers
            merge = self._merge(
                undone, [c for c in old if c not in new], {c["path"][0] for c in new}
            )
            fresh = [change for change in new if change not in old]
            taken = {a for a in snapshots.wounded_by(fresh) if merge.snapshot[a] != snapshot[a]}
            if not taken:
                break
            # Their sheet has changed since, so the new wound falls on it as it is now.
            snapshot |= {actor: merge.snapshot[actor] for actor in taken}
        merge.apply(fresh)
        then = () if same else snapshots.consequences(rerun.result)
        return Remedy(
            kind,
            self._table(merge),
            undone,
            merge.stuck,
            rerun.result.outcome,
            rerun,
            then,
            keeps=same,
        )
