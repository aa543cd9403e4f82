"""How far each member has read."""

from django.db import models

from campaign.table.models import Member
from campaign.threads.models.posts import Post
from campaign.threads.models.scenes import Scene


class ReadMark(models.Model):
    """The position of the furthest post that a member has been shown. It never moves back."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+")
    position = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "scene"], name="one_mark_a_scene")]

    def __str__(self) -> str:
        return f"Mark of member {self.member_id} in scene {self.scene_id}"


class Flag(models.Model):
    """Marks a post, or with none the whole scene, as unread whatever the member's read mark."""

    class Reason(models.TextChoices):
        FINISHED = "finished"
        REVEALED = "revealed"

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")
    reason = models.CharField(max_length=10, choices=Reason)

    class Meta:
        indexes = [models.Index(fields=["member", "scene"], name="flags_by_member")]

    def __str__(self) -> str:
        return f"Flag for member {self.member_id} in scene {self.scene_id}"
