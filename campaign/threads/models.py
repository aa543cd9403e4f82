from typing import Self
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from campaign.table.models import Campaign, Character, Member, Viewer

PAGE_SIZE = 25


class SceneQuerySet(models.QuerySet["Scene"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(campaign=viewer.campaign)


class Scene(models.Model):
    uuid = models.UUIDField(default=uuid4, unique=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes")
    title = models.CharField(max_length=120)
    last_position = models.PositiveIntegerField(default=0)
    shared_posts = models.PositiveIntegerField(default=0)  # those that every reader can see
    created_at = models.DateTimeField(default=timezone.now)

    objects = SceneQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("scene", args=[self.campaign.slug, self.uuid])

    @property
    def last_page(self) -> int:
        """Only shared posts fill pages, so page numbers betray no hidden post."""
        return max(1, -(-self.shared_posts // PAGE_SIZE))


class Voice(models.TextChoices):
    CHARACTER = "character"
    NARRATOR = "narrator"
    OOC = "ooc"


class Audience(models.TextChoices):
    EVERYONE = "everyone"
    GMS = "gms"


class PostQuerySet(models.QuerySet["Post"]):
    def visible_to(self, viewer: Viewer) -> Self:
        posts = self.filter(scene__campaign=viewer.campaign)
        return posts if viewer.is_gm else posts.filter(audience=Audience.EVERYONE)


class Post(models.Model):
    uuid = models.UUIDField(default=uuid4, unique=True)
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="posts")
    position = models.PositiveIntegerField()  # counts hidden posts too: never shown
    page = models.PositiveIntegerField()
    author = models.ForeignKey(Member, models.PROTECT, related_name="posts")
    voice = models.CharField(max_length=10, choices=Voice)
    character = models.ForeignKey(Character, models.PROTECT, null=True, related_name="posts")
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.EVERYONE)
    body = models.TextField(blank=True)
    html = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True)
    removed_at = models.DateTimeField(null=True)
    removed_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")

    objects = PostQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["scene", "page", "position"], name="posts_by_page")]
        constraints = [
            models.UniqueConstraint(fields=["scene", "position"], name="one_post_a_position"),
            models.CheckConstraint(
                condition=Q(voice=Voice.CHARACTER, character__isnull=False)
                | Q(voice__in=[Voice.NARRATOR, Voice.OOC], character=None),
                name="a_character_speaks_in_its_own_voice",
            ),
        ]

    def __str__(self) -> str:
        return f"Post {self.uuid}"

    def get_absolute_url(self) -> str:
        return reverse("post", args=[self.scene.campaign.slug, self.uuid])

    @property
    def place(self) -> str:
        """Where the post stands now. `get_absolute_url` is the link to keep."""
        return f"{self.scene.get_absolute_url()}?page={self.page}#post-{self.uuid}"

    def editable_by(self, viewer: Viewer) -> bool:
        if not (viewer.member and viewer.can_post) or self.removed_at:
            return False
        as_gm = self.voice == Voice.NARRATOR or bool(self.character and self.character.is_npc)
        return viewer.is_gm if as_gm else self.author_id == viewer.member.pk

    def removable_by(self, viewer: Viewer) -> bool:
        return not self.removed_at and (viewer.is_gm or self.editable_by(viewer))

    def restorable_by(self, viewer: Viewer) -> bool:
        """A GM undoes a GM's removal, and an author their own."""
        if not (viewer.member and viewer.can_post and self.removed_at):
            return False
        moderated = self.removed_by_id != self.author_id
        return viewer.is_gm if moderated else viewer.member.pk == self.author_id


class Revision(models.Model):
    """What a post said before an edit."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="revisions")
    body = models.TextField()
    replaced_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    replaced_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Revision of post {self.post_id}"
