from django.db import models
from django.utils import timezone

from campaign.table.models import Member
from campaign.threads.models.posts import Post
from campaign.threads.models.scenes import Scene


class Event(models.Model):
    """Something that may need a notice, saved with the write that caused it.

    Background work deletes it in the transaction that handles it, so it is handled exactly once.
    """

    class Kind(models.TextChoices):
        POSTED = "posted"
        MENTIONED = "mentioned"
        DECLARED = "declared"
        SENT_BACK = "sent_back"
        RESOLVED = "resolved"
        REVEALED = "revealed"
        MOVED = "moved"  # anything else that can change who is awaited

    kind = models.CharField(max_length=10, choices=Kind)
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+", db_index=False)
    # Whom it is about: the member who was mentioned, or to whom it was revealed.
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.kind} in scene {self.scene_id}"
