"""Tags and filters that fit stored names and texts to the reader's language."""

import re

from django import template
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

from campaign.play.models import Intention
from campaign.table.models import Viewer
from rules.plug import grammar

register = template.Library()
register.filter(grammar.join_names)


@register.filter
def wording(intention: Intention, viewer: Viewer) -> str:
    return intention.wording(viewer.campaign.system)


@register.simple_block_tag
def naming(content: SafeString, name: object) -> SafeString:
    """Fits a translated sentence to the name in it, as `rules.plug.grammar` does in Python."""
    if not grammar.is_spanish():
        return content
    escaped = conditional_escape(str(name))
    pattern = grammar.JOINING_WORD + re.escape(escaped)
    return SafeString(
        re.sub(pattern, lambda found: grammar.before_name(found[1], escaped), content, count=1)
    )
