"""Full-text search, on each database's own index."""

from campaign.threads.models import Post


def index(post: Post) -> None:
    """Call it once the post's text and passages are stored."""
