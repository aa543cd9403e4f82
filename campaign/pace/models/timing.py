from django.db import models
from django.db.models import Q
from django.utils import timezone

from campaign.table.models import Campaign, Character
from campaign.threads.models import Scene


class Pace(models.Model):
    """How long anyone has to answer. Hours are elapsed time, whatever the clocks do meanwhile."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="pace")
    hours = models.PositiveIntegerField(null=True)
    enforced = models.BooleanField(default=True)  # if not, the late are only shown as late
    set_at = models.DateTimeField(default=timezone.now)  # nobody is late for time before this

    def __str__(self) -> str:
        return f"Pace of campaign {self.campaign_id}"


class Timing(models.Model):
    """Where a scene departs from its campaign's pace."""

    scene = models.OneToOneField(Scene, models.CASCADE, related_name="timing")
    hours = models.PositiveIntegerField(null=True)  # null for the campaign's, 0 for no limit
    set_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(null=True)  # for every wait that began before it
    round = models.PositiveIntegerField(null=True)  # the deadline ends with this round
    # Who takes part, if a GM has said so.
    cast = models.ManyToManyField(Character, related_name="+")

    def __str__(self) -> str:
        return f"Timing of scene {self.scene_id}"


class Call(models.Model):
    """A wait that background work knows of, and what it has done about it.

    Pages work waits out from the posts, so they are right even while that work is stopped.
    """

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")  # or GM
    key = models.CharField(max_length=60)  # tells one wait from the next
    began_at = models.DateTimeField()
    reminded_of = models.DateTimeField(null=True)  # the deadline, which may have moved since
    missed = models.DateTimeField(null=True)  # likewise
    extended_to = models.DateTimeField(null=True)  # if time ran out before any reminder
    next_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["scene", "character"], name="one_call_a_character"),
            models.UniqueConstraint(
                fields=["scene"], condition=Q(character=None), name="one_call_on_the_gms"
            ),
        ]

    def __str__(self) -> str:
        return f"Call in scene {self.scene_id}"


class Uptime(models.Model):
    """The one row that says when the site last ran, and when it was down."""

    server_at = models.DateTimeField(null=True)
    work_at = models.DateTimeField(null=True)
    # Each one's start and end as Unix times, the earliest first.
    outages: "models.JSONField[list[list[float]]]" = models.JSONField(default=list)

    def __str__(self) -> str:
        return "The site's uptime"
