"""Notes on a post about its answered, closed and queued questions, for those who may see them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from campaign.play.models import Question
from campaign.table.models import Viewer
from rules.plug.grammar import gettext as _
from rules.plug.system import System


@dataclass(frozen=True)
class Note:
    question: str
    state: str


def by_resolution(resolutions: Sequence[int], viewer: Viewer) -> dict[int, list[Note]]:
    """Notes by resolution key; [] if it has none. A question being asked has buttons instead."""
    notes: dict[int, list[Note]] = defaultdict(list)
    system = viewer.campaign.system
    if not resolutions or not (viewer.is_gm or viewer.plays):
        return notes
    questions = Question.objects.filter(resolution__in=resolutions).defer("item").order_by("pk")
    if not viewer.is_gm:
        questions = questions.filter(for_gms=False, character__in=viewer.plays)
    questions = questions.exclude(closed_at=None, asked_at__isnull=False)
    for question in questions.select_related("character", "answered_by__user"):
        words = system.wording.question(question.kind, question.character.name)
        notes[question.resolution_id].append(Note(words, state_of(question, system)))
    return notes


def state_of(question: Question, system: System[Any]) -> str:
    name = question.character.name
    if question.answered_by:
        return _("Answered by %(name)s.") % {"name": question.answered_by}
    if question.closed_at:
        return _("Closed. %(reason)s") % {
            "reason": system.wording.why_closed(question.reason, name)
        }
    return _("To be asked once %(name)s’s earlier one is answered.") % {"name": name}
