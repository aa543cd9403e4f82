from django.db import models
from django.utils import timezone


class Sheet(models.Model):
    """Holds GM-only figures. Templates get a `sheets.display` type, never this.

    Only the system of its owner's campaign can read `data`.
    """

    system_key = models.CharField(max_length=30)
    data = models.JSONField()
    version = models.PositiveIntegerField(default=1)

    def __str__(self) -> str:
        return f"Sheet {self.pk}"


class SheetRevision(models.Model):
    """Every state that a sheet has had. For an NPC, edits are recorded only here."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="revisions")
    version = models.PositiveIntegerField()
    data = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sheet", "version"], name="one_revision_a_version")
        ]

    def __str__(self) -> str:
        return f"Sheet {self.sheet_id}, version {self.version}"


class WoundDescription(models.Model):
    """A GM's description of a wound, replacing the default. The latest one applies."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="descriptions")
    wound = models.CharField(max_length=20)
    treated = models.BooleanField(default=False)  # written once the wound had been treated
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
