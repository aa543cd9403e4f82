"""What a member has typed and not yet sent."""

from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from campaign.table.models import Member
from campaign.threads.models.posts import Post
from campaign.threads.models.scenes import Scene

Words = dict[str, Any]  # the composer's fields, as typed
TEXTS = ("body", "ooc", "intention")


class Draft(models.Model):
    """For its member's eyes alone.

    The row outlives its words, so that a save which arrives after the post can be told from a new
    draft. An editor is one open page, which counts its changes in turns.
    """

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")  # if an edit
    words: "models.JSONField[Words]" = models.JSONField(default=dict)
    version = models.PositiveIntegerField(default=0)
    editor = models.CharField(max_length=32, blank=True)  # the one that wrote these words
    # The latest editors, each with the last of its turns that was saved, posted or given up.
    heard: "models.JSONField[list[Any]]" = models.JSONField(default=list)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["member", "scene"], condition=Q(post=None), name="one_draft_a_scene"
            ),
            models.UniqueConstraint(fields=["member", "post"], name="one_draft_an_edit"),
        ]

    def __str__(self) -> str:
        return f"Draft of member {self.member_id} in scene {self.scene_id}"

    @property
    def has_text(self) -> bool:
        return any(self.words.get(name, "").strip() for name in TEXTS)

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (self.words.get(name) for name in TEXTS)))
