"""What a user has yet to do in their campaigns, apart from a GM's queue."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from campaign.pace import overview
from campaign.pace.waits import Reason, Wait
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


def pending_tasks(viewers: Sequence[Viewer]) -> list[PendingTask]:
    """Most urgent first."""
    scenes = overview.open_scenes([v for v in viewers if v.can_post and (v.is_gm or v.plays)])
    waits = [
        (scene, wait)
        for viewer, scene, state in scenes
        for wait in state.on(viewer)
        if wait.reason not in (Reason.RESOLVE, Reason.CHOICE)
    ]
    sent_back = Intention.objects.select_related("post").in_bulk(
        [wait.intention for _scene, wait in waits if wait.intention]
    )
    tasks = [_task_for(scene, wait, sent_back.get(wait.intention)) for scene, wait in waits]
    tasks += _question_tasks(scenes)
    return sorted(tasks, key=lambda task: (task.due is None, task.due or task.since))


def _question_tasks(scenes: list[overview.SeenScene]) -> Iterator[PendingTask]:
    """Open questions, as the rules word them. Listed even if the character also owes a post."""
    by_key = {each.scene.pk: each for each in scenes}
    questions: QuerySet[Any] = Question.objects.filter(
        character__in={key for each in scenes for key in each.viewer.plays},
        resolution__post__scene__in=by_key,
        closed_at=None,
        asked_at__isnull=False,
    )
    for key, kind, name, since in questions.order_by("pk").values_list(
        "resolution__post__scene", "kind", "character__true_name", "asked_at"
    ):
        viewer, scene, state = by_key[key]
        timed = next((wait for wait in state.on(viewer) if wait.reason == Reason.CHOICE), None)
        due, overdue = (timed.due, timed.overdue) if timed else (None, False)
        what = viewer.campaign.system.wording.question(kind, name)
        yield PendingTask(what, _first_unread(scene), scene, since, due=due, overdue=overdue)


def _first_unread(scene: Scene) -> str:
    return reverse("unread", args=[scene.campaign.slug, scene.uuid])


def _task_for(scene: Scene, wait: Wait, sent_back: Intention | None) -> PendingTask:
    what = {
        Reason.POST: _("Post as %(name)s, or pass"),
        Reason.DECLARE: _("Declare what %(name)s does"),
        Reason.SENT_BACK: _("The GM has a question"),
        Reason.NARRATE: _("Everyone has answered you"),
    }[wait.reason]
    url, detail = _first_unread(scene), ""
    if sent_back:
        sent_back.post.scene = scene
        url, detail = sent_back.post.catch_up_url, sent_back.text
    what %= {"name": wait.character}
    return PendingTask(what, url, scene, wait.since, detail, wait.due, wait.overdue)
