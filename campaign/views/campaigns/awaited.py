"""What a member has yet to do in a campaign, apart from a GM's queue."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext as _

from campaign.pace import overview
from campaign.pace.waits import Reason, SceneWaits, Wait
from campaign.play import turns
from campaign.play.board import Board
from campaign.play.models import Intention, Question
from campaign.table.models import Viewer
from campaign.threads.models import Scene


@dataclass(frozen=True)
class PendingTask:
    what: str
    url: str
    scene: Scene
    since: datetime
    detail: str = ""
    due: datetime | None = None
    overdue: bool = False


def pending_tasks(viewer: Viewer) -> list[PendingTask]:
    """The member's pending tasks, most urgent first."""
    if not viewer.can_post:
        return []
    scenes = overview.open_scenes(viewer) if viewer.is_gm or viewer.plays else []
    calls = [
        _task_for(viewer, scene, wait)
        for scene, state in scenes
        for wait in state.on(viewer)
        if wait.reason not in (Reason.RESOLVE, Reason.CHOICE)
    ]
    calls += _question_tasks(viewer, scenes)
    calls.sort(key=lambda call: (call.due is None, call.due or call.since))
    return calls


def _question_tasks(
    viewer: Viewer, scenes: list[tuple[Scene, SceneWaits]]
) -> Iterator[PendingTask]:
    """Open questions, as the rules word them. Listed even if the character also owes a post."""
    if not (scenes and viewer.member and viewer.plays):
        return
    questions = Question.objects.filter(character__in=viewer.plays, closed_at=None)
    rows = questions.values_list("uuid", "resolution__post__scene", "asked_at")
    asked_at = {(key, scene): at for key, scene, at in rows}
    for scene, state in scenes:
        if not any(where == scene.pk for _key, where in asked_at):
            continue
        timed = next((wait for wait in state.on(viewer) if wait.reason == Reason.CHOICE), None)
        due, overdue = (timed.due, timed.overdue) if timed else (None, False)
        table = f"{scene.get_absolute_url()}#table"
        for asked in turns.questions_for(viewer.member, Board(viewer.campaign, scene), scene):
            if since := asked_at.get((asked.key, scene.pk)):
                yield PendingTask(asked.question, table, scene, since, due=due, overdue=overdue)


def _task_for(viewer: Viewer, scene: Scene, wait: Wait) -> PendingTask:
    table = f"{scene.get_absolute_url()}#table"
    unread = reverse("unread", args=[viewer.campaign.slug, scene.uuid])
    what, url = {
        Reason.POST: (_("Write for %(name)s, or pass"), unread),
        Reason.DECLARE: (_("Declare what %(name)s does"), table),
        Reason.SENT_BACK: (_("The GM has a question"), unread),
        Reason.NARRATE: (_("Everyone has answered you"), unread),
    }[wait.reason]
    detail = ""
    if wait.intention:
        intention = Intention.objects.get(pk=wait.intention)
        url, detail = intention.post.get_absolute_url(), intention.text
    what %= {"name": wait.character}
    return PendingTask(what, url, scene, wait.since, detail, wait.due, wait.overdue)
