from typing import Any

from django import template
from django.db.models import Prefetch, prefetch_related_objects

from campaign.table.models import Character, Viewer
from campaign.table.models.dossiers import Paper, Topic, can_read_dossier

register = template.Library()


@register.simple_tag(takes_context=True)
def private_papers(context: template.Context, character: Character) -> list[Paper]:
    """The character's belongings and notes, if the viewer may read them. One query for a page."""
    viewer: Viewer = context["viewer"]
    if not can_read_dossier(viewer, character):
        return []
    loaded: Any = viewer.characters[character.pk]
    if not hasattr(loaded, "private_papers"):
        papers = Paper.objects.current().exclude(html="").exclude(topic=Topic.DESCRIPTION)
        readable = [each for each in viewer.characters.values() if can_read_dossier(viewer, each)]
        prefetch = Prefetch("papers", papers.order_by("topic"), to_attr="private_papers")
        prefetch_related_objects(readable, prefetch)
    return list(loaded.private_papers)
