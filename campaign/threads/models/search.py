"""The searchable text of posts."""

from typing import Self

from django.db import models
from django.db.models import OuterRef, Q, Subquery

from campaign.table.models import Campaign, Character, Viewer
from campaign.threads.models.posts import Passage, Post
from campaign.threads.models.scenes import Scene


class DocumentQuerySet(models.QuerySet["Document"]):
    def visible_to(self, viewer: Viewer) -> Self:
        # Not `Exists`, which PostgreSQL may answer by listing every visible post first.
        post = Post.objects.visible_to(viewer).filter(pk=OuterRef("post"), removed_at=None)
        passage = Passage.objects.visible_to(viewer).filter(pk=OuterRef("passage"))
        return self.alias(
            seen_post=Subquery(post.values("pk")), seen_passage=Subquery(passage.values("pk"))
        ).filter(Q(passage=None) | Q(seen_passage__isnull=False), seen_post__isnull=False)


class Document(models.Model):
    """A post's public text with its intention, or one of its passages. See `search.fulltext`."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    passage = models.ForeignKey(Passage, models.CASCADE, null=True, related_name="+")
    intention = models.TextField(blank=True)  # as typed
    # Copied from the post, so that an index can list the newest of each.
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+", db_index=False)
    character = models.ForeignKey(
        Character, models.CASCADE, null=True, related_name="+", db_index=False
    )
    written_at = models.DateTimeField()
    words = models.TextField()  # case- and accent-folded, with spaces around each word

    objects = DocumentQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=[scope, "written_at", "post"], name=f"documents_by_{scope}")
            for scope in ("campaign", "scene", "character")
        ]

    def __str__(self) -> str:
        return f"Document of post {self.post_id}"
