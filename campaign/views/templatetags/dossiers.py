from typing import Any

from django import template
from django.db.models import QuerySet

from campaign.table.compiled import compiled
from campaign.table.models import Character, Viewer
from campaign.table.models.dossiers import Paper, Topic, keeps_dossier

register = template.Library()


@compiled
def _at_hand(viewer: Viewer) -> QuerySet[Paper]:
    papers = Paper.objects.visible_to(viewer).current().exclude(topic=Topic.DESCRIPTION)
    return papers.exclude(html="").defer("body").order_by("topic")


@register.simple_tag(takes_context=True)
def papers_at_hand(context: template.Context, character: Character) -> list[Paper]:
    """The character's belongings and notes, if the viewer may read them. One query for a page."""
    viewer: Viewer = context["viewer"]
    if not keeps_dossier(viewer, character):
        return []
    page: dict[Any, Any] = context.render_context.dicts[0]
    if "papers_at_hand" not in page:
        page["papers_at_hand"] = _at_hand(viewer)
    return [paper for paper in page["papers_at_hand"] if paper.character_id == character.pk]
