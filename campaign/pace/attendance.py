"""When each player character was last asked and last answered, as far as one reader can see."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import (
    BigIntegerField,
    BooleanField,
    Exists,
    ExpressionWrapper,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
)
from django.db.models.functions import Coalesce, Greatest

from campaign.pace.cast import cast_of
from campaign.play.models import Pass
from campaign.table.models import Character, Viewer
from campaign.threads.models import Audience, Post, Scene, Voice

OWN, HERE = OuterRef("pk"), OuterRef("here")


@dataclass(frozen=True)
class Attendance:
    scene: int
    character: Character
    seat: int  # key of the member who plays them now
    takes_part: bool
    answered: int  # position of their last pass, or post for the whole scene
    asked: datetime | None  # time of the first unanswered post for the whole scene
    asked_privately: datetime | None
    resolved: datetime | None  # when the intention in their latest post was resolved


def prompts(posts: QuerySet[Post]) -> QuerySet[Post]:
    """The GM's posts that call for an answer, annotated with `at`, when the wait began."""
    return posts.filter(
        Q(voice=Voice.NARRATOR) | Q(character__is_npc=True),
        Q(resolution=None) | Q(resolution__finished_at__isnull=False),
    ).annotate(at=Coalesce("revealed_at", "resolution__finished_at", "created_at"))


def _last(posts: QuerySet[Post], field: str) -> Subquery:
    return Subquery(posts.order_by("-position").values(field)[:1])


def _first_after(asking: QuerySet[Any], position: str) -> Subquery:
    unanswered = asking.filter(position__gt=OuterRef(position))
    return Subquery(unanswered.order_by("position").values("at")[:1])


def _own(private: QuerySet[Post], viewer: Viewer) -> QuerySet[Post]:
    """Keeps a player's own private prompts.

    Another's private wait would show who else has a passage, and when they answer.
    """
    if viewer.is_gm:
        return private
    asked: QuerySet[Any] = private.alias(whom=Coalesce(OWN, 0, output_field=BigIntegerField()))
    return asked.filter(whom__in=viewer.plays)


def _answered(posts: QuerySet[Post], passes: QuerySet[Pass]) -> Greatest:
    passed = Subquery(passes.filter(character=OWN).order_by("-position").values("position")[:1])
    spoken = _last(posts.filter(character=OWN), "position")
    return Greatest(Coalesce(spoken, Value(0)), Coalesce(passed, Value(0)))


def _rows(viewer: Viewer, scenes: tuple[int, ...], narrow: tuple[int, ...]) -> list[Any]:
    """One row for each character and scene. `narrow` lists the scenes that are not for everyone."""
    seen = Post.objects.visible_in(HERE, viewer).filter(removed_at=None)
    shared = Post.objects.filter(scene=HERE, removed_at=None, audience=Audience.EVERYONE)
    # Not a join, which PostgreSQL would start from every post that was ever for the character.
    named = Post.recipients.through.objects.filter(post=OWN, character=OuterRef(OWN))
    chosen = seen.filter(audience=Audience.CHOSEN).alias(named=Subquery(named.values("pk")))
    private = prompts(chosen).filter(Q(named__isnull=False))
    passes = Pass.objects.filter(scene=HERE)
    in_public = Post.objects.filter(
        character=OWN, audience=Audience.EVERYONE, scene__audience=Audience.EVERYONE
    ).order_by("-pk")
    cast = cast_of(HERE)
    characters = (
        Character.objects.in_play()
        .filter(campaign=viewer.campaign, is_npc=False, campaign__scenes__in=scenes)
        .annotate(here=F("campaign__scenes"), seat=Coalesce("stand_in", "player"))
        .filter(Q(stand_in__user__isnull=False) | Q(player__user__isnull=False))
    )
    if narrow:
        inside = Scene.recipients.through.objects.filter(scene=HERE, character=OWN)
        characters = characters.filter(~Q(here__in=narrow) | Exists(inside))
    rows: QuerySet[Any] = characters.annotate(
        answered=_answered(shared, passes.filter(private=False)),
        answered_privately=_answered(seen, passes),
        asked=_first_after(prompts(shared), "answered"),
        asked_privately=_first_after(_own(private, viewer), "answered_privately"),
        resolved=_last(shared.filter(character=OWN), "intention__resolution__finished_at"),
        last_asked=_last(prompts(shared), "at"),
        spoke_at=Subquery(in_public.values("created_at")[:1]),
        spoke_in=Subquery(in_public.values("scene__created_at")[:1]),
        cast_is_named=cast.is_named,
        was_revealed=cast.was_revealed,
        in_cast=ExpressionWrapper(cast.includes, BooleanField()),
    ).order_by("pk")
    return list(rows)


def attendance(viewer: Viewer, scenes: Sequence[Scene]) -> list[Attendance]:
    """Takes one query. A private post never answers a public one, or the others could detect it."""
    by_key = {scene.pk: scene for scene in scenes}
    narrow = tuple(scene.pk for scene in scenes if scene.audience != Audience.EVERYONE)
    return [
        Attendance(
            c.here,
            c,
            c.seat,
            _takes_part(c, by_key[c.here]),
            c.answered,
            c.asked,
            c.asked_privately if c.in_cast or not c.was_revealed else None,
            c.resolved,
        )
        for c in _rows(viewer, tuple(by_key), narrow)
    ]


def _takes_part(row: Any, scene: Scene) -> bool:
    """Whether they are in the cast and, unless a GM named it, are not busy elsewhere."""
    if row.cast_is_named or not row.in_cast:
        return bool(row.in_cast)
    last_asked = row.last_asked or scene.created_at
    if row.spoke_in and row.spoke_in > max(last_asked, scene.created_at):
        return False  # the story has moved on to a later scene
    if row.answered or row.was_revealed or scene.audience != Audience.EVERYONE:
        return True
    elsewhere = row.spoke_at and row.spoke_at > scene.created_at
    return not elsewhere and row.created_at <= last_asked
