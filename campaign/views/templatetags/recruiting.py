from typing import Any

from django import template

from campaign.table.models import Listing, Viewer
from campaign.views.members.applications import applications_here

register = template.Library()


@register.simple_tag(takes_context=True)
def call_for_players(context: template.RequestContext, viewer: Viewer) -> dict[str, Any]:
    """The listing and the reader's latest application, for someone who does not play here."""
    campaign = viewer.campaign
    if viewer.can_post or not campaign.is_public:
        return {}
    return {
        "listing": Listing.objects.recruiting().filter(campaign=campaign).first(),
        "application": applications_here(context.request, viewer).first(),
    }
