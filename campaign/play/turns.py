"""Whose move a scene is waiting for."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from campaign.ledger.models import Entry, Mention
from campaign.play import agenda
from campaign.play.board import Board
from campaign.play.forecast import forecast
from campaign.play.models import Intention, Pass, Question, Resolution, State
from campaign.table.compiled import compiled
from campaign.table.models import Campaign, Character, Member, Viewer
from campaign.threads.models import Audience, Post, Scene
from rules.engine import Choice, Table
from rules.plug.display import Standing, Tracker


@dataclass(frozen=True)
class Asked:
    question: str
    options: dict[int, str]
    key: Any = None
    refers: int | None = None  # the entry that raised it


@dataclass(frozen=True)
class Turns:
    tracker: Tracker
    declared: set[str]
    passed: set[str]

    def _awaits(self, standing: Standing) -> bool:
        answered = standing.actor in self.declared | self.passed
        return standing.declares and not standing.settled and not answered

    @property
    def lines(self) -> list[tuple[Standing, bool]]:
        return [(standing, self._awaits(standing)) for standing in self.tracker.standings]

    @property
    def awaited(self) -> list[str]:
        """Nobody, when it is the GM's move."""
        return [standing.name for standing, awaited in self.lines if awaited]


def waiting_in(scene: Scene) -> QuerySet[Intention]:
    return Intention.objects.filter(
        campaign=scene.campaign_id, post__scene=scene, state=State.PENDING
    )


def plans_waiting(campaign: Campaign) -> QuerySet[Intention]:
    waiting = campaign.intentions.filter(state=State.PENDING).exclude(plan={})
    return waiting.select_related("character", "post__author__user")


def turns(
    board: Board, scene: Scene, table: Table[Any] | None = None, *, viewer: Viewer | None = None
) -> Turns | None:
    """Only intentions that the viewer can see count. With none, those that the whole scene can."""
    tracker = board.campaign.system.tracker(table or board.table)
    if tracker is None:
        return None
    posts = Post.objects.filter(audience=Audience.EVERYONE)
    if viewer:
        posts = Post.objects.visible_to(viewer)
    seen = waiting_in(scene).filter(Exists(posts.filter(pk=OuterRef("post"))))
    passes = Pass.objects.filter(scene=scene, round=tracker.round, private=False)
    declared, passed = (
        {str(key) for key in rows.values_list("character__uuid", flat=True)}
        for rows in (seen, passes)
    )
    return Turns(tracker, declared, passed - declared)


@compiled(100)
def _seen_in(scene: Scene, viewer: Viewer) -> QuerySet[Character, int]:
    own = OuterRef("pk")
    # The last of each, which an index finds. For `Exists`, PostgreSQL may read the whole scene.
    posts = Post.objects.visible_in(scene, viewer).filter(character=own).order_by("-position")
    told = Entry.objects.told_to(viewer).filter(pk=OuterRef("entry"), post__scene=scene)
    named = Mention.objects.filter(character=own).alias(told=Subquery(told.values("pk")))
    traces = (posts, named.filter(told__isnull=False).order_by("-entry"))
    return (
        Character.objects.in_play()
        .filter(campaign=viewer.campaign)
        .alias(trace=Coalesce(*(Subquery(rows.values("pk")[:1]) for rows in traces)))
        .filter(trace__isnull=False)
        .values_list("pk", flat=True)
    )


def present(board: Board, scene: Scene, viewer: Viewer) -> tuple[str, ...]:
    """Those in play who have spoken in the scene or been named in its rolls; else all players."""
    seen = set(_seen_in(scene, viewer))
    actors = board.table.in_play
    here = [actor for actor in actors if board.characters[actor.id].pk in seen]
    if not any(actor.is_player for actor in here):
        here = [actor for actor in actors if actor.is_player] + here
    return tuple(actor.id for actor in here)


def asked(board: Board, choice: Choice, key: Any = None, refers: int | None = None) -> Asked:
    name = str(board.table[choice.about].name)
    options = agenda.open_options(board, choice)
    titles = {place: forecast(board, step).card.title for place, step in options.items()}
    return Asked(board.campaign.system.question(choice.code, name), titles, key, refers)


def _open(questions: QuerySet[Question], board: Board) -> list[Asked]:
    unanswered = questions.filter(closed_at=None).order_by("pk")
    tasks = ((agenda.Item.load(board.campaign.system, q.item), q.uuid) for q in unanswered)
    found = (asked(board, i.task, key, i.refers) for i, key in tasks if isinstance(i.task, Choice))
    return [question for question in found if question.options]


def questions_for(member: Member, board: Board, scene: Scene) -> list[Asked]:
    questions = Question.objects.filter(resolution__post__scene=scene)
    return _open(
        questions
        if member.is_gm
        else questions.filter(character__in=Character.objects.played_by(member)),
        board,
    )


def holding(resolution: Resolution, board: Board) -> list[Asked]:
    """The players' choices that the resolution waits for."""
    return _open(resolution.questions.filter(holds=True), board)
