"""Reveals a post or a passage, if it is unchanged since the GM read it and has content to show."""

from django.db import transaction
from django.utils.translation import gettext as _

from campaign.play import audience
from campaign.table.actions.members import lock_as_gm
from campaign.table.errors import ActionError
from campaign.table.models import Member
from campaign.threads.actions import reveal
from campaign.threads.models import Passage, Post, Recipients


def _require_version(gm: Member, post: Post, version: int | None) -> None:
    lock_as_gm(gm)
    post.refresh_from_db()
    if version is not None and version != post.version:
        raise ActionError(_("The post has been edited since you loaded it. Read it again."))


@transaction.atomic
def reveal_post(gm: Member, post: Post, circle: Recipients, version: int | None = None) -> None:
    """`version` is the post's, as the GM read it."""
    _require_version(gm, post, version)
    if hasattr(post, "resolution") and not (
        post.body or audience.shown_entries().filter(post=post).exists()
    ):
        raise ActionError(_("This post has only secret rolls. Reveal them from the roll log."))
    reveal.reveal_post(gm, post, circle)


@transaction.atomic
def reveal_passage(
    gm: Member, passage: Passage, circle: Recipients, version: int | None = None
) -> None:
    _require_version(gm, passage.post, version)
    reveal.reveal_passage(gm, passage, circle)
