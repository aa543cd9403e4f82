from typing import Any

from django import template

from campaign.table.models import Character, Viewer
from campaign.table.models.dossiers import Paper, Topic, can_read_dossier

register = template.Library()


@register.simple_tag(takes_context=True)
def private_papers(context: template.Context, character: Character) -> list[Paper]:
    """The character's belongings and notes, if the viewer may read them. One query for a page."""
    viewer: Viewer = context["viewer"]
    if not can_read_dossier(viewer, character):
        return []
    page: dict[Any, Any] = context.render_context.dicts[0]
    if "private_papers" not in page:
        readable = [c.pk for c in viewer.characters.values() if can_read_dossier(viewer, c)]
        papers = Paper.objects.current().filter(character__in=readable).order_by("topic")
        page["private_papers"] = [p for p in papers if p.html and p.topic != Topic.DESCRIPTION]
    return [paper for paper in page["private_papers"] if paper.character_id == character.pk]
