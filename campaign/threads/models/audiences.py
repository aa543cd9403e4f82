from dataclasses import dataclass
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q

from campaign.table.models import Character, Viewer


class Audience(models.TextChoices):
    """A post's audience narrows its scene's. GMs are in every audience."""

    EVERYONE = "everyone"
    CHOSEN = "chosen"  # whoever plays one of the `recipients` now
    GMS = "gms"


@dataclass(frozen=True)
class Recipients:
    """The audience of a post, a passage or a scene, with its chosen characters."""

    audience: Audience = Audience.EVERYONE
    recipients: tuple[Character, ...] = ()

    @classmethod
    def of(cls, *recipients: Character) -> "Recipients":
        return cls(Audience.CHOSEN, recipients)


EVERYONE = Recipients()
GMS = Recipients(Audience.GMS)


def addressed_to(viewer: Viewer, model: Any) -> Q:
    """Filters a model with `audience` and `recipients` to the rows for this non-GM viewer."""
    everyone = Q(audience=Audience.EVERYONE)
    if not viewer.plays:
        return everyone
    row = {model._meta.model_name: OuterRef("pk")}
    named = model.recipients.through.objects.filter(**row, character__in=viewer.plays)
    return everyone | Q(Exists(named), audience=Audience.CHOSEN)
