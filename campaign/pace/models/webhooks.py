from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.pace.models.deliveries import Delivery
from campaign.table.models import Campaign, Member
from campaign.threads.models import Post, Scene


class Webhook(Delivery):
    class Fault(models.TextChoices):
        UNREACHABLE = "unreachable", _("Discord is not answering. Candil will keep trying.")
        REFUSED = "refused", _("Discord refuses the posts. Candil will keep trying.")
        THREAD = (
            "thread",
            _("The thread is locked, or is not in that channel. Unlock it, or name another."),
        )
        TAG = (
            "tag",
            _("The forum requires a tag on new threads. Turn that off, or name a thread."),
        )
        GONE = (
            "gone",
            _("This webhook no longer exists in Discord. Create a new one, and paste it here."),
        )
        MOVED = "moved", _("The address redirects elsewhere, and Candil follows no redirect.")
        RESTORED = "restored", _("The site was restored from a backup. Paste the webhook again.")
        LEFT = (
            "left",
            _("The GM who connected this channel has left. Paste a new webhook to reconnect."),
        )
        FORBIDDEN = "forbidden", _("This site no longer allows webhooks to that host.")

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    url = models.CharField(max_length=500)  # a password, in effect: never shown or logged
    connected_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=10)
    fault = models.CharField(max_length=12, choices=Fault, blank=True)
    is_forum = models.BooleanField(default=False)  # learned from Discord's responses

    def __str__(self) -> str:
        return f"Webhook of campaign {self.campaign_id}"


class ForumThread(models.Model):
    """The thread that Candil began for a scene in a forum channel."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="threads")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+")
    discord_id = models.CharField(max_length=20)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["webhook", "scene"], name="one_thread_a_scene")
        ]

    def __str__(self) -> str:
        return f"Thread of scene {self.scene_id}"


class Announcement(models.Model):
    """A post still to be sent or, with no post, the greeting that tests a new webhook."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="announcements")
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    refusal = models.CharField(max_length=300, blank=True)  # if set, it waits for a GM

    def __str__(self) -> str:
        return f"Announcement of post {self.post_id}"
