"""Loads everything needed to render a list of posts, in a constant number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from campaign.play.models import Intention, Question, Remark
from campaign.table.models import Character, Viewer
from campaign.threads.models import Audience, Post

TEXTS = [
    f"{post}__{text}" for post in ("post", "resolution__post") for text in ("body", "html", "frame")
]


def with_details(posts: QuerySet[Post]) -> QuerySet[Any]:
    """Few posts have remarks or questions, so the two flags usually save a query each."""
    return posts.select_related("author__user", "intention", "resolution").annotate(
        has_remarks=Exists(Remark.objects.filter(intention=OuterRef("intention")).order_by()),
        has_questions=Exists(Question.objects.filter(resolution=OuterRef("resolution"))),
    )


class PostRows:
    """The rows that belong with some posts, as far as the viewer may see them.

    The posts are visible to the viewer, and were loaded through `with_details`. `also` picks more
    intentions to load in the same query.
    """

    def __init__(self, posts: Sequence[Any], viewer: Viewer, also: Q | None = None) -> None:
        self.posts: Sequence[Post] = posts
        self.viewer = viewer
        declared = [post.intention for post in posts if hasattr(post, "intention")]
        resolutions = {post.resolution.pk for post in posts if hasattr(post, "resolution")}
        resolutions |= {each.resolution_id for each in declared if each.resolution_id}
        linked = Intention.objects.filter(Q(resolution__in=resolutions) | (also or Q()))
        loaded = list(linked.select_related("post__author__user", "resolution__post").defer(*TEXTS))
        answers = {each: each.resolution.post for each in loaded if each.resolution}
        visible = self._visible([*(each.post for each in loaded), *answers.values()])

        self.intentions = [each for each in loaded if each.post_id in visible]
        self.declared: list[Intention] = declared
        self.questioned = [post.resolution.pk for post in posts if post.has_questions]
        # These four are by the post's primary key.
        self.answer: dict[int, Post] = {}
        self.answered: dict[int, list[Intention]] = defaultdict(list)
        self.remarks: dict[int, list[Remark]] = defaultdict(list)
        self.recipients: dict[int, list[Character]] = defaultdict(list)

        for intention in self.intentions:
            if (answer := answers.get(intention)) and answer.pk in visible:
                self.answer[intention.post_id] = answer
                self.answered[answer.pk].append(intention)
        if remarked := {post.intention.pk: post.pk for post in posts if post.has_remarks}:
            for remark in Remark.objects.filter(intention__in=remarked):
                self.remarks[remarked[remark.intention_id]].append(remark)
        if private := [post.pk for post in posts if post.audience == Audience.CHOSEN]:
            named = Post.recipients.through.objects.filter(post__in=private)
            for each in self._with_characters(list(named.order_by("pk")), "character"):
                self.recipients[each.post_id].append(each.character)
        self._with_characters([*posts, *declared, *self.intentions], "character")
        self._with_characters(declared, "target")

    def _visible(self, linked: list[Post]) -> set[int]:
        """The keys of those that the viewer can see. Only a private one can need a query."""
        scenes = {post.scene_id for post in self.posts}
        visible = {post.pk for post in self.posts} | {
            post.pk
            for post in linked
            if self.viewer.is_gm or (post.audience == Audience.EVERYONE and post.scene_id in scenes)
        }
        if unsure := {post.pk for post in linked} - visible:
            posts = Post.objects.visible_to(self.viewer).filter(pk__in=unsure)
            visible.update(posts.values_list("pk", flat=True))
        return visible

    def _with_characters(self, rows: list[Any], field: str) -> list[Any]:
        for row in rows:
            if character := self.viewer.characters.get(getattr(row, f"{field}_id")):
                setattr(row, field, character)
        return rows
