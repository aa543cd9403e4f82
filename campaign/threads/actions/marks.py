from collections.abc import Iterable
from typing import Literal

from campaign.table.models import Member
from campaign.threads.models import Post, Scene


def flag(
    what: Post | Scene, members: Iterable[Member], reason: Literal["finished", "revealed"]
) -> None:
    """Makes it unread again for these members, who can see it. The caller owns the transaction."""
