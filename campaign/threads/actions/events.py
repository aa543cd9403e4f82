from campaign.threads.models import Post, Scene
from campaign.threads.models.events import Event

Kind = Event.Kind


def record(kind: Event.Kind, about: Post | Scene, member: int | None = None) -> None:
    """The caller owns the transaction."""
    if isinstance(about, Post):
        Event.objects.create(kind=kind, scene_id=about.scene_id, post=about, member_id=member)
    else:
        Event.objects.create(kind=kind, scene=about)
