"""What a campaign is waiting for from one of its members, other than a GM's queue."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from campaign.play import turns
from campaign.play.board import Board
from campaign.play.models import Intention, Question, Stage, State
from campaign.table.models import Viewer
from campaign.threads.models import Post, Scene
from rules import codec


@dataclass(frozen=True)
class Call:
    what: str
    url: str
    scene: Scene
    detail: str = ""


def calls_on(viewer: Viewer) -> list[Call]:
    if not viewer.can_post:
        return []
    calls = list(_sent_back(viewer))
    return [*_choices(viewer), *calls, *_declarations(viewer)] if viewer.plays else calls


def _sent_back(viewer: Viewer) -> Iterator[Call]:
    intentions = Intention.objects.filter(
        Q(post__author=viewer.member) | Q(character__in=viewer.plays),
        Exists(Post.objects.visible_to(viewer).filter(pk=OuterRef("post"))),
        campaign=viewer.campaign,
        state=State.SENT_BACK,
    )
    for intention in intentions.select_related("post__scene__campaign"):
        post = intention.post
        yield Call(_("The GM has a question"), post.place, post.scene, intention.text)


def _choices(viewer: Viewer) -> Iterator[Call]:
    assert viewer.member
    questions = Question.objects.filter(character__in=viewer.plays, closed_at=None)
    scenes = Scene.objects.visible_to(viewer).filter(
        pk__in=questions.values("resolution__post__scene")
    )
    for scene in scenes.select_related("campaign").order_by("pk"):
        for asked in turns.questions_for(viewer.member, Board(viewer.campaign, scene), scene):
            yield Call(asked.question, f"{scene.get_absolute_url()}#table", scene)


def _declarations(viewer: Viewer) -> Iterator[Call]:
    scenes = Scene.objects.visible_to(viewer).filter(closed_at=None)
    stages = list(Stage.objects.filter(scene__in=scenes).select_related("scene").order_by("scene"))
    if not stages:
        return
    board = Board(viewer.campaign)  # one for all the scenes, which differ only in their stage
    for stage in stages:
        scene, scene.campaign = stage.scene, viewer.campaign
        state = codec.decode(stage.data, viewer.campaign.system.stage_type)
        tracked = turns.turns(board, scene, replace(board.table, stage=state))
        if tracked is None:
            continue
        for standing, awaited in tracked.lines:
            character = board.characters.get(standing.actor)
            if awaited and character and character.played_by(viewer.member):
                what = _("Declare what %(name)s does") % {"name": character.name}
                yield Call(what, f"{scene.get_absolute_url()}#table", scene, tracked.tracker.title)
