"""Runs a resolution's steps in order, halting wherever a choice has to be made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from campaign.ledger.append import Heading
from campaign.play.board import Board
from campaign.play.models import Intention, Resolution
from campaign.table.models import Member
from rules import codec
from rules.engine import Choice, Plan, Refusal, Step, Text


@dataclass(frozen=True)
class Item:
    task: Step[Any] | Choice
    secret: bool = False
    override: str = ""  # the GM's reason for going against the rules
    refers: int | None = None


def load(resolution: Resolution) -> list[Item]:
    system = resolution.campaign.system
    return [Item(**item | {"task": system.load_task(item["task"])}) for item in resolution.agenda]


def awaited_choice(resolution: Resolution) -> Choice | None:
    items = load(resolution)
    return items[0].task if items and isinstance(items[0].task, Choice) else None


def run(gm: Member, resolution: Resolution, board: Board, items: Sequence[Item]) -> None:
    """The caller holds the campaign's lock, and has refused all that it is going to.

    Once a die has fallen nothing may be refused: the rollback would let the GM throw it again,
    knowing how it lands. A step that earlier dice have made impossible is dropped instead.
    """
    agenda = list(items)
    intentions = list(resolution.intentions.select_related("character"))
    while agenda and isinstance(step := agenda[0].task, Step):
        item = agenda.pop(0)
        try:
            plan = step.plan(board.table)
        except Refusal:
            continue
        if plan.objections and not item.override:
            continue
        heading = _heading(board.heading(gm, step, plan), resolution, intentions, item, plan)
        entry, result = board.record(step, plan, heading)
        agenda[:0] = [Item(task, item.secret, refers=entry.number) for task in result.then]
    resolution.agenda = [vars(item) | {"task": codec.encode_task(item.task)} for item in agenda]
    resolution.save(update_fields=["agenda", "attempts"])


def _heading(
    heading: Heading, resolution: Resolution, intentions: list[Intention], item: Item, plan: Plan
) -> Heading:
    attempt = 1
    if plan.attempt:
        # Secret rolls count too: a check must not be tried in secret first without it showing.
        key = f"{heading.kind} {plan.actor} {plan.attempt}"
        attempt = resolution.attempts[key] = resolution.attempts.get(key, 0) + 1
    own = [i for i in intentions if i.character and str(i.character.uuid) == plan.actor]
    rules = [objection.code for objection in plan.objections]
    return replace(
        heading,
        post=resolution.post,
        intentions=[{"id": i.uuid, "says": Text(i.text)} for i in own or intentions],
        attempt=attempt,
        override={"rules": rules, "reason": Text(item.override)} if rules else None,
        secret=item.secret,
        refers=item.refers,
    )
