from django import template

from campaign.pace.waits import Wait, Waiting
from campaign.table.models import Viewer
from campaign.views.pace.deadlines import span

register = template.Library()
register.filter(span)


@register.filter
def on(state: Waiting, viewer: Viewer) -> list[Wait]:
    return state.on(viewer)
