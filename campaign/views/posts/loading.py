"""Loads everything needed to render a list of posts, in a constant number of queries."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model, OuterRef, Q, Subquery

from campaign.play.models import Intention, Remark
from campaign.table.models import Character, Member, Viewer
from campaign.threads.models import Audience, Post, Scene

TEXTS = ("body", "html", "frame")


@dataclass
class Rows:
    """Related rows, by the post's primary key."""

    remarks: dict[int, list[Remark]] = field(default_factory=lambda: defaultdict(list))
    recipients: dict[int, list[Character]] = field(default_factory=lambda: defaultdict(list))
    # Both leave out the posts that the viewer cannot see.
    answer: dict[int, Post] = field(default_factory=dict)
    answers: dict[int, list[Intention]] = field(default_factory=lambda: defaultdict(list))


def _intentions(viewer: Viewer, posts: list[int], resolutions: list[int]) -> list[Any]:
    def seen(post: str) -> Subquery:
        return Subquery(Post.objects.visible_to(viewer).filter(pk=OuterRef(post)).values("pk"))

    return list(
        Intention.objects.filter(Q(post__in=posts) | Q(resolution__in=resolutions))
        .annotate(seen=seen("post"), answer_seen=seen("resolution__post"))
        .select_related("post", "resolution__post")
        .defer(*(f"{post}__{text}" for post in ("post", "resolution__post") for text in TEXTS))
    )


def _remarks(intentions: list[int]) -> list[Remark]:
    return list(Remark.objects.filter(intention__in=intentions))


def _recipients(posts: list[int]) -> list[Any]:
    named = Post.recipients.through.objects.filter(post__in=posts)
    return list(named.select_related("character").order_by("pk"))


def _scenes(keys: set[int]) -> list[Scene]:
    return list(Scene.objects.filter(pk__in=keys))


def _members(keys: set[int]) -> list[Member]:
    return list(Member.objects.filter(pk__in=keys).select_related("user"))


def _characters(keys: set[int]) -> list[Character]:
    return list(Character.objects.filter(pk__in=keys).select_related("sheet"))


def _attach(load: Any, *links: tuple[Iterable[Model], str]) -> None:
    """Fills each named relation on its rows. Rows that refer to one object share an instance."""
    wanted = [(row, name) for rows, name in links for row in rows if getattr(row, f"{name}_id")]
    found = {each.pk: each for each in load({getattr(row, f"{name}_id") for row, name in wanted})}
    for row, name in wanted:
        row._state.fields_cache[name] = found[getattr(row, f"{name}_id")]


def load(posts: list[Post], viewer: Viewer) -> Rows:
    """Fills the posts' relations. Their `resolution` must be loaded already."""
    rows, by_key = Rows(), {post.pk: post for post in posts}
    resolutions = [post.resolution.pk for post in posts if hasattr(post, "resolution")]
    intentions = _intentions(viewer, list(by_key), resolutions)
    declared = {each.pk: each for each in intentions if each.post_id in by_key}
    for post in posts:
        post._state.fields_cache["intention"] = None
    for intention in intentions:
        if intention.pk in declared:
            intention.post = by_key[intention.post_id]
        if intention.answer_seen:
            rows.answer[intention.post_id] = intention.resolution.post
            if intention.seen:
                rows.answers[intention.answer_seen].append(intention)
    for remark in _remarks(list(declared)):
        rows.remarks[declared[remark.intention_id].post_id].append(remark)
    for named in _recipients([post.pk for post in posts if post.audience == Audience.CHOSEN]):
        rows.recipients[named.post_id].append(named.character)
    _attach(_scenes, ([post for post in posts if not Post.scene.is_cached(post)], "scene"))
    _attach(_members, (posts, "author"), ([each.post for each in intentions], "author"))
    _attach(_characters, (posts, "character"), (intentions, "character"), (intentions, "target"))
    return rows
