"""Reveals, together with what the rolls on the revealed posts bring to light."""

from collections import defaultdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaign.ledger.models import Mention, Visibility
from campaign.play import circles
from campaign.table.actions.members import take_chair
from campaign.table.models import Member
from campaign.table.refusal import Refused
from campaign.threads.actions import meetings, reveal
from campaign.threads.models import Circle, Passage, Post, Scene


def _rolled_npcs_appear(posts: QuerySet[Post]) -> None:
    mentions = Mention.objects.filter(
        entry__post__in=posts, character__is_npc=True, character__introduced=False
    ).exclude(entry__visibility=Visibility.SECRET)
    strangers = defaultdict(set)
    for mention in mentions.select_related("character", "entry__post__scene"):
        strangers[mention.entry.post].add(mention.character)
    for post, characters in strangers.items():
        meetings.appear(characters, post)


def _require_as_read(gm: Member, post: Post, version: int | None) -> None:
    take_chair(gm)
    post.refresh_from_db()
    if version is not None and version != post.version:
        raise Refused(_("The post has been edited since you loaded it. Read it again."))


@transaction.atomic
def reveal_post(gm: Member, post: Post, circle: Circle, version: int | None = None) -> None:
    """`version` is the post's, as the GM read it."""
    _require_as_read(gm, post, version)
    if hasattr(post, "resolution") and not (
        post.body or circles.shown_entries().filter(post=post).exists()
    ):
        raise Refused(_("This post has only secret rolls. Open those from the roll log."))
    reveal.reveal_post(gm, post, circle)
    _rolled_npcs_appear(Post.objects.filter(pk=post.pk))


@transaction.atomic
def reveal_passage(
    gm: Member, passage: Passage, circle: Circle, version: int | None = None
) -> None:
    _require_as_read(gm, passage.post, version)
    reveal.reveal_passage(gm, passage, circle)


@transaction.atomic
def reveal_scene(gm: Member, scene: Scene, circle: Circle) -> None:
    reveal.reveal_scene(gm, scene, circle)
    _rolled_npcs_appear(scene.posts.all())
