"""Loads what `waits` needs, in a fixed number of queries for any number of scenes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import (
    BooleanField,
    Exists,
    ExpressionWrapper,
    OuterRef,
    Q,
    Subquery,
)
from django.utils import timezone

from campaign.pace.attendance import Attendance, attendance
from campaign.pace.models import Absence, Call, Uptime
from campaign.play import standing_orders
from campaign.play.models import Intention, Pass, Question, Remark, Resolution, State
from campaign.table.models import Campaign, Viewer
from campaign.threads.models import Audience, Post, Scene, Voice


@dataclass
class WaitData:
    """One scene's data, limited to what one reader can see."""

    scene: Scene  # with its timing, and its campaign's pace
    posted: datetime | None  # time of the last in-story post for the whole scene
    now: datetime
    away: set[int]  # keys of the members who are away
    absence_times: list[datetime | None]
    outages: list[list[float]]
    rows: list[Attendance] = field(default_factory=list)
    # Open intentions, annotated with `asked` (a time) and `replaced` (by a private one).
    intentions: list[Any] = field(default_factory=list)
    passes: list[Pass] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    unfinished: dict[int, datetime] = field(default_factory=dict)  # start times by resolution
    calls: dict[tuple[int | None, str], Call] = field(default_factory=dict)


Keys = tuple[int, ...]


def _seen(viewer: Viewer, post: str) -> Q:
    scene = OuterRef(f"{post}__scene")
    return Q(Exists(Post.objects.visible_in(scene, viewer).filter(pk=OuterRef(post))))


def _scenes(keys: Keys) -> list[Any]:
    story = Post.objects.filter(scene=OuterRef("pk"), audience=Audience.EVERYONE)
    latest = story.exclude(voice=Voice.OOC).order_by("-position").values("created_at")[:1]
    scenes = Scene.objects.filter(pk__in=keys).annotate(
        posted=Subquery(latest), outages=Subquery(Uptime.objects.values("outages")[:1])
    )
    return list(scenes.select_related("timing", "campaign__pace").order_by("pk"))


def _intentions(viewer: Viewer, scenes: Keys) -> list[Any]:
    asked = Remark.objects.filter(intention=OuterRef("pk"), kind=Remark.Kind.QUESTION)
    undone = Intention.objects.filter(
        _seen(viewer, "post"),
        campaign=viewer.campaign,
        post__scene__in=scenes,
        state__in=[State.PENDING, State.SENT_BACK, State.RESOLVING],
    )
    latest = Subquery(asked.order_by("-created_at").values("created_at")[:1])
    replaced = ExpressionWrapper(standing_orders.replaced(), BooleanField())
    return list(undone.annotate(asked=latest, replaced=replaced).select_related("post"))


def _questions(viewer: Viewer, scenes: Keys) -> list[Question]:
    questions = Question.objects.filter(resolution__post__scene__in=scenes, closed_at=None)
    if not viewer.is_gm:
        own = Q(character__in=viewer.plays)
        questions = questions.filter(_seen(viewer, "resolution__post") | own)
    return list(questions.select_related("resolution__post").order_by("pk"))


def _unfinished(viewer: Viewer, scenes: Keys) -> list[tuple[int, int, datetime]]:
    return list(
        Resolution.objects.filter(
            _seen(viewer, "post"),
            campaign=viewer.campaign,
            post__scene__in=scenes,
            finished_at=None,
        ).values_list("post__scene", "pk", "created_at")
    )


def _absences(campaign: Campaign, now: datetime) -> list[Absence]:
    return list(Absence.objects.announced(now).filter(member__campaign=campaign))


def _passes(scenes: Keys) -> list[Pass]:
    return list(Pass.objects.filter(scene__in=scenes).select_related("character").order_by("pk"))


def _calls(scenes: Keys) -> list[Call]:
    return list(Call.objects.filter(scene__in=scenes))


def load_wait_data(viewer: Viewer, scenes: Sequence[Scene]) -> list[WaitData]:
    """The caller has checked that the viewer can see the scenes."""
    keys, now = tuple(scene.pk for scene in scenes), timezone.now()
    absences = _absences(viewer.campaign, now)
    away = {absence.member_id for absence in absences if absence.is_current}
    moments = [moment for each in absences for moment in (each.starts_at, each.ends_at)]
    of = {
        scene.pk: WaitData(scene, scene.posted, now, away, moments, scene.outages or [])
        for scene in _scenes(keys)
    }
    for row in attendance(viewer, [facts.scene for facts in of.values()]):
        of[row.scene].rows.append(row)
    for intention in _intentions(viewer, keys):
        of[intention.post.scene_id].intentions.append(intention)
    for each in _passes(keys):
        if viewer.is_gm or not each.private or each.character_id in viewer.plays:
            of[each.scene_id].passes.append(each)
    for question in _questions(viewer, keys):
        of[question.resolution.post.scene_id].questions.append(question)
    for scene, resolution, at in _unfinished(viewer, keys):
        of[scene].unfinished[resolution] = at
    for call in _calls(keys):
        of[call.scene_id].calls[call.character_id, call.key] = call
    return [of[key] for key in keys]
