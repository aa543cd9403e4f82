"""Who a scene is waiting for, and since when, as far as one reader may know."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum

from django.utils import timezone

from campaign.pace.attendance import Attendance
from campaign.pace.clock import Clock
from campaign.pace.wait_data import WaitData, load_wait_data
from campaign.play import turns
from campaign.play.board import Board
from campaign.play.models import Intention, Pass, State
from campaign.table.models import Character, Viewer
from campaign.threads.models import Audience, Scene


class Reason(StrEnum):
    POST = "post"
    DECLARE = "declare"
    SENT_BACK = "sent_back"
    CHOICE = "choice"  # never made automatically, since it can throw dice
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
    # They declared in private this round, but must still look awaited to the other players.
    apparent: bool = False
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
        """Identifies the wait.

        A new key is a new wait, with its own notice and a restarted clock.
        """
        if self.character is None:
            return str(self.reason)
        seat = self.character.stand_in_id or self.character.player_id
        cause = f"round {round}" if self.reason == Reason.DECLARE else self.since.timestamp()
        return f"{cause} {self.private} {seat}"

    def counted_from(self, called: datetime | None) -> datetime:
        """When the clock started.

        In an encounter that is `called`, since the time guessed from posts moves with any new post.
        """
        if called and self.reason == Reason.DECLARE:
            return called
        return max(self.since, called or self.since)


@dataclass(frozen=True)
class SceneWaits:
    waits: list[Wait] = field(default_factory=list)
    passes: list[Pass] = field(default_factory=list)  # those that still stand
    clock: Clock = field(default_factory=Clock)
    round: int | None = None
    changes_at: datetime | None = None  # the next deadline, or start or end of an absence
    # The waits that deadlines run on. Includes the apparent ones, or players could detect them.
    timed: list[Wait] = field(default_factory=list)

    def of(self, character: Character | None) -> Wait | None:
        return next((wait for wait in self.waits if wait.character == character), None)

    def on(self, viewer: Viewer) -> list[Wait]:
        """The waits that the viewer must answer."""
        return [
            wait
            for wait in self.waits
            if (_played_now_by(wait.character, viewer) if wait.character else viewer.is_gm)
        ]


def _superseded(sent_back: Intention, asked: datetime) -> bool:
    """Whether something that the character declared after the question has been resolved."""
    return Intention.objects.filter(
        character=sent_back.character_id,
        post__scene=sent_back.post.scene_id,
        post__audience__in=[Audience.EVERYONE, sent_back.post.audience],
        created_at__gte=asked,
        state=State.RESOLVED,
    ).exists()


def _played_now_by(character: Character, viewer: Viewer) -> bool:
    seat = character.stand_in_id or character.player_id
    return viewer.member is not None and viewer.member.pk == seat


def waits_in(viewer: Viewer, scene: Scene, board: Board | None = None) -> SceneWaits:
    """The scene's waits. The caller has checked that the viewer can see it."""
    if scene.closed_at or scene.is_handout:
        return SceneWaits()
    [facts] = load_wait_data(viewer, [scene])
    return _WaitFinder(viewer, facts, board or Board(viewer.campaign, scene)).waiting()


def waits_in_each(viewer: Viewer, scenes: Sequence[Scene]) -> list[SceneWaits]:
    """The waits of several open, visible scenes. Only an encounter costs extra queries."""
    if not scenes:
        return []
    each = zip(
        load_wait_data(viewer, scenes), Board.for_scenes(viewer.campaign, scenes), strict=True
    )
    return [_WaitFinder(viewer, facts, board).waiting() for facts, board in each]


class _WaitFinder:
    def __init__(self, viewer: Viewer, facts: WaitData, board: Board) -> None:
        self.facts, self.rows, self.is_gm = facts, facts.rows, viewer.is_gm
        self.intentions, self.passes = facts.intentions, facts.passes
        self.tracked = turns.turns(board, facts.scene, viewer=viewer)
        self.round = self.tracked.tracker.round if self.tracked else None
        self.tracked_by_table = self.tracked
        if self.tracked and any(i.post.audience != Audience.EVERYONE for i in self.intentions):
            self.tracked_by_table = turns.turns(board, facts.scene)

    def waiting(self) -> SceneWaits:
        found = [self.on_character(row) for row in self.rows]
        real = (next((wait for wait in each if not wait.apparent), None) for each in found)
        waits, firsts = list(filter(None, real)), [each[0] for each in found if each]
        if wait := self.on_gms(others=any(not wait.private for wait in waits)):
            waits.append(wait)
            firsts.append(wait)
        clock = Clock.of(self.facts.scene, self.round, self.facts.outages)
        shown, timed = ([self._timed(wait, clock) for wait in each] for each in (waits, firsts))
        moments = [*self.facts.absence_times, *(wait.due for wait in shown)]
        ahead = (moment for moment in moments if moment and moment > self.facts.now)
        changes_at = min(ahead, default=None)
        return SceneWaits(shown, self.standing(waits), clock, self.round, changes_at, timed)

    def _timed(self, wait: Wait, clock: Clock) -> Wait:
        key = wait.key_in(self.round)
        call = self.facts.calls.get((wait.character_id, key))
        since = wait.counted_from(call.began_at if call else None)
        due = clock.due(since, of_gm=not wait.character)
        if due and call and call.extended_to:
            due = max(due, call.extended_to)
        return replace(wait, key=key, since=since, due=due)

    def on_character(self, row: Attendance) -> list[Wait]:
        """The character's waits, most important first."""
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
            and not _superseded(each, each.asked)
        ]
        if not any(each.post.audience == Audience.EVERYONE for each in queued):
            found += self._turn(row)
        if row.asked_privately and not self.tracked and all(each.replaced for each in queued):
            found.append(Wait(character, Reason.POST, row.asked_privately, private=True))
        for question in self.facts.questions:
            if question.character_id == character.pk and question.asked_at:
                private = question.resolution.post.audience != Audience.EVERYONE
                choice = Wait(character, Reason.CHOICE, question.asked_at, private)
                found.insert(0 if question.holds else len(found), choice)
        # Public waits come first, so that all the scene's readers see the same one.
        found.sort(key=lambda wait: wait.private)
        return [replace(wait, away=row.seat in self.facts.away) for wait in found]

    def _turn(self, row: Attendance) -> list[Wait]:
        since = max(filter(None, (row.asked, row.resolved)), default=None)
        if self.tracked is None:
            asked = row.takes_part and row.asked
            return [Wait(row.character, Reason.POST, since)] if asked and since else []
        key = str(row.character.uuid)
        awaited, seems_so = (
            tracked and any(waits and each.actor == key for each, waits in tracked.lines)
            for tracked in (self.tracked, self.tracked_by_table)
        )
        wait = Wait(row.character, Reason.DECLARE, since or self._latest(), apparent=not awaited)
        return [wait] if seems_so else []

    def _latest(self) -> datetime:
        passed = (each.created_at for each in self.passes if not each.private)
        return max([self.facts.posted or self.facts.scene.created_at, *passed])

    def on_gms(self, *, others: bool) -> Wait | None:
        held = {question.resolution_id for question in self.facts.questions if question.holds}
        pending = (each for each in self.intentions if each.state == State.PENDING)
        times = [
            *(at for key, at in self.facts.unfinished.items() if key not in held),
            *(each.created_at for each in pending if not (self.is_gm and each.replaced)),
        ]
        if times:
            return Wait(None, Reason.RESOLVE, min(times))
        if others or not (self.tracked or any(row.takes_part for row in self.rows)):
            return None
        return Wait(None, Reason.NARRATE, self._latest())

    def standing(self, waits: list[Wait]) -> list[Pass]:
        """The passes still in force: nothing was asked since, and no post has replaced them."""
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
