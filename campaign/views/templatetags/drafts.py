from django import template
from django.http import HttpRequest

from campaign.views.composer import text_drafts

register = template.Library()


@register.filter
def sent_drafts(request: HttpRequest) -> str:
    """What the form that led to this page said of its drafts, so that the page can follow on."""
    return " ".join(text_drafts.sent_with(request))
