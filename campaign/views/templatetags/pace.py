from django import template

from campaign.pace.waits import SceneWaits, Wait
from campaign.table.models import Viewer
from campaign.views.pace.deadlines import span

register = template.Library()
register.filter(span)


@register.filter
def on(state: SceneWaits, viewer: Viewer) -> list[Wait]:
    return state.on(viewer)
