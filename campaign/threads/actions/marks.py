"""Read marks and unread flags. They are personal, so moving one takes no campaign lock."""

from collections.abc import Collection, Iterable
from typing import Literal

from django.db import transaction
from django.db.models import OuterRef, Subquery

from campaign.table.models import Member, Viewer
from campaign.threads.models import Post, Scene
from campaign.threads.models.marks import Flag, ReadMark


def flag(
    what: Post | Scene, members: Iterable[Member], reason: Literal["finished", "revealed"]
) -> None:
    """Marks it unread again for these members, who must see it. The caller owns the transaction."""
    keys = {member.pk for member in members}
    post = what if isinstance(what, Post) else None
    scene = post.scene_id if post else what.pk
    if post and reason == "finished":
        keys.discard(post.author_id)
        # Flag only those who have read past it. The others would collect a flag for every missed
        # roll.
        past = ReadMark.objects.filter(scene=scene, member__in=keys, position__gte=post.position)
        keys = set(past.values_list("member", flat=True))
    # Insert new rows, so that a page rendered before now cannot clear them.
    Flag.objects.filter(member__in=keys, scene=scene, post=post, reason=reason).delete()
    Flag.objects.bulk_create(
        Flag(member_id=key, scene_id=scene, post=post, reason=reason) for key in sorted(keys)
    )


def advance(member: Member, scene: int, position: int) -> None:
    behind = ReadMark.objects.filter(member=member, scene=scene, position__lt=position)
    if not behind.update(position=position):
        mark = ReadMark(member=member, scene_id=scene, position=position)
        ReadMark.objects.bulk_create([mark], ignore_conflicts=True)
        behind.update(position=position)  # another tab may have made the mark first


def clear(flags: Collection[Flag]) -> None:
    if flags:
        Flag.objects.filter(pk__in=[each.pk for each in flags]).delete()


@transaction.atomic
def read_all(member: Member, only: Scene | None = None) -> None:
    """Moves each mark to the last post that the member can see, as reading would."""
    viewer = Viewer.of(member)
    posts = Post.objects.visible_to(viewer).filter(scene=OuterRef("pk")).order_by("-position")
    marks = ReadMark.objects.filter(member=member, scene=OuterRef("pk"))
    scenes = Scene.objects.visible_to(viewer).annotate(
        end=Subquery(posts.values("position")[:1]), mark=Subquery(marks.values("position"))
    )
    flags = Flag.objects.filter(member=member)
    if only:
        scenes, flags = scenes.filter(pk=only.pk), flags.filter(scene=only)
    for scene, end, mark in scenes.values_list("pk", "end", "mark"):
        if (end or 0) > (mark or 0):
            advance(member, scene, end)
    flags.delete()
