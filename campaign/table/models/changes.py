from django.db import models
from django.utils import timezone

from campaign.table.models.applications import Application
from campaign.table.models.campaigns import Campaign, Member
from campaign.table.models.characters import Character


class Change(models.Model):
    """A change to who is at the table or who plays whom, saved with the write that made it.

    Background work tells those concerned and deletes it in one transaction, so they hear once.
    """

    class Kind(models.TextChoices):
        APPLIED = "applied"
        ANSWERED = "answered"  # the application
        JOINED = "joined"
        CLAIMED = "claimed"  # an imported seat
        ROLE = "role"
        LEFT = "left"
        HANDED = "handed"  # the character, to the member
        TAKEN = "taken"  # from the member
        LENT = "lent"  # to the member
        LOAN_ENDED = "loan_ended"
        AWAY = "away"  # a loan of the character has nobody to take it up

    kind = models.CharField(max_length=10, choices=Kind)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    application = models.ForeignKey(Application, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.kind} in campaign {self.campaign_id}"
