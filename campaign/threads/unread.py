"""What a member has not read, scene by scene.

A post is unread if it is someone else's and past the member's mark, or if it is flagged. A member
has no mark in a scene until they open it. Until then, posts from before they joined count as read.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from campaign.table.models import Member, Viewer
from campaign.threads.models import Mention, Passage, Post, Scene
from campaign.threads.models.marks import Flag, ReadMark

MAX_COUNT = 50  # counting stops here, so that a long backlog costs no more than a short one


@dataclass(frozen=True)
class UnreadScene:
    scene: Scene
    unread: int
    revealed: bool

    @property
    def capped(self) -> bool:
        return self.unread >= MAX_COUNT


@dataclass(frozen=True)
class Activity:
    posts: int
    last: Post | None
    unread: int
    revealed: bool

    @property
    def capped(self) -> bool:
        return self.unread >= MAX_COUNT


def mark_of(member: Member, scene: OuterRef) -> Subquery:
    return Subquery(ReadMark.objects.filter(member=member, scene=scene).values("position"))


def past_mark(member: Member, mark: int | None) -> Q:
    beyond = Q(created_at__gte=member.joined_at) if mark is None else Q(position__gt=mark)
    return beyond & ~Q(author=member)


def is_past_mark(post: Post, member: Member, mark: int | None) -> bool:
    beyond = post.created_at >= member.joined_at if mark is None else post.position > mark
    return beyond and post.author_id != member.pk


def flags_for(viewer: Viewer) -> QuerySet[Flag]:
    """The viewer's flags, without those on posts that they can no longer see."""
    visible = Exists(Post.objects.visible_to(viewer).filter(pk=OuterRef("post")))
    return Flag.objects.filter(Q(post=None) | visible, member=viewer.member)


def _count(posts: QuerySet[Post]) -> Subquery:
    return Subquery(posts.values(n=Func("pk", function="COUNT", output_field=IntegerField())))


def _flags(viewer: Viewer) -> list[Flag]:
    return list(flags_for(viewer).select_related("post"))


def _scenes_with_counts(viewer: Viewer) -> list[Any]:
    """The scenes that the member can see, those with the latest post first."""
    member = viewer.member
    assert member is not None
    scene = OuterRef(OuterRef("pk"))
    marks = ReadMark.objects.filter(member=member, scene=OuterRef(scene))
    newest = (
        Post.objects.visible_in(scene, viewer)
        .filter(position__gt=Coalesce(Subquery(marks.values("position")), 0))
        .exclude(author=member)
        .order_by("-position")
    )
    window = Post.objects.filter(pk__in=newest.values("pk")[:MAX_COUNT])
    begun = Exists(ReadMark.objects.filter(member=member, scene=scene))
    posts = Post.objects.visible_in(OuterRef("pk"), viewer).order_by("-position")
    latest = Subquery(posts.values("created_at")[:1]).desc(nulls_last=True)
    counted: QuerySet[Any] = Scene.objects.visible_to(viewer).annotate(
        mark=mark_of(member, OuterRef("pk")),
        fresh=_count(window.filter(Q(created_at__gte=member.joined_at) | begun)),
    )
    return list(counted.order_by(latest, "-pk"))


def unread_scenes(viewer: Viewer) -> list[UnreadScene]:
    """The scenes that have anything unread, latest first. Takes two queries."""
    member = viewer.member
    if member is None:
        return []
    flags = defaultdict(list)
    for flag in _flags(viewer):
        flags[flag.scene_id].append(flag)
    found = []
    for each in _scenes_with_counts(viewer):
        own = flags[each.pk]
        again = {f.post for f in own if f.post and not is_past_mark(f.post, member, each.mark)}
        revealed = any(flag.reason == Flag.Reason.REVEALED for flag in own)
        if (unread := min(each.fresh + len(again), MAX_COUNT)) or revealed:
            found.append(UnreadScene(each, unread, revealed))
    return found


def _totals(viewer: Viewer) -> list[Any]:
    posts = Post.objects.visible_in(OuterRef("pk"), viewer)
    return list(
        Scene.objects.visible_to(viewer)
        .annotate(
            total=_count(posts),
            last=Subquery(posts.order_by("-position").values("pk")[:1]),
        )
        .values_list("pk", "total", "last")
    )


def _last_posts(posts: list[int]) -> list[Post]:
    ends = Post.objects.select_related("author__user", "character").defer("body", "html", "frame")
    return list(ends.filter(pk__in=posts))


def activity(viewer: Viewer, scenes: Iterable[Scene]) -> dict[int, Activity]:
    """The post count, last post and unread count of each visible scene. Takes four queries."""
    listed = {scene.pk for scene in scenes}
    rows = [row for row in _totals(viewer) if row[0] in listed]
    last = {post.scene_id: post for post in _last_posts([row[-1] for row in rows if row[-1]])}
    new = {item.scene.pk: (item.unread, item.revealed) for item in unread_scenes(viewer)}
    return {
        key: Activity(total, last.get(key), *new.get(key, (0, False))) for key, total, _last in rows
    }


def first(viewer: Viewer, scene: Scene) -> Post | None:
    """The first unread post in the scene."""
    member = viewer.member
    if member is None:
        return None
    marks = ReadMark.objects.filter(member=member, scene=scene)
    mark = marks.values_list("position", flat=True).first()
    flags = list(flags_for(viewer).filter(scene=scene).select_related("post"))
    return first_from_mark(viewer, scene, mark, flags)


def first_from_mark(
    viewer: Viewer, scene: Scene, mark: int | None, flags: list[Flag]
) -> Post | None:
    """As `first`, when the member's mark and flags are already loaded."""
    member = viewer.member
    assert member is not None
    posts = Post.objects.visible_to(viewer).filter(scene=scene).order_by("position")
    if mark is None and any(flag.post is None for flag in flags):
        return posts.first()
    found = [posts.filter(past_mark(member, mark)).first(), *(flag.post for flag in flags)]
    return min(filter(None, found), key=lambda post: post.position, default=None)


def mentions(viewer: Viewer, most: int) -> list[Post]:
    """The newest unread posts that mention the viewer in text that they can read."""
    return _mentions(viewer, most=most) if viewer.member else []


def _mentions(viewer: Viewer, *, most: int) -> list[Post]:
    member = viewer.member
    assert member is not None
    readable = Exists(Passage.objects.visible_to(viewer).filter(pk=OuterRef("passage")))
    named = Mention.objects.filter(Q(passage=None) | readable, member=member)
    flagged = Exists(Flag.objects.filter(member=member, post=OuterRef("pk")))
    beyond = Q(position__gt=F("mark")) | Q(mark=None, created_at__gte=member.joined_at)
    posts = (
        Post.objects.visible_to(viewer)
        .alias(mark=mark_of(member, OuterRef("scene")))
        .filter(beyond | flagged, pk__in=named.values("post"), removed_at=None)
        .select_related("scene__campaign", "author__user", "character")
    )
    return list(posts.defer("body", "html", "frame").order_by("-created_at")[:most])
