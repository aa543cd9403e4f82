"""Where each player character stands in a scene's posts, as far as one reader can see."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Greatest

from campaign.pace.models import Absence, Timing
from campaign.play.models import Pass
from campaign.table.models import Character, Viewer
from campaign.threads.models import Audience, Post, Scene, Voice

OWN = OuterRef("pk")


@dataclass(frozen=True)
class Attendance:
    character: Character
    takes_part: bool
    answered: int  # the position up to which they have, by a post for the whole scene or a pass
    asked: datetime | None  # by the first post for the whole scene that they have not answered
    asked_privately: datetime | None
    resolved: datetime | None  # when the intention in their latest post was
    away: bool


def prompts(posts: QuerySet[Post]) -> QuerySet[Post]:
    """The GM's posts that call for an answer, each with the time from which it has."""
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
    """Another's private wait would tell who else has a passage, and when they answer."""
    if viewer.is_gm:
        return private
    asked: QuerySet[Any] = private.alias(whom=Coalesce(OWN, 0, output_field=BigIntegerField()))
    return asked.filter(whom__in=viewer.plays)


def _answered(posts: QuerySet[Post], passes: QuerySet[Pass]) -> Greatest:
    passed = Subquery(passes.filter(character=OWN).order_by("-position").values("position")[:1])
    spoken = _last(posts.filter(character=OWN), "position")
    return Greatest(Coalesce(spoken, Value(0)), Coalesce(passed, Value(0)))


def attendance(viewer: Viewer, scene: Scene) -> list[Attendance]:
    """In one query. Only a post for the whole scene answers one: else the others could tell."""
    seen = Post.objects.visible_to(viewer).filter(scene=scene, removed_at=None)
    shared = Post.objects.filter(scene=scene, removed_at=None, audience=Audience.EVERYONE)
    private = prompts(seen.filter(audience=Audience.CHOSEN, recipients=OWN))
    passes = Pass.objects.filter(scene=scene)
    in_public = Post.objects.filter(
        character=OWN, audience=Audience.EVERYONE, scene__audience=Audience.EVERYONE
    ).order_by("-pk")
    listed = Timing.cast.through.objects.filter(timing__scene=scene)
    characters = (
        Character.objects.in_play()
        .filter(campaign=viewer.campaign, is_npc=False)
        .annotate(seat=Coalesce("stand_in", "player"))
        .filter(Q(stand_in__user__isnull=False) | Q(player__user__isnull=False))
    )
    if scene.audience != Audience.EVERYONE:
        characters = characters.filter(pk__in=scene.recipients.all())
    rows: QuerySet[Any] = characters.annotate(
        answered=_answered(shared, passes.filter(private=False)),
        answered_privately=_answered(seen, passes),
        asked=_first_after(prompts(shared), "answered"),
        asked_privately=_first_after(_own(private, viewer), "answered_privately"),
        resolved=_last(shared.filter(character=OWN), "intention__resolution__finished_at"),
        last_asked=_last(prompts(shared), "at"),
        spoke_at=Subquery(in_public.values("created_at")[:1]),
        spoke_in=Subquery(in_public.values("scene__created_at")[:1]),
        has_cast=Exists(listed),
        in_cast=Exists(listed.filter(character=OWN)),
        away=Exists(Absence.objects.current().filter(member=OuterRef("seat"))),
    ).order_by("pk")
    return [
        Attendance(
            c, _takes_part(c, scene), c.answered, c.asked, c.asked_privately, c.resolved, c.away
        )
        for c in rows
    ]


def _takes_part(row: Any, scene: Scene) -> bool:
    if row.has_cast:
        return bool(row.in_cast)
    last_asked = row.last_asked or scene.created_at
    if row.spoke_in and row.spoke_in > max(last_asked, scene.created_at):
        return False  # the story has moved on to a later scene
    if row.answered or scene.audience != Audience.EVERYONE:
        return True
    elsewhere = row.spoke_at and row.spoke_at > scene.created_at
    return not elsewhere and row.created_at <= last_asked
