from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.table.models import Campaign
from campaign.threads.models import Post


class Webhook(models.Model):
    class Fault(models.TextChoices):
        UNREACHABLE = "unreachable", _("Discord is not answering. Candil will keep trying.")
        GONE = "gone", _("Discord no longer knows this webhook. Make a new one, and paste it here.")
        MOVED = "moved", _("The address redirects elsewhere, and Candil follows no redirect.")
        FORBIDDEN = "forbidden", _("This site no longer allows webhooks to that host.")

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    url = models.CharField(max_length=500)  # a password, in effect: never shown or logged
    language = models.CharField(max_length=10)
    fault = models.CharField(max_length=12, choices=Fault, blank=True)
    not_before = models.DateTimeField(null=True, default=timezone.now)  # null once given up
    attempts = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Webhook of campaign {self.campaign_id}"


class Announcement(models.Model):
    """A post that is still to be sent or, with none, the greeting that tries a new webhook."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="announcements")
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Announcement of post {self.post_id}"
