"""Creates and closes `Question` rows. Each is open until it is answered or closed.

A character is asked one question of a kind at a time. Another, about another roll, waits its turn.
Callers that write hold the campaign's lock.
"""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.play.models import Question, Resolution
from campaign.table.errors import ActionError
from campaign.table.models import Campaign, Character, Member
from campaign.threads.actions import events
from rules.engine import Step, Table

MENDED, REPLACED, REPEATED, MOOT = "mended", "replaced", "repeated", "moot"


def open_in(campaign: Campaign) -> list[Question]:
    questions = Question.objects.filter(resolution__campaign=campaign, closed_at=None)
    return list(questions.prefetch_related("resolution__post__scene").order_by("pk"))


def halted_in(campaign: Campaign) -> list[Resolution]:
    halted = Resolution.objects.filter(campaign=campaign, finished_at=None).exclude(agenda=[])
    return list(halted.prefetch_related("post__scene").order_by("pk"))


def _undecided(campaign: Campaign) -> Iterator[tuple[str, str]]:
    """The kind and the character of each choice still to be made, by a player or a GM."""
    items = [question.item for question in open_in(campaign)]
    items += [item for resolution in halted_in(campaign) for item in resolution.agenda]
    tasks = (item["task"] for item in items)
    return ((task["choice"], task["about"]) for task in tasks if "choice" in task)


def waiting_error(campaign: Campaign, table: Table[Any], step: Step[Any]) -> ActionError | None:
    """Why the step cannot be taken until a question has been answered."""
    awaited = set(step.waits_for(table))
    for kind, about in _undecided(campaign) if awaited else ():
        if (kind, about) in awaited:
            asked = campaign.system.wording.question(kind, str(table[about].name))
            message = _("This must wait for an answer to “%(question)s” A GM can give it.")
            return ActionError(message % {"question": asked})
    return None


def _open_like(character: int, kind: str) -> QuerySet[Question]:
    return Question.objects.filter(character=character, kind=kind, closed_at=None).order_by("pk")


def ask(resolution: Resolution, character: Character, item: dict[str, Any]) -> None:
    """`item` is a stored choice. It replaces the same one asked before, unless it holds a roll."""
    task, load = item["task"], resolution.campaign.system.engine.load_task
    for earlier in _open_like(character.pk, task["choice"]).filter(holds=False):
        if load(earlier.item["task"]) == load(task):
            close(earlier, REPLACED)
    resolution.questions.create(
        character=character,
        kind=task["choice"],
        item=item,
        holds=task["holds"],
        asked_at=None if _open_like(character.pk, task["choice"]) else timezone.now(),
    )


def record_closed(
    resolution: Resolution, character: Character, item: dict[str, Any], reason: str
) -> None:
    """Records a choice that was closed while on an agenda, before anyone was asked."""
    resolution.questions.create(
        character=character,
        kind=item["task"]["choice"],
        item=item,
        for_gms=True,
        closed_at=timezone.now(),
        reason=reason,
    )


def close(question: Question, reason: str = "", answered_by: Member | None = None) -> None:
    """Pass `reason` or `answered_by`. The character's next question of that kind is then asked."""
    now = timezone.now()
    question.closed_at, question.reason, question.answered_by = now, reason, answered_by
    question.save(update_fields=["closed_at", "reason", "answered_by"])
    events.record(events.Kind.MOVED, question.resolution.post.scene)
    due = _open_like(question.character_id, question.kind).first()
    if due and not due.asked_at:
        due.asked_at = now
        due.save(update_fields=["asked_at"])
        events.record(events.Kind.MOVED, due.resolution.post.scene)
