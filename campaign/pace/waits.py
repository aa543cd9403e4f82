"""Who a scene is waiting for, and since when, as far as one reader may know."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum

from django.db.models import Exists, Max, OuterRef, Q
from django.utils import timezone

from campaign.pace.attendance import Attendance, attendance
from campaign.pace.clock import Clock
from campaign.pace.models import Call
from campaign.play import agenda, turns
from campaign.play.board import Board
from campaign.play.models import Intention, Pass, Question, Remark, State
from campaign.table.models import Character, Viewer
from campaign.threads.models import Audience, Post, Scene, Voice
from rules.engine import Choice


class Reason(StrEnum):
    POST = "post"
    DECLARE = "declare"
    SENT_BACK = "sent_back"
    CHOICE = "choice"  # which nothing makes for them, since it can throw dice
    RESOLVE = "resolve"
    NARRATE = "narrate"


@dataclass(frozen=True)
class Wait:
    character: Character | None  # None for the GMs
    reason: Reason
    since: datetime
    private: bool = False
    intention: Intention | None = None  # that was sent back
    away: bool = False
    key: str = ""
    due: datetime | None = None

    @property
    def character_id(self) -> int | None:
        return self.character.pk if self.character else None

    @property
    def can_pass(self) -> bool:
        return self.character is not None and self.reason != Reason.CHOICE

    @property
    def overdue(self) -> bool:
        return self.due is not None and self.due <= timezone.now()

    def key_in(self, round: int | None) -> str:
        """A new key is a new wait, with its own notice and its whole time."""
        if self.character is None:
            return str(self.reason)
        seat = self.character.stand_in_id or self.character.player_id
        cause = f"round {round}" if self.reason == Reason.DECLARE else self.since.timestamp()
        return f"{cause} {self.private} {seat}"

    def counted_from(self, called: datetime | None) -> datetime:
        """In an encounter the posts give only a guess, which any talk would move."""
        if called and self.reason == Reason.DECLARE:
            return called
        return max(self.since, called or self.since)


@dataclass(frozen=True)
class Waiting:
    waits: list[Wait] = field(default_factory=list)
    passes: list[Pass] = field(default_factory=list)  # those that still stand
    clock: Clock = field(default_factory=Clock)
    round: int | None = None

    def of(self, character: Character | None) -> Wait | None:
        return next((wait for wait in self.waits if wait.character == character), None)

    def on(self, viewer: Viewer) -> list[Wait]:
        """The reader's own."""
        return [
            wait
            for wait in self.waits
            if (_in_hands_of(wait.character, viewer) if wait.character else viewer.is_gm)
        ]


def _overtaken(sent_back: Intention, asked: datetime) -> bool:
    """Whether something that the character declared after the question has been resolved."""
    return Intention.objects.filter(
        character=sent_back.character_id,
        post__scene=sent_back.post.scene_id,
        post__audience__in=[Audience.EVERYONE, sent_back.post.audience],
        created_at__gte=asked,
        state=State.RESOLVED,
    ).exists()


def _in_hands_of(character: Character, viewer: Viewer) -> bool:
    seat = character.stand_in_id or character.player_id
    return viewer.member is not None and viewer.member.pk == seat


def waiting(viewer: Viewer, scene: Scene, board: Board | None = None) -> Waiting:
    """The viewer can see the scene."""
    if scene.closed_at or scene.is_handout:
        return Waiting()
    found = _Scene(viewer, scene, board or Board(viewer.campaign, scene))
    waits = [wait for row in found.rows if (wait := found.on_character(row))]
    if wait := found.on_gms(others=any(not wait.private for wait in waits)):
        waits.append(wait)
    clock = Clock.of(scene, found.round)
    calls = Call.objects.filter(scene=scene).values_list("character", "key", "began_at")
    began: dict[tuple[int | None, str], datetime]
    began = {(character, key): at for character, key, at in calls} if waits else {}

    def timed(wait: Wait) -> Wait:
        key = wait.key_in(found.round)
        since = wait.counted_from(began.get((wait.character_id, key)))
        return replace(wait, key=key, since=since, due=clock.due(since, of_gm=not wait.character))

    return Waiting([timed(wait) for wait in waits], found.standing(waits), clock, found.round)


class _Scene:
    def __init__(self, viewer: Viewer, scene: Scene, board: Board) -> None:
        self.viewer, self.scene, self.board = viewer, scene, board
        self.posts = Post.objects.visible_to(viewer).filter(scene=scene)
        self.rows = attendance(viewer, scene)
        self.tracked = turns.turns(board, scene, viewer=viewer)
        self.round = self.tracked.tracker.round if self.tracked else None
        asked = Max("remarks__created_at", filter=Q(remarks__kind=Remark.Kind.QUESTION))
        self.intentions = list(
            Intention.objects.filter(
                Exists(self.posts.filter(pk=OuterRef("post"))),
                campaign=viewer.campaign,
                state__in=[State.PENDING, State.SENT_BACK, State.RESOLVING],
            )
            .select_related("post")
            .annotate(asked=asked)
        )
        passes = Pass.objects.filter(scene=scene).select_related("character")
        self.passes = [
            each
            for each in passes.order_by("pk")
            if viewer.is_gm or not each.private or each.character_id in viewer.plays
        ]
        self.choices = self._choices()

    def _choices(self) -> list[tuple[Question, bool]]:
        """Each with whether its post is private."""
        seen = Exists(self.posts.filter(pk=OuterRef("resolution__post")))
        questions = Question.objects.filter(
            Q(seen) | Q(character__in=self.viewer.plays),
            resolution__post__scene=self.scene,
            closed_at=None,
        ).select_related("resolution__post")
        system = self.viewer.campaign.system
        return [
            (question, question.resolution.post.audience != Audience.EVERYONE)
            for question in questions.order_by("pk")
            if isinstance(task := agenda.Item.load(system, question.item).task, Choice)
            and agenda.open_options(self.board, task)
        ]

    def on_character(self, row: Attendance) -> Wait | None:
        character = row.character
        own = [each for each in self.intentions if each.character_id == character.pk]
        queued = [each for each in own if each.state != State.SENT_BACK]
        passes = [each for each in self.passes if each.character_id == character.pk]
        moves = [each.created_at for each in queued] + [each.created_at for each in passes]
        found = [
            Wait(
                character,
                Reason.SENT_BACK,
                each.asked,
                each.post.audience != Audience.EVERYONE,
                each,
            )
            for each in own
            if each.state == State.SENT_BACK
            and not any(time >= each.asked for time in moves)
            and not _overtaken(each, each.asked)
        ]
        if not any(each.post.audience == Audience.EVERYONE for each in queued):
            found += self._turn(row)
        if row.asked_privately and not (queued or self.tracked):
            found.append(Wait(character, Reason.POST, row.asked_privately, private=True))
        for question, private in self.choices:
            if question.character_id == character.pk:
                choice = Wait(character, Reason.CHOICE, question.resolution.created_at, private)
                found.insert(0 if question.holds else len(found), choice)
        # What the whole scene can see comes first, so that all its readers agree on it.
        first = min(found, key=lambda wait: wait.private, default=None)
        return first and replace(first, away=row.away)

    def _turn(self, row: Attendance) -> list[Wait]:
        since = max(filter(None, (row.asked, row.resolved)), default=None)
        if self.tracked is None:
            asked = row.takes_part and row.asked
            return [Wait(row.character, Reason.POST, since)] if asked and since else []
        key = str(row.character.uuid)
        awaited = any(waits and each.actor == key for each, waits in self.tracked.lines)
        return [Wait(row.character, Reason.DECLARE, since or self._latest())] if awaited else []

    def _latest(self) -> datetime:
        story = self.posts.filter(audience=Audience.EVERYONE).exclude(voice=Voice.OOC)
        posted = story.order_by("-position").values_list("created_at", flat=True).first()
        passed = (each.created_at for each in self.passes if not each.private)
        return max([posted or self.scene.created_at, *passed])

    def on_gms(self, *, others: bool) -> Wait | None:
        held = {question.resolution_id for question, _private in self.choices if question.holds}
        unfinished = self.viewer.campaign.resolutions.filter(
            Exists(self.posts.filter(pk=OuterRef("post"))), finished_at=None
        ).exclude(pk__in=held)
        times = [
            *unfinished.values_list("created_at", flat=True),
            *(each.created_at for each in self.intentions if each.state == State.PENDING),
        ]
        if times:
            return Wait(None, Reason.RESOLVE, min(times))
        if others or not (self.tracked or any(row.takes_part for row in self.rows)):
            return None
        return Wait(None, Reason.NARRATE, self._latest())

    def standing(self, waits: list[Wait]) -> list[Pass]:
        """The passes that nothing has been asked since, and that no post has replaced."""
        busy = {wait.character_id for wait in waits}
        busy |= {each.character_id for each in self.intentions if each.state != State.SENT_BACK}
        answered = {row.character.pk: row.answered for row in self.rows if row.takes_part}
        return [
            each
            for each in self.passes
            if each.character_id not in busy
            and not each.private
            and each.round == self.round
            and (self.tracked or answered.get(each.character_id) == each.position)
        ]
