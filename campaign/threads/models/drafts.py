"""What someone has typed and not yet sent."""

from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from campaign.table.models import Campaign, Member, User
from campaign.threads.models.posts import Post
from campaign.threads.models.scenes import Scene

DraftFields = dict[str, Any]  # the composer's fields, as typed; any other text is a `body`
TEXTS = ("body", "ooc", "intention")


class DraftQuerySet(models.QuerySet["Draft"]):
    def written_by(self, user: User) -> "DraftQuerySet":
        return self.filter(Q(user=user) | Q(member__user=user) | Q(member__former_user=user))

    def in_campaign(self, campaign: Campaign) -> "DraftQuerySet":
        return self.filter(Q(campaign=campaign) | Q(scene__campaign=campaign))


class Draft(models.Model):
    """Unsent text, private to its writer: a member's in a scene, or a user's in any text area.

    Clearing a draft keeps its row, so that a save which arrives after the post cannot bring the
    text back. An editor is one open page, and a turn is the number of a change made in that page.
    """

    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    scene = models.ForeignKey(Scene, models.CASCADE, null=True, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")  # if an edit

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    page = models.CharField(max_length=300, blank=True)  # a path
    field = models.CharField(max_length=150, blank=True)  # the text area's id
    label = models.CharField(max_length=300, blank=True)  # the text area's label

    words: "models.JSONField[DraftFields]" = models.JSONField(default=dict)
    version = models.PositiveIntegerField(default=0)
    editor = models.CharField(max_length=32, blank=True)  # the page that saved this text
    # Pairs of a recent editor and its last turn that was saved, posted or dropped.
    heard: "models.JSONField[list[Any]]" = models.JSONField(default=list)
    saved_at = models.DateTimeField(default=timezone.now)

    objects = DraftQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["member", "scene"], condition=Q(post=None), name="one_draft_a_scene"
            ),
            models.UniqueConstraint(fields=["member", "post"], name="one_draft_an_edit"),
            models.UniqueConstraint(fields=["user", "page", "field"], name="one_draft_a_field"),
        ]

    def __str__(self) -> str:
        return f"Draft {self.pk}"

    @property
    def has_text(self) -> bool:
        return any(self.words.get(name, "").strip() for name in TEXTS)

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (self.words.get(name) for name in TEXTS)))
