from django import template
from django.http import HttpRequest

from campaign.views.composer import text_drafts

register = template.Library()


@register.filter
def sent_drafts(request: HttpRequest) -> str:
    """The draft fields that the submitted form sent, so that this page continues those drafts."""
    return " ".join(text_drafts.submitted(request))
