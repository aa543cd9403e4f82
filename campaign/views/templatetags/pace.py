from django import template

from campaign.pace.waits import Wait, Waiting, waiting
from campaign.table.models import Viewer
from campaign.views.deadlines import span

register = template.Library()
register.filter(span)


@register.simple_tag(takes_context=True)
def waiting_in_scene(context: template.Context) -> Waiting:
    return waiting(context["viewer"], context["scene"], context.get("board"))


@register.filter
def on(state: Waiting, viewer: Viewer) -> list[Wait]:
    return state.on(viewer)
