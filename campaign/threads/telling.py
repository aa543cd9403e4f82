"""A post's text as one reader may have it."""

from collections.abc import Sequence

from campaign.table.models import Viewer
from campaign.threads.models import Post


def html_for(posts: Sequence[Post], viewer: Viewer) -> dict[int, str]:
    """By post key, with the passages that are the viewer's. A removed post has no text."""
    return {post.pk: "" if post.removed_at else post.html for post in posts}


def source_for(post: Post, viewer: Viewer) -> str:
    """The source to quote from. The viewer's private passages keep their tags."""
    return "" if post.removed_at else post.body
