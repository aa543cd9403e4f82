"""A scene's summary: the facts behind who is awaited and who is present, for every reader at once.

It holds private facts too, so no page shows it. `waits` and `cast` keep what one reader may know.
"""

from datetime import datetime

from msgspec import Struct

from campaign.table.models import Viewer
from campaign.threads.models import Post, Voice


class Readers(Struct):
    """Who can read a private post besides the GMs, as `Post.objects.visible_in` has it."""

    characters: set[int] = set()
    author: int | None = None

    def include(self, viewer: Viewer) -> bool:
        if viewer.is_gm or viewer.member is None:
            return viewer.is_gm
        return viewer.member.pk == self.author or not self.characters.isdisjoint(viewer.plays)


class OnPost(Struct, kw_only=True):
    """Something that is as private as its post."""

    private: Readers | None  # None if the post is for the whole scene

    def seen_by(self, viewer: Viewer) -> bool:
        return self.private is None or self.private.include(viewer)


class OpenIntention(OnPost):
    pk: int
    character: int | None
    state: str
    created_at: datetime
    declares: bool  # it is still the character's move for the round of an encounter
    replaced: bool = False  # standing orders, replaced by a private declaration
    asked: datetime | None = None  # when it was sent back, unless a later one has been resolved


class OpenQuestion(OnPost):
    resolution: int
    character: int
    holds: bool
    asked_at: datetime | None


class OpenResolution(OnPost):
    pk: int
    created_at: datetime


class LastPass(Struct):
    character: int
    private: bool
    position: int
    round: int | None
    late: bool
    created_at: datetime


class CallTimes(Struct):
    character: int | None
    key: str
    began_at: datetime
    extended_to: datetime | None


class Attendance(Struct):
    """A player character's answers in public.

    A private post never answers a public one, or the other players could detect it.
    """

    answered: int = 0  # position of their last pass or post
    wrote: bool = False
    asked: datetime | None = None  # time of the first prompt since
    resolved: datetime | None = None  # when the intention in their last post was resolved


class Summary(Struct):
    """A prompt is a GM's post that calls for an answer. Characters are given by their keys."""

    # Of the posts for the whole scene:
    posted: datetime | None = None  # the last in-story one
    first_prompt: datetime | None = None
    last_prompt: datetime | None = None

    attendance: dict[int, Attendance] = {}  # of those who have answered
    asked_privately: dict[int, datetime] = {}
    appeared: set[int] = set()  # in any post or roll
    appeared_openly: set[int] = set()  # in one that all the scene's readers see

    recipients: set[int] | None = None  # None if the scene is for everyone
    participants: set[int] = set()  # the recipients before the scene was revealed
    named_cast: set[int] = set()

    intentions: list[OpenIntention] = []
    questions: list[OpenQuestion] = []
    unfinished: list[OpenResolution] = []
    passes: list[LastPass] = []
    calls: list[CallTimes] = []

    def attendance_of(self, character: int) -> Attendance:
        return self.attendance.get(character) or Attendance(asked=self.first_prompt)

    def add(self, post: Post) -> None:
        """Takes in a post that has just been written for the whole scene."""
        if post.voice == Voice.OOC:
            return
        self.posted, speaker = post.created_at, post.character
        if speaker:
            self.appeared.add(speaker.pk)
            self.appeared_openly.add(speaker.pk)
        if speaker and not speaker.is_npc:
            self.attendance[speaker.pk] = Attendance(post.position, wrote=True)
            self.asked_privately.pop(speaker.pk, None)
            return
        self.first_prompt, self.last_prompt = self.first_prompt or self.posted, self.posted
        for each in self.attendance.values():
            each.asked = each.asked or self.posted
