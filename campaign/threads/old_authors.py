"""Backfills `as_gm` for the posts and images that were stored without it.

Only a GM can write as the narrator or an NPC, so those posts show when each member was a GM.
Between such a post and the member's nearest post as their own character, the role is unknown. It
then counts as GM, which hides more.

A migration and the import of a version 1 archive share this, so it takes its models from `apps`.
"""

from datetime import UTC, datetime
from typing import Any

from django.db.models import Exists, Max, Min, OuterRef, Q

ALWAYS = datetime(1900, 1, 1, tzinfo=UTC), datetime(4000, 1, 1, tzinfo=UTC)
GMS_ONLY = Q(voice="narrator") | Q(character__is_npc=True) | Q(audience="gms")


def complete(apps: Any, campaign: Any) -> None:
    """Clears `as_gm`, which starts as true, on the rows that a player wrote."""
    posts = apps.get_model("threads", "Post")._base_manager.filter(scene__campaign=campaign.pk)
    images = apps.get_model("threads", "Image")._base_manager.filter(campaign=campaign.pk)
    edits = apps.get_model("threads", "Revision")._base_manager
    seats = apps.get_model("table", "Member")._base_manager.filter(campaign=campaign.pk)
    for place, seat in enumerate(seats.order_by("pk")):
        own, uploads = posts.filter(author=seat).exclude(GMS_ONLY), images.filter(uploader=seat)
        if term := _term_as_gm(seat, posts, edits, founder=place == 0):
            edited = edits.filter(post=OuterRef("pk"), replaced_at__gt=term[0])
            own = own.exclude(created_at__gt=term[0], created_at__lt=term[1])
            own = own.exclude(Exists(edited.filter(replaced_at__lt=term[1])))
            uploads = uploads.exclude(created_at__gt=term[0], created_at__lt=term[1])
        own.update(as_gm=False)
        uploads.update(as_gm=False)


def _ends(rows: Any, column: str) -> list[datetime]:
    return [time for time in rows.aggregate(Min(column), Max(column)).values() if time]


def _term_as_gm(
    seat: Any, posts: Any, edits: Any, *, founder: bool
) -> tuple[datetime, datetime] | None:
    """The times between which the member may have been a GM."""
    of_gms = posts.filter(GMS_ONLY)
    known = _ends(of_gms.filter(author=seat), "created_at")
    known += _ends(edits.filter(post__in=of_gms, replaced_by=seat), "replaced_at")
    known += [ALWAYS[0]] * founder + [ALWAYS[1]] * (seat.role == "gm")
    if not known:
        return None
    played = posts.filter(author=seat, character__player=seat)
    before = _ends(played.filter(created_at__lt=min(known)), "created_at")
    after = _ends(played.filter(created_at__gt=max(known)), "created_at")
    return max(before, default=ALWAYS[0]), min(after, default=ALWAYS[1])
