from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Self
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from campaign.archive.transfer.size_warnings import warning_about
from campaign.table.models import Campaign, User

KEPT = timedelta(hours=24)


def folder() -> Path:
    """The folder of archives. It is outside the uploads, so that backups do not copy it."""
    return Path(settings.DATA, "archives")


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> Self:
        return self.filter(finished_at=None)

    def recent(self) -> Self:
        kept = Q(finished_at=None) | Q(finished_at__gt=timezone.now() - KEPT)
        return self.filter(kept).order_by("pk")


class Job(models.Model):
    """An export or an import that was asked for in the browser."""

    class Kind(models.TextChoices):
        EXPORT = "export"
        IMPORT = "import"

    uuid = models.UUIDField(default=uuid4, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    # An import has none until it has finished.
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    language = models.CharField(max_length=10)
    created_at = models.DateTimeField(default=timezone.now)

    claim = models.UUIDField(null=True)  # identifies the process that is running it
    heard_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)

    finished_at = models.DateTimeField(null=True)
    fault = models.TextField(blank=True)
    altered = models.PositiveIntegerField(default=0)  # texts that failed to render on import

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign"],
                condition=Q(kind="export", finished_at=None),
                name="one_export_at_a_time",
            ),
            models.UniqueConstraint(
                fields=["user"],
                condition=Q(kind="import", finished_at=None),
                name="one_import_at_a_time",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.uuid}"

    @property
    def path(self) -> Path:
        """The file that an export writes, or that an import reads."""
        return folder() / f"{self.uuid}.zip"

    @property
    def size(self) -> int | None:
        """The size of a finished export. None if its file is gone, as after a restore."""
        try:
            return self.path.stat().st_size if self.finished_at and not self.fault else None
        except FileNotFoundError:
            return None

    @cached_property
    def warning(self) -> str:
        """A warning if this finished export is too large to import."""
        try:
            return warning_about(self.path) if self.size else ""
        except FileNotFoundError:
            return ""
