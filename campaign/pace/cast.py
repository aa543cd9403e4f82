"""A scene's cast: the player characters who take part in it, which may not be all its readers.

The cast is whoever a GM has named. Failing that, in a revealed scene, it is the original recipients
and anyone who has written in it since. Failing that, it is whoever the scene is for.
"""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.db.models.lookups import IsNull

from campaign.ledger.models import Entry, Mention
from campaign.pace.models import Timing
from campaign.play.board import Board
from campaign.table.models import Character, Viewer
from campaign.threads.models import Audience, Post, Scene

OWN = OuterRef("pk")


@dataclass(frozen=True)
class Cast:
    """Conditions for a query of characters. They depend on no private post."""

    is_named: Exists
    was_revealed: Exists
    is_limited: Q  # true if the cast is not every player character
    includes: Q


def cast_of(scene: Any) -> Cast:
    """`scene` is a `Scene`, or an `OuterRef` to one."""
    named = Timing.cast.through.objects.filter(timing__scene=scene)
    original = Scene.participants.through.objects.filter(scene=scene)
    readers = Scene.recipients.through.objects.filter(scene=scene)
    posts = Post.objects.filter(scene=scene, audience=Audience.EVERYONE, removed_at=None)

    def among(rows: QuerySet[Any]) -> Q:
        return Q(Exists(rows.filter(character=OWN)))

    # An index finds the last post. With `Exists`, PostgreSQL may read the whole scene.
    wrote = Subquery(posts.filter(character=OWN).order_by("-position").values("pk")[:1])
    unnamed = ~Exists(original) | among(original) | Q(IsNull(wrote, False))
    reads = ~Exists(readers) | among(readers)
    return Cast(
        Exists(named),
        Exists(original),
        Q(Exists(named) | Exists(original) | Exists(readers)),
        reads & (among(named) | (~Exists(named) & unnamed)),
    )


def _present(scene: Scene, viewer: Viewer) -> list[int]:
    posts = Post.objects.visible_in(scene, viewer).filter(character=OWN).order_by("-position")
    told = Entry.objects.visible_to(viewer).filter(pk=OuterRef("entry"), post__scene=scene)
    named = Mention.objects.filter(character=OWN).alias(told=Subquery(told.values("pk")))
    traces = (posts, named.filter(told__isnull=False).order_by("-entry"))
    cast = cast_of(scene)
    return list(
        Character.objects.in_play()
        .filter(campaign=viewer.campaign)
        .alias(trace=Coalesce(*(Subquery(rows.values("pk")[:1]) for rows in traces)))
        .filter(Q(trace__isnull=False) | Q(cast.is_limited, cast.includes, is_npc=False))
        .values_list("pk", flat=True)
    )


def present(board: Board, scene: Scene, viewer: Viewer) -> tuple[str, ...]:
    """The ids of the characters in play who are in the scene's cast, posts or rolls.

    If the cast is every player character, it is included only until one of them has appeared.
    """
    seen = set(_present(scene, viewer))
    actors = board.table.in_play
    here = [actor for actor in actors if board.characters[actor.id].pk in seen]
    if not any(actor.is_player for actor in here):
        here = [actor for actor in actors if actor.is_player] + here
    return tuple(actor.id for actor in here)
