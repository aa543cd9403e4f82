from typing import Any

from django import template

from campaign.table.models import Character, Viewer
from campaign.table.models.dossiers import Paper, Topic, can_read_dossier

register = template.Library()


def _private_papers(viewer: Viewer) -> list[Paper]:
    readable = [each.pk for each in viewer.characters.values() if can_read_dossier(viewer, each)]
    papers = (
        Paper.objects.current().filter(character__in=readable).only("character", "topic", "html")
    )
    return [
        each for each in papers.order_by("topic") if each.html and each.topic != Topic.DESCRIPTION
    ]


@register.simple_tag(takes_context=True)
def private_papers(context: template.Context, character: Character) -> list[Paper]:
    """The character's belongings and notes, if the viewer may read them. One query for a page."""
    viewer: Viewer = context["viewer"]
    if not can_read_dossier(viewer, character):
        return []
    page: dict[Any, Any] = context.render_context.dicts[0]
    if "private_papers" not in page:
        page["private_papers"] = _private_papers(viewer)
    return [paper for paper in page["private_papers"] if paper.character_id == character.pk]
