"""Completes the questions that were stored with no kind, no time of asking and no reason.

A migration and the import of an archive of version 1 share this, so it takes its models from `apps`
and reads only the columns that they had then. It writes nothing to the log: a held roll that can
still be settled stays open.
"""

import json
from collections import defaultdict
from typing import Any

from django.utils import timezone

from campaign.play.questions import MENDED, MOOT, REPEATED, REPLACED
from rules.engine import Actor, Choice, Table, Text
from rules.registry import SYSTEMS


def complete(apps: Any, campaign: Any) -> None:
    rows = apps.get_model("play", "Question")._base_manager.filter(resolution__campaign=campaign.pk)
    questions = list(rows.select_related("resolution").order_by("pk"))
    for question in questions:
        question.kind = question.item["task"]["choice"]
        question.asked_at = question.resolution.created_at
    _find_answers(apps, campaign, [each for each in questions if each.closed_at])
    alike = defaultdict(list)
    for question in _with_a_cause(apps, campaign, [q for q in questions if not q.closed_at]):
        alike[question.character_id, question.kind].append(question)
    for group in alike.values():
        for waiting in _without_repeats(group)[1:]:
            waiting.asked_at = None
    for question in questions:
        question.save(update_fields=["kind", "asked_at", "closed_at", "reason", "answered_by"])


def _close(question: Any, reason: str) -> None:
    question.closed_at, question.reason = timezone.now(), reason


def _find_answers(apps: Any, campaign: Any, closed: list[Any]) -> None:
    """An answer is an entry that refers to the same one. Only a mend closed the others."""
    entries = apps.get_model("ledger", "Entry")._base_manager.filter(campaign=campaign.pk)
    members = apps.get_model("table", "Member")._base_manager.filter(campaign=campaign.pk)
    seats = {str(uuid): key for uuid, key in members.values_list("uuid", "pk")}
    taken = set()
    for question in closed:
        answers = entries.filter(
            post=question.resolution.post_id,
            refers=question.item["refers"],
            kind__in={option["step"] for option in question.item["task"]["options"]},
            type__in=["roll", "choice", "adjust"],
        )
        answer = next((each for each in answers.order_by("number") if each.pk not in taken), None)
        if answer:
            taken.add(answer.pk)
            question.answered_by_id = seats.get(json.loads(answer.summary)["by"])
        question.reason = "" if question.answered_by_id else MENDED


def _with_a_cause(apps: Any, campaign: Any, unanswered: list[Any]) -> list[Any]:
    """Returns the questions that still apply, and closes the others, which used to be hidden."""
    if not unanswered:
        return []
    system = SYSTEMS[campaign.system_key]
    characters = apps.get_model("table", "Character")._base_manager.filter(campaign=campaign.pk)
    actors = (
        Actor(
            str(c.uuid),
            Text(""),
            not c.is_npc,
            system.engine.load_sheet(c.sheet.data),
            c.status == "retired",
        )
        for c in characters.select_related("sheet")
    )
    table = Table({actor.id: actor for actor in actors})
    for question in unanswered:
        choice = system.engine.load_task(question.item["task"])
        assert isinstance(choice, Choice)
        closing = system.engine.closing(choice, table)
        if closing and not closing.instead:
            _close(question, closing.reason)
        elif question.holds and question.resolution.finished_at:
            _close(question, MOOT)  # its post was finished while it was hidden, and it came back
    return [question for question in unanswered if not question.closed_at]


def _without_repeats(alike: list[Any]) -> list[Any]:
    """Closes duplicates. It keeps the first death roll, and the last of a question asked again."""
    for place, question in enumerate(alike):
        task = question.item["task"]
        if question.kind == "death" and place:
            _close(question, REPEATED)
        elif not question.holds and any(q.item["task"] == task for q in alike[place + 1 :]):
            _close(question, REPLACED)
    return [question for question in alike if not question.closed_at]
