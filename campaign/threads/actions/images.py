from collections.abc import Collection, Mapping
from uuid import UUID

from campaign.table.models import Member
from campaign.threads.models import Passage, Post


def show(writer: Member, post: Post, images: Mapping[Passage | None, Collection[UUID]]) -> None:
    """Records all the images that the post now shows. The caller owns the transaction."""
